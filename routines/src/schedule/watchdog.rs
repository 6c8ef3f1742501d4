//! Turns what is wrong with routines into findings, and closes those whose cause is gone.
//!
//! It runs after every tick and every run, and with housekeeping, since a dead scheduler runs nothing.

use anyhow::Result;
use base::{Home, text};
use chrono::Utc;
use ledger::Ledger;
use ledger::inbox::{Draft, Kind, Quoted, Tier};

use super::health::last_heard;
use super::record::{HEARD, Record};
use super::{Declared, Health, Status, declared, entry, last_output, pinned};
use crate::finding::{finding, quoting};

/// The subject of each of its findings starts with this.
pub(crate) const SUBJECTS: &str = "routine/";

/// Brings the inbox up to date, and gives the findings that stand.
pub fn watch(home: &Home) -> Result<Vec<Draft>> {
    // Or a slow watcher could raise again what a quick one had just closed.
    let _turn = super::tick::take_turn(home)?;
    let (ledger, all) = (Ledger::open(home)?, declared(home));
    all.iter().try_for_each(|declared| keep_time(home, declared))?;
    let mut findings: Vec<_> =
        all.iter().filter_map(|declared| of_health(home, &Health::of(home, declared))).collect();
    if let Some(problem) = entry::problem(home) {
        let body = "Run `harness routine schedule` to mend it, or `harness routine unschedule` to stop.";
        findings.push(finding(
            Tier::High,
            SUBJECTS.into(),
            format!("No routine is being run: {problem}"),
            body.into(),
        ));
    }
    findings.extend(pinned::findings(home, &ledger, &all, SUBJECTS)?);
    ledger.reconcile(Kind::Finding, SUBJECTS, &findings)?;
    Ok(findings)
}

/// Silence counts from when a routine began to recur. Editing its file does not start the count again.
fn keep_time(home: &Home, declared: &Declared) -> Result<()> {
    let (Ok(routine), record) = (&declared.routine, Record::of(home, &declared.name)) else { return Ok(()) };
    let heard = last_heard(home, routine, &record).unwrap_or_else(Utc::now);
    if !routine.recurs() {
        record.0.take(HEARD);
    } else if record.0.get(HEARD).is_none() || heard > Utc::now() {
        record.put(HEARD, &heard.min(Utc::now()))?;
    }
    Ok(())
}

fn of_health(home: &Home, health: &Health) -> Option<Draft> {
    let (name, problem) = (&health.name, health.problem.as_ref()?);
    let command = |verb| format!("`harness routine {verb} {}`", text::quote(name));
    let (tier, state, body) = match health.status {
        Status::Broken => {
            (Tier::High, "cannot be read", "It does not run until the file is mended.".to_owned())
        }
        Status::Failed => {
            (Tier::High, "failed", format!("{}To try again: {}", evidence(home, health), command("run")))
        }
        Status::Waiting => {
            let why =
                "It is SURFACE, and a command cannot be made read-only, so the scheduler did not run it.";
            (
                Tier::Normal,
                "is due, and waits for you",
                format!("{why} Run it with {}, or see {}.", command("run"), command("check")),
            )
        }
        _ if entry::installed(home).is_none() => {
            (Tier::Normal, "is late", "Nothing is scheduled: run `harness routine schedule`.".to_owned())
        }
        _ => (Tier::Normal, "is late", format!("Run it now with {}.", command("run"))),
    };
    let draft =
        finding(tier, format!("{SUBJECTS}{name}"), format!("The routine {name} {state}: {problem}"), body);
    Some(quoting(Some(Quoted::Routine { name: name.clone() }), draft))
}

fn evidence(home: &Home, health: &Health) -> String {
    let mut runs = health
        .runs
        .iter()
        .rev()
        .skip_while(|run| run.ended.is_none())
        .take_while(|run| run.failure.is_some());
    let Some(last) = runs.next() else { return String::new() };
    let began = last.started.with_timezone(&chrono::Local).format("%F %T");
    let streak = match runs.count() {
        0 => String::new(),
        earlier => format!(", after {} in a row", text::count(earlier, "failure")),
    };
    let output = last_output(home, &health.name);
    let printed =
        if output.is_empty() { String::new() } else { format!("\n{}", text::clip(&output, 300, 1_500)) };
    format!("It ran at {began}{streak}.\n{printed}\n")
}
