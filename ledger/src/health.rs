//! Telling a corrupt database from one that is only out of reach, mending it, and copying a sound one.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use base::format::Newer;
use base::{Home, files};
use rusqlite::config::DbConfig;
use rusqlite::types::Value;
use rusqlite::{Connection, ErrorCode, ffi, params_from_iter};

use crate::Ledger;
use crate::connection::PATIENCE;
use crate::tables::{Rows, TABLES, each_table};

#[derive(Debug)]
pub enum Health {
    Absent,
    Sound,
    Corrupt(String),
    Newer(Newer),
    /// Busy, full or read-only. Nothing is known to be wrong with what it holds.
    Unavailable(String),
}

#[derive(Debug)]
pub struct Rebuilt {
    /// The folder that holds the corrupt database and its write-ahead log.
    pub aside: PathBuf,
    pub salvaged: Rows,
}

impl Health {
    pub fn of(home: &Home) -> Self {
        // Opening it would create it.
        if fs::symlink_metadata(Ledger::file(home)).is_err() && home.newer().is_none() {
            return Self::Absent;
        }
        let checked = Ledger::connect(home, PATIENCE).and_then(|ledger| {
            ledger.check("quick_check")?;
            Ok(ledger.transaction().map(drop)?)
        });
        let Err(error) = checked else { return Self::Sound };
        let why = error.downcast_ref().map_or_else(|| format!("{error:#}"), rusqlite::Error::to_string);
        match error.downcast_ref() {
            Some(newer) => Self::Newer(*newer),
            None if Self::shows_corruption(&error) => Self::Corrupt(why),
            None => Self::Unavailable(why),
        }
    }

    /// Whether `error` came of a database that is corrupt, and not merely busy, full or read-only.
    pub fn shows_corruption(error: &anyhow::Error) -> bool {
        let code = error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code);
        matches!(code, Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase))
    }
}

/// An error and its causes, in one line. SQLite's errors give their own code as a cause, which is left out, since it
/// only says the same again.
pub fn describe(error: &anyhow::Error) -> String {
    let causes = error.chain().filter(|cause| !cause.is::<ffi::Error>());
    causes.map(ToString::to_string).collect::<Vec<_>>().join(": ")
}

impl Ledger {
    /// Checks every page of the database, and each index against its table.
    pub fn verify(&self) -> Result<()> {
        self.check("integrity_check")
    }

    fn check(&self, pragma: &str) -> Result<()> {
        let corrupt =
            |why| Err(rusqlite::Error::SqliteFailure(ffi::Error::new(ffi::SQLITE_CORRUPT), Some(why)).into());
        let result: String = self.db.query_row(&format!("PRAGMA {pragma}(1)"), [], |row| row.get(0))?;
        if result != "ok" {
            return corrupt(result.replace('\n', " "));
        }
        for table in TABLES {
            if !self.db.table_exists(None, table.name)? {
                return corrupt(format!("the table `{}` is missing", table.name));
            }
        }
        Ok(())
    }

    /// Writes the database, as of one moment, to the new file `to`. No writer has to wait for it.
    pub fn copy_to(&self, to: &Path) -> Result<()> {
        files::open_private(to, File::options().write(true).create_new(true))?;
        let mut copy = Connection::open(to)?;
        // In one step, since a write between two would start it over.
        let step = rusqlite::backup::Backup::new(&self.db, &mut copy)?.step(-1)?;
        anyhow::ensure!(step == rusqlite::backup::StepResult::Done, "the database is busy: try again");
        Ok(())
    }

    /// Sets a corrupt database aside, and starts a new one with every row that can still be read.
    pub fn rebuild(home: &Home) -> Result<Rebuilt> {
        let file = Self::file(home);
        let aside = home.marks("corrupt").path(&chrono::Utc::now().format("%Y%m%d-%H%M%S-%3f").to_string());
        // Reading a database can change it, so the rows come from a second copy.
        let scratch = tempfile::Builder::new().prefix(".draft-").tempdir_in(home.data())?;
        let copy = copy_with_log(&file, &aside).and_then(|_| copy_with_log(&file, scratch.path()));
        let copy = copy.with_context(|| format!("cannot copy the database to {}", aside.display()))?;

        // Emptied in place, under SQLite's own locks: were the files moved, a hook could pair one's log with the other.
        let db = Connection::open(&file)?;
        db.busy_timeout(PATIENCE)?;
        db.prepare("SELECT * FROM sqlite_schema").ok();
        db.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, true)?;
        db.execute_batch("VACUUM").context("cannot empty the database")?;
        drop(db);

        let (old, ledger) = (Connection::open(copy)?, Self::connect(home, PATIENCE)?);
        // With this, SQLite reads on in a file that was cut short.
        old.pragma_update(None, "writable_schema", true).ok();
        let transaction = ledger.transaction()?;
        let salvaged = each_table(|table| Ok(ledger.salvage(&old, table.name)))?;
        transaction.commit()?;
        ledger.drain_spool()?;
        Ok(Rebuilt { aside, salvaged })
    }

    /// Reads a table from each end, as far as the damage.
    fn salvage(&self, old: &Connection, table: &str) -> usize {
        let mut saved = 0;
        let mut read = |order: &str| -> rusqlite::Result<()> {
            let mut query = old.prepare(&format!("SELECT * FROM {table} NOT INDEXED {order}"))?;
            let (columns, width) =
                (query.column_names().collect::<Vec<_>>().join(", "), query.column_count());
            let slots = vec!["?"; width].join(", ");
            let mut insert =
                self.db.prepare(&format!("INSERT OR IGNORE INTO {table} ({columns}) VALUES ({slots})"))?;
            let mut rows = query.query([])?;
            while let Some(row) = rows.next()? {
                let values: rusqlite::Result<Vec<Value>> = (0..width).map(|column| row.get(column)).collect();
                saved += values.and_then(|values| insert.execute(params_from_iter(values))).unwrap_or(0);
            }
            Ok(())
        };
        read("").or_else(|_| read("ORDER BY rowid DESC")).ok();
        saved
    }
}

/// Returns the copy of the database. Without its log, that would lack the latest rows.
fn copy_with_log(file: &Path, folder: &Path) -> std::io::Result<PathBuf> {
    files::create_private_dir(folder)?;
    let copy = folder.join(base::paths::name(file));
    for ending in ["db", "db-wal"].into_iter().filter(|ending| file.with_extension(ending).exists()) {
        fs::copy(file.with_extension(ending), copy.with_extension(ending))?;
        File::open(copy.with_extension(ending))?.sync_all()?;
    }
    Ok(copy)
}
