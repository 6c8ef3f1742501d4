//! Opening, migrating and closing the database, with many short-lived processes at it at once.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, thread};

use anyhow::{Context, Result};
use base::format::Newer;
use base::{Home, OrLog, files, stored};
use rusqlite::config::DbConfig;
use rusqlite::{Connection, ErrorCode, Params, Row, Transaction, TransactionBehavior, ffi};

use crate::journal::Journal;
use crate::spool;

/// The steps from an empty database to this release's schema. `user_version` counts those taken.
const MIGRATIONS: &[&[&str]] = &[
    &[include_str!("../schema/1-calls.sql"), include_str!("../schema/1-sessions.sql")],
    &[include_str!("../schema/2-inbox.sql")],
    &[include_str!("../schema/3-harvest.sql")],
    &[include_str!("../schema/4-sources.sql")],
    &[include_str!("../schema/5-readings.sql")],
];

/// Every open reads the whole write-ahead log, so it is emptied once it passes this size.
const LOG_LIMIT: u64 = 96 << 10;

/// Half the default, since a call changes a few bytes in each of several pages, and the log gets all of them whole.
pub(crate) const PAGE_BYTES: u32 = 2_048;

/// How every database file starts.
pub(crate) const MAGIC: &[u8; 16] = b"SQLite format 3\0";

/// How long a reader, or a command that a person ran, waits for a lock.
pub(crate) const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Debug)]
pub struct Ledger {
    pub(crate) db: Connection,
    pub(crate) home: Home,
}

impl Ledger {
    pub fn file(home: &Home) -> PathBuf {
        stored::LEDGER.path(home)
    }

    /// Whether anything was ever recorded. Opening the ledger would create it.
    pub fn exists(home: &Home) -> bool {
        let file = Self::file(home);
        file.symlink_metadata().is_ok() || log_of(&file).exists()
    }

    /// Opens the ledger, creating it if need be, with everything that was appended so far in it, and
    /// every expired decision settled.
    pub fn open(home: &Home) -> Result<Self> {
        let ledger = Self::connect(home, PATIENCE)?;
        ledger.drain_spool()?;
        ledger.take_due_defaults()?;
        Ok(ledger)
    }

    /// For reading one session's receipts, facts and prompts, whoever holds the write lock. If the spool cannot be taken in
    /// at once, this is a copy in memory of the session's rows, with the spool taken into that.
    pub fn of_session(home: &Home, session: &str) -> Result<Self> {
        let ledger = Self::connect(home, PATIENCE)?;
        ledger.db.busy_timeout(spool::PATIENCE)?;
        if ledger.drain_spool().is_ok() {
            ledger.db.busy_timeout(PATIENCE)?;
            return Ok(ledger);
        }
        // Read first: an entry leaves the spool only once it is in the database.
        let waiting = spool::waiting(home);
        let copy = Self { db: Connection::open_in_memory()?, home: home.clone() };
        copy.db.busy_timeout(PATIENCE)?;
        copy.db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        copy.migrate()?;
        copy.db.execute("ATTACH ? AS stored", [ledger.db.path()])?;
        for table in ["receipts", "facts", "prompts"] {
            let insert = format!("INSERT INTO {table} SELECT * FROM stored.{table} WHERE session = ?");
            copy.db.execute(&insert, [session])?;
        }
        copy.db.execute("DETACH stored", [])?;
        waiting.iter().try_for_each(|entry| copy.store(entry))?;
        Ok(copy)
    }

    pub(crate) fn connect(home: &Home, patience: Duration) -> Result<Self> {
        Self::connect_as(home, patience, false, Journal::for_folder)
    }

    /// For one quick write. Setting up the memory that connections share is a quarter of what a hook costs, so
    /// when nobody else has the database open, this takes it whole and does without.
    pub(crate) fn connect_briefly(home: &Home, patience: Duration) -> Result<Self> {
        Self::connect_as(home, Duration::ZERO, true, Journal::for_folder)
            .or_else(|_| Self::connect(home, patience))
    }

    fn connect_as(
        home: &Home,
        patience: Duration,
        alone: bool,
        journal: fn(&Path) -> Journal,
    ) -> Result<Self> {
        home.ensure_known()?;
        let file = Self::file(home);
        let open = || -> Result<Self> {
            if is_empty(&file) {
                ensure_not_emptied(&file)?;
                if !file.exists() {
                    // SQLite gives its other files this one's mode.
                    files::open_private(&file, fs::File::options().append(true).create(true))?;
                }
            }
            let db = Connection::open(&file)?;
            db.busy_timeout(patience)?;
            // The default close checkpoints, at the cost of four fsyncs a call.
            db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
            if alone {
                db.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
            }
            let journal = journal(home.data());
            if journal == Journal::WriteAhead {
                db.pragma_update(None, "synchronous", "NORMAL")?;
            }
            // Asked before there is a ledger to drop, which could checkpoint a newer database.
            let version = version(&db)?;
            let ledger = Self { db, home: home.clone() };
            if version != MIGRATIONS.len() {
                anyhow::ensure!(!alone, "it needs migrating");
                ledger.db.pragma_update(None, "page_size", PAGE_BYTES)?;
                ledger.keep(journal, patience)?;
                ledger.migrate()?;
            } else if journal == Journal::Rollback {
                // It may have been made on a local disk.
                ledger.keep(journal, patience)?;
            }
            Ok(ledger)
        };
        open().with_context(|| format!("cannot open {}", file.display()))
    }

    /// Starts a transaction with the write lock already held. One that reads first and writes later fails
    /// at once under contention, whatever the timeout.
    pub(crate) fn transaction(&self) -> rusqlite::Result<Transaction<'_>> {
        Transaction::new_unchecked(&self.db, TransactionBehavior::Immediate)
    }

    /// What `read` makes of each row that `query` gives.
    pub(crate) fn all<T, C: FromIterator<T>>(
        &self,
        query: &str,
        params: impl Params,
        read: fn(&Row) -> rusqlite::Result<T>,
    ) -> Result<C> {
        Ok(self.db.prepare(query)?.query_map(params, read)?.collect::<Result<_, _>>()?)
    }

    fn keep(&self, journal: Journal, patience: Duration) -> Result<()> {
        // Changing the journal mode ignores the busy timeout.
        let deadline = Instant::now() + patience;
        while let Err(error) = self.db.pragma_update(None, "journal_mode", journal.mode()) {
            if error.sqlite_error_code() != Some(ErrorCode::DatabaseBusy) || Instant::now() > deadline {
                return Err(error.into());
            }
            thread::sleep(Duration::from_millis(2));
        }
        Ok(())
    }

    fn migrate(&self) -> Result<()> {
        let transaction = self.transaction()?;
        for script in MIGRATIONS[version(&self.db)?..].concat() {
            transaction.execute_batch(script)?;
        }
        transaction.pragma_update(None, "user_version", MIGRATIONS.len() as u32)?;
        Ok(transaction.commit()?)
    }
}

pub(crate) fn log_of(file: &Path) -> PathBuf {
    file.with_extension("db-wal")
}

/// To SQLite, a file of one byte is empty too.
fn is_empty(file: &Path) -> bool {
    fs::metadata(file).map_or_else(|error| error.kind() == ErrorKind::NotFound, |file| file.len() <= 1)
}

/// SQLite would take a database that was emptied or removed for a new one, and delete its log. One that is being
/// created gets its first page before its log, so the log must be looked for first.
pub(crate) fn ensure_not_emptied(file: &Path) -> rusqlite::Result<()> {
    if log_of(file).exists() && is_empty(file) {
        return Err(corruption("it is empty or gone, but its write-ahead log is still there".into()));
    }
    Ok(())
}

pub(crate) fn corruption(why: String) -> rusqlite::Error {
    rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_CORRUPT), Some(why))
}

pub(crate) fn version(db: &Connection) -> Result<usize> {
    let (found, known) =
        (db.pragma_query_value(None, "user_version", |row| row.get(0))?, MIGRATIONS.len() as u32);
    if found > known { Err(Newer { part: "database", found, known }.into()) } else { Ok(found as usize) }
}

impl Drop for Ledger {
    fn drop(&mut self) {
        let log = log_of(&Self::file(&self.home));
        if fs::metadata(log).is_ok_and(|log| log.len() > LOG_LIMIT) {
            // Beside a reader this would wait out the whole timeout. If it fails, the next process tries.
            self.db.busy_timeout(Duration::ZERO).or_log();
            self.db.pragma_update(None, "wal_checkpoint", "TRUNCATE").or_log();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Entry, Incident, IncidentKind};

    #[test]
    fn a_database_that_turns_up_on_a_network_volume_gives_up_its_log_and_keeps_its_rows() {
        let dir = tempfile::tempdir().unwrap();
        let home = Home::at(dir.path().into(), dir.path().into());
        let state = |ledger: Ledger| {
            let ask = |sql| ledger.db.query_row(sql, [], |row| row.get::<_, String>(0)).unwrap();
            [ask("PRAGMA journal_mode"), ask("SELECT rule FROM incidents")]
        };
        crate::append(&home, &Entry::Incident(Incident::new("", IncidentKind::Stopped, "kept", "", "")))
            .unwrap();
        assert_eq!(state(Ledger::open(&home).unwrap()), ["wal", "kept"]);

        assert_eq!(
            state(Ledger::connect_as(&home, PATIENCE, false, |_| Journal::Rollback).unwrap()),
            ["delete", "kept"]
        );
        assert!(!log_of(&Ledger::file(&home)).exists());
        // To the machine that serves the volume, it is local.
        assert_eq!(state(Ledger::open(&home).unwrap()), ["delete", "kept"]);
    }
}
