//! Every table, and when its rows go: with age, or with a session or project that is forgotten.

use anyhow::{Result, ensure};
use base::Time;
use base::config::Retention;
use chrono::{TimeDelta, Utc};

use crate::inbox::Item;
use crate::{Ledger, columns};

#[derive(Debug)]
pub struct Table {
    pub name: &'static str,
    /// The rows that belong to what is being forgotten.
    forgotten: &'static str,
    /// The rows that are too old. `:calls` and `:inbox` are the times before which those are not kept.
    expired: &'static str,
    /// The columns that hold what someone said or a program printed, plain or as JSON.
    pub(crate) texts: &'static [&'static str],
}

const OF_SESSION: &str = "session IN forgotten_sessions";
const OLD: &str = "at < :calls";

/// A table comes after those that its conditions read.
pub const TABLES: &[Table] = &[
    Table { name: "receipts", texts: &["command", "subject", "output"], forgotten: OF_SESSION, expired: OLD },
    // A trigger removes these with their receipts.
    Table { name: "readings", texts: &["reading"], forgotten: "FALSE", expired: "FALSE" },
    Table { name: "facts", texts: &["fact"], forgotten: OF_SESSION, expired: OLD },
    Table { name: "prompts", texts: &["text"], forgotten: OF_SESSION, expired: OLD },
    Table { name: "incidents", texts: &["subject", "detail"], forgotten: OF_SESSION, expired: OLD },
    Table {
        name: "items",
        texts: &["subject", "content", "note"],
        forgotten: "session IN forgotten_sessions OR project IN forgotten_projects
            OR number IN (SELECT substr(value, 2) + 0 FROM forgotten_items)",
        // A rejection is what keeps the same thing from being raised again.
        expired: "settled < :inbox AND state != 'open' AND (state != 'rejected' OR cause_gone)",
    },
    Table { name: "item_history", texts: &["note"], forgotten: OF_NO_ITEM, expired: OF_NO_ITEM },
    Table {
        name: "sessions",
        texts: &[],
        forgotten: "id IN forgotten_sessions",
        // It is all that ties a session's other rows to their project.
        expired: "coalesce(ended, started) < :calls
            AND NOT EXISTS (SELECT 1 FROM receipts WHERE session = sessions.id)
            AND NOT EXISTS (SELECT 1 FROM prompts WHERE session = sessions.id)
            AND NOT EXISTS (SELECT 1 FROM items WHERE session = sessions.id)
            AND id NOT IN (SELECT session FROM incidents)",
    },
    Table {
        name: "challenges",
        texts: &[],
        forgotten: "plan_of IN forgotten_sessions
            OR substr(decision, 2) + 0 NOT IN (SELECT number FROM items) AND decision NOTNULL",
        // They are a trial's tally, and hold no text.
        expired: "FALSE",
    },
];

const OF_NO_ITEM: &str = "item NOT IN (SELECT number FROM items)";

/// A number of rows for each table that has any.
pub type Rows = Vec<(&'static str, usize)>;

impl Ledger {
    pub fn rows(&self) -> Result<Rows> {
        let count = |name| self.db.query_row(&format!("SELECT count(*) FROM {name}"), [], |row| row.get(0));
        each_table(|table| Ok(count(table.name).map(|rows: u32| rows as usize)?))
    }

    /// Removes the rows that have been kept for their full time.
    pub fn expire(&self, retention: &Retention) -> Result<Rows> {
        let before = |days: u32| {
            let time = Utc::now().checked_sub_signed(TimeDelta::days(days.into())).filter(|_| days > 0);
            columns::micros(time.unwrap_or(Time::MIN_UTC)).to_string()
        };
        let (calls, inbox) = (before(retention.receipts_days), before(retention.inbox_days));
        let removed =
            self.delete(|table| table.expired.replace(":calls", &calls).replace(":inbox", &inbox))?;
        let pages = |name| self.db.pragma_query_value(None, name, |row| row.get::<_, u32>(0));
        // Free pages are used again, so the file is rewritten only when most of it is free.
        if pages("freelist_count")? > pages("page_count")? / 2 {
            self.db.execute_batch("VACUUM")?;
        }
        Ok(removed)
    }

    /// Removes the rows of these sessions and projects, and these items. Their bytes stay until [`Ledger::scrub`].
    pub fn forget(&self, sessions: &[String], projects: &[String], items: &[Item]) -> Result<Rows> {
        let items: Vec<_> = items.iter().map(|item| &item.id).collect();
        for (table, ids) in [
            ("forgotten_sessions", serde_json::to_string(sessions)?),
            ("forgotten_projects", serde_json::to_string(projects)?),
            ("forgotten_items", serde_json::to_string(&items)?),
        ] {
            self.db.execute(&format!("DROP TABLE IF EXISTS temp.{table}"), [])?;
            self.db
                .execute(&format!("CREATE TEMP TABLE {table} AS SELECT value FROM json_each(?)"), [ids])?;
        }
        self.delete(|table| table.forgotten.to_owned())
    }

    /// Changes what an item says, open or closed, and keeps no history of it.
    pub fn replace_content(&self, item: &Item) -> Result<()> {
        self.db.execute(
            "UPDATE items SET content = ?, revision = revision + 1 WHERE number = substr(?, 2) + 0",
            [&serde_json::to_string(&item.content)?, &item.id],
        )?;
        Ok(())
    }

    /// Rewrites the database and empties its write-ahead log, so that neither holds a byte of a deleted row.
    pub fn scrub(&self) -> Result<()> {
        self.db.execute_batch("VACUUM")?;
        let held: bool = self.db.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0))?;
        ensure!(!held, "another program is reading the database");
        Ok(())
    }

    fn delete(&self, condition: impl Fn(&Table) -> String) -> Result<Rows> {
        self.db.pragma_update(None, "secure_delete", true)?;
        let transaction = self.transaction()?;
        let removed = each_table(|table| {
            Ok(self.db.execute(&format!("DELETE FROM {} WHERE {}", table.name, condition(table)), [])?)
        })?;
        transaction.commit()?;
        Ok(removed)
    }
}

pub(crate) fn each_table(mut count: impl FnMut(&Table) -> Result<usize>) -> Result<Rows> {
    let mut rows = TABLES.iter().map(|table| Ok((table.name, count(table)?))).collect::<Result<Rows>>()?;
    rows.retain(|(_, count)| *count > 0);
    Ok(rows)
}
