//! The one-off runs that a plan has queued for later in the day.

use anyhow::Result;
use base::{Home, stored};
use chrono::{NaiveDateTime, TimeDelta};
use memory::Store;
use serde::{Deserialize, Serialize};

/// A briefing is of no use long after its meeting.
pub(super) const TOO_LATE: TimeDelta = TimeDelta::hours(1);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OneOff {
    pub routine: String,
    /// On the wall clock.
    pub at: NaiveDateTime,
    pub note: String,
    /// The plan that queued it.
    pub by: String,
}

/// The runs that are waiting for their time.
pub fn one_offs(home: &Home) -> Vec<OneOff> {
    let marks = stored::ONE_OFFS.marks(home);
    let mut all: Vec<OneOff> = marks.names().iter().filter_map(|name| marks.load(name)).collect();
    all.sort_by_key(|one_off| one_off.at);
    all
}

/// A plan that is made again replaces what it queued before.
pub(super) fn replace(home: &Home, plan: &str, queued: &[OneOff]) -> Result<()> {
    take(home, |one_off| one_off.by == plan);
    let marks = stored::ONE_OFFS.marks(home);
    queued.iter().try_for_each(|one_off| Ok(marks.push(&serde_json::to_string(one_off)?)?))
}

/// Takes the runs of `routine` whose time has come.
pub(super) fn take_due(home: &Home, routine: &str, now: NaiveDateTime) -> Vec<OneOff> {
    take(home, |one_off| one_off.routine == routine && one_off.at <= now)
}

/// Takes the runs whose time has passed, and tells the journal.
pub(super) fn drop_late(home: &Home, now: NaiveDateTime) -> Result<()> {
    for OneOff { routine, at, .. } in take(home, |one_off| now - one_off.at > TOO_LATE) {
        let line = format!("dropped the one-off run of {routine} at {at}: its time had passed");
        Store::open(home)?.lock()?.journal(&line)?;
    }
    Ok(())
}

pub(super) fn take(home: &Home, wanted: impl Fn(&OneOff) -> bool) -> Vec<OneOff> {
    let marks = stored::ONE_OFFS.marks(home);
    let take = |name: &String| {
        let one_off = marks.load(name).filter(&wanted)?;
        marks.take(name).map(|_| one_off)
    };
    marks.names().iter().filter_map(take).collect()
}
