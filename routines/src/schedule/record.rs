//! What is remembered of each routine. It is in plain files, so that a broken database stops no backup.

use std::fs::File;
use std::io;
use std::path::PathBuf;

use base::marks::Marks;
use base::{Home, Time, lock, stored};
use serde::{Deserialize, Serialize};

const RUNS: &str = "runs";
const RUNS_KEPT: usize = 30;
pub(super) const OUTPUT: &str = "output";
/// The wall-clock time up to which the scheduler has done what was due.
pub(super) const ASKED: &str = "asked";
/// The time from which silence is counted: the latest success, or when the routine was first seen to recur.
pub(super) const HEARD: &str = "heard";
/// Why the scheduler left a due run to the person.
pub(super) const HELD: &str = "held";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cause {
    #[default]
    ByHand,
    Schedule,
    /// A plan queued it.
    OneOff,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Run {
    pub started: Time,
    /// `None` while it runs, and for good if `harness` was killed.
    pub ended: Option<Time>,
    pub cause: Cause,
    pub failure: Option<String>,
    pub tokens: u64,
    pub usd: Option<f64>,
    /// The host's sessions.
    pub sessions: Vec<String>,
    /// Where it worked, which its routine may since have ceased to say.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub folder: Option<PathBuf>,
}

pub(super) struct Record(pub Marks);

/// What a routine's latest run printed or answered, without secrets.
pub fn last_output(home: &Home, name: &str) -> String {
    Record::of(home, name).0.get(OUTPUT).unwrap_or_default()
}

impl Record {
    pub fn of(home: &Home, name: &str) -> Self {
        Self(stored::ROUTINES.marks(home).within(name))
    }

    /// Those of removed routines too.
    pub fn all(home: &Home) -> Vec<Self> {
        stored::ROUTINES.marks(home).names().iter().map(|name| Self::of(home, name)).collect()
    }

    /// Oldest first.
    pub fn runs(&self) -> Vec<Run> {
        self.0.load(RUNS).unwrap_or_default()
    }

    /// Adds a run, or brings it up to date. Only the holder of the lock may.
    pub fn note(&self, run: &Run) -> io::Result<()> {
        let mut runs = self.runs();
        runs.pop_if(|last| last.started == run.started);
        runs.push(run.clone());
        self.set_runs(&runs)
    }

    /// Only the holder of the lock may.
    pub fn set_runs(&self, runs: &[Run]) -> io::Result<()> {
        self.0.save(RUNS, &&runs[runs.len().saturating_sub(RUNS_KEPT)..])
    }

    pub fn is_running(&self) -> bool {
        self.runs().last().is_some_and(|run| run.ended.is_none()) && matches!(self.lock(), Ok(None))
    }

    /// The right to run the routine, unless a run has it. The system takes it back from one that is killed.
    pub fn lock(&self) -> io::Result<Option<File>> {
        lock::if_free(&self.0.path("lock"))
    }
}
