//! Taking a forgotten session or project out of what is remembered of routines. Their own files are the person's.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use base::{Home, Project};

use super::record::{OUTPUT, Record, Run};
use super::{Declared, declared, queue};

/// The names of the routines whose folder is in the project with these roots, which may be gone by now.
pub fn working_in(home: &Home, roots: &[PathBuf]) -> Vec<String> {
    let is_inside = |folder: &Path| {
        let top = Project::containing(folder).root;
        roots.iter().any(|root| top == *root || !root.exists() && top.starts_with(root))
    };
    let works_there = |declared: &Declared| {
        declared.routine.as_ref().is_ok_and(|routine| routine.folder.as_deref().is_some_and(is_inside))
    };
    declared(home).into_iter().filter(works_there).map(|declared| declared.name).collect()
}

/// Removes the runs of the routines in `names` and those that had one of `sessions`, with what they printed and
/// queued. It says how many. When each was last due stays, so that none runs again on this account.
pub fn forget_runs(home: &Home, names: &[String], sessions: &[String]) -> Result<usize> {
    let mut removed =
        queue::take(home, |queued| names.contains(&queued.routine) || names.contains(&queued.by)).len();
    for record in Record::all(home) {
        let is_named = names.iter().any(|name| Record::of(home, name).0.folder() == record.0.folder());
        let goes = |run: &Run| is_named || run.sessions.iter().any(|id| sessions.contains(id));
        if !record.runs().iter().any(goes) {
            continue;
        }
        let _lock = record.lock()?.context("a routine that it would change is running: try again later")?;
        let mut runs = record.runs();
        if runs.last().is_some_and(goes) {
            record.0.take(OUTPUT);
        }
        removed += runs.extract_if(.., |run| goes(run)).count();
        record.set_runs(&runs)?;
    }
    Ok(removed)
}
