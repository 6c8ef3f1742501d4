//! What harvest made of each receipt. It is worked out once, and kept for as long as harvest looks back.

use anyhow::Result;
use base::{Receipt, Time};
use rusqlite::params;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{Ledger, columns, receipts};

/// How many readings are stored at a time, so that no hook waits long for the lock.
const BATCH: u32 = 500;

/// A reading, with whose call it was and when.
#[derive(Debug, Clone, PartialEq)]
pub struct ReadReceipt<T> {
    /// The receipt's own.
    pub number: i64,
    pub at: Time,
    pub session: String,
    pub agent: Option<String>,
    pub reading: T,
}

impl Ledger {
    /// Stores what `read` makes of each receipt `since` then that it has not seen, and says how many there were.
    pub fn read_new_receipts<T: Serialize>(
        &self,
        since: Time,
        read: impl Fn(&Receipt) -> T,
    ) -> Result<usize> {
        let mut unread = self.db.prepare(
            "SELECT * FROM receipts WHERE id > (SELECT coalesce(max(receipt), 0) FROM readings) AND at >= ?
             ORDER BY id LIMIT ?",
        )?;
        let (since, mut count) = (columns::micros(since), 0);
        loop {
            let rows = unread.query_map(params![since, BATCH], |row| {
                Ok((row.get::<_, i64>("id")?, read(&receipts::receipt(row)?)))
            })?;
            let batch = rows.collect::<Result<Vec<_>, _>>()?;
            if batch.is_empty() {
                break;
            }
            let transaction = self.transaction()?;
            for (id, reading) in &batch {
                self.db
                    .execute("INSERT INTO readings VALUES (?, ?)", (id, serde_json::to_string(reading)?))?;
            }
            transaction.commit()?;
            count += batch.len();
        }
        let expire = "DELETE FROM readings WHERE (SELECT at FROM receipts WHERE id = receipt) < ?";
        self.db.execute(expire, [since])?;
        Ok(count)
    }

    /// Visits the readings that are kept, one session after another and each in order. None stays in memory.
    pub fn each_reading<T: DeserializeOwned>(&self, mut visit: impl FnMut(ReadReceipt<T>)) -> Result<()> {
        let mut query = self.db.prepare(
            "SELECT id, at, session, agent, reading FROM receipts CROSS JOIN readings ON id = receipt
             ORDER BY session, at, id",
        )?;
        let mut rows = query.query([])?;
        while let Some(row) = rows.next()? {
            visit(ReadReceipt {
                number: row.get("id")?,
                at: columns::time(row, "at")?,
                session: row.get("session")?,
                agent: row.get("agent")?,
                reading: serde_json::from_str(row.get_ref("reading")?.as_str()?)?,
            });
        }
        Ok(())
    }
}
