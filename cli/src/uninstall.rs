//! `harness uninstall`: takes out of each host what `install` put in.

use std::process::ExitCode;

use anyhow::Result;
use base::{Home, paths, text};
use hosts::{Host, Setup};

use crate::{install, output};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Only this host
    #[arg(long)]
    host: Option<Host>,
}

pub fn run(home: &Home, args: &Args) -> Result<ExitCode> {
    let code =
        install::all_of(install::setups(args.host, home)?.iter().map(|it| unwire(it, home)).collect())?;
    if args.host.is_none()
        && let Some(scheduler) = routines::schedule::unschedule(home)?
    {
        say!("Removed the routines' entry from {scheduler}.");
    }
    let root = text::printable(&paths::abbreviate(home.root(), home.user()));
    say!("Your config and stored data stay in {root}.");
    Ok(code)
}

fn unwire(setup: &Setup, home: &Home) -> Result<()> {
    for edit in setup.uninstall()? {
        install::report(setup, &edit, if edit.changed { "removed from" } else { "not in" }, home);
    }
    if setup.has_plugin() {
        let note = format!("  The plugin still guards it. To end that too: {}", hosts::PLUGIN_REMOVAL);
        output::line(output::notable(note));
    }
    Ok(())
}
