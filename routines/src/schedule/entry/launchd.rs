//! A launch agent, on macOS.

use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use base::child::End;
use base::{files, stored};

use super::{Installed, attempt};
use crate::bench::ensure_success;

/// launchd gives a job 20 seconds to end before it kills it.
const TIME_TO_LEAVE: Duration = Duration::from_secs(30);
const PAUSE: Duration = Duration::from_millis(500);
/// "Input/output error", which `bootstrap` can give for a moment after a job of the same name has left.
const NOT_YET: End = End::Exited(5);
const RETRIES: usize = 5;

pub(super) fn file(entry: &Installed) -> (PathBuf, String) {
    let string =
        |word: String| format!("<string>{}</string>", word.replace('&', "&amp;").replace('<', "&lt;"));
    let (name, arguments) = (&entry.name, entry.words().map(string).concat());
    let text = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key><string>{name}</string>
  <key>ProgramArguments</key><array>{arguments}</array>
  <key>StartInterval</key><integer>60</integer>
  <key>RunAtLoad</key><true/>
</dict>
</plist>
"#
    );
    (entry.user.join(format!("Library/LaunchAgents/{name}.plist")), text)
}

fn domain() -> String {
    format!("gui/{}", rustix::process::getuid().as_raw())
}

fn service(entry: &Installed) -> String {
    format!("{}/{}", domain(), entry.name)
}

/// It refuses if the agent is not loaded, which is as good, and it returns before a running one has left.
fn unload(entry: &Installed) -> Result<()> {
    attempt("launchctl", &["bootout", &service(entry)], "").map(drop)
}

fn await_leaving(entry: &Installed) -> Result<()> {
    let began = Instant::now();
    while attempt("launchctl", &["print", &service(entry)], "")?.succeeded() {
        ensure!(began.elapsed() < TIME_TO_LEAVE, "the earlier job is still ending, so try again");
        thread::sleep(PAUSE);
    }
    Ok(())
}

pub(super) fn install(entry: &Installed) -> Result<()> {
    let (file, text) = file(entry);
    files::write_atomic(&file, text)?;
    unload(entry)?;
    await_leaving(entry)?;
    let load = ["bootstrap", &domain(), &file.to_string_lossy()];
    let mut done = attempt("launchctl", &load, "")?;
    for _ in 0..RETRIES {
        if done.end == NOT_YET {
            thread::sleep(PAUSE);
            done = attempt("launchctl", &load, "")?;
        }
    }
    ensure_success(&format!("launchctl {}", load.join(" ")), &done)
}

pub(super) fn remove(entry: &Installed) -> Result<()> {
    unload(entry)?;
    Ok(stored::remove([file(entry).0]).map(drop)?)
}
