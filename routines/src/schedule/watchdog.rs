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
        let title = format!("No routine is being run: {problem}");
        findings.push(Draft::finding(SUBJECTS, title).tier(Tier::High).body(body));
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
        record.0.save(HEARD, &heard.min(Utc::now()))?;
    }
    Ok(())
}

fn of_health(home: &Home, health: &Health) -> Option<Draft> {
    let (name, problem) = (&health.name, health.problem.as_ref()?);
    let command = |verb| format!("`harness routine {verb} {}`", text::quote(name));
    let (run, check) = (command("run"), command("check"));
    let (state, body) = match health.status {
        Status::Broken => ("cannot be read", "It does not run until the file is mended.".to_owned()),
        Status::Failed => ("failed", format!("{}To try again: {run}", evidence(home, health))),
        Status::Waiting => {
            let why =
                "It is SURFACE, and a command cannot be made read-only, so the scheduler did not run it.";
            ("is due, and waits for you", format!("{why} Run it with {run}, or see {check}."))
        }
        _ if entry::installed(home).is_some() => ("is late", format!("Run it now with {run}.")),
        _ => ("is late", "Nothing is scheduled: run `harness routine schedule`.".to_owned()),
    };
    let tier =
        if matches!(health.status, Status::Broken | Status::Failed) { Tier::High } else { Tier::Normal };
    let draft = Draft::finding(format!("{SUBJECTS}{name}"), format!("The routine {name} {state}: {problem}"));
    Some(draft.tier(tier).body(body).quoting(Quoted::Routine { name: name.clone() }))
}

fn evidence(home: &Home, health: &Health) -> String {
    let ended = health.runs.iter().rev().skip_while(|run| run.ended.is_none());
    let mut runs = ended.take_while(|run| run.failure.is_some());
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
