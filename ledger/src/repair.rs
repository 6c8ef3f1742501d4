//! Setting a corrupt database aside, and saving what can be read of it.

use std::fs::{self, File};
use std::io::{self};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use base::{Home, OrLog, files, stored};
use rusqlite::config::DbConfig;
use rusqlite::types::Value;
use rusqlite::{Connection, params_from_iter};

use crate::Ledger;
use crate::connection::{MAGIC, PAGE_BYTES, PATIENCE, ensure_not_emptied, log_of};
use crate::tables::{Rows, each_table};

#[derive(Debug)]
pub struct Rebuilt {
    /// The folder that holds the corrupt database and its write-ahead log.
    pub aside: PathBuf,
    pub salvaged: Rows,
    /// The tables that could not be read from end to end.
    pub damaged: Vec<&'static str>,
}

impl Ledger {
    /// Sets a corrupt database aside, and starts a new one with every row that can still be read.
    pub fn rebuild(home: &Home) -> Result<Rebuilt> {
        let file = Self::file(home);
        let aside =
            stored::CORRUPT.marks(home).path(&chrono::Utc::now().format("%Y%m%d-%H%M%S-%3f").to_string());
        let set_aside = || {
            copy_with_log(&file, &aside)?;
            // Reading a database can change it, so the rows come from a second copy.
            let scratch = tempfile::tempdir_in(&aside)?;
            let copy = copy_with_log(&file, scratch.path())?;
            renew_header(&copy).map(|()| (scratch, copy))
        };
        let (_scratch, copy) =
            set_aside().with_context(|| format!("cannot copy the database to {}", aside.display()))?;
        reset(&file).context("cannot empty the database")?;

        let (old, ledger) = (Connection::open(copy)?, Self::connect(home, PATIENCE)?);
        // With this, SQLite reads on in a file that was cut short.
        old.pragma_update(None, "writable_schema", true).or_log();
        let (transaction, mut damaged) = (ledger.transaction()?, Vec::new());
        let salvaged = each_table(|table| {
            let (saved, is_whole) = ledger.salvage(&old, table.name);
            damaged.extend((!is_whole).then_some(table.name));
            Ok(saved)
        })?;
        transaction.commit()?;
        ledger.drain_spool()?;
        Ok(Rebuilt { aside, salvaged, damaged })
    }

    /// Reads a table from each end, as far as the damage. Says how many rows that saved, and whether they are all.
    fn salvage(&self, old: &Connection, table: &str) -> (usize, bool) {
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
        let is_whole = read("").is_ok();
        if !is_whole {
            read("ORDER BY rowid DESC").or_log();
        }
        (saved, is_whole)
    }
}

/// Leaves a database with nothing in it, and no rows in its log.
fn reset(file: &Path) -> Result<()> {
    if ensure_not_emptied(file).is_err() {
        // No hook opens it for as long as the log is there, so that goes last.
        stored::remove([file.with_extension("db-shm"), file.to_owned(), log_of(file)])?;
        return Ok(());
    }
    // Emptied in place, under SQLite's own locks: were the files moved, a hook could pair one's log with the other.
    let db = Connection::open(file)?;
    db.busy_timeout(PATIENCE)?;
    db.prepare("SELECT * FROM sqlite_schema").or_log();
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_RESET_DATABASE, true)?;
    Ok(db.execute_batch("VACUUM")?)
}

/// Returns the copy of the database. Without its log, that would lack the latest rows.
fn copy_with_log(file: &Path, folder: &Path) -> io::Result<PathBuf> {
    files::create_private_dir(folder)?;
    let copy = folder.join(base::paths::name(file));
    for ending in ["db", "db-wal"].into_iter().filter(|ending| file.with_extension(ending).exists()) {
        fs::copy(file.with_extension(ending), copy.with_extension(ending))?;
        File::open(copy.with_extension(ending))?.sync_all()?;
    }
    Ok(copy)
}

/// SQLite reads no page of a file whose first 100 bytes are damaged or missing, not even from its log. All that it needs
/// from them is the size of a page.
fn renew_header(copy: &Path) -> io::Result<()> {
    let mut header = [0; 100];
    header[..16].copy_from_slice(MAGIC);
    header[16..18].copy_from_slice(&page_bytes(copy).to_be_bytes());
    // It has a log, and pages are filled as in every database.
    header[18..24].copy_from_slice(&[2, 2, 0, 64, 32, 32]);
    // The format of the schema, and UTF-8.
    (header[47], header[59]) = (4, 1);
    files::open_private(copy, File::options().write(true).create(true))?.write_all_at(&header, 0)
}

/// As the log or the header states it, or else the offset at which a second page starts.
fn page_bytes(file: &Path) -> u16 {
    const SIZES: [u16; 2] = [PAGE_BYTES as u16, 4_096];
    const KINDS_OF_PAGE: [u8; 4] = [2, 5, 10, 13];
    let two_bytes = |file: &Path, offset: u16| {
        let mut bytes = [0; 2];
        let read = File::open(file).and_then(|file| file.read_exact_at(&mut bytes, offset.into()));
        read.map_or([0; 2], |()| bytes)
    };
    let stated = [two_bytes(&log_of(file), 10), two_bytes(file, 16)].map(u16::from_be_bytes);
    let found = || SIZES.into_iter().find(|size| KINDS_OF_PAGE.contains(&two_bytes(file, *size)[0]));
    stated.into_iter().find(|size| SIZES.contains(size)).or_else(found).unwrap_or(SIZES[0])
}
