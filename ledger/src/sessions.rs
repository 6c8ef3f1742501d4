//! Sessions and their prompts.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use anyhow::Result;
use base::{Time, secrets, text};
use rusqlite::{OptionalExtension, params};
use serde::{Deserialize, Serialize};

use crate::{Ledger, columns};

/// How many bytes of a prompt are kept from its start and from its end. What lies between was pasted.
const PROMPT_KEPT: (usize, usize) = (16_000, 16_000);

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct SessionRecord {
    pub id: String,
    pub host: String,
    /// The project's id.
    pub project: String,
    pub root: PathBuf,
    pub started: Time,
    pub ended: Option<Time>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct PromptRecord {
    pub session: String,
    pub at: Time,
    pub text: String,
    /// The user typed it, as far as can be told.
    pub own: bool,
}

impl PromptRecord {
    pub fn new(session: &str, at: Time, prompt: &str, own: bool) -> Self {
        let text = text::clip(&secrets::redact(prompt), PROMPT_KEPT.0, PROMPT_KEPT.1).into_owned();
        Self { session: session.to_owned(), at, text, own }
    }
}

impl Ledger {
    /// Registers a session, or revives one that is resumed.
    pub(crate) fn start_session(&self, session: &SessionRecord) -> Result<()> {
        let SessionRecord { id, host, project, root, started, .. } = session;
        self.db.execute(
            "INSERT INTO sessions (id, host, project, root, started) VALUES (?1, ?2, ?3, ?4, ?5)
             ON CONFLICT (id) DO UPDATE SET ended = NULL WHERE ended < ?5",
            params![id, host, project, root.to_string_lossy(), columns::micros(*started)],
        )?;
        Ok(())
    }

    pub(crate) fn end_session(&self, id: &str, at: Time) -> Result<()> {
        self.db.execute("UPDATE sessions SET ended = ? WHERE id = ?", params![columns::micros(at), id])?;
        Ok(())
    }

    pub fn session(&self, id: &str) -> Result<Option<SessionRecord>> {
        Ok(self.db.query_row("SELECT * FROM sessions WHERE id = ?", [id], session).optional()?)
    }

    /// Every session that is on record.
    pub fn all_sessions(&self) -> Result<Vec<SessionRecord>> {
        self.all("SELECT * FROM sessions", [], session)
    }

    /// The host of each session, by its id.
    pub fn session_hosts(&self) -> Result<HashMap<String, String>> {
        self.all("SELECT id, host FROM sessions", [], |row| row.try_into())
    }

    /// The host in which the user last worked on a project.
    pub fn last_host_in(&self, project: &str) -> Result<Option<String>> {
        let query = "SELECT host FROM sessions WHERE project = ?
            ORDER BY (SELECT max(at) FROM prompts WHERE session = id AND own) DESC, started DESC LIMIT 1";
        Ok(self.db.query_row(query, [project], |row| row.get(0)).optional()?)
    }

    /// The latest prompt that is the user's own and is `wanted`.
    pub fn find_own_prompt(&self, wanted: impl Fn(&PromptRecord) -> bool) -> Result<Option<PromptRecord>> {
        let mut query = self.db.prepare("SELECT * FROM prompts WHERE own ORDER BY rowid DESC")?;
        let mut prompts = query.query_map([], prompt)?;
        Ok(prompts.find(|prompt| prompt.as_ref().map_or(true, &wanted)).transpose()?)
    }

    /// Hands `visit` the user's own prompts that were stored after the one numbered `last`, and returns the
    /// number to go on from.
    pub fn own_prompts_after(&self, mut last: i64, mut visit: impl FnMut(PromptRecord)) -> Result<i64> {
        // A number past the end is from a ledger that has since been emptied.
        let mut query = self.db.prepare(
            "SELECT rowid, * FROM prompts
             WHERE own AND rowid > iif(?1 > (SELECT max(rowid) FROM prompts), 0, ?1) ORDER BY rowid",
        )?;
        let mut rows = query.query([last])?;
        while let Some(row) = rows.next()? {
            last = row.get(0)?;
            visit(prompt(row)?);
        }
        Ok(last)
    }

    /// The `most` latest prompts of a session, oldest first.
    pub fn latest_prompts(&self, session: &str, most: usize) -> Result<Vec<PromptRecord>> {
        let query =
            "SELECT * FROM (SELECT * FROM prompts WHERE session = ? ORDER BY at DESC LIMIT ?) ORDER BY at";
        self.all(query, (session, most as u32), prompt)
    }

    /// The sessions whose every recorded prompt came from an agent or from `harness`.
    pub fn delegated_sessions(&self) -> Result<HashSet<String>> {
        self.all("SELECT session FROM prompts GROUP BY session HAVING NOT max(own)", [], |row| row.get(0))
    }

    pub(crate) fn insert_prompt(&self, prompt: &PromptRecord) -> Result<()> {
        self.db.execute(
            "INSERT OR IGNORE INTO prompts (session, at, text, own) VALUES (?, ?, ?, ?)",
            params![prompt.session, columns::micros(prompt.at), prompt.text, prompt.own],
        )?;
        Ok(())
    }
}

fn session(row: &rusqlite::Row) -> rusqlite::Result<SessionRecord> {
    let (id, host, project) = (row.get("id")?, row.get("host")?, row.get("project")?);
    let (started, ended) = (columns::time(row, "started")?, columns::optional_time(row, "ended")?);
    Ok(SessionRecord { id, host, project, root: columns::path(row, "root")?, started, ended })
}

fn prompt(row: &rusqlite::Row) -> rusqlite::Result<PromptRecord> {
    let (session, text, own) = (row.get("session")?, row.get("text")?, row.get("own")?);
    Ok(PromptRecord { session, at: columns::time(row, "at")?, text, own })
}
