//! Appending without waiting: what the database cannot take right now goes to a file beside it.

use std::fs;
use std::time::Duration;

use anyhow::Result;
use base::fact::Fact;
use base::marks::Marks;
use base::{Home, Receipt, Time};
use rusqlite::ErrorCode;
use serde::{Deserialize, Serialize};

use crate::{Incident, Ledger, PromptRecord, SessionRecord};

/// How long a hook waits for the write lock before it spools instead.
const PATIENCE: Duration = Duration::from_millis(50);

/// The most spooled entries that one hook takes in on the side, so that a backlog never slows a call.
const HOOK_SHARE: usize = 50;

/// A fact to store. Storing one twice changes nothing.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Entry {
    Receipt(Receipt),
    Facts { session: String, facts: Vec<Fact> },
    Prompt(PromptRecord),
    SessionStart(SessionRecord),
    SessionEnd { session: String, at: Time },
    Incident(Incident),
}

/// Stores `entry`, in the spool if the database is busy or broken. A broken one is an error all the same.
pub fn append(home: &Home, entry: &Entry) -> Result<()> {
    append_all(home, std::slice::from_ref(entry))
}

/// Like [`append`], with one commit for all of `entries`.
pub fn append_all(home: &Home, entries: &[Entry]) -> Result<()> {
    let stored = Ledger::connect(home, PATIENCE).and_then(|ledger| {
        let transaction = ledger.transaction()?;
        entries.iter().try_for_each(|entry| ledger.store(entry))?;
        transaction.commit()?;
        ledger.take_in(HOOK_SHARE).ok();
        Ok(())
    });
    let Err(error) = stored else { return Ok(()) };
    for entry in entries {
        spool(home).push(&serde_json::to_string(entry)?)?;
    }
    let code = error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
    if matches!(code, Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked)) {
        Ok(())
    } else {
        Err(error)
    }
}

fn spool(home: &Home) -> Marks {
    home.marks("spool")
}

impl Ledger {
    pub fn store(&self, entry: &Entry) -> Result<()> {
        match entry {
            Entry::Receipt(receipt) => self.insert_receipt(receipt),
            Entry::Facts { session, facts } => self.insert_facts(session, facts),
            Entry::Prompt(prompt) => self.insert_prompt(prompt),
            Entry::SessionStart(session) => self.start_session(session),
            Entry::SessionEnd { session, at } => self.end_session(session, *at),
            Entry::Incident(incident) => self.insert_incident(incident),
        }
    }

    pub(crate) fn drain_spool(&self) -> Result<()> {
        self.take_in(usize::MAX)
    }

    /// Files are removed only after the commit, so a kill in between repeats entries and loses none.
    fn take_in(&self, most: usize) -> Result<()> {
        let spool = spool(&self.home);
        let names = spool.names();
        if names.is_empty() {
            return Ok(());
        }
        let transaction = self.transaction()?;
        let entries =
            names.iter().filter_map(|name| Some((name, serde_json::from_str(&spool.get(name)?).ok()?)));
        let stored = entries.take(most).map(|(name, entry)| self.store(&entry).map(|()| name));
        let stored = stored.collect::<Result<Vec<_>>>()?;
        transaction.commit()?;
        for name in stored {
            fs::remove_file(spool.path(name)).ok();
        }
        Ok(())
    }
}
