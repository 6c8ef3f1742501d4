//! Deleting reversibly.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::parcel::{self, KeptPath, Parcel, ParcelKind};
use super::{MB, Trash, lock, size, sweep, tree};
use crate::Deadline;

impl Trash<'_> {
    /// Moves `paths`, which are absolute, into one new entry of the trash.
    pub fn trash(&self, paths: &[PathBuf]) -> Result<Parcel> {
        let _project = lock(self.root)?;
        let items = tree::outermost(paths).into_iter().map(|path| {
            ensure!(path.to_str().is_some(), "the name of {} is not UTF-8: rename it first", path.display());
            let bytes = tree::measure(path, Deadline::NEVER);
            let bytes = bytes.with_context(|| format!("cannot read {}", path.display()))?;
            Ok(KeptPath { path: path.to_owned(), bytes })
        });
        let entry = self.begin(items.collect::<Result<_>>()?)?;
        match self.fill(&entry) {
            Ok(()) => Ok(entry),
            Err(error) if entry.kept().next().is_some() => {
                Err(error.context(format!("only a part was moved, to the trash entry {}", entry.id())))
            }
            Err(error) => {
                entry.discard();
                Err(error)
            }
        }
    }

    fn fill(&self, entry: &Parcel) -> Result<()> {
        // Other projects share the trash, and must not count the same room as free.
        let _shelf = entry.folder.parent().map(lock).transpose()?;
        self.ensure_room(entry.manifest.items.iter().map(|item| item.bytes).sum())?;
        entry.save().context("cannot write the manifest")?;
        entry.slots().try_for_each(|(slot, item)| {
            tree::relocate(&item.path, &slot, Deadline::NEVER)
                .with_context(|| format!("cannot move {}", item.path.display()))
        })
    }

    /// Drops what has been kept for its full time, and nothing else.
    fn ensure_room(&self, needed: u64) -> Result<()> {
        let (shelf, limits) = (ParcelKind::Trashed.shelf(self.home), &self.config.trash);
        parcel::clear_leftovers(&shelf);
        let entries = Parcel::all_in(&shelf).into_iter().chain(sweep::waiting(self.root));
        let (expired, kept): (Vec<_>, Vec<_>) = entries
            .filter(|entry| entry.manifest.kind == ParcelKind::Trashed)
            .partition(|entry| self.config.may_expire() && entry.manifest.is_older_than(limits.days));
        expired.iter().for_each(Parcel::discard);

        let limit = u64::from(limits.max_mb) * MB;
        // What a project's own folder holds may claim any size, and takes none of the home's room.
        let at_home = kept.iter().filter(|entry| entry.folder.starts_with(&shelf));
        let free = at_home.map(Parcel::bytes).fold(limit, u64::saturating_sub);
        ensure!(
            needed <= free,
            "the trash is too full: this needs {}, and {} of {} is free. Nothing was moved. The user can raise \
             `max_mb` under `[trash]` in {}, or delete entries from {}",
            size(needed),
            size(free),
            size(limit),
            self.home.config_file().display(),
            shelf.display(),
        );
        Ok(())
    }
}
