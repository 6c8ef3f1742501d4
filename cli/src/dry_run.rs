//! Asking the guard's rules from a command, without leaving a trace.

use anyhow::{Context, Result};
use base::event::Moment;
use base::{Event, Home};
use hooks::Hook;
use hooks::consent::Exemptions;
use hosts::Host;

/// Calls `work` with the first hook of a new session in the current folder, and with what the person has
/// lifted there.
pub fn dry_run<T>(home: &Home, work: impl FnOnce(&Hook, &Exemptions) -> Result<T>) -> Result<T> {
    let cwd = std::env::current_dir().context("cannot find the current folder")?;
    let event = Event::bare(cwd, Moment::SubagentStart);
    let hook = Hook::unrecorded(Host::default(), home, &event);
    work(&hook, &Exemptions::of(&hook))
}
