//! The marker files of one session.

use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use chrono::TimeDelta;

use crate::marks::Marks;
use crate::{Home, stored};

const ROOT: &str = "root";
const ACTIVE: &str = "active";
const ENDED: &str = "ended";
const NEWS: &str = "news";

/// What a session found at a path before its unbroken run of changes to it. Checkpoints store it by its place here.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub enum Before {
    Nothing,
    Committed,
    /// Somebody else's work, known by the id that git gives its content.
    Blob(String),
}

#[derive(Debug, Clone)]
pub struct Session {
    marks: Marks,
}

impl Session {
    /// A session that never said goodbye counts as gone after this long without a sign.
    pub const SILENCE: TimeDelta = TimeDelta::hours(2);

    pub fn new(home: &Home, id: &str) -> Self {
        Self { marks: stored::SESSIONS.marks(home).within(id) }
    }

    pub fn marks(&self) -> &Marks {
        &self.marks
    }

    /// The root of the session's project. It is set once, so that no later `cd` moves it.
    pub fn root(&self) -> Option<PathBuf> {
        self.marks.get(ROOT).map(PathBuf::from)
    }

    pub fn set_root(&self, root: &Path) -> io::Result<()> {
        self.marks.put(ROOT, &root.to_string_lossy())
    }

    /// When a hook first saw the session, by the same clock that dates files.
    pub fn started(&self) -> Option<SystemTime> {
        self.marks.time(ROOT)
    }

    /// When the session's latest call ended.
    pub fn last_active(&self) -> Option<SystemTime> {
        self.marks.time(ACTIVE)
    }

    pub fn note_activity(&self) -> io::Result<()> {
        self.marks.touch(ACTIVE)
    }

    /// Whether the session is over, and has not been taken up again since.
    pub fn has_ended(&self) -> bool {
        self.ended().is_some()
    }

    pub fn ended(&self) -> Option<SystemTime> {
        self.marks.time(ENDED)
    }

    /// A goodbye that comes late does not move the end.
    pub fn note_end(&self) -> io::Result<()> {
        if self.has_ended() { Ok(()) } else { self.marks.touch(ENDED) }
    }

    pub fn note_start(&self) {
        self.marks.take(ENDED);
    }

    /// A mark for each snapshot that version 0.1 took before one of its calls.
    pub fn snapshots(&self) -> Marks {
        self.marks.within("snapshots")
    }

    /// Leaves a message that the session's next hook hands to the agent.
    pub fn tell(&self, news: &str) -> io::Result<()> {
        self.marks.within(NEWS).push(news)
    }

    /// Takes the waiting messages, oldest first. Each reaches exactly one caller.
    pub fn take_news(&self) -> Vec<String> {
        self.marks.within(NEWS).take_all()
    }
}
