//! `harness routine`: list, check, run and schedule unattended work.

mod check;
mod setup;
mod show;

use std::env;
use std::os::unix::process::CommandExt;
use std::path::{self, PathBuf};
use std::process::{self, ExitCode};

use anyhow::{Context, Result};
use base::text::{count, printable, quote};
use base::{Home, paths};
use routines::schedule::entry::{self, Scheduler};
use routines::schedule::{self, LoopTest, Routine};
use serde_json::json;

use crate::output;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// List the routines, and how each is doing
    List,
    /// Show one routine, its latest runs and its last output
    Show { name: String },
    /// Run one now. It exits non-zero if the routine fails
    Run { name: String },
    /// Sort a routine, or all of them, into LOOP, SURFACE or MANUAL
    Check { name: Option<String> },
    /// Add and schedule the morning plan, the reviews, the audit and the meter, and say what they will cost
    Setup(setup::Args),
    /// List the shipped templates
    Templates,
    /// Copy a template into your routines
    Add(Add),
    /// Add one entry to the system's scheduler, which runs whatever is due
    Schedule {
        /// `systemd`, `launchd` or `cron`. The default is the system's own
        #[arg(long, value_name = "SCHEDULER")]
        with: Option<Scheduler>,
    },
    /// Remove that entry
    Unschedule,
    /// Run whatever is due. The scheduler calls this each minute
    Tick,
}

#[derive(Debug, clap::Args)]
struct Add {
    template: String,
    /// What to call it. The default is the template's name
    name: Option<String>,
    /// The model to pin, which every prompt needs
    #[arg(long)]
    model: Option<String>,
    /// `claude` or `codex`. The default goes by the model
    #[arg(long)]
    host: Option<String>,
    /// Where it works. The sync command and the task worker need a repository
    #[arg(long)]
    folder: Option<PathBuf>,
}

pub fn run(home: &Home, Args { command, json }: &Args) -> Result<ExitCode> {
    match command.as_ref().unwrap_or(&Command::List) {
        Command::List => show::list(home, *json),
        Command::Show { name } => show::one(home, &schedule::find(home, name)?, *json),
        Command::Run { name } => return run_now(home, &schedule::find(home, name)?, *json),
        Command::Check { name } => return check::run(home, name.as_deref(), *json),
        Command::Setup(args) => setup::run(home, args, *json)?,
        Command::Templates => show::templates(*json)?,
        Command::Add(args) => add(home, args)?,
        Command::Schedule { with } => start(home, *with)?,
        Command::Unschedule => match schedule::unschedule(home)? {
            Some(scheduler) => {
                say!("Removed the entry from {scheduler}. Your routines stay.")
            }
            None => say!("Nothing was scheduled."),
        },
        Command::Tick => tick(home)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn run_now(home: &Home, routine: &Routine, json: bool) -> Result<ExitCode> {
    warn(routine);
    let run = schedule::run(home, routine)?;
    let (name, printed) = (printable(&routine.name), schedule::last_output(home, &routine.name));
    if json {
        output::json(&json!({ "name": routine.name, "run": run, "output": printed }));
    } else {
        printed.lines().for_each(|line| output::line(printable(line)));
        let verdict = run
            .failure
            .as_ref()
            .map_or(output::good("succeeded"), |why| format!("{} {why}", output::bad("failed:")));
        say!("{name} {verdict} {}", output::faint(format!("({})", show::cost(&run))));
    }
    Ok(if run.failure.is_none() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Says what in a routine's file will have no effect.
fn warn(routine: &Routine) {
    routine.ignored.iter().for_each(|warning| output::aside("warning", warning));
}

fn add(home: &Home, args: &Add) -> Result<()> {
    let folder = args.folder.as_ref().map(path::absolute).transpose()?;
    let folder = folder.map(|folder| paths::abbreviate(&paths::normalize(&folder), home.user()));
    let fields = [("model", json!(args.model)), ("host", json!(args.host)), ("folder", json!(folder))];
    let routine = schedule::add(home, &args.template, args.name.as_ref().unwrap_or(&args.template), &fields)?;
    let file = paths::abbreviate(&home.root().join(&routine.path), home.user());
    output::line(printable(&format!(
        "Wrote {file}. Read it, then try it: harness routine run {}",
        quote(&routine.name)
    )));
    if routine.recurs() && entry::installed(home).is_none() {
        say!("It runs by itself only after `harness routine schedule`.");
    }
    Ok(())
}

fn start(home: &Home, with: Option<Scheduler>) -> Result<()> {
    let scheduler = schedule::schedule(home, with)?.scheduler;
    let routines: Vec<_> = schedule::readable(home).filter(Routine::recurs).collect();
    say!("Scheduled with {scheduler}, which now runs {} when due.", count(routines.len(), "routine"));
    for routine in &routines {
        warn(routine);
        if let Some(hold) = check::hold(&LoopTest::of(home, routine)) {
            output::line(printable(&format!("{}: {hold}", routine.name)));
        }
    }
    Ok(())
}

/// A scheduler gives next to no environment, so this starts again in the one that the person scheduled from.
fn tick(home: &Home) -> Result<()> {
    let kept = entry::installed(home).map(|entry| entry.env).unwrap_or_default();
    if kept.iter().all(|(name, value)| env::var(name).as_ref() == Ok(value)) {
        return schedule::tick(home);
    }
    let error = process::Command::new(base::programs::harness()?).args(["routine", "tick"]).envs(kept).exec();
    Err(error).context("cannot start again")
}
