//! Interrupting the person, through their own command.

use std::io::{Seek, Write};
use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::thread;

use anyhow::Result;
use base::stored::NOTIFY;
use base::{Config, Home, OrLog, files, secrets, text};
use serde::Serialize;

use super::{Item, Tier};

const FAILED: &str = "failed";

/// Nobody waits for the command, so the shell around it keeps the evidence if it fails.
const WRAPPER: &str =
    r#"said=$(/bin/sh -c "$1" 2>&1 >/dev/null) || printf 'exit status %s. %s' "$?" "$said" >"$2""#;

pub(super) fn interrupt(home: &Home, item: &Item) {
    if item.content.tier == Tier::Urgent
        && let Some(command) = Config::load(home, None).inbox.notify
    {
        notify(home, &command, item);
    }
}

/// Starts the person's `notify` command. A failure never costs the item.
pub fn notify(home: &Home, command: &str, item: &impl Serialize) {
    if let Err(error) = start(home, command, item) {
        NOTIFY.marks(home).put(FAILED, &format!("{error:#}")).or_log();
    }
}

fn start(home: &Home, command: &str, item: &impl Serialize) -> Result<()> {
    files::create_private_dir(NOTIFY.marks(home).folder())?;
    // A file, since a pipe would hold us up if the command were slow to read.
    let mut input = tempfile::tempfile_in(home.data())?;
    writeln!(input, "{}", serde_json::to_string(item)?)?;
    input.rewind()?;
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", WRAPPER, "harness-notify", command]).arg(NOTIFY.marks(home).path(FAILED));
    // Not in the project, so that a relative path never names a repository's file.
    shell.current_dir(home.root()).process_group(0);
    let mut child = shell.stdin(input).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    thread::spawn(move || child.wait());
    Ok(())
}

/// A line for the user if the command has failed since the last call.
pub fn notify_failure(home: &Home) -> Option<String> {
    let why = text::one_line(&secrets::redact(&NOTIFY.marks(home).take(FAILED)?), 200);
    Some(format!(
        "harness: `notify` in config.toml failed, so an urgent item may not have reached you: {why}"
    ))
}
