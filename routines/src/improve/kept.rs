//! A loop, which is one config on one repository, and what it keeps from run to run.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use base::marks::Marks;
use base::{Home, Project, files, lock, stored, text};
use ledger::Ledger;

use super::state::{Attempt, State};

const STATE: &str = "state";
/// The root of the repository that a loop improves.
const ROOT: &str = "root";
/// Its id, which outlasts a work tree that is removed.
const PROJECT: &str = "project";
const RUNNING: &str = "running";

const ATTEMPTS_KEPT: usize = 500;

pub(super) const NO_REPOSITORY: &str =
    "there is no git repository to improve: run this in one, or give --repo";

pub(super) struct Loop {
    /// The config.
    pub file: PathBuf,
    pub project: Project,
    /// The proposer's own folder.
    pub notes: PathBuf,
    marks: Marks,
}

impl Loop {
    /// The repository is the one at `repository`, or else the one that holds the file, or else the current one.
    pub fn find(home: &Home, file: &Path, repository: Option<&Path>) -> Result<Self> {
        let real =
            |path: &Path| path.canonicalize().with_context(|| format!("cannot read {}", path.display()));
        let file = real(file)?;
        let places = match repository {
            Some(folder) => vec![real(folder)?],
            None => vec![file.with_file_name(""), std::env::current_dir()?],
        };
        let mut projects = places.iter().map(|place| Project::containing(place));
        let project = projects.find(|it| it.git_dir().is_some()).context(NO_REPOSITORY)?;
        let key = text::digest(format!("{}\n{}", project.root.display(), file.display()));
        let notes = stored::IMPROVE_NOTES.marks(home).path(&key);
        Ok(Self { file, project, notes, marks: stored::IMPROVE.marks(home).within(&key) })
    }

    /// Its state, with what the person has made of its proposals since.
    pub fn load(&self, ledger: &Ledger) -> Result<State> {
        let file = self.marks.path(STATE);
        let unreadable = || format!("cannot read {}; remove it to forget the past runs", file.display());
        let Some(text) = files::read_text(&file).with_context(unreadable)? else {
            return Ok(State::default());
        };
        let mut state: State = serde_json::from_str(&text).with_context(unreadable)?;
        state.attempts.iter_mut().for_each(|attempt| attempt.catch_up(ledger));
        Ok(state)
    }

    pub fn save(&self, state: &mut State) -> Result<()> {
        state.attempts.drain(..state.attempts.len().saturating_sub(ATTEMPTS_KEPT));
        let file = self.marks.path(STATE);
        files::write_atomic(&file, serde_json::to_string(state)?)
            .with_context(|| format!("cannot write {}", file.display()))
    }

    /// The right to run the loop, which lasts as long as the file.
    pub fn begin(&self) -> Result<File> {
        let running = lock::if_free(&self.marks.path(RUNNING))?;
        let running =
            running.with_context(|| format!("a run of {} is under way already", self.file.display()))?;
        self.marks.put(ROOT, &self.project.root.to_string_lossy())?;
        self.marks.put(PROJECT, &self.project.id())?;
        Ok(running)
    }

    /// The lock on the loop's worktrees, once whoever has it is done.
    pub fn trees_lock(&self) -> Result<File> {
        Ok(lock::await_turn(&self.marks.path("trees"))?)
    }
}

/// Every attempt that is remembered of a config, oldest first.
pub fn history(home: &Home, file: &Path, repository: Option<&Path>) -> Result<Vec<Attempt>> {
    Ok(Loop::find(home, file, repository)?.load(&Ledger::open(home)?)?.attempts)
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
        stored::remove([stored::IMPROVE_NOTES.marks(home).path(key), loops.path(key)])?;
    }
    Ok(keys.len())
}
