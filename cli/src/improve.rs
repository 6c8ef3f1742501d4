//! `harness improve`: try ideas on a repository, and propose those that pass the gate.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use base::text::{count, one_line, printable};
use base::{Home, Project};
use indicatif::ProgressBar;
use routines::improve::draft::{self, Case, Drafted};
use routines::improve::{self, Attempt, Outcome, Progress, Summary};

use crate::output;

#[derive(Debug, clap::Subcommand)]
pub enum ImproveCommand {
    /// Draft a config and a golden set, from the project's checks and the failures on record
    Init(LoopArgs),
    /// Measure a baseline, try each idea in a worktree, and put the survivors in the inbox
    Run(LoopArgs),
    /// List what has been tried, and why each idea was kept or dropped
    History(LoopArgs),
}

#[derive(Debug, clap::Args)]
pub struct LoopArgs {
    /// The TOML file that names the proposer, the coder and the checks [default: improve.toml, at the top of the repository]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// The repository [default: the one that holds the config, or else the current one]
    #[arg(long, value_name = "DIR")]
    repo: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(home: &Home, command: &ImproveCommand) -> Result<()> {
    use ImproveCommand::*;
    let (Init(args) | Run(args) | History(args)) = command;
    let LoopArgs { config, repo, json } = args;
    let project = || match repo {
        Some(folder) => {
            let real = folder.canonicalize().with_context(|| format!("cannot read {}", folder.display()))?;
            Ok(Project::containing(&real))
        }
        None => Project::here(),
    };
    let config = &config.clone().map_or_else(|| project().map(|it| it.root.join(draft::CONFIG)), Ok)?;
    let is_init = matches!(command, Init(_));
    let shown = config.display();
    ensure!(is_init || config.exists(), "there is no {shown}: `harness improve init` drafts one");
    match command {
        Init(_) => {
            let drafted = draft::draft(home, &project()?, config)?;
            output::show(*json, &drafted, |drafted| output::line(printable(&next_steps(drafted))));
        }
        Run(_) => {
            let summary =
                with_progress(*json, |progress| improve::run(home, config, repo.as_deref(), progress))?;
            output::show(*json, &summary, |summary| output::line(closing(summary)));
        }
        History(_) => {
            let attempts = improve::history(home, config, repo.as_deref())?;
            output::list(*json, &attempts, "Nothing has been tried with this config.", row);
        }
    }
    Ok(())
}

/// Prints what is settled, and on a terminal what is under way. With `json`, standard output is left alone.
pub(crate) fn with_progress<T>(json: bool, work: impl FnOnce(&dyn Fn(Progress)) -> T) -> T {
    let spinner = ProgressBar::new_spinner();
    spinner.enable_steady_tick(Duration::from_millis(120));
    let result = work(&|progress| match progress {
        Progress::Doing(step) => spinner.set_message(one_line(&step, 100)),
        Progress::Done(line) if json => spinner.suspend(|| anstream::eprintln!("{}", printable(&line))),
        Progress::Done(line) => spinner.suspend(|| output::line(printable(&line))),
    });
    spinner.finish_and_clear();
    result
}

fn next_steps(Drafted { config, checks, golden }: &Drafted) -> String {
    let case = |Case { file, command, held_out, enabled, .. }: &Case| {
        let note = match (enabled, held_out) {
            (false, _) => " (off, until you say that it is safe to repeat)",
            (true, true) => " (held out)",
            (true, false) => "",
        };
        format!("  {file}: {}{note}", one_line(command, 100))
    };
    let own = count(checks.len(), "check");
    let mut lines = vec![format!("Wrote {}, with {own} of the project's own.", config.display())];
    lines.extend(checks.iter().map(|check| format!("  {check}")));
    lines.push(match golden.len() {
        0 => "No other failure is on record here, so there is no golden set yet.".to_owned(),
        cases => format!("The golden set has {} that failed for your agents.", count(cases, "command")),
    });
    lines.extend(golden.iter().map(case));
    lines.push("Nothing was run. Read these files, commit them, and then: harness improve run".to_owned());
    lines.join("\n")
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
