//! Looking items up.

use anyhow::{Context, Result};
use base::{Home, OrLog, secrets, text};
use rusqlite::{Connection, OpenFlags, Params, params};

use super::{HistoryLine, Item, Kind};
use crate::{Ledger, columns, connection, spool};

/// The open items, for a hook: unlike [`Ledger::open`], it does not wait for a writer.
pub fn glance(home: &Home) -> Result<Vec<Item>> {
    let ledger = Ledger::connect(home, spool::PATIENCE)?;
    ledger.take_due_defaults().or_log();
    ledger.open_items()
}

/// The open items as they are stored. It creates, migrates and settles nothing.
pub fn peek(home: &Home) -> Result<Vec<Item>> {
    let file = Ledger::file(home);
    connection::ensure_not_emptied(&file)?;
    if !file.exists() {
        return Ok(Vec::new());
    }
    let db = Connection::open_with_flags(file, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    connection::version(&db)?;
    Ledger { db, home: home.clone() }.open_items()
}

impl Ledger {
    /// The item with this id, open or closed.
    pub fn item(&self, id: &str) -> Result<Item> {
        let wanted = id.trim().to_lowercase();
        let number: Option<i64> = wanted.get(1..).and_then(|digits| digits.parse().ok());
        let item = self.select("number = ?", [number])?.pop().filter(|item| item.id == wanted);
        item.with_context(|| format!("no item has the id `{}`", text::one_line(id, 40)))
    }

    /// What waits for the person, by [rank](Item::rank) and then the oldest first.
    pub fn open_items(&self) -> Result<Vec<Item>> {
        let mut items = self.select("state = 'open'", [])?;
        items.sort_by_key(Item::rank);
        Ok(items)
    }

    /// Every item, closed ones too, oldest first.
    pub fn all_items(&self) -> Result<Vec<Item>> {
        self.select("TRUE", [])
    }

    /// Every item of a kind, closed ones too, oldest first.
    pub fn items_of(&self, kind: Kind) -> Result<Vec<Item>> {
        self.select("kind = ?", [kind.to_string()])
    }

    /// Every item that there has been about a subject, oldest first. Only the last can be open.
    pub fn items_about(&self, kind: Kind, subject: &str) -> Result<Vec<Item>> {
        self.select("kind = ? AND subject = ?", params![kind.to_string(), secrets::redact(subject)])
    }

    /// What has happened to an item, oldest first.
    pub fn item_history(&self, item: &Item) -> Result<Vec<HistoryLine>> {
        self.all("SELECT * FROM item_history WHERE item = ? ORDER BY rowid", [item.number], |row| {
            Ok(HistoryLine { at: columns::time(row, "at")?, what: row.get("what")?, note: row.get("note")? })
        })
    }

    pub(super) fn select(&self, condition: &str, params: impl Params) -> Result<Vec<Item>> {
        let query = format!("SELECT * FROM items WHERE {condition}");
        let mut items: Vec<_> = self.all(&query, params, Item::from_row)?;
        // Sorted here, since `ORDER BY` would have SQLite walk the table rather than an index.
        items.sort_by_key(|item| item.number);
        Ok(items)
    }

    pub(super) fn reread(&self, number: i64) -> Result<Item> {
        Ok(self.db.query_row("SELECT * FROM items WHERE number = ?", [number], Item::from_row)?)
    }
}
