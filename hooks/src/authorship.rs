//! Whose work a file is, by the record of changes.

use std::io;
use std::path::{Path, PathBuf};

use base::{Effect, Project};
use checkpoints::Authors;
use guard::{Authorship, Before};

use crate::Hook;

/// The session's marks for the names under which it has started things.
const NAMES: &str = "names";

/// Notes the containers, terminal sessions, branches and logs that a call has started.
pub(crate) fn note_names(hook: &Hook, effects: &[Effect], is_left_running: bool) -> io::Result<()> {
    let branches = base::effect::runs(effects).filter_map(guard::branch_made);
    let logs = guard::logs_begun(effects, is_left_running);
    let mut names = guard::names_given(effects).into_iter().chain(branches).chain(logs);
    names.try_for_each(|name| hook.session.marks().within(NAMES).put(&name, "started"))
}

/// The record, as the guard asks it.
pub(crate) struct OwnWork<'a> {
    hook: &'a Hook<'a>,
    authors: Authors<'a>,
}

impl<'a> OwnWork<'a> {
    pub fn of(hook: &'a Hook<'a>) -> Self {
        Self { hook, authors: Authors::new(hook.checkpoints()) }
    }
}

impl Authorship for OwnWork<'_> {
    fn started(&self, process: u32) -> bool {
        disk::processes::is_of_session(process, &self.hook.event.session)
    }

    fn gave_name(&self, name: &str) -> bool {
        self.hook.session.marks().within(NAMES).get(name).is_some()
    }

    fn found(&self, path: &Path) -> Option<Before> {
        let (project, home) = (&self.hook.project().root, self.hook.home);
        let root = work_tree(path, project, home.user(), home.root());
        let author = self.authors.of(root.as_ref().unwrap_or(project), path)?;
        (author.session == self.hook.event.session).then_some(author.found)
    }
}

/// The root of the work tree that `path` is in: the nearest repository's, or else that of the `project`.
pub(crate) fn work_tree(path: &Path, project: &Path, user: &Path, ours: &Path) -> Option<PathBuf> {
    let root = path.ancestors().find(|above| *above == project || Project::repository_at(above).is_some())?;
    // A home that is kept in git, a version manager and our own store are repositories too, but nobody's project.
    let is_project = root.starts_with(project)
        || !(user.starts_with(root) || root.starts_with(ours) || is_for_programs(root, user));
    is_project.then(|| root.to_owned())
}

/// Whether `path` is in one of the hidden folders of the user's home, and no work tree that a host has put there.
pub(crate) fn is_for_programs(path: &Path, user: &Path) -> bool {
    let is_hidden = path.strip_prefix(user).is_ok_and(|inside| inside.to_string_lossy().starts_with('.'));
    is_hidden && !path.iter().any(|name| name == "worktrees")
}
