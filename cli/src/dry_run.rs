//! Asking the guard's rules from a command, without leaving a trace.

use anyhow::{Context, Result};
use base::event::Moment;
use base::{Event, Home};
use guard::Situation;
use hooks::Hook;
use hosts::Host;

/// Calls `work` with the first hook of a new session in the current folder.
pub fn dry_run<T>(home: &Home, work: impl FnOnce(&Hook, &Situation) -> Result<T>) -> Result<T> {
    let cwd = std::env::current_dir().context("cannot find the current folder")?;
    let event = Event::bare(cwd, Moment::SubagentStart);
    let hook = Hook::unrecorded(Host::default(), home, &event);
    hooks::with_situation(&hook, |situation| work(&hook, situation))
}
