//! What the system's scheduler calls each minute, and starting and stopping those calls.

use std::fs::File;
use std::time::{Duration, Instant};
use std::{io, thread};

use anyhow::Result;
use base::{Home, files};

use super::clock::wall_clock;
use super::entry::{self, Installed, Scheduler};
use super::kinds::plan;
use super::record::{ASKED, HELD, Record};
use super::{Cause, Check, Routine, declared, pinned, run, watchdog};

const ROUND: Duration = Duration::from_secs(60);

/// A routine whose time has come, with the notes of the one-off runs that it is to make. With none it makes one.
struct Due(Routine, Vec<String>);

/// Adds or mends the entry, and takes every routine to be as the person wants it.
pub fn schedule(home: &Home, scheduler: Option<Scheduler>) -> Result<Installed> {
    let installed = entry::install(home, scheduler)?;
    pinned::forget_all(home);
    // From here on a run is owed, even if the machine sleeps before the first tick.
    for routine in
        declared(home).into_iter().filter_map(|declared| declared.routine.ok()).filter(Routine::recurs)
    {
        let record = Record::of(home, &routine.name);
        if record.0.get(ASKED).is_none() {
            record.put(ASKED, &(wall_clock() - ROUND))?;
        }
    }
    watchdog::watch(home).map(|_| installed)
}

/// Removes the entry, and says which scheduler had it.
pub fn unschedule(home: &Home) -> Result<Option<Scheduler>> {
    let Some(scheduler) = entry::remove(home)? else { return Ok(None) };
    pinned::forget_all(home);
    declared(home).iter().for_each(|declared| drop(Record::of(home, &declared.name).0.take(ASKED)));
    watchdog::watch(home).map(|_| Some(scheduler))
}

/// Runs the routines and trials that are due, side by side, and then the watchdog.
///
/// systemd and launchd start no tick while one is going, so this one looks again each minute until its runs are over.
pub fn tick(home: &Home) -> Result<()> {
    let mut results = Vec::new();
    thread::scope(|scope| {
        let (mut runs, mut looked) = (vec![scope.spawn(|| crate::trial::review_due(home))], None::<Instant>);
        while looked.is_none() || !runs.is_empty() {
            if looked.is_none_or(|at| at.elapsed() >= ROUND) {
                looked = Some(Instant::now());
                match claim_due(home) {
                    Ok(due) => {
                        runs.extend(due.into_iter().map(|due| scope.spawn(move || attend(home, &due))))
                    }
                    Err(error) => results.push(Err(error)),
                }
            } else {
                thread::sleep(Duration::from_millis(50));
            }
            let over = runs.extract_if(.., |run| run.is_finished());
            results
                .extend(over.map(|run| run.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))));
        }
    });
    watchdog::watch(home)?;
    results.into_iter().collect()
}

/// Waits until no other tick or watchdog is deciding anything.
pub(super) fn take_turn(home: &Home) -> io::Result<File> {
    let lock =
        files::open_private(&home.data().join("routines.lock"), File::options().create(true).append(true))?;
    lock.lock().map(|()| lock)
}

/// Of several ticks at once, only one gets each run.
fn claim_due(home: &Home) -> Result<Vec<Due>> {
    let (_turn, now, mut due) = (take_turn(home)?, wall_clock(), Vec::new());
    entry::note_tick(home)?;
    for routine in declared(home).into_iter().filter_map(|declared| declared.routine.ok()) {
        let record = Record::of(home, &routine.name);
        let is_due = match routine.schedule.as_ref().filter(|_| routine.enabled) {
            Some(schedule) => {
                let (is_due, asked) = schedule.advance(record.get(ASKED), now);
                record.put(ASKED, &asked).map(|()| is_due)?
            }
            None => {
                record.0.take(ASKED);
                false
            }
        };
        // A one-off can wait for a run to end. The schedule cannot, or a slow routine would never rest.
        let is_free = routine.enabled && !record.is_running();
        let one_offs = if is_free { plan::take_due(home, &routine.name, now)? } else { Vec::new() };
        if is_free && (is_due || !one_offs.is_empty()) {
            due.push(Due(routine, one_offs.into_iter().map(|one_off| one_off.note).collect()));
        }
    }
    Ok(due)
}

fn attend(home: &Home, Due(routine, notes): &Due) -> Result<()> {
    let check = Check::of(home, routine);
    match &check.held {
        Some(why) if check.waits_for_person => Record::of(home, &routine.name).0.put(HELD, why)?,
        held if notes.is_empty() => drop(run::start(home, routine, Cause::Schedule, held.is_some(), "")?),
        held => notes
            .iter()
            .try_for_each(|note| run::start(home, routine, Cause::OneOff, held.is_some(), note).map(drop))?,
    }
    // A failure should not wait for the slowest routine before it is told.
    watchdog::watch(home).map(drop)
}
