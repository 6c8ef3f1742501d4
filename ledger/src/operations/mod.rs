//! A record for each outward call that is unsafe to repeat.
//!
//! A record is a file of JSON lines: the call, and then each thing that was learned of it. Lines are only added.
//! They are not in the database, so that the guard can read them even when that is busy or broken.

mod inbox;
mod record;

use std::time::{Duration, SystemTime};
use std::{fs, io};

use base::marks::Marks;
use base::{Home, OrLog, Time, files, stored};
use chrono::{TimeDelta, Utc};

pub use self::record::{Contradiction, Discovery, Launch, Learned, Operation, State, Testimony, Verified};

/// How long a record stays open once nobody has anything left to find out.
const LINGERS: TimeDelta = TimeDelta::days(1);
/// How long a closed record is kept.
const KEPT: Duration = Duration::from_hours(30 * 24);

fn records(home: &Home) -> Marks {
    stored::OPERATIONS.marks(home)
}

/// A mark for each record that may still bear on a call, so that no hook reads the others.
fn open_marks(home: &Home) -> Marks {
    stored::OPEN_OPERATIONS.marks(home)
}

impl Operation {
    /// Records a call that is about to run.
    pub fn begin(home: &Home, launch: &Launch) -> io::Result<()> {
        let name = format!("{} {} {} {}", launch.session, launch.call, launch.at, launch.attempt.identity);
        let id = format!("op-{}", &base::text::digest(name)[..10]);
        records(home).put(&id, &format!("{}\n", serde_json::to_string(launch)?))?;
        open_marks(home).touch(&id)
    }

    pub fn find(home: &Home, id: &str) -> Option<Self> {
        let text = records(home).get(id)?;
        let mut lines = text.lines();
        let launch = serde_json::from_str(lines.next()?).ok()?;
        let steps = lines.filter_map(|line| serde_json::from_str(line).ok()).collect();
        Some(Self { id: id.to_owned(), launch, steps })
    }

    /// Those that are under way or in doubt, oldest first. With none, this is one look at a folder.
    pub fn open(home: &Home) -> Vec<Self> {
        Self::named(home, &open_marks(home))
    }

    /// Oldest first.
    pub fn all(home: &Home) -> Vec<Self> {
        Self::named(home, &records(home))
    }

    fn named(home: &Home, marks: &Marks) -> Vec<Self> {
        let mut found: Vec<_> = marks.names().iter().filter_map(|id| Self::find(home, id)).collect();
        found.sort_by_key(|operation| operation.launch.at);
        found
    }

    /// Adds to the record something that happened at `at`.
    pub fn learn(&mut self, home: &Home, at: Time, learned: Learned) -> io::Result<()> {
        let step = Discovery { at, learned };
        files::append_line(&records(home).path(&self.id), &serde_json::to_string(&step)?)?;
        self.steps.push(step);
        if self.is_over() {
            open_marks(home).take(&self.id);
            return Ok(());
        }
        open_marks(home).touch(&self.id)
    }

    /// Closes the records that nothing is left to learn of, and removes old closed ones.
    pub fn prune(home: &Home) {
        let (records, open) = (records(home), open_marks(home));
        for operation in Self::open(home) {
            let latest = operation.steps.iter().map(|step| step.at).max().unwrap_or(operation.launch.at);
            if !operation.needs_the_person() && Utc::now() - latest > LINGERS {
                open.take(&operation.id);
            }
        }
        for id in open.names().iter().filter(|id| records.time(id).is_none()) {
            open.take(id);
        }
        let is_spent =
            |id: &&String| open.time(id).is_none() && records.time(id) < Some(SystemTime::now() - KEPT);
        for id in records.names().iter().filter(is_spent) {
            fs::remove_file(records.path(id)).or_log();
        }
    }
}
