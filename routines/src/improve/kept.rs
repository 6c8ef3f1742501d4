//! Where each loop, which is one config on one repository, keeps what lasts from run to run.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use base::marks::Marks;
use base::{Home, lock, stored};
use ledger::Ledger;

use super::config::Improved;
use super::state::{Attempt, State};

const STATE: &str = "state";
/// The root of the repository that a loop improves.
const ROOT: &str = "root";
/// Its id, which outlasts a work tree that is removed.
const PROJECT: &str = "project";
const RUNNING: &str = "running";

pub(super) struct Kept {
    marks: Marks,
    /// The proposer's own folder.
    pub notes: PathBuf,
}

impl Kept {
    pub fn of(home: &Home, site: &Improved) -> Self {
        let key = site.key();
        Self {
            marks: stored::IMPROVE.marks(home).within(&key),
            notes: stored::IMPROVE_NOTES.marks(home).path(&key),
        }
    }

    pub fn state(&self) -> PathBuf {
        self.marks.path(STATE)
    }

    /// The right to run the loop, which lasts as long as the file.
    pub fn begin(&self, site: &Improved) -> Result<File> {
        let running = lock::if_free(&self.marks.path(RUNNING))?;
        let running =
            running.with_context(|| format!("a run of {} is under way already", site.file.display()))?;
        self.marks.put(ROOT, &site.project.root.to_string_lossy())?;
        self.marks.put(PROJECT, &site.project.id())?;
        Ok(running)
    }

    /// The lock on the loop's worktrees, once whoever has it is done.
    pub fn trees_lock(&self) -> Result<File> {
        Ok(lock::await_turn(&self.marks.path("trees"))?)
    }
}

/// Every attempt that is remembered of a config, oldest first.
pub fn history(home: &Home, file: &Path, repository: Option<&Path>) -> Result<Vec<Attempt>> {
    let kept = Kept::of(home, &Improved::find(file, repository)?);
    Ok(State::load(&kept.state(), &Ledger::open(home)?)?.attempts)
}

/// The root of each repository that a loop is remembered of.
pub fn roots(home: &Home) -> Vec<PathBuf> {
    let loops = stored::IMPROVE.marks(home);
    loops.names().iter().filter_map(|key| loops.within(key).get(ROOT)).map(PathBuf::from).collect()
}

/// Removes all that is remembered of the loops on the repositories with these roots or ids, and says how many there were.
pub fn forget(home: &Home, roots: &[PathBuf], ids: &[String]) -> Result<usize> {
    let (loops, mut keys) = (stored::IMPROVE.marks(home), stored::IMPROVE.marks(home).names());
    keys.retain(|key| {
        let marks = loops.within(key);
        marks.get(ROOT).is_some_and(|root| roots.contains(&root.into()))
            || marks.get(PROJECT).is_some_and(|id| ids.contains(&id))
    });
    for key in &keys {
        let _idle = lock::if_free(&loops.within(key).path(RUNNING))?
            .context("`harness improve` is at work on it: try again later")?;
        for folder in [stored::IMPROVE_NOTES.marks(home).path(key), loops.path(key)]
            .iter()
            .filter(|folder| folder.exists())
        {
            fs::remove_dir_all(folder)?;
        }
    }
    Ok(keys.len())
}
