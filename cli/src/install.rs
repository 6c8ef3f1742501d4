//! `harness install`: wires the hooks and the MCP server into each host.

use std::process::ExitCode;

use anyhow::{Result, ensure};
use base::{Home, paths, text};
use hosts::{Edit, Fault, Host, Setup, StatusLine};

use crate::{doctor, output};

pub(crate) const NO_HOST: &str = "Start your agent once, then run `harness install`.";

#[derive(Debug, clap::Args)]
pub struct Args {
    #[arg(long, help = format!("Only this host, even if it has no config folder yet: {}", Host::names()))]
    host: Option<Host>,
    /// Write `$HOME` for your home folder, so that the settings can be synced between machines
    #[arg(long)]
    portable: bool,
    /// Show `harness status --line` in Claude Code's status line, unless you have one of your own
    #[arg(long)]
    status_line: bool,
}

pub fn run(home: &Home, args: &Args) -> Result<ExitCode> {
    let mut setups = setups(args.host, home)?;
    if args.portable {
        setups.iter_mut().try_for_each(Setup::make_portable)?;
    }
    let chosen: Vec<_> = setups.iter().filter(|setup| args.host.is_some() || setup.is_present()).collect();
    if chosen.is_empty() {
        let folders: Vec<_> =
            setups.iter().map(|setup| paths::abbreviate(&setup.folder, home.user())).collect();
        say!("Nothing was wired: there is no {}.\n{NO_HOST}", folders.join(" or "));
    }
    // The person can fill in the identity template before the first session.
    memory::Store::open(home)?;
    let mut results: Vec<_> = chosen.iter().map(|setup| wire(setup, args, home)).collect();
    results.push(take_over_routines(home));
    doctor::other_release_on_path().into_iter().for_each(warn);
    all_of(results)
}

fn wire(setup: &Setup, args: &Args, home: &Home) -> Result<()> {
    for program in Setup::hooks().into_iter().map(|hook| setup.program(hook)).chain([setup.server_program()])
    {
        ensure!(program.is_file(), "{} is missing: run install.sh again", program.display());
    }
    let mut edits = setup.install()?;
    if args.status_line && setup.status_line() == Some(StatusLine::Vacant) {
        edits.push(setup.add_status_line()?);
    }
    for edit in edits {
        report(setup, &edit, if edit.changed { "added to" } else { "already in" }, home);
    }
    offer_status_line(setup, args.status_line);
    setup.host.caveats().for_each(|caveat| output::line(output::faint(format!("  {caveat}"))));
    setup.faults(None).into_iter().chain(setup.skill_faults()).for_each(warn);
    Ok(())
}

fn take_over_routines(home: &Home) -> Result<()> {
    let Some(scheduler) = routines::schedule::entry::take_over(home)? else { return Ok(()) };
    say!("Routines: {scheduler} now calls this copy");
    Ok(())
}

fn warn(fault: Fault) {
    let lines = format!("  {}\n  {}", fault.problem, fault.fix);
    output::line(output::notable(text::printable(&lines)));
}

fn offer_status_line(setup: &Setup, is_wanted: bool) {
    let line = match (setup.status_line(), is_wanted) {
        (Some(StatusLine::Vacant), _) => {
            "Its status line can show who is blocked and what waits: harness install --status-line".to_owned()
        }
        (Some(StatusLine::Users), true) => format!(
            "Your own status line stays. To add ours, have it pass its input to: {}",
            text::printable(&setup.status_command())
        ),
        (Some(StatusLine::Ours), true) => "Its status line shows who is blocked and what waits.".to_owned(),
        _ => return,
    };
    say!("  {line}");
}

/// `only` that host or else all, with the programs that stand beside this one.
pub(crate) fn setups(only: Option<Host>, home: &Home) -> Result<Vec<Setup>> {
    let programs = base::programs::folder()?;
    let Some(host) = only.map(Host::wired_through) else { return Ok(Setup::all(home, &programs)) };
    ensure!(Host::all().any(|it| it == host), "`{}` is no host that can be wired", host.name());
    Ok(vec![Setup::new(host, home, &programs)])
}

/// Reports every error, so that one broken file neither holds up nor hides another.
pub(crate) fn all_of(results: Vec<Result<()>>) -> Result<ExitCode> {
    let errors = results.into_iter().filter_map(Result::err);
    let errors: Vec<_> = errors.map(|error| format!("{error:#}")).collect();
    ensure!(errors.is_empty(), "{}", errors.join("\n"));
    Ok(ExitCode::SUCCESS)
}

pub(crate) fn report(setup: &Setup, edit: &Edit, outcome: &str, home: &Home) {
    let file = text::printable(&paths::abbreviate(&edit.file, home.user()));
    say!("{}: {} {outcome} {file}", output::strong(setup.host), edit.part);
    if !edit.distrusted.is_empty() {
        output::line(output::notable(format!(
            "  Your own {} hooks moved up, and {host} trusts a hook by its position.\n  \
             They will not run until you trust them again: type /hooks in {host}.",
            text::printable(&edit.distrusted.join(" and ")),
            host = setup.host,
        )));
    }
}
