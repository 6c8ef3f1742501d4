//! `harness install`: wires the hooks and the MCP server into each host.

use std::process::{Command, ExitCode};
use std::time::Duration;

use anyhow::{Result, ensure};
use base::child::Bounded;
use base::{Home, Project, paths, text};
use hosts::{Edit, Fault, Host, Setup, StatusLine};

use crate::output;

pub(crate) const NO_HOST: &str = "Start your agent once, then run `harness install`.";

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Only this host, even if it has no config folder yet: claude, codex, gemini, copilot, grok, qwen, opencode or cursor
    #[arg(long)]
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
    setups.iter_mut().for_each(|setup| setup.wants_status_line = args.status_line);
    let chosen: Vec<_> = setups.iter().filter(|setup| args.host.is_some() || setup.is_present()).collect();
    if chosen.is_empty() {
        let folders: Vec<_> =
            setups.iter().map(|setup| paths::abbreviate(&setup.folder, home.user())).collect();
        output::line(format!("Nothing was wired: there is no {}.\n{NO_HOST}", folders.join(" or ")))?;
    }
    // The person can fill in the identity template before the first session.
    memory::Store::open(home)?;
    let wired = for_each(chosen, |setup| {
        for program in
            Setup::hooks().into_iter().map(|hook| setup.program(hook)).chain([setup.server_program()])
        {
            ensure!(program.is_file(), "{} is missing: run install.sh again", program.display());
        }
        for edit in setup.install()? {
            report(setup, &edit, if edit.changed { "added to" } else { "already in" }, home)?;
        }
        offer_status_line(setup)?;
        setup.host.caveats().try_for_each(|caveat| output::line(output::faint(format!("  {caveat}"))))?;
        setup.faults(None).into_iter().chain(setup.skill_faults()).try_for_each(warn)
    });
    if let Some(scheduler) = routines::schedule::entry::take_over(home)? {
        output::line(format!("Routines: {scheduler} now calls this copy"))?;
    }
    other_release_on_path().map(warn).transpose()?;
    wired
}

fn warn(fault: Fault) -> Result<()> {
    let lines = format!("  {}\n  {}", fault.problem, fault.fix);
    Ok(output::line(output::notable(text::printable(&lines)))?)
}

/// After an upgrade by another way, plain `harness` may still be the old one, whose `undo` knows nothing of checkpoints.
pub(crate) fn other_release_on_path() -> Option<Fault> {
    let mut found = Project::here().ok()?.search_path().into_iter().map(|folder| folder.join("harness"));
    let first = found.find_map(|program| program.canonicalize().ok())?;
    // Another maker's program may go by the same name, but not its hooks.
    let mut ask = Command::new(first.with_file_name("harness-guard"));
    ask.arg("--version");
    let said = Bounded::new(ask, Duration::from_secs(10)).run().ok()?.stdout;
    let version = said.trim().strip_prefix("harness-guard ").filter(|it| *it != env!("CARGO_PKG_VERSION"))?;
    let problem = format!("Plain `harness` starts release {version}, in {}.", first.parent()?.display());
    Some(Fault::new(problem, "Delete the six harness programs there, and restart any session that is open."))
}

fn offer_status_line(setup: &Setup) -> Result<()> {
    let line = match (setup.status_line(), setup.wants_status_line) {
        (Some(StatusLine::Vacant), _) => {
            "Its status line can show who is blocked and what waits: harness install --status-line".to_owned()
        }
        (Some(StatusLine::Users), true) => format!(
            "Your own status line stays. To add ours, have it pass its input to: {}",
            text::printable(&setup.status_command())
        ),
        (Some(StatusLine::Ours), true) => "Its status line shows who is blocked and what waits.".to_owned(),
        _ => return Ok(()),
    };
    Ok(output::line(format!("  {line}"))?)
}

/// `only` that host or else all, with the programs that stand beside this one.
pub(crate) fn setups(only: Option<Host>, home: &Home) -> Result<Vec<Setup>> {
    let programs = base::programs::folder()?;
    let Some(host) = only.map(Host::wired_through) else { return Ok(Setup::all(home, &programs)) };
    ensure!(Host::all().any(|it| it == host), "`{}` is no host that can be wired", host.name());
    Ok(vec![Setup::new(host, home, &programs)])
}

/// Does `work` for each host. One host's broken file does not hold up the other.
pub(crate) fn for_each<'a>(
    setups: impl IntoIterator<Item = &'a Setup>,
    work: impl Fn(&Setup) -> Result<()>,
) -> Result<ExitCode> {
    let errors = setups.into_iter().filter_map(|setup| work(setup).err());
    let errors: Vec<_> = errors.map(|error| format!("{error:#}")).collect();
    ensure!(errors.is_empty(), "{}", errors.join("\n"));
    Ok(ExitCode::SUCCESS)
}

pub(crate) fn report(setup: &Setup, edit: &Edit, outcome: &str, home: &Home) -> Result<()> {
    let file = text::printable(&paths::abbreviate(&edit.file, home.user()));
    output::line(format!("{}: {} {outcome} {file}", output::strong(setup.host), edit.part))?;
    if !edit.distrusted.is_empty() {
        output::line(output::notable(format!(
            "  Your own {} hooks moved up, and {host} trusts a hook by its position.\n  \
             They will not run until you trust them again: type /hooks in {host}.",
            text::printable(&edit.distrusted.join(" and ")),
            host = setup.host,
        )))?;
    }
    Ok(())
}
