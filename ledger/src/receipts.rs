//! One row for each finished call.

use std::collections::HashSet;

use anyhow::Result;
use base::Receipt;
use rusqlite::{OptionalExtension, Row, params};

use crate::{Ledger, columns};

impl Ledger {
    pub(crate) fn insert_receipt(&self, receipt: &Receipt) -> Result<()> {
        let Receipt { at, session, agent, call, tool, cwd, command, subject, outcome, exit, output } =
            receipt;
        let (at, cwd, outcome) = (columns::micros(*at), cwd.to_string_lossy(), outcome.name());
        self.db.execute(
            "INSERT OR IGNORE INTO receipts
                 (at, session, agent, call, tool, cwd, command, subject, outcome, exit, output)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![at, session, agent, call, tool, cwd, command, subject, outcome, exit, output],
        )?;
        Ok(())
    }

    /// A session's receipts, its subagents' included, oldest first.
    pub fn receipts(&self, session: &str) -> Result<Vec<Receipt>> {
        self.all("SELECT * FROM receipts WHERE session = ? ORDER BY at", [session], receipt)
    }

    /// The latest receipt of one call.
    pub fn receipt(&self, session: &str, call: &str) -> Result<Option<Receipt>> {
        let query = "SELECT * FROM receipts WHERE session = ? AND call = ? ORDER BY at DESC LIMIT 1";
        Ok(self.db.query_row(query, [session, call], receipt).optional()?)
    }

    /// Those of `calls` that have no receipt. Recent ones are found without reading the rest of the session.
    pub fn unrecorded(&self, session: &str, mut calls: HashSet<String>) -> Result<HashSet<String>> {
        let mut query = self.db.prepare("SELECT call FROM receipts WHERE session = ? ORDER BY at DESC")?;
        let mut rows = query.query([session])?;
        while !calls.is_empty()
            && let Some(row) = rows.next()?
        {
            calls.remove(row.get_ref(0)?.as_str()?);
        }
        Ok(calls)
    }
}

pub(crate) fn receipt(row: &Row) -> rusqlite::Result<Receipt> {
    Ok(Receipt {
        at: columns::time(row, "at")?,
        session: row.get("session")?,
        agent: row.get("agent")?,
        call: row.get("call")?,
        tool: row.get("tool")?,
        cwd: columns::path(row, "cwd")?,
        command: row.get("command")?,
        subject: row.get("subject")?,
        outcome: columns::named(row, "outcome")?,
        exit: row.get("exit")?,
        output: row.get("output")?,
    })
}
