//! Registering our MCP server where each host really looks, callable without a prompt.

mod json;
pub(super) mod permission;
mod toml;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Result, bail};
use base::{files, paths};
use serde_json::{Value, json};

use super::check::REINSTALL;
use super::original::Original;
use super::{Fault, Setup};
use crate::settings::Format;
use crate::settings::handlers::{items, split};
use crate::{Host, SERVER};

const PROGRAM: &str = "harness-mcp";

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

    /// Claude Code ignores `mcpServers` in `settings.json` without a word.
    pub(super) fn server_file(&self) -> PathBuf {
        let moved = std::env::var_os("CLAUDE_CONFIG_DIR").is_some_and(|folder| !folder.is_empty());
        match self.host {
            Host::Claude if moved => self.folder.join(".claude.json"),
            Host::Claude => self.home.user().join(".claude.json"),
            Host::Codex => self.folder.join("config.toml"),
        }
    }

    /// The command and arguments that start the server. Neither host expands `$HOME` there, so a shell must.
    pub(super) fn server_launch(&self) -> (String, Value) {
        let words = [
            self.server_program().display().to_string(),
            "--home".to_owned(),
            self.home.root().display().to_string(),
        ];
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
    let (format, key) = match host {
        Host::Claude => (Format::Claude, json::KEY),
        Host::Codex => (Format::CodexConfig, toml::KEY),
    };
    Ok(format.parse(text)?[key][SERVER].clone())
}

fn is_ours(entry: &Value) -> bool {
    let through_shell = split(entry["args"][1].as_str().unwrap_or_default()).into_iter().nth(1);
    entry["command"]
        .as_str()
        .into_iter()
        .chain(through_shell.as_deref())
        .any(|command| paths::name(Path::new(command)) == PROGRAM)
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
    match setup.host {
        Host::Claude => json::add(text, &program, &args, original),
        Host::Codex => {
            toml::add(&toml::remove(text)?, &program, items(&args).iter().filter_map(Value::as_str))
        }
    }
}

pub(super) fn remove(setup: &Setup, text: &str, original: &Original) -> Result<String> {
    match setup.host {
        _ if !is_ours(&entry(setup.host, text)?) => Ok(text.to_owned()),
        Host::Claude => json::remove(text, original),
        Host::Codex => toml::remove(text),
    }
}

pub(super) fn check(setup: &Setup) -> Vec<Fault> {
    let file = setup.shown(&setup.server_file());
    let fault = |problem: &str, fix: &str| vec![Fault::new(format!("{file} {problem}."), fix)];
    match setup.registered() {
        // Codex's file is among its settings, and reported with them.
        Err(_) if setup.host == Host::Codex => Vec::new(),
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
