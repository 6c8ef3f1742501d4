//! A launch agent, on macOS.

use std::path::PathBuf;

use anyhow::Result;
use base::files;

use super::{Installed, attempt, call, remove_file};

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

/// It refuses if the agent is not loaded, which is as good.
fn unload(entry: &Installed) -> Result<()> {
    attempt("launchctl", &["bootout", &format!("{}/{}", domain(), entry.name)], "").map(drop)
}

pub(super) fn install(entry: &Installed) -> Result<()> {
    let (file, text) = file(entry);
    unload(entry)?;
    files::write_atomic(&file, text)?;
    call("launchctl", &["bootstrap", &domain(), &file.to_string_lossy()], "")
}

pub(super) fn remove(entry: &Installed) -> Result<()> {
    unload(entry)?;
    Ok(remove_file(&file(entry).0)?)
}
