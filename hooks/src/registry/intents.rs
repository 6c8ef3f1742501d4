//! A write is noted before it runs, so that two at once see each other. If it then never happens, the note is
//! taken back.

use std::fs::{self, File};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use base::Outcome;
use base::event::{Call, Moment};
use base::marks::Marks;
use serde::{Deserialize, Serialize};

use super::collisions;
use crate::Hook;

/// A file's inode, length and time of last change, or `None` if there is no such file.
type Stamp = Option<(u64, u64, i64, i64)>;

/// A file that a call is about to change.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Intent {
    path: PathBuf,
    before: Stamp,
    /// When the session last wrote it.
    last: Option<SystemTime>,
}

fn stamp(path: &Path) -> Stamp {
    fs::symlink_metadata(path).ok().map(|file| (file.ino(), file.len(), file.ctime(), file.ctime_nsec()))
}

impl Intent {
    pub(super) fn new(path: &Path, last: Option<SystemTime>) -> Self {
        Self { path: path.to_owned(), before: stamp(path), last }
    }
}

/// A mark for each call that writes, until its end is known.
fn unfinished(hook: &Hook) -> Marks {
    hook.session.marks().within("writing")
}

pub(super) fn keep(hook: &Hook, call: &Call, intents: &[Intent]) {
    if let (false, Ok(json)) = (intents.is_empty(), serde_json::to_string(intents)) {
        unfinished(hook).put(&call.id, &json).ok();
    }
}

/// Settles the calls whose end the event shows. One that the host says no more of is over with its turn.
pub(super) fn follow(hook: &Hook) {
    match &hook.event.moment {
        Moment::AfterCall(call, end) if end.outcome == Outcome::Failed => take_back(hook, &call.id),
        Moment::AfterCall(call, _) => drop(fs::remove_file(unfinished(hook).path(&call.id))),
        Moment::AfterBatch(calls) => {
            calls.iter().filter(|it| it.refused).for_each(|it| take_back(hook, &it.call.id));
        }
        Moment::TurnEnd(_) | Moment::Interrupt { .. } | Moment::SessionEnd if hook.event.agent.is_none() => {
            unfinished(hook).names().iter().for_each(|call| take_back(hook, call));
        }
        _ => {}
    }
}

/// A call that failed may have written first, so only the files that are as they were are forgotten.
fn take_back(hook: &Hook, call: &str) {
    let Some(json) = unfinished(hook).take(call) else { return };
    let intents: Vec<Intent> = serde_json::from_str(&json).unwrap_or_default();
    for intent in intents.iter().filter(|intent| stamp(&intent.path) == intent.before) {
        let mark = collisions::writers(hook.home, &intent.path).path(&hook.event.session);
        match intent.last {
            Some(last) => File::options().write(true).open(mark).and_then(|mark| mark.set_modified(last)),
            None => fs::remove_file(mark),
        }
        .ok();
    }
}
