//! `harness rule`: list, add, check, trace and enforce the user's own rules.

mod add;
mod backtest;
mod check;
mod enforce;
mod show;

use std::process::ExitCode;

use anyhow::Result;
use base::{Home, Project, paths};
use rulebook::{Book, RuleFile};

pub(crate) use self::backtest::Backtest;
pub(crate) use self::check::Findings;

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
    /// List the rules, the winner of a conflict first
    List,
    /// Show one rule, and what the agent is told
    Show { name: String },
    /// Add a rule, and retire those that it contradicts
    Add(add::Args),
    /// Run each rule's examples, and name any file that cannot be understood
    Check {
        /// Only this rule
        name: Option<String>,
    },
    /// Show what a rule would have stopped in past sessions, then make it block
    Enforce(enforce::Args),
    /// Trace a rule to the words that caused it
    Why { name: String },
}

/// The rules as they stand in the current folder.
struct Here<'a> {
    home: &'a Home,
    project: Project,
    book: Book,
    json: bool,
}

pub fn run(home: &Home, args: &Args) -> Result<ExitCode> {
    let project = Project::here()?;
    let here = Here { home, book: Book::read(home, Some(&project)), project, json: args.json };
    match &args.command {
        None | Some(Command::List) => show::list(&here),
        Some(Command::Show { name }) => show::one(&here, here.book.find(name)?),
        Some(Command::Why { name }) => show::why(&here, here.book.find(name)?)?,
        Some(Command::Add(args)) => add::run(&here, args)?,
        Some(Command::Enforce(args)) => enforce::run(&here, args)?,
        Some(Command::Check { name }) => return check::run(&here, name.as_deref()),
    }
    Ok(ExitCode::SUCCESS)
}

/// Where a rule is written.
fn place(home: &Home, read: &RuleFile) -> String {
    read.file
        .as_ref()
        .map_or_else(|| "shipped with harness".to_owned(), |file| paths::abbreviate(file, home.user()))
}
