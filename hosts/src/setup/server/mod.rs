//! Registering our MCP server where each host really looks, callable without a prompt.

pub(super) mod permission;
mod toml;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};
use base::{files, paths};
use serde::Serialize;
use serde_json::{Value, json};

use super::check::REINSTALL;
use super::containers::{ensure_container, remove_with_containers};
use super::original::Original;
use super::{Fault, Setup};
use crate::origin::is_set;
use crate::settings::document::Document;
use crate::settings::handlers::{items, split};
use crate::{Host, SERVER};

const PROGRAM: &str = "harness-mcp";
const KEY: &str = "mcpServers";

/// Our entry in a JSON file, in the order that it is written.
#[derive(Serialize)]
struct Server {
    command: String,
    args: Value,
    #[serde(flatten)]
    more: Value,
}

impl Setup {
    pub fn server_program(&self) -> PathBuf {
        self.programs.join(PROGRAM)
    }

    /// Our server, started just as the host would.
    pub fn server_as_wired(&self) -> Option<Command> {
        let entry = self.registered().ok().filter(is_ours)?;
        let mut command = Command::new(entry["command"].as_str()?);
        command.args(items(&entry["args"]).iter().filter_map(Value::as_str));
        Some(command)
    }

    pub(super) fn server_file(&self) -> PathBuf {
        let spec = self.host.spec();
        if spec.servers_in_home && !is_set(spec.moved_by) { self.home.user() } else { &self.folder }
            .join(spec.servers.0)
    }

    /// The command and arguments that start the server. No host expands `$HOME` there, so a shell must.
    pub(super) fn server_launch(&self) -> (String, Value) {
        let [program, home] = [&self.server_program(), self.home.root()].map(|it| it.display().to_string());
        let words = [program, "--home".to_owned(), home];
        match self.portable {
            true => ("/bin/sh".to_owned(), json!(["-c", format!("exec {}", self.shell_line(&words))])),
            false => (words[0].clone(), json!(words[1..])),
        }
    }

    /// Whatever is registered under our name, or null.
    fn registered(&self) -> Result<Value> {
        entry(self.host, &files::read_text(&self.server_file())?.unwrap_or_default())
    }
}

fn entry(host: Host, text: &str) -> Result<Value> {
    let format = host.spec().servers.1;
    let key = if format.is_toml() { toml::KEY } else { KEY };
    Ok(format.parse(text)?[key][SERVER].clone())
}

fn is_ours(entry: &Value) -> bool {
    let through_shell = split(entry["args"][1].as_str().unwrap_or_default()).into_iter().nth(1);
    let mut commands = entry["command"].as_str().into_iter().chain(through_shell.as_deref());
    commands.any(|command| paths::name(Path::new(command)) == PROGRAM)
}

fn is_foreign(entry: &Value) -> bool {
    !entry.is_null() && !is_ours(entry)
}

/// An entry that starts the right program is left as it is, with whatever the user added to it.
pub(super) fn add(setup: &Setup, text: &str, original: &mut Original) -> Result<String> {
    let (found, (program, args)) = (entry(setup.host, text)?, setup.server_launch());
    if is_foreign(&found) {
        bail!("another MCP server is called `{SERVER}`, and needs a new name");
    }
    if found["command"] == program && found["args"] == args && found["enabled"] != false {
        return Ok(text.to_owned());
    }
    let more = setup.host.spec().server_fields.parse()?;
    if setup.host.spec().servers.1.is_toml() {
        return toml::add(
            &toml::remove(text)?,
            &program,
            items(&args).iter().filter_map(Value::as_str),
            &more,
        );
    }
    let entry = Server { command: program, args, more };
    Document::edit(text, |document| {
        ensure_container(document, &[], &json!({}), original)?;
        ensure_container(document, &[KEY], &json!({}), original)?;
        match document.get(&[KEY, SERVER]) {
            Some(_) => document.replace(&[KEY, SERVER], &entry),
            None => document.append(&[KEY], Some(SERVER), &entry),
        }
    })
}

pub(super) fn remove(setup: &Setup, text: &str, original: &Original) -> Result<String> {
    match setup.host.spec().servers.1 {
        _ if !is_ours(&entry(setup.host, text)?) => Ok(text.to_owned()),
        format if format.is_toml() => toml::remove(text),
        _ => Document::edit(text, |document| remove_with_containers(document, &[KEY, SERVER], original)),
    }
}

pub(super) fn check(setup: &Setup) -> Vec<Fault> {
    let file = setup.shown(&setup.server_file());
    let fault = |problem: &str, fix: &str| vec![Fault::new(format!("{file} {problem}."), fix)];
    match setup.registered() {
        // A file that is among the host's settings is reported with them.
        Err(_) if setup.host.user_settings(&setup.folder).contains(&setup.server_file()) => Vec::new(),
        Err(error) => fault(&format!("cannot be loaded: {error}"), "Mend that, then run `harness install`."),
        Ok(Value::Null) => fault("does not register the MCP server", REINSTALL),
        Ok(entry) if is_foreign(&entry) => fault(
            &format!("has another MCP server called `{SERVER}`"),
            "Rename it, then run `harness install`.",
        ),
        Ok(entry) if entry["enabled"] == false => fault("disables the MCP server", REINSTALL),
        Ok(entry) if entry["args"] != setup.server_launch().1 => {
            fault("passes another --home than this harness uses to the MCP server", REINSTALL)
        }
        Ok(_) => permission::check(setup).into_iter().collect(),
    }
}
