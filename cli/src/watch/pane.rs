//! Going to the terminal that a session runs in.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use base::text::{one_line, quote};
use hooks::registry::Status;

use crate::overview;

/// Brings the session's tmux pane forward, and says what came of that.
pub(super) fn jump(session: &Status) -> Result<String> {
    let who = overview::name_and_place(session);
    let pane = session.terminal.as_ref().and_then(|terminal| terminal.pane.as_ref());
    let pane = pane.with_context(|| format!("{who} is not known to run in tmux"))?;
    let tmux = |verb| {
        let ran = Command::new("tmux").arg("-S").arg(&pane.socket).args([verb, "-t", &pane.id]).output();
        ran.map(|ran| ran.status.success()).context("cannot start tmux")
    };
    ensure!(tmux("select-window")? && tmux("select-pane")?, "the pane of {who} is gone");
    Ok(if tmux("switch-client")? {
        format!("Went to {who}.")
    } else {
        let socket = quote(&pane.socket.to_string_lossy());
        let command = format!("tmux -S {socket} attach -t {}", pane.id);
        one_line(&format!("No terminal shows that tmux. To open it: {command}"), 300)
    })
}
