//! A timer of the user's own systemd.

use std::path::PathBuf;

use anyhow::Result;
use base::{files, stored};

use super::{Installed, attempt, call};

const TIMER: &str = "[Unit]
Description=Run the harness routines that are due

[Timer]
OnCalendar=minutely
AccuracySec=10s

[Install]
WantedBy=timers.target
";

pub(super) fn is_running() -> bool {
    attempt("systemctl", &["--user", "show-environment"], "").is_ok_and(|done| done.succeeded())
}

pub(super) fn files(entry: &Installed) -> [(PathBuf, String); 2] {
    let config = entry.env.get("XDG_CONFIG_HOME").map(PathBuf::from).filter(|folder| folder.is_absolute());
    let file = config.unwrap_or_else(|| entry.user.join(".config")).join("systemd/user").join(&entry.name);
    let command = entry.words().map(|word| quote(&word)).join(" ");
    let service = format!(
        "[Unit]\nDescription=Run the harness routines that are due\n\n[Service]\nType=oneshot\nExecStart={command}\n"
    );
    [(file.with_extension("service"), service), (file.with_extension("timer"), TIMER.to_owned())]
}

/// In a unit, `%` and `$` expand even inside quotes.
fn quote(word: &str) -> String {
    if word.chars().all(|c| c.is_ascii_alphanumeric() || "/._-=".contains(c)) {
        return word.to_owned();
    }
    format!("\"{}\"", word.replace('\\', r"\\").replace('"', "\\\"").replace('%', "%%").replace('$', "$$"))
}

pub(super) fn install(entry: &Installed) -> Result<()> {
    files(entry).iter().try_for_each(|(file, text)| files::write_atomic(file, text))?;
    call("systemctl", &["--user", "daemon-reload"], "")?;
    call("systemctl", &["--user", "enable", "--now", &format!("{}.timer", entry.name)], "")
}

pub(super) fn remove(entry: &Installed) -> Result<()> {
    // It refuses if someone has removed the files already.
    attempt("systemctl", &["--user", "disable", "--now", &format!("{}.timer", entry.name)], "")?;
    stored::remove(files(entry).map(|(file, _)| file))?;
    call("systemctl", &["--user", "daemon-reload"], "")
}
