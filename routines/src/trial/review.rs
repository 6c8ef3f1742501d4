//! Measuring a trial with and without its subject, and proposing to keep or cut it.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::{Context, Result};
use base::{Home, OrLog, lock, stored};
use chrono::TimeDelta;
use ledger::Ledger;
use ledger::inbox::{Action, Draft, Item, Kind};
use memory::{Store, frontmatter, note};
use serde_json::json;

use super::Trial;
use super::sides::{self, Sides};
use super::subject::Removal;
use crate::bench::Bench;
use crate::budget::{Allowance, Budget, Spent};
use crate::improve::Progress;
use crate::improve::check::Measured;
use crate::improve::gate::{Gate, Ruling};
use crate::improve::scores::{self, Score};

/// How long the scheduler leaves a trial alone once it has tried it, so that a broken one does not spend all day.
const RETRY_AFTER: Duration = Duration::from_hours(24);
/// How much longer a trial gets that could not be decided.
const EXTENSION: TimeDelta = TimeDelta::days(30);
/// How the subjects of reminders begin.
const WAITING: &str = "trial-waiting/";

/// Tells the inbox of each trial that is due or cannot be read, and says how many. It runs no check, so it is safe
/// for a person who has scheduled nothing.
pub fn remind(home: &Home) -> Result<usize> {
    let (ledger, (trials, faults), mut drafts) = (Ledger::open(home)?, super::all(home), Vec::new());
    let mut add = |name: &str, title| drafts.push(Draft::finding(format!("{WAITING}{name}"), title));
    for fault in faults {
        add(&fault.file.to_string_lossy(), format!("A trial will not be reviewed: {fault}"));
    }
    for trial in trials {
        let has_failed = ledger.items_about(Kind::Finding, &trial.topic())?.iter().any(Item::is_open);
        if !has_failed && trial.is_due(&ledger)? {
            let Trial { name, subject, .. } = &trial;
            add(name, format!("The trial of {subject} is due: `harness trial run` measures it"));
        }
    }
    Ok(ledger.reconcile(Kind::Finding, WAITING, &drafts)?.len())
}

/// Reviews the trials whose date has come, for the scheduler. Whatever goes wrong with one goes to the inbox.
pub fn review_due(home: &Home) -> Result<()> {
    let (marks, (trials, _)) = (stored::TRIALS.marks(home), super::all(home));
    for trial in trials {
        let attempt = format!("{}@{}", trial.name, trial.review);
        let is_resting =
            marks.time(&attempt).is_some_and(|at| at.elapsed().is_ok_and(|ago| ago < RETRY_AFTER));
        if !is_resting && trial.is_due(&Ledger::open(home)?)? {
            marks.touch(&attempt)?;
            review(home, &trial, &|_| {}).or_log();
        }
    }
    Ok(())
}

/// Measures a trial now, and files its proposal. One that cannot be measured is a finding, and never a cut.
pub fn review(home: &Home, trial: &Trial, progress: &dyn Fn(Progress)) -> Result<Item> {
    let lock = stored::TRIALS.marks(home).path(&format!("{}-lock", trial.name));
    let _lock = lock::if_free(&lock)?.with_context(|| format!("{} is being measured already", trial.name))?;
    let draft = Sides::new(home, trial).and_then(|sides| {
        let (ruling, scores) = measure(&sides, progress)?;
        proposal(&sides, ruling, scores)
    });
    let ledger = Ledger::open(home)?;
    ledger.resolve(Kind::Finding, &format!("{WAITING}{}", trial.name))?;
    match draft {
        Ok(draft) => {
            ledger.resolve(Kind::Finding, &trial.topic())?;
            Ok(ledger.raise(&draft)?.item().clone())
        }
        Err(error) => {
            let title = format!("The trial of {} could not be measured", trial.subject);
            let body = format!("{error:#}\n\nMend that, then `harness trial run {}`.", trial.name);
            ledger.raise(&Draft::finding(trial.topic(), &title).body(body))?;
            Err(error.context(title))
        }
    }
}

/// The two sides take turns, so that a drift in the machine or the model falls on both.
fn measure(sides: &Sides, progress: &dyn Fn(Progress)) -> Result<(Ruling, Vec<Score>)> {
    let Sides { home, trial, .. } = *sides;
    let budget = Budget::new(Allowance::default(), Spent::default());
    let bench = Bench { budget: Some(&budget), ..Bench::new(home, &trial.folder) };
    let mut readings: HashMap<_, _> =
        trial.checks.iter().map(|check| (&check.name, (check, <[Measured; 2]>::default()))).collect();
    let mut scores: Vec<_> = trial.checks.iter().map(|check| Score::of(check, true)).collect();
    let gate = Gate { targets: scores.len(), checks: scores.len(), repeats: trial.repeats };
    let ruling = gate.decide(&mut scores, |score, runs| {
        let (check, measured) = readings.get_mut(&score.check).context("no such check")?;
        for (repeat, side) in (score.after.runs() + 1..=runs).flat_map(|repeat| [(repeat, 1), (repeat, 0)]) {
            let name = sides::NAMES[side];
            let doing = format!("{}: {} {name} it, run {repeat} of {runs}", trial.name, check.name);
            progress(Progress::Doing(doing));
            measured[side].is_scored = measured[side].is_scored.or(measured[1 - side].is_scored);
            let bench = sides.bench(side, &bench);
            check.read(&bench, &mut measured[side]).with_context(|| format!("{name} it"))?;
        }
        score.take(&measured[0], &measured[1]);
        Ok(())
    });
    let was_cut_short = budget.exhausted().is_some() && scores.iter().all(|score| score.after.runs() > 0);
    let ruling = ruling.or_else(|error| if was_cut_short { Ok(Ruling::Undecided) } else { Err(error) })?;
    if ruling != Ruling::Better {
        sides.ensure_unlike()?;
    }
    Ok((ruling, scores))
}

fn proposal(Sides { home, trial, removal, .. }: &Sides, ruling: Ruling, scores: Vec<Score>) -> Result<Draft> {
    let (verb, verdict, ending) = match ruling {
        Ruling::Better => ("Keep", "keep", "Approving closes the trial, and changes nothing."),
        Ruling::NoBetter => {
            ("Cut", "cut", "Rejecting keeps it. For another trial, give it a later `review` date.")
        }
        Ruling::Undecided => (
            "Extend the trial of",
            "extend",
            "It stays either way. Approving sets a later date for another measurement, and rejecting closes the trial.",
        ),
    };
    let title = format!("{verb} {}: {}", trial.subject, scores::reason(ruling, &scores));
    let body =
        format!("Hypothesis: {}\n\n{}\n\n{ending}", trial.hypothesis, scores::table(&scores, sides::NAMES));
    let measured = super::TrialResult { verdict: verdict.to_owned(), review: trial.review, scores };
    let mut draft = Draft::of(&measured, trial.topic(), title).body(body);
    match (ruling, removal) {
        (Ruling::Better, _) => {}
        (Ruling::Undecided, _) => extend(home, trial, &mut draft)?,
        (Ruling::NoBetter, Removal::Hosts(paths)) => {
            draft.content.actions.push(Action::Trash { paths: paths.clone() })
        }
        (Ruling::NoBetter, Removal::Stored(cuts)) => {
            for (path, after) in cuts {
                match Store::at(home).read(path) {
                    Ok(before) => draft.content.change_file(path, before.as_deref(), *after),
                    Err(_) => {
                        draft.content.body += &format!("\n{path} is not text, and is left for you to remove.")
                    }
                }
            }
        }
    }
    Ok(draft)
}

fn extend(home: &Home, trial: &Trial, draft: &mut Draft) -> Result<()> {
    let (path, date) = (trial.path(), trial.review.max(note::today()) + EXTENSION);
    let before = Store::at(home).read(&path)?.with_context(|| format!("{path} is gone"))?;
    let after = frontmatter::with_field(path.as_ref(), &before, "review", &json!(date))?;
    draft.content.change_file(&path, Some(&before), Some(&after));
    Ok(())
}
