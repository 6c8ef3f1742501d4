//! The store: the Markdown in the harness home, and the one way to change it.
//!
//! Paths are relative to the home, as in `knowledge/otter.md`. Who may write what is decided by the callers.

mod class;
mod git;
mod history;
mod listing;
#[cfg(test)]
mod tests;

use std::fs::{self, File};
use std::io;
use std::ops::Deref;
use std::os::unix::fs::FileExt;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use base::{Home, OrLog, files, format, lock, secrets, stored, text};

pub use self::class::{Class, INDEX};
use self::git::StoreGit;
pub use self::history::Revision;
pub use self::listing::StoreFile;
pub(crate) use self::listing::{FileKey, SETTLING};
use crate::frontmatter::{Document, Fault};
use crate::watch;

/// Where every change is recorded with its cause.
pub const JOURNAL: &str = "journal/agent.md";
/// Where captures wait for the person's approval.
pub const CAPTURES: &str = "policies/captures";
/// Where the dates of the rules that state none are kept.
pub const RULE_DATES: &str = "policies/rules/_dates.txt";

const BY_HAND: &str = "Record what was changed by hand";
const GIT_FAULT: &str = "git-fault";
/// The first line of what stands in for a file that is not text.
pub(crate) const NOT_TEXT: &str = "[not UTF-8 text]\n";
/// Of a larger such file, only the digest is shown.
const SHOWN_LIMIT: u64 = 1 << 20;

#[derive(Debug, Clone)]
pub struct Store {
    home: Home,
}

/// The store while no other writer can change it. Hold this from a read to the write that depends on it.
#[derive(Debug)]
pub struct Locked<'a> {
    store: &'a Store,
    _lock: File,
}

impl Store {
    /// The store as it is, touching nothing.
    pub fn at(home: &Home) -> Self {
        Self { home: home.clone() }
    }

    /// The store, with any class that is missing set up. Only a store that has no repository yet starts git.
    pub fn open(home: &Home) -> Result<Self> {
        home.ensure_known()?;
        format::stamp(home.root()).with_context(|| format!("cannot write in {}", home.root().display()))?;
        let store = Self::at(home);
        for class in Class::ALL {
            let folder = home.root().join(class.folder());
            if folder.join(INDEX).exists() {
                continue;
            }
            for (name, text) in class.seed().iter().filter(|(name, _)| !folder.join(name).exists()) {
                files::write_atomic(&folder.join(name), text)
                    .with_context(|| format!("cannot write in {}", folder.display()))?;
            }
        }
        if !home.root().join(".git").exists() && store.git_fault().is_none() {
            // The files are there even if this fails, and the next change tries again.
            store.lock().map(|locked| locked.commit_hand_edits()).or_log();
        }
        Ok(store)
    }

    pub fn home(&self) -> &Home {
        &self.home
    }

    /// Where `path` is on disk. It is an error if that is outside the store.
    pub fn file(&self, path: &str) -> Result<PathBuf> {
        let descends = Path::new(path).components().all(|part| matches!(part, Component::Normal(_)));
        ensure!(
            descends
                && !path.contains(char::is_control)
                && (Class::of(path).is_some() || path == "config.toml"),
            "`{}` is not in the store: give a path such as knowledge/NAME.md, with no `..`",
            text::one_line(path, 100)
        );
        Ok(self.home.root().join(path))
    }

    pub fn read(&self, path: &str) -> Result<Option<String>> {
        files::read_text(&self.file(path)?).with_context(|| format!("cannot read {path}"))
    }

    /// A file that a listing has given, with its frontmatter.
    pub(crate) fn document(&self, path: &str) -> Result<Document, Fault> {
        Document::read(&self.home.root().join(path))
    }

    /// Like [`Self::read`], but a file that is not text, or too large, has a stand-in that changes when it does.
    /// That is to compare and to show, never to write back.
    pub fn look(&self, path: &str) -> Result<Option<String>> {
        let file = self.file(path)?;
        let read = self.read(path);
        if read.is_ok() || !file.is_file() {
            return read;
        }
        let is_small = file.metadata().is_ok_and(|file| file.len() <= SHOWN_LIMIT);
        let shown =
            is_small.then(|| files::read_lossy(&file)).flatten().map_or_else(|| files::digest(&file), Ok);
        Ok(Some(NOT_TEXT.to_owned() + &shown.with_context(|| format!("cannot read {path}"))?))
    }

    /// Waits for the other writers.
    pub fn lock(&self) -> Result<Locked<'_>> {
        self.home.ensure_known()?;
        let file = stored::STORE_LOCK.path(&self.home);
        let lock = lock::take(&file).with_context(|| format!("cannot lock {}", file.display()))?;
        Ok(Locked { store: self, _lock: lock })
    }

    /// Gives one file new text, or removes it. See [`Locked::change`].
    pub fn change(&self, path: &str, text: Option<&str>, cause: &str) -> Result<bool> {
        self.lock()?.change(&[(path, text)], cause)
    }

    /// Why the latest change is not in git, if it is not.
    pub fn git_fault(&self) -> Option<String> {
        stored::STORE.marks(&self.home).get(GIT_FAULT)
    }
}

impl Locked<'_> {
    /// Gives each file its new text, or removes it, then journals and commits them with their `cause`.
    /// Says whether anything differed. The files are written even if git is missing or fails.
    pub fn change(&self, edits: &[(&str, Option<&str>)], cause: &str) -> Result<bool> {
        let mut due = Vec::new();
        for &(path, new) in edits {
            let file = self.file(path)?;
            let old = file.is_file().then(|| fs::read(&file)).transpose()?;
            let verb = match (old, new) {
                (old, new) if old.as_deref() == new.map(str::as_bytes) => continue,
                (None, _) => "add",
                (_, None) => "delete",
                _ => "update",
            };
            due.push((verb, path, new));
        }
        let Some(&(verb, first, _)) = due.first() else { return Ok(false) };
        let cause = text::one_line(&secrets::redact(cause), 300);
        let mut paths: Vec<_> = due.iter().map(|(_, path, _)| *path).collect();
        // What a person typed since the last commit must be in the history before it is replaced.
        let git_works = self.commit(&paths, BY_HAND);
        for &(verb, path, new) in &due {
            self.write(path, new).with_context(|| format!("cannot {verb} {path}"))?;
            self.journal(&format!("{verb} {path}: {cause}"))?;
        }
        let more = if due.len() > 1 { format!(" and {} more", due.len() - 1) } else { String::new() };
        paths.push(JOURNAL);
        if git_works {
            self.commit(&paths, &format!("{verb} {first}{more}: {cause}"));
        }
        Ok(true)
    }

    /// Commits everything that was edited outside the store's own writes.
    pub fn commit_hand_edits(&self) {
        self.commit(&[], BY_HAND);
    }

    /// Adds a dated line to the journal.
    pub fn journal(&self, entry: &str) -> Result<()> {
        let now = chrono::Utc::now().format("%Y-%m-%dT%H:%M:%SZ");
        let line = format!("- {now} {}", text::one_line(&secrets::redact(entry), 600));
        let file = self.file(JOURNAL)?;
        // An editor may have left the last line open.
        let lead = if last_byte(&file).is_ok_and(|last| last != b'\n') { "\n" } else { "" };
        files::append_line(&file, &format!("{lead}{line}"))
            .with_context(|| format!("cannot add to {JOURNAL}"))
    }

    fn write(&self, path: &str, text: Option<&str>) -> Result<()> {
        let file = self.file(path)?;
        let old = self.look(path).unwrap_or_default();
        let deleted = stored::DELETED.marks(&self.home);
        watch::note_own_write(self, path, old.as_deref(), text)?;
        if let Some(text) = text {
            files::write_atomic(&file, text)?;
            // An earlier copy must not stand in for this text, should that be deleted by hand.
            deleted.take(path);
        } else {
            old.filter(|old| !old.starts_with(NOT_TEXT)).map(|old| deleted.put(path, &old)).transpose()?;
            fs::remove_file(&file)?;
        }
        Ok(())
    }

    fn commit(&self, paths: &[&str], message: &str) -> bool {
        let marks = stored::STORE.marks(&self.home);
        let ignored = self.home.keep_data_out_of_git().map_err(Into::into);
        let outcome = ignored.and_then(|()| StoreGit(self.home.root()).commit(paths, message));
        match &outcome {
            Ok(()) => drop(marks.take(GIT_FAULT)),
            Err(error) => drop(marks.put(GIT_FAULT, &format!("{error:#}")).or_log()),
        }
        outcome.is_ok()
    }
}

fn last_byte(file: &Path) -> io::Result<u8> {
    let (file, mut last) = (File::open(file)?, [0]);
    file.read_exact_at(&mut last, file.metadata()?.len().saturating_sub(1))?;
    Ok(last[0])
}

impl Deref for Locked<'_> {
    type Target = Store;

    fn deref(&self) -> &Store {
        self.store
    }
}
