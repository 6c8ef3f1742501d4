//! The full-text index. It is only a cache of the files, so one that is damaged is thrown away.

use std::collections::HashSet;
use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result};
use base::{files, secrets};
use rusqlite::{Connection, params};

use crate::Store;
use crate::frontmatter::{Document, Fault};
use crate::note::{self, Note, name_of};
use crate::store::{Class, JOURNAL, Listed};

const SEARCHED: [Class; 4] = [Class::Knowledge, Class::Plans, Class::State, Class::Journal];

/// A file is known by its stamp, so one that changed is simply another file.
const SCHEMA: &str = "
    CREATE VIRTUAL TABLE IF NOT EXISTS texts USING fts5 (name, description, body, tokenize = 'porter unicode61');
    CREATE TABLE IF NOT EXISTS files (id INTEGER PRIMARY KEY, stamp INTEGER UNIQUE, path TEXT, date TEXT, note TEXT);
    CREATE TABLE IF NOT EXISTS sweep (stamps INTEGER, folders INTEGER, files INTEGER, at INTEGER);";

/// Up to this many files, each is looked at before every search.
const ALWAYS_SWEPT: i64 = 2_000;
/// Past it, that would be most of a search's time. A file that is added, removed or replaced shows in its folder
/// at once, and one that is edited in place is noticed after this many seconds.
const SWEEP_LASTS: i64 = 10;

pub(super) struct Index {
    db: Connection,
}

impl Index {
    /// Answers `question` from an index that is up to date.
    pub fn ask<T>(store: &Store, question: impl Fn(&Connection) -> Result<T>) -> Result<T> {
        let file = store.home().data().join("cache/search-1.db");
        let _lock =
            files::open_private(&file.with_extension("lock"), File::options().create(true).append(true))
                .and_then(files::lock)
                .context("cannot lock the search index")?;
        let attempt = || {
            let index = Self::open(&file)?;
            index.refresh(store)?;
            question(&index.db)
        };
        attempt().or_else(|_| {
            fs::remove_file(&file)?;
            attempt()
        })
    }

    fn open(file: &Path) -> Result<Self> {
        files::open_private(file, File::options().create(true).append(true))?;
        let db = Connection::open(file)?;
        db.execute_batch("PRAGMA synchronous = OFF; PRAGMA secure_delete = ON;")?;
        db.execute_batch(SCHEMA)?;
        Ok(Self { db })
    }

    fn refresh(&self, store: &Store) -> Result<()> {
        let folders = SEARCHED.map(Class::folder);
        let folder_stamps =
            sum(&folders.iter().filter_map(|folder| store.listed(folder)).collect::<Vec<_>>());
        let recent =
            "SELECT 1 FROM sweep WHERE folders = ? AND files > ? AND unixepoch() - at BETWEEN 0 AND ?";
        if self.db.prepare(recent)?.exists([folder_stamps, ALWAYS_SWEPT, SWEEP_LASTS])? {
            return Ok(());
        }
        let files: Vec<_> =
            folders.iter().flat_map(|folder| store.list(folder)).filter(is_searched).collect();
        let transaction = self.db.unchecked_transaction()?;
        if !self.db.prepare("SELECT 1 FROM sweep WHERE stamps = ?")?.exists([sum(&files)])? {
            self.take_in(store, &files)?;
        }
        self.db.execute("DELETE FROM sweep", [])?;
        self.db.execute(
            "INSERT INTO sweep VALUES (?, ?, ?, unixepoch())",
            [sum(&files), folder_stamps, files.len() as i64],
        )?;
        Ok(transaction.commit()?)
    }

    fn take_in(&self, store: &Store, files: &[Listed]) -> Result<()> {
        let mut stamps = self.db.prepare("SELECT stamp FROM files")?;
        let mut gone = stamps.query_map([], |row| row.get(0))?.collect::<Result<HashSet<i64>, _>>()?;
        let new: Vec<_> = files.iter().filter(|file| !gone.remove(&file.stamp)).collect();
        for stamp in gone {
            let forget = "DELETE FROM files WHERE stamp = ? RETURNING id";
            let id: i64 = self.db.prepare_cached(forget)?.query_row([stamp], |row| row.get(0))?;
            self.db.prepare_cached("DELETE FROM texts WHERE rowid = ?")?.execute([id])?;
        }
        for file in new {
            // `harness doctor` names the files that cannot be read.
            let Ok((document, note)) = read(store, file) else { continue };
            let date = note.as_ref().map_or_else(|| note::day(file.modified), |note| note.updated);
            let description = document.fields.clone().flatten("metadata");
            let description = description.text("description").ok().flatten().unwrap_or_default();
            let note = note.as_ref().map(serde_json::to_string).transpose()?;
            self.db
                .prepare_cached("INSERT INTO files (stamp, path, date, note) VALUES (?, ?, ?, ?)")?
                .execute(params![file.stamp, file.path, date.to_string(), note])?;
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

fn sum(files: &[Listed]) -> i64 {
    files.iter().fold(0, |sum, file| sum.wrapping_add(file.stamp))
}

fn read(store: &Store, file: &Listed) -> Result<(Document, Option<Note>), Fault> {
    let document = Document::read(&store.home().root().join(&file.path))?;
    let is_note = Class::of(&file.path) == Some(Class::Knowledge);
    let note = is_note.then(|| Note::new(file, &document)).transpose()?;
    Ok((document, note))
}
