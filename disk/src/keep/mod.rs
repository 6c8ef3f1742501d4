//! The trash: files moved aside, so that `harness undo` can bring them back. The snapshots that version 0.1 took are
//! entries of the same form, and are restored the same way.
//!
//! It is no checkpoint, because it moves where those copy: it takes any size at once, generated files too, and works
//! from inside a sandbox.
//!
//! Each entry is a folder that holds `manifest.json` and the kept things, named `0`, `1` and so on. Entries
//! live in the harness home, or in the project while the home cannot be written.

mod parcel;
mod restore;
mod snapshot;
mod sweep;
#[cfg(test)]
mod tests;
mod trash;
mod tree;

use std::cmp::Reverse;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use base::{Config, Home, OrLog, files, lock};

use self::parcel::{KeptPath, Manifest};
pub use self::parcel::{Parcel, ParcelKind};
pub use self::restore::{RestorePlan, ensure_in_place, make_parent};
pub use self::sweep::sweep;
pub use self::tree::{draft, is_draft, rename_new};

/// The folder in a project that stands in for the home inside a sandbox.
const PROJECT_STORE: &str = ".harness-trash";
pub const MB: u64 = 1_000_000;

/// What is kept, as seen from one project.
#[derive(Debug, Clone, Copy)]
pub struct Trash<'a> {
    pub home: &'a Home,
    /// The project's root.
    pub root: &'a Path,
    pub config: &'a Config,
}

impl Trash<'_> {
    /// The entries of every project that still hold something, newest first.
    pub fn entries(&self) -> Vec<Parcel> {
        let homes =
            [ParcelKind::Trashed, ParcelKind::Snapshot].map(|kind| Parcel::all_in(&kind.shelf(self.home)));
        let mut entries: Vec<_> = homes.into_iter().flatten().chain(sweep::waiting(self.root)).collect();
        entries.retain(|entry| entry.kept().next().is_some());
        entries.sort_by_key(|entry| Reverse(entry.manifest.at));
        entries
    }

    /// Starts an entry. Its manifest is not written yet.
    fn begin(&self, items: Vec<KeptPath>) -> Result<Parcel> {
        let (manifest, shelf) = (Manifest::new(self.root, items), ParcelKind::Trashed.shelf(self.home));
        Parcel::create(&shelf, manifest.clone()).or_else(|error| {
            let refusal = format!("cannot write {}: {error}", shelf.display());
            ensure!(manifest.lies_within(self.root), "{refusal}");
            let in_project = || Ok::<_, anyhow::Error>(Parcel::create(&self.project_store()?, manifest)?);
            in_project().context(refusal)
        })
    }

    fn project_store(&self) -> Result<PathBuf> {
        let store = self.root.join(PROJECT_STORE);
        files::create_private_dir(&store)?;
        let ignore = store.join(".gitignore");
        ensure!(!store.is_symlink() && !ignore.is_symlink(), "{} holds a symlink", store.display());
        fs::write(ignore, "*\n")?;
        Ok(store)
    }
}

/// Drops what the home has kept for its full time, and says how many entries that was.
pub fn expire(home: &Home, config: &Config) -> usize {
    let expired = |kind: ParcelKind, days| {
        let entries = Parcel::all_in(&kind.shelf(home));
        entries.iter().filter(|entry| entry.manifest.is_older_than(days)).map(Parcel::discard).count()
    };
    expired(ParcelKind::Trashed, config.trash.days) + expired(ParcelKind::Snapshot, config.snapshots.days)
}

/// Removes from `shelf` the entries of the projects at `roots` and those with these ids, and says how many.
pub fn forget(shelf: &Path, roots: &[PathBuf], ids: &[String]) -> std::io::Result<usize> {
    let mut entries = Parcel::all_in(shelf);
    entries.retain(|entry| roots.contains(&entry.manifest.project) || ids.iter().any(|id| id == entry.id()));
    entries.iter().try_for_each(|entry| tree::remove(&entry.folder))?;
    Ok(entries.len())
}

fn lock(folder: &Path) -> Result<File> {
    lock::take(folder).with_context(|| format!("cannot lock {}", folder.display()))
}

/// What is added to the name of an old version that the undo of `id` puts beside later work.
pub fn beside(id: &str) -> String {
    format!(".restored-{id}")
}

/// Whether a name in a project is one that we put there.
pub fn is_ours(name: &str) -> bool {
    name == PROJECT_STORE || is_draft(name)
}

/// Removes drafts, named from the project's `root`, unless the undo that makes them is still at work.
pub fn clear_drafts(root: &Path, drafts: &[PathBuf]) {
    if !drafts.is_empty()
        && let Some(_project) = lock::if_free(root).or_log().flatten()
    {
        drafts.iter().for_each(|draft| tree::remove(&root.join(draft)).or_log().unwrap_or_default());
    }
}

/// A size as a person would say it.
pub fn size(bytes: u64) -> String {
    let units = [("GB", 1_000 * MB), ("MB", MB), ("kB", 1_000)];
    match units.into_iter().find(|(_, length)| bytes >= *length) {
        Some((unit, length)) => format!("{:.1} {unit}", bytes as f64 / length as f64),
        None => format!("{bytes} B"),
    }
}

/// Copies a file, a link or a whole folder to a new place.
pub fn duplicate(from: &Path, to: &Path) -> std::io::Result<()> {
    tree::copy(from, to, tree::CopyFor::Spare, crate::Deadline::NEVER)
}
