//! `harness`, the commands that a person runs. Each has a module with its `Args` and its `run`.

#[macro_use]
mod output;

mod allow;
mod audit;
mod challenge;
mod config_file;
mod doctor;
mod dry_run;
mod explain;
mod handoff;
mod harvest;
mod help;
mod housekeeping;
mod import;
mod improve;
mod inbox;
mod install;
mod log;
mod memory;
mod meter;
mod notify;
mod operations;
mod overview;
mod pause;
mod plugin;
mod replay;
mod report;
mod review;
mod role;
mod routine;
mod rule;
mod scratch;
mod secret;
mod sessions;
mod status;
mod stored;
mod trash;
mod trial;
mod undo;
mod uninstall;
mod watch;

use std::io;
use std::process::ExitCode;

use anyhow::Result;
use base::{Config, Home, OrLog, Project};
use clap::{FromArgMatches, Parser, Subcommand};

/// Checks behind coding agents, for running them with permission prompts off.
#[derive(Debug, Parser)]
#[command(name = "harness", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// See every session and what waits for you, live, and answer it
    Watch,
    /// Show whether you are guarded, who is blocked and what waits
    Status(status::Args),
    /// Tell the person of the sessions that have just become blocked
    #[command(hide = true)]
    Notify,
    /// Set harness up in each agent that you have
    Install(install::Args),
    /// Take the hooks and the MCP server out again; stored data stays
    Uninstall(uninstall::Args),
    /// Write these programs out as a Claude Code plugin
    Plugin(plugin::Args),
    /// Print a completion script for your shell
    Completions(help::CompletionsArgs),
    /// Check that everything works, and say how to mend what does not
    Doctor(doctor::Args),
    /// Show what the guard would make of a command, without running it
    Explain(explain::Args),
    /// Delete files so that they can be brought back
    Trash(trash::Args),
    /// Bring back files that an agent changed or deleted
    Undo(undo::Args),
    /// Let a stopped call through, list what is lifted, or take that back
    Allow(allow::Args),
    /// Switch the checks off for a time
    Pause(pause::Args),
    /// End a pause
    Resume(pause::ResumeArgs),
    /// Go through what waits for you: stopped calls, questions and proposals
    Inbox(inbox::Args),
    /// Say yes to a stopped call, a proposal or a question's default
    Approve(inbox::ApproveArgs),
    /// Say no, and why
    Reject(inbox::RejectArgs),
    /// Answer a question in the inbox, or overturn its default
    Answer(inbox::AnswerArgs),
    /// List, check, trace and enforce your own rules
    Rule(rule::Args),
    /// List, search and change what is remembered, and see its history
    Memory(memory::Args),
    /// List, check, run and schedule unattended work
    Routine(routine::Args),
    /// Run a command with a secret from your password manager
    #[command(subcommand)]
    Secret(secret::SecretCommand),
    /// Try ideas on a repository, and propose those that measure better
    #[command(subcommand)]
    Improve(improve::ImproveCommand),
    /// Have a rule, skill or routine earn its place by a date
    Trial(trial::Args),
    /// Copy other tools' notes and rules into the store
    Import(import::Args),
    /// Find feedback that was not captured and failures that recur, and see whether fixes helped
    Harvest(harvest::Args),
    /// Copy the home, without checkpoints and trash, or try restoring a copy
    Backup(stored::backup::Args),
    /// Remove a session or a project from everything that is stored
    Forget(stored::forget::Args),
    /// Do the daily chores now: rotation, expiry, consolidation
    Housekeeping(housekeeping::Args),
    /// Show what the agents did lately, and what was stopped or sent back
    Log(log::Args),
    /// Show the live sessions, what each is working on, and which are blocked
    Sessions(sessions::Args),
    /// Show what this project's sessions handed over
    Handoff(handoff::Args),
    /// Show the outward calls whose outcome was unknown, and what became of them
    Operations(operations::Args),
    /// Show what would have been stopped or sent back in your past sessions
    Replay(replay::Args),
    /// Sweep the set-up for silent faults, and put them in the inbox
    Audit(audit::Args),
    /// Have the other host review the current change, in a throwaway copy
    Review(review::Args),
    /// List, check and bind the roles that reviewers, routines and subagents take
    Role(role::Args),
    /// Show tokens and estimated cost, and what each session pays up front
    Meter(meter::Args),
    /// Write one HTML page of stops, claims, sessions, the inbox, routines and cost
    Report(report::Args),
}

impl Command {
    /// These serve the guard, which holds whatever release wrote the home, or do not read the home at all.
    fn works_on_any_store(&self) -> bool {
        use Command::*;
        let serves_the_guard = matches!(self, Status(_) | Doctor(_) | Explain(_) | Trash(_) | Undo(_));
        serves_the_guard || matches!(self, Uninstall(_) | Plugin(_) | Completions(_))
    }

    fn run(self, home: &Home) -> Result<ExitCode> {
        use Command::*;
        // These go by the config, and would not otherwise say that it is at fault.
        if matches!(self, Explain(_) | Replay(_) | Allow(_) | Trash(_) | Housekeeping(_)) {
            let root = Project::here().ok().map(|here| here.root);
            Config::load(home, root.as_deref()).warning().inspect(|why| output::aside("warning", why));
        }
        if !self.works_on_any_store() {
            home.ensure_known()?;
        }
        // These store something under the id of the project that they are run in.
        if matches!(self, Allow(_) | Pause(_) | Memory(_) | Import(_))
            && let Ok(here) = Project::here()
        {
            ledger::remember_ids(home, &here).or_log();
        }
        match self {
            Watch => watch::run(home)?,
            Status(args) => status::run(home, &args)?,
            Notify => notify::run(home)?,
            Install(args) => return install::run(home, &args),
            Plugin(args) => plugin::run(&args)?,
            Completions(args) => help::completions(&args)?,
            Doctor(args) => return doctor::run(home, &args),
            Uninstall(args) => return uninstall::run(home, &args),
            Explain(args) => explain::run(home, &args)?,
            Trash(args) => trash::run(home, &args)?,
            Undo(args) => undo::run(home, &args)?,
            Allow(args) => allow::run(home, &args)?,
            Pause(args) => pause::run(home, &args)?,
            Resume(args) => pause::resume(home, &args)?,
            Inbox(args) => inbox::run(home, &args)?,
            Approve(args) => inbox::approve(home, &args)?,
            Reject(args) => inbox::reject(home, &args)?,
            Answer(args) => inbox::answer(home, &args)?,
            Rule(args) => return rule::run(home, &args),
            Memory(args) => memory::run(home, args)?,
            Routine(args) => return routine::run(home, &args),
            Secret(args) => return secret::run(home, &args),
            Improve(args) => improve::run(home, &args)?,
            Trial(args) => return trial::run(home, &args),
            Import(args) => return import::run(home, &args),
            Harvest(args) => harvest::run(home, &args)?,
            Backup(args) => stored::backup::run(home, &args)?,
            Forget(args) => return stored::forget::run(home, &args),
            Housekeeping(args) => return housekeeping::run(home, &args),
            Log(args) => log::run(home, &args)?,
            Sessions(args) => sessions::run(home, &args),
            Handoff(args) => handoff::run(home, &args)?,
            Operations(args) => operations::run(home, &args),
            Replay(args) => replay::run(home, &args)?,
            Audit(args) => audit::run(home, &args)?,
            Review(args) => review::run(home, args)?,
            Role(args) => return role::run(home, &args),
            Meter(args) => meter::run(home, &args)?,
            Report(args) => report::run(home, &args)?,
        }
        Ok(ExitCode::SUCCESS)
    }
}

pub fn main() -> ExitCode {
    let Cli { command } =
        Cli::from_arg_matches(&help::command().get_matches()).unwrap_or_else(|error| error.exit());
    let outcome = Home::from_env().and_then(|home| {
        base::debug::init(&home, "harness");
        base::secrets::know(std::env::current_dir().ok().as_deref().map(base::secrets::Sources::around));
        let outcome = command.unwrap_or(Command::Status(status::Args::default())).run(&home);
        home.keep_data_out_of_git().or_log();
        output::fault().map_or(Ok(outcome?), |why| Err(anyhow::anyhow!("cannot print: {why}")))
    });
    match outcome {
        Ok(code) => code,
        // The reader of a pipe has seen all that it wanted.
        Err(error) if error.downcast_ref().map(io::Error::kind) == Some(io::ErrorKind::BrokenPipe) => {
            ExitCode::SUCCESS
        }
        Err(error) => {
            output::error(&error);
            if ledger::Health::shows_corruption(&error) {
                anstream::eprintln!("{}", doctor::REBUILD);
            }
            ExitCode::FAILURE
        }
    }
}
