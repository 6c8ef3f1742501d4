//! `harness improve`: try ideas on a repository, and propose those that pass the gate.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::Result;
use base::Home;
use base::text::{count, one_line, printable};
use indicatif::ProgressBar;
use routines::improve::{self, Attempt, Outcome, Progress, Summary};

use crate::output;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Command,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
    /// Measure a baseline, try each idea in a worktree, and put the survivors in the inbox
    Run(Target),
    /// List what has been tried, and why each idea was kept or dropped
    History(Target),
}

#[derive(Debug, clap::Args)]
struct Target {
    /// The TOML file that names the proposer, the coder and the checks
    #[arg(long, value_name = "FILE")]
    config: PathBuf,
    /// The repository [default: the one that holds the config, or else the current one]
    #[arg(long, value_name = "DIR")]
    repo: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(home: &Home, args: &Args) -> Result<ExitCode> {
    match &args.command {
        Command::Run(Target { config, repo, json }) => {
            let summary =
                with_progress(*json, |progress| improve::run(home, config, repo.as_deref(), progress))?;
            if *json { output::json(&summary) } else { output::line(closing(&summary)) }?;
        }
        Command::History(Target { config, repo, json }) => {
            match improve::history(home, config, repo.as_deref())? {
                attempts if *json => output::json(&attempts)?,
                attempts if attempts.is_empty() => output::line("Nothing has been tried with this config.")?,
                attempts => attempts.iter().try_for_each(|attempt| output::line(row(attempt)))?,
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

/// Prints what is settled, and on a terminal what is under way. With `json`, standard output is left alone.
pub(crate) fn with_progress<T>(json: bool, work: impl FnOnce(&dyn Fn(Progress)) -> T) -> T {
    let spinner = ProgressBar::new_spinner();
    spinner.enable_steady_tick(Duration::from_millis(120));
    let result = work(&|progress| match progress {
        Progress::Doing(step) => spinner.set_message(one_line(&step, 100)),
        Progress::Done(line) if json => spinner.suspend(|| anstream::eprintln!("{}", printable(&line))),
        // The work is worth finishing even if nobody reads on.
        Progress::Done(line) => drop(spinner.suspend(|| output::line(printable(&line)))),
    });
    spinner.finish_and_clear();
    result
}

fn closing(Summary { attempts, spent, out_of_budget }: &Summary) -> String {
    let proposed = attempts.iter().filter(|attempt| attempt.outcome == Outcome::Proposed).count();
    let mut closing =
        format!("\n{} of {} passed the gate, in {spent}.", proposed, count(attempts.len(), "idea"));
    if proposed > 0 {
        closing += " Nothing is adopted until you approve it: see `harness inbox`.";
    }
    if let Some(limit) = out_of_budget {
        closing +=
            &output::notable(format!("\nThe budget's `{limit}` is used up. Run this again to carry on."));
    }
    closing
}

fn row(Attempt { at, idea, outcome, why, .. }: &Attempt) -> String {
    let (title, when) = (output::strong(one_line(&idea.title, 120)), output::faint(output::ago(*at)));
    format!("{outcome:<9} {title}  {when}\n          {}", one_line(why, 300))
}
