//! Appending without waiting: what the database cannot take right now goes to a file beside it.

use std::fs;
use std::time::Duration;

use anyhow::Result;
use base::fact::Fact;
use base::stored::SPOOL;
use base::{Home, OrLog, Receipt, Time};
use rusqlite::ErrorCode;
use serde::{Deserialize, Serialize};

use crate::{Incident, Ledger, PromptRecord, SessionRecord};

/// How long a hook waits for the write lock before it spools instead.
pub(crate) const PATIENCE: Duration = Duration::from_millis(50);

/// The most spooled entries that one hook takes in on the side, so that a backlog never slows a call.
const HOOK_SHARE: usize = 50;

/// The most entries that wait for a broken database to be mended, so that it never fills the disk.
const BACKLOG_LIMIT: usize = 20_000;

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
    let stored = Ledger::connect_briefly(home, PATIENCE)
        .and_then(|ledger| ledger.commit(SPOOL.marks(home).names().into_iter().take(HOOK_SHARE), entries));
    let Err(error) = stored else { return Ok(()) };
    let code = error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
    let busy = matches!(code, Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked));
    if !busy && SPOOL.marks(home).names().len() >= BACKLOG_LIMIT {
        return Err(error.context(format!("{BACKLOG_LIMIT} entries are waiting, and no more are kept")));
    }
    let kept = entries.iter().try_for_each(|entry| set_aside(home, entry));
    if busy { kept } else { Err(error) }
}

/// Leaves `entry` for the next process that opens the database, without opening it.
pub fn set_aside(home: &Home, entry: &Entry) -> Result<()> {
    Ok(SPOOL.marks(home).push(&serde_json::to_string(entry)?)?)
}

/// The entries in the spool, oldest first.
pub(crate) fn waiting(home: &Home) -> Vec<Entry> {
    let spool = SPOOL.marks(home);
    spool.names().iter().filter_map(|name| spool.load(name)).collect()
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
        let waiting = SPOOL.marks(&self.home).names();
        if waiting.is_empty() { Ok(()) } else { self.commit(waiting.into_iter(), &[]) }
    }

    /// Stores the spooled entries of these names and then `entries`, so that a session's end never precedes its
    /// start. Files are removed only after the commit: a kill in between repeats entries and loses none.
    fn commit(&self, waiting: impl Iterator<Item = String>, entries: &[Entry]) -> Result<()> {
        let spool = SPOOL.marks(&self.home);
        let transaction = self.transaction()?;
        // One that cannot be stored stays where it is, and holds up no other.
        let take_in = |name: &String| self.store(&spool.load(name)?).ok();
        let taken: Vec<_> = waiting.filter(|name| take_in(name).is_some()).collect();
        entries.iter().try_for_each(|entry| self.store(entry))?;
        transaction.commit()?;
        for name in taken {
            fs::remove_file(spool.path(&name)).or_log();
        }
        Ok(())
    }
}
