//! What the system's scheduler calls each minute, and starting and stopping those calls.

use std::fs::File;
use std::time::{Duration, Instant};
use std::{io, thread};

use anyhow::Result;
use base::{Home, lock, stored};
use chrono::NaiveDateTime;

use super::clock::wall_clock;
use super::entry::{self, Installed, Scheduler};
use super::record::{ASKED, HELD, Record};
use super::{Cause, LoopTest, Routine, declared, pinned, queue, readable, run, watchdog};

const ROUND: Duration = Duration::from_secs(60);

/// A routine whose time has come, with the notes of the one-off runs that it is to make. With none it makes one.
struct Due(Routine, Vec<String>);

/// Adds or mends the entry, and takes every routine to be as the person wants it.
pub fn schedule(home: &Home, scheduler: Option<Scheduler>) -> Result<Installed> {
    let installed = entry::install(home, scheduler)?;
    pinned::forget_all(home);
    // From here on a run is owed, even if the machine sleeps before the first tick.
    for routine in readable(home).filter(Routine::recurs) {
        let record = Record::of(home, &routine.name);
        if record.0.get(ASKED).is_none() {
            record.0.save(ASKED, &(wall_clock() - ROUND))?;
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
                let claims = claim_all(home).unwrap_or_else(|error| vec![Err(error)]);
                runs.extend(claims.into_iter().map(|due| scope.spawn(move || attend(home, &due?))));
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
    lock::await_turn(&stored::ROUTINES_LOCK.path(home))
}

/// Of several ticks at once, only one gets each run. A claim is never given back, so a fault with one routine is
/// kept beside the claims on the others.
fn claim_all(home: &Home) -> Result<Vec<Result<Due>>> {
    let (_turn, now) = (take_turn(home)?, wall_clock());
    entry::note_tick(home)?;
    let fault = queue::drop_late(home, now).err().map(Err);
    Ok(readable(home).filter_map(|routine| claim(home, routine, now).transpose()).chain(fault).collect())
}

fn claim(home: &Home, routine: Routine, now: NaiveDateTime) -> Result<Option<Due>> {
    let record = Record::of(home, &routine.name);
    let is_due = match routine.schedule.as_ref().filter(|_| routine.enabled) {
        Some(schedule) => {
            let (is_due, asked) = schedule.advance(record.0.load(ASKED), now);
            record.0.save(ASKED, &asked).map(|()| is_due)?
        }
        None => {
            record.0.take(ASKED);
            false
        }
    };
    // A one-off can wait for a run to end. The schedule cannot, or a slow routine would never rest.
    if !routine.enabled || record.is_running() {
        return Ok(None);
    }
    let one_offs = queue::take_due(home, &routine.name, now);
    let notes: Vec<_> = one_offs.into_iter().map(|one_off| one_off.note).collect();
    Ok((is_due || !notes.is_empty()).then_some(Due(routine, notes)))
}

fn attend(home: &Home, Due(routine, notes): &Due) -> Result<()> {
    let check = LoopTest::of(home, routine);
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
