//! Bringing an entry back. Each kept file meets one of four things at its old path:
//!
//! ```text
//! nothing                   it is put back
//! the same file             there is nothing to do
//! what the call left there  it is replaced, which only a snapshot knows
//! anything else             that is newer work, and is never touched
//! ```
//!
//! Where a kept folder meets a folder, the same goes for each thing in it.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use base::OrLog;
use base::paths;

use super::parcel::{Parcel, ParcelKind};
use super::tree::{self, CopyFor};
use super::{Trash, lock};
use crate::Deadline;

/// What restoring an entry would do, as things stand.
#[derive(Debug)]
pub struct RestorePlan<'a> {
    entry: &'a Parcel,
    steps: Vec<PutBack>,
}

#[derive(Debug)]
struct PutBack {
    kept: PathBuf,
    path: PathBuf,
    meets: Meets,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Meets {
    Nothing,
    Aftermath,
    NewerWork,
}

impl<'a> RestorePlan<'a> {
    pub fn new(entry: &'a Parcel) -> Result<Self> {
        let mut plan = Self { entry, steps: Vec::new() };
        for (slot, item) in entry.kept() {
            plan.add(slot, item.path.clone())
                .with_context(|| format!("cannot read {}", item.path.display()))?;
        }
        Ok(plan)
    }

    fn add(&mut self, kept: PathBuf, path: PathBuf) -> io::Result<()> {
        let manifest = &self.entry.manifest;
        let mode = |path: &Path| path.symlink_metadata().map(|metadata| metadata.permissions());
        let meets = if !tree::exists(&path) {
            Meets::Nothing
        } else if tree::is_folder(&kept) && tree::is_folder(&path) {
            return tree::children(&kept)?.into_iter().try_for_each(|child| {
                let path = paths::rebase(&child, &kept, &path);
                self.add(child, path)
            });
        } else if tree::same_content(&kept, &path)? {
            if mode(&kept)? == mode(&path)? {
                return Ok(());
            }
            Meets::Aftermath
        } else if manifest.kind != ParcelKind::Trashed
            && !tree::is_folder(&kept)
            && !tree::is_folder(&path)
            && manifest.aftermath.explains(&path, manifest.at)
        {
            Meets::Aftermath
        } else {
            Meets::NewerWork
        };
        self.steps.push(PutBack { kept, path, meets });
        Ok(())
    }

    /// Everything is already as the entry has it.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty()
    }

    /// The paths that hold newer work.
    pub fn conflicts(&self) -> Vec<PathBuf> {
        self.meeting(Meets::NewerWork)
    }

    /// The paths where what a call left would be replaced.
    pub fn replaced(&self) -> Vec<PathBuf> {
        self.meeting(Meets::Aftermath)
    }

    /// The paths to check against the guard's limits first, because a repository may have written the entry.
    pub fn unvouched(&self) -> impl Iterator<Item = PathBuf> {
        let steps = self.steps.iter().filter(|_| self.entry.manifest.foreign);
        steps.flat_map(|step| {
            // Deep enough for a settings file in a host's folder, and short of a dependency's own `.git`.
            let nodes = tree::walk(&step.kept).max_depth(1).into_iter().flatten();
            nodes.map(|node| paths::rebase(node.path(), &step.kept, &step.path))
        })
    }

    fn meeting(&self, meets: Meets) -> Vec<PathBuf> {
        self.steps.iter().filter(|step| step.meets == meets).map(|step| step.path.clone()).collect()
    }
}

impl Trash<'_> {
    /// Carries out a plan. What meets newer work is put beside it, as `NAME.restored-ID`. Returns where
    /// things were put.
    pub fn restore(&self, plan: &RestorePlan) -> Result<Vec<PathBuf>> {
        let entry = plan.entry;
        let _project = lock(self.root)?;
        let untouched = Parcel::open(entry.folder.clone());
        if untouched.is_none_or(|now| now.manifest.undone != entry.manifest.undone) {
            bail!("{} was restored or moved just now: run the command again", entry.id());
        }
        ensure_in_place(&entry.manifest.project)?;
        let take = |step: &PutBack| {
            step.take(entry).with_context(|| format!("cannot restore {}", step.path.display()))
        };
        let paths = plan.steps.iter().map(take).collect::<Result<_>>()?;

        // A sandbox can read the home but not write it. The entry then stays, with nothing left to restore.
        if entry.manifest.kind == ParcelKind::Trashed {
            entry.discard();
        } else {
            let mut done = entry.clone();
            done.manifest.undone = true;
            done.save().or_log();
        }
        Ok(paths)
    }
}

impl PutBack {
    fn take(&self, entry: &Parcel) -> Result<PathBuf> {
        let mut path = self.path.clone();
        if self.meets == Meets::NewerWork {
            path.as_mut_os_string().push(super::beside(entry.id()));
        }
        make_parent(&path)?;
        let copy = |purpose, publish| {
            tree::draft(&path, publish, |draft| tree::copy(&self.kept, draft, purpose, Deadline::NEVER))
        };
        if self.meets == Meets::Aftermath {
            copy(CopyFor::Spare, |draft, path| fs::rename(draft, path))?;
        } else if entry.manifest.kind != ParcelKind::Trashed {
            copy(CopyFor::Spare, tree::rename_new)?;
        } else if tree::rename_new(&self.kept, &path).is_err() {
            // The trash is on another filesystem, or cannot be written from here.
            copy(CopyFor::Move, tree::rename_new)?;
        }
        Ok(path)
    }
}

pub fn ensure_in_place(project: &Path) -> Result<()> {
    let way_out = "run this in its new place, or make the folder again";
    ensure!(project.exists(), "{} is no longer there: {way_out}", project.display());
    Ok(())
}

/// Paths were kept with their symlinks resolved, so one that is on the way now leads somewhere else.
pub fn make_parent(path: &Path) -> Result<()> {
    let parent = path.parent().context("it has no folder")?;
    if let Some(link) = parent.ancestors().find(|folder| folder.is_symlink()) {
        bail!("{} has become a symlink: move it out of the way", link.display());
    }
    if let Some(file) = parent.ancestors().find(|folder| folder.is_file()) {
        bail!("{} has become a file: move it out of the way", file.display());
    }
    ensure!(parent.is_absolute(), "the manifest gives no absolute path");
    Ok(fs::create_dir_all(parent)?)
}
