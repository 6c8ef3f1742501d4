//! The full-text index. It is only a cache of the files, so one that is damaged is thrown away.
//!
//! A search first sweeps the store: it looks at every file, and takes in those that changed. In a large store that
//! would be most of its time, so there it goes by what the folder itself tells, and [`catch_up`] sweeps between searches.

use std::collections::HashMap;
use std::fs::{self, File};
use std::path::Path;
use std::thread;
use std::time::SystemTime;

use anyhow::{Context, Result};
use base::marks::Marks;
use base::{files, lock, secrets, stored};
use rusqlite::{Connection, OptionalExtension, params};

use super::unspaced;
use crate::Store;
use crate::frontmatter::{Document, Fault};
use crate::note::{self, Note, name_of};
use crate::store::{Class, FileKey, JOURNAL, SETTLING, StoreFile};

const SEARCHED: [Class; 4] = [Class::Knowledge, Class::Plans, Class::State, Class::Journal];

const SCHEMA: &str = "
    CREATE VIRTUAL TABLE IF NOT EXISTS texts USING fts5 (name, description, body, tokenize = 'porter unicode61');
    CREATE TABLE IF NOT EXISTS files (
        id INTEGER PRIMARY KEY, folder TEXT, entry INTEGER, stamp INTEGER, path TEXT, date TEXT, note TEXT, project TEXT);
    CREATE INDEX IF NOT EXISTS files_by_entry ON files (folder, entry, stamp);
    CREATE TABLE IF NOT EXISTS large_folders (folder TEXT PRIMARY KEY, stamp INTEGER);";
const FILE: &str = "search-1.db";

/// A class with more files than this is large.
const ALWAYS_SWEPT: usize = 2_000;
/// Set in a large store, so that a hook can tell one without opening the index.
const LARGE: &str = "search-is-large";

/// Which files a sweep looks at.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sweep {
    All,
    /// In a large class, only those that were added or replaced.
    Quick,
}

/// Brings the index up to date, so that the next search need not.
pub fn catch_up(store: &Store) -> Result<()> {
    // The stamp of what has only just changed would not match again.
    thread::sleep(SETTLING);
    SearchIndex::ask(store, Sweep::All, |_| Ok(())).context("cannot index the store")
}

/// When the store was last swept, if it is so large that searches count on [`catch_up`].
pub fn last_large_sweep(store: &Store) -> Option<SystemTime> {
    cache(store).time(LARGE)
}

fn cache(store: &Store) -> Marks {
    stored::CACHE.marks(store.home())
}

pub(super) struct SearchIndex<'a> {
    store: &'a Store,
    db: Connection,
}

impl<'a> SearchIndex<'a> {
    /// Answers `question` after a sweep.
    pub fn ask<T>(store: &'a Store, sweep: Sweep, question: impl Fn(&Connection) -> Result<T>) -> Result<T> {
        let file = cache(store).folder().join(FILE);
        let _lock = lock::take(&file.with_extension("lock")).context("cannot lock the search index")?;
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
        let mut large = self.db.prepare("SELECT stamp FROM large_folders WHERE folder = ?")?;
        for folder in SEARCHED.map(Class::folder) {
            let stamp = self.store.listed(folder).map(|folder| folder.stamp);
            let count = match large.query_row([folder], |row| row.get::<_, Option<i64>>(0)).optional()? {
                Some(swept) if sweep == Sweep::Quick && swept == stamp => continue,
                Some(_) => self.take_in(folder, sweep)?,
                None => self.take_in(folder, Sweep::All)?,
            };
            if count > ALWAYS_SWEPT {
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

    /// Brings one class up to date, and says how many files it has.
    fn take_in(&self, folder: &str, sweep: Sweep) -> Result<usize> {
        let mut known = self.db.prepare_cached("SELECT entry, stamp FROM files WHERE folder = ?")?;
        let known = known.query_map([folder], |row| Ok((row.get(0)?, row.get(1)?)))?;
        let mut gone = known.collect::<Result<HashMap<FileKey, i64>, _>>()?;
        let count = gone.len();
        let mut new =
            self.store.list_some(folder, |entry| sweep == Sweep::All || gone.remove(&entry).is_none());
        new.retain(|(entry, file)| {
            let is_same = gone.get(entry) == Some(&file.stamp) && gone.remove(entry).is_some();
            is_searched(file) && !is_same
        });
        if sweep == Sweep::Quick && new.is_empty() && gone.is_empty() {
            // The folder did change, so a file may have been replaced by one that got its inode.
            return self.take_in(folder, Sweep::All);
        }
        gone.keys().try_for_each(|&entry| self.remove(folder, entry))?;
        new.iter().try_for_each(|(entry, file)| self.add(folder, *entry, file))?;
        Ok(count - gone.len() + new.len())
    }

    fn remove(&self, folder: &str, entry: FileKey) -> Result<()> {
        let forget = "DELETE FROM files WHERE folder = ? AND entry = ? RETURNING id";
        let id: i64 = self.db.prepare_cached(forget)?.query_row(params![folder, entry], |row| row.get(0))?;
        self.db.prepare_cached("DELETE FROM texts WHERE rowid = ?")?.execute([id])?;
        Ok(())
    }

    fn add(&self, folder: &str, entry: FileKey, file: &StoreFile) -> Result<()> {
        // `harness doctor` names the files that cannot be read.
        let Ok((document, note)) = read(self.store, file) else { return Ok(()) };
        let date = note.as_ref().map_or_else(|| note::day(file.modified), |note| note.updated);
        let fields = document.fields.clone().flatten("metadata");
        let project =
            fields.text("project").ok().flatten().map(str::trim).filter(|project| !project.is_empty());
        let description = fields.text("description").ok().flatten().unwrap_or_default();
        let note = note.as_ref().map(serde_json::to_string).transpose()?;
        let texts = [name_of(&file.path), &secrets::redact(description), &secrets::redact(&document.body)];
        let insert = "INSERT INTO files (folder, entry, stamp, path, date, note, project) VALUES (?, ?, ?, ?, ?, ?, ?)";
        let row = params![folder, entry, file.stamp, file.path, date.to_string(), note, project];
        self.db.prepare_cached(insert)?.execute(row)?;
        let insert =
            "INSERT INTO texts (rowid, name, description, body) VALUES (last_insert_rowid(), ?, ?, ?)";
        self.db.prepare_cached(insert)?.execute(texts.map(unspaced::part))?;
        Ok(())
    }
}

/// The journal of changes would only repeat the notes, deleted ones too.
fn is_searched(file: &StoreFile) -> bool {
    file.is_content() && file.path != JOURNAL
}

fn read(store: &Store, file: &StoreFile) -> Result<(Document, Option<Note>), Fault> {
    let document = store.document(&file.path)?;
    let is_note = Class::of(&file.path) == Some(Class::Knowledge);
    let note = is_note.then(|| Note::new(file, &document)).transpose()?;
    Ok((document, note))
}
