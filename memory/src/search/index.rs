//! The full-text index. It is only a cache of the files, so one that is damaged is thrown away.
//!
//! A search first sweeps the store: it looks at every file, and takes in those that changed. In a large store that
//! would be most of its time, so there it goes by the folder's own stamp, and [`catch_up`] sweeps between searches.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::Path;
use std::thread;
use std::time::SystemTime;

use anyhow::{Context, Result};
use base::marks::Marks;
use base::{files, secrets};
use rusqlite::{Connection, params};

use crate::Store;
use crate::frontmatter::{Document, Fault};
use crate::note::{self, Note, name_of};
use crate::store::{Class, JOURNAL, Listed, SETTLING};

const SEARCHED: [Class; 4] = [Class::Knowledge, Class::Plans, Class::State, Class::Journal];

/// A file is known by its stamp, so one that changed is simply another file.
const SCHEMA: &str = "
    CREATE VIRTUAL TABLE IF NOT EXISTS texts USING fts5 (name, description, body, tokenize = 'porter unicode61');
    CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, folder TEXT, stamp INTEGER, path TEXT, date TEXT, note TEXT);
    CREATE INDEX IF NOT EXISTS files_by_stamp ON files (folder, stamp);
    CREATE TABLE IF NOT EXISTS large_folders (folder TEXT PRIMARY KEY, stamp INTEGER);";
const FILE: &str = "search-1.db";

/// A class with more files than this is large.
const ALWAYS_SWEPT: usize = 2_000;
/// Set in a large store, so that a hook can tell one without opening the index.
const LARGE: &str = "search-is-large";

/// Which classes a sweep looks into.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sweep {
    All,
    /// Not a large one whose folder has had no file added, removed or replaced.
    Quick,
}

/// Brings the index up to date, so that the next search need not.
pub fn catch_up(store: &Store) -> Result<()> {
    // The stamp of what has only just changed would not match again.
    thread::sleep(SETTLING);
    Index::ask(store, Sweep::All, |_| Ok(())).context("cannot index the store")
}

/// When the store was last swept, if it is so large that searches count on [`catch_up`].
pub fn last_large_sweep(store: &Store) -> Option<SystemTime> {
    cache(store).time(LARGE)
}

fn cache(store: &Store) -> Marks {
    store.home().marks("cache")
}

pub(super) struct Index<'a> {
    store: &'a Store,
    db: Connection,
}

impl<'a> Index<'a> {
    /// Answers `question` after a sweep.
    pub fn ask<T>(store: &'a Store, sweep: Sweep, question: impl Fn(&Connection) -> Result<T>) -> Result<T> {
        let file = cache(store).folder().join(FILE);
        let _lock = files::open_lock(&file.with_extension("lock"))
            .and_then(files::lock)
            .context("cannot lock the search index")?;
        let attempt = || {
            let index = Self::open(store, &file)?;
            index.sweep(sweep)?;
            question(&index.db)
        };
        attempt().or_else(|_| {
            fs::remove_file(&file)?;
            attempt()
        })
    }

    fn open(store: &'a Store, file: &Path) -> Result<Self> {
        files::open_private(file, File::options().create(true).append(true))?;
        let db = Connection::open(file)?;
        db.execute_batch("PRAGMA synchronous = OFF; PRAGMA secure_delete = ON;")?;
        db.execute_batch(SCHEMA)?;
        Ok(Self { store, db })
    }

    fn sweep(&self, sweep: Sweep) -> Result<()> {
        let transaction = self.db.unchecked_transaction()?;
        let mut is_unchanged =
            self.db.prepare("SELECT 1 FROM large_folders WHERE folder = ? AND stamp = ?")?;
        for folder in SEARCHED.map(Class::folder) {
            let stamp = self.store.listed(folder).map(|folder| folder.stamp);
            if sweep == Sweep::Quick && is_unchanged.exists(params![folder, stamp])? {
                continue;
            }
            let files: Vec<_> = self.store.list(folder).into_iter().filter(is_searched).collect();
            self.take_in(folder, &files)?;
            if files.len() > ALWAYS_SWEPT {
                self.db.execute("REPLACE INTO large_folders VALUES (?, ?)", params![folder, stamp])?;
                cache(self.store).touch(LARGE)?;
            } else {
                self.db.execute("DELETE FROM large_folders WHERE folder = ?", [folder])?;
            }
        }
        if !self.db.prepare("SELECT 1 FROM large_folders")?.exists([])? {
            cache(self.store).take(LARGE);
        }
        Ok(transaction.commit()?)
    }

    fn take_in(&self, folder: &str, files: &[Listed]) -> Result<()> {
        let mut stamps = self.db.prepare_cached("SELECT stamp FROM files WHERE folder = ?")?;
        let mut gone = stamps.query_map([folder], |row| row.get(0))?.collect::<Result<HashSet<i64>, _>>()?;
        let new: Vec<_> = files.iter().filter(|file| !gone.remove(&file.stamp)).collect();
        for stamp in gone {
            let forget = "DELETE FROM files WHERE folder = ? AND stamp = ? RETURNING id";
            let id: i64 =
                self.db.prepare_cached(forget)?.query_row(params![folder, stamp], |row| row.get(0))?;
            self.db.prepare_cached("DELETE FROM texts WHERE rowid = ?")?.execute([id])?;
        }
        for file in new {
            // `harness doctor` names the files that cannot be read.
            let Ok((document, note)) = read(self.store, file) else { continue };
            let date = note.as_ref().map_or_else(|| note::day(file.modified), |note| note.updated);
            let description = document.fields.clone().flatten("metadata");
            let description = description.text("description").ok().flatten().unwrap_or_default();
            let note = note.as_ref().map(serde_json::to_string).transpose()?;
            self.db
                .prepare_cached("INSERT INTO files (folder, stamp, path, date, note) VALUES (?, ?, ?, ?, ?)")?
                .execute(params![folder, file.stamp, file.path, date.to_string(), note])?;
            self.db
                .prepare_cached("INSERT INTO texts (rowid, name, description, body) VALUES (last_insert_rowid(), ?, ?, ?)")?
                .execute([name_of(&file.path), &secrets::redact(description), &secrets::redact(&document.body)])?;
        }
        Ok(())
    }
}

/// The journal of changes would only repeat the notes, deleted ones too.
fn is_searched(file: &Listed) -> bool {
    file.is_content() && file.path != JOURNAL
}

fn read(store: &Store, file: &Listed) -> Result<(Document, Option<Note>), Fault> {
    let document = Document::read(&store.home().root().join(&file.path))?;
    let is_note = Class::of(&file.path) == Some(Class::Knowledge);
    let note = is_note.then(|| Note::new(file, &document)).transpose()?;
    Ok((document, note))
}
