//! Telling a corrupt database from one that is only out of reach, and copying a sound one.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use anyhow::Result;
use base::format::Newer;
use base::{Home, files};
use rusqlite::{Connection, ErrorCode, ffi};

use crate::Ledger;
use crate::connection::{MAGIC, PATIENCE, corruption};
use crate::tables::TABLES;

#[derive(Debug)]
pub enum Health {
    Absent,
    Sound,
    Corrupt(String),
    Newer(Newer),
    /// Busy, full or read-only. Nothing is known to be wrong with what it holds.
    Unavailable(String),
}

impl Health {
    pub fn of(home: &Home) -> Self {
        if !Ledger::exists(home) && home.newer().is_none() {
            return Self::Absent;
        }
        // SQLite would not notice for as long as the log holds every page.
        let mut start = [0; MAGIC.len()];
        let read = File::open(Ledger::file(home)).and_then(|mut file| file.read(&mut start));
        if read.is_ok_and(|length| length > 1) && start != *MAGIC && home.newer().is_none() {
            return Self::Corrupt("file is not a database".to_owned());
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
        let corrupt = |why| Err(corruption(why).into());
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
}
