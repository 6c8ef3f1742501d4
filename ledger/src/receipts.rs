//! One row for each finished call.

use anyhow::Result;
use base::Receipt;
use rusqlite::{Row, params};

use crate::{Ledger, columns};

impl Ledger {
    pub(crate) fn insert_receipt(&self, receipt: &Receipt) -> Result<()> {
        self.db.execute(
            "INSERT OR IGNORE INTO receipts
             (at, session, agent, call, tool, cwd, command, subject, outcome, exit, output)
             VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            params![
                columns::micros(receipt.at),
                receipt.session,
                receipt.agent,
                receipt.call,
                receipt.tool,
                receipt.cwd.to_string_lossy(),
                receipt.command,
                receipt.subject,
                receipt.outcome.name(),
                receipt.exit,
                receipt.output,
            ],
        )?;
        Ok(())
    }

    /// A session's receipts, its subagents' included, oldest first.
    pub fn receipts(&self, session: &str) -> Result<Vec<Receipt>> {
        let mut query = self.db.prepare("SELECT * FROM receipts WHERE session = ? ORDER BY at")?;
        Ok(query.query_map([session], receipt)?.collect::<Result<_, _>>()?)
    }
}

pub(crate) fn receipt(row: &Row) -> rusqlite::Result<Receipt> {
    Ok(Receipt {
        at: columns::time(row, "at")?,
        session: row.get("session")?,
        agent: row.get("agent")?,
        call: row.get("call")?,
        tool: row.get("tool")?,
        cwd: row.get::<_, String>("cwd")?.into(),
        command: row.get("command")?,
        subject: row.get("subject")?,
        outcome: columns::named(row, "outcome")?,
        exit: row.get("exit")?,
        output: row.get("output")?,
    })
}
