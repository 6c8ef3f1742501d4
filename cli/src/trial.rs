//! `harness trial`: have a rule, skill or routine earn its place by a date.

use std::env;
use std::process::ExitCode;

use anyhow::{Context, Result};
use base::Home;
use base::text::{one_line, printable};
use chrono::{Local, NaiveDate, TimeDelta};
use ledger::Ledger;
use ledger::inbox::Item;
use memory::frontmatter;
use routines::trial::{self, NewTrial, Subject, Trial};
use serde_json::{Value, json};

use crate::improve::with_progress;
use crate::{challenge, output};

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<TrialCommand>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Debug, clap::Subcommand)]
enum TrialCommand {
    /// List the trials, and where each stands (the default)
    List,
    /// Put a rule, skill or routine on trial
    Add {
        /// rule/NAME, skill/NAME or routine/NAME
        subject: Subject,
        /// What it should bring about, in words that the checks could prove wrong
        #[arg(long, value_name = "TEXT")]
        hypothesis: String,
        /// A command that prints a number (higher is better), or passes or fails. It runs in the current folder
        #[arg(long = "check", value_name = "COMMAND", required = true)]
        checks: Vec<String>,
        /// A date, or a time from now such as 30d
        #[arg(long, value_name = "WHEN", value_parser = review_date)]
        review: NaiveDate,
        /// How many times each check runs with it, and without, before more are taken for what is in doubt
        #[arg(long, value_name = "N")]
        repeats: Option<usize>,
    },
    /// Show one trial, with its result
    Show { name: String },
    /// Measure the trials that are due, or the named one now
    Run { name: Option<String> },
    /// Compare the decisions that the agent was asked to challenge with those held out
    Challenge,
    /// End a trial, and leave its subject as it is
    Remove { name: String },
}

pub fn run(home: &Home, args: &Args) -> Result<ExitCode> {
    match args.command.as_ref().unwrap_or(&TrialCommand::List) {
        TrialCommand::List => list(home, args.json)?,
        TrialCommand::Add { subject, hypothesis, checks, review, repeats } => {
            let (subject, review, repeats, folder) =
                (subject.clone(), *review, *repeats, &env::current_dir()?);
            let new = NewTrial { subject, hypothesis, commands: checks, review, folder, repeats };
            show(home, &trial::add(home, &new)?, args.json)?;
        }
        TrialCommand::Show { name } => show(home, &trial::find(home, name)?, args.json)?,
        TrialCommand::Run { name } => return measure(home, name.as_deref(), args.json),
        TrialCommand::Challenge => challenge::report(home, args.json)?,
        TrialCommand::Remove { name } => {
            let trial = trial::find(home, name)?;
            trial::remove(home, &trial)?;
            output::line(printable(&format!("Removed the trial. {} stays as it is.", trial.subject)));
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn review_date(written: &str) -> Result<NaiveDate> {
    let from_now = || {
        let wait = TimeDelta::from_std(base::duration::parse(written)?).ok()?;
        Some(Local::now().checked_add_signed(wait)?.date_naive())
    };
    frontmatter::date(written)
        .or_else(from_now)
        .context("give a date such as 2027-03-01, or a time such as 30d")
}

/// The trials that can be read. The others are named on standard error.
fn readable(home: &Home) -> Vec<Trial> {
    let (trials, faults) = trial::all(home);
    faults.iter().for_each(|fault| output::aside("skipped", fault));
    trials
}

fn list(home: &Home, json: bool) -> Result<()> {
    let (trials, ledger) = (readable(home), Ledger::open(home)?);
    if json {
        let trials = trials.iter().map(|trial| as_json(trial, &ledger)).collect::<Result<Vec<_>>>()?;
        output::json(&trials);
        return Ok(());
    }
    let challenged = challenge::is_on_trial(home, &ledger)?;
    if trials.is_empty() && !challenged {
        say!("Nothing is on trial. `harness trial add --help` shows how to begin.");
    }
    for trial in &trials {
        let (name, hypothesis) =
            (output::strong(one_line(&trial.name, 80)), one_line(&trial.hypothesis, 100));
        say!("{name}  {}\n  {hypothesis}", standing(trial, &ledger)?);
    }
    if challenged { challenge::report(home, false) } else { Ok(()) }
}

fn show(home: &Home, trial: &Trial, json: bool) -> Result<()> {
    let ledger = Ledger::open(home)?;
    if json {
        output::json(&as_json(trial, &ledger)?);
        return Ok(());
    }
    say!("{}  {}", output::strong(one_line(&trial.name, 80)), standing(trial, &ledger)?);
    let result = trial.result(&ledger)?.map(|(item, _)| item.content.body);
    let body = result.unwrap_or_else(|| format!("Hypothesis: {}", trial.hypothesis));
    let checks: String = trial.checks().map(|(name, run)| format!("  {name}: {run}\n")).collect();
    let (folder, file) = (trial.folder.display(), home.root().join(trial.path()));
    let (repeats, subject, file) = (trial.repeats.first, &trial.subject, file.display());
    let most = trial.repeats.most;
    output::line(printable(&format!(
        "{body}\n\nThese run in {folder}, {repeats} times with {subject} and {repeats} without, or up to {most} while in doubt:\n{checks}\
         To change anything, edit {file}."
    )));
    Ok(())
}

fn measure(home: &Home, name: Option<&str>, json: bool) -> Result<ExitCode> {
    let (ledger, mut results, mut code) = (Ledger::open(home)?, Vec::new(), ExitCode::SUCCESS);
    let trials =
        name.map_or_else(|| Ok(readable(home)), |name| trial::find(home, name).map(|trial| vec![trial]))?;
    for trial in trials {
        if name.is_none() && !trial.is_due(&ledger)? {
            continue;
        }
        match with_progress(json, |progress| trial::review(home, &trial, progress)) {
            Ok(item) => results.push(item),
            Err(error) => {
                output::error(&error);
                code = ExitCode::FAILURE;
            }
        }
    }
    if json || !results.is_empty() || code == ExitCode::SUCCESS {
        output::list(json, &results, "No trial is due.", |Item { id, content, .. }| {
            format!("{} {}\n{}\n", output::strong(id), printable(&content.title), printable(&content.body))
        });
    }
    Ok(code)
}

fn standing(trial: &Trial, ledger: &Ledger) -> Result<String> {
    Ok(match trial.result(ledger)? {
        _ if trial.is_due(ledger)? => {
            output::notable(format!("due since {}: `harness trial run`", trial.review))
        }
        Some((item, trial::TrialResult { verdict, .. })) => {
            format!("{verdict} was proposed as {} ({})", item.id, one_line(&item.outcome(), 80))
        }
        None => format!("review on {}", trial.review),
    })
}

fn as_json(trial: &Trial, ledger: &Ledger) -> Result<Value> {
    let checks: Vec<_> = trial.checks().map(|(name, run)| json!({ "name": name, "run": run })).collect();
    Ok(json!({
        "name": trial.name,
        "subject": trial.subject.to_string(),
        "hypothesis": trial.hypothesis,
        "review": trial.review,
        "checks": checks,
        "due": trial.is_due(ledger)?,
        "result": trial.result(ledger)?,
    }))
}
