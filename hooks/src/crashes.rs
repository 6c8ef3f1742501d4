//! Hooks fail open, but never unnoticed: each crash is logged, and the next session start names it.

use anyhow::Result;
use base::{Home, OrLog, Time, stored, text};
use chrono::TimeDelta;
use ledger::{Entry, Incident, IncidentKind, Ledger};

/// A hook that fails on every call must not fill the disk with saying so.
const MOST_KEPT: usize = 100;

/// How long a crash counts.
const MEMORY: TimeDelta = TimeDelta::days(7);

/// Notes a crash in a plain file, since the database may be its cause.
pub fn note(home: &Home, hook: &str, why: &str) {
    let crashes = stored::CRASHES.marks(home);
    let crash = Incident::new("", IncidentKind::Crashed, &format!("harness-{hook}"), "", why);
    if let Ok(json) = serde_json::to_string(&crash)
        && crashes.names().len() < MOST_KEPT
    {
        // The debug log reads the config, which a panic or the watchdog must not wait for.
        crashes.push(&json).ok();
    }
}

/// The crashes that have not reached the log yet, oldest first.
pub fn waiting(home: &Home) -> Vec<Incident> {
    let marks = stored::CRASHES.marks(home);
    marks.names().iter().filter_map(|name| marks.load(name)).collect()
}

/// For each hook whose crashes still count, logged or waiting: how often it crashed, in words, and the latest one.
pub fn lately(home: &Home, ledger: Option<&Ledger>, now: Time) -> Result<Vec<(String, Incident)>> {
    let since = now - MEMORY;
    let logged = ledger.map(|ledger| ledger.incidents_of(IncidentKind::Crashed, since)).transpose()?;
    let mut crashes = logged.unwrap_or_default();
    crashes.extend(waiting(home).into_iter().filter(|crash| crash.at > since));
    crashes.sort_by(|one, other| (&one.rule, one.at).cmp(&(&other.rule, other.at)));
    let of_one_hook = |crashes: &[Incident]| {
        let (latest, times) = (crashes.last()?.clone(), text::count(crashes.len(), "time"));
        Some((format!("{} crashed {times} in the last {} days", latest.rule, MEMORY.num_days()), latest))
    };
    Ok(crashes.chunk_by(|one, other| one.rule == other.rule).filter_map(of_one_hook).collect())
}

/// Moves the crashes noted since the last call into the log, and sums them up in one line.
pub(crate) fn report(home: &Home) -> Option<String> {
    let marks = stored::CRASHES.marks(home);
    let read = |name: &String| serde_json::from_str(&marks.take(name)?).ok();
    let crashes: Vec<Incident> = marks.names().iter().filter_map(read).collect();
    let latest = crashes.last()?;
    let line = format!(
        "harness: hooks crashed {}{} since the last session start, so some calls went unchecked or unrecorded. \
         The latest was {}: {}. Run `harness doctor`.",
        if crashes.len() >= MOST_KEPT { "at least " } else { "" },
        text::count(crashes.len(), "time"),
        latest.rule,
        text::one_line(&latest.detail, 200),
    );
    ledger::append_all(home, &crashes.into_iter().map(Entry::Incident).collect::<Vec<_>>()).or_log();
    Some(line)
}
