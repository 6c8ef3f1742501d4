//! How a host's sessions give way to one another. No payload names the session that a new one replaces.

use std::path::Path;

use chrono::TimeDelta;

use crate::codex::rollout::Row;
use crate::{Host, json, rows};

impl Host {
    /// The most that a `SessionEnd` comes after the user has left the session. Codex unloads a thread after a minute.
    pub fn goodbye_lag(self) -> TimeDelta {
        match self {
            Self::Claude => TimeDelta::zero(),
            Self::Codex => TimeDelta::seconds(90),
        }
    }

    /// Whether the process that runs this session serves other terminals too, as Codex's daemon does.
    pub fn shares_process(self, transcript: Option<&Path>) -> bool {
        let meta = || json::decode::<Row>(&rows::forwards(transcript?).ok()?.next()?).ok();
        // Every client of its app server goes by this name.
        self == Self::Codex && meta().is_some_and(|meta| meta.payload["source"] == "vscode")
    }
}
