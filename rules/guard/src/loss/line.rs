//! What the earlier parts of a command line have had git do.

use std::path::{Path, PathBuf};

use base::effect::GitOp;
use base::{Stop, paths};

use super::{FileState, relative};
use crate::Situation;
use crate::places::{self, Touch};
use shell::pattern;

/// The hooks that can refuse a commit.
const COMMIT_HOOKS: [&str; 3] = ["pre-commit", "prepare-commit-msg", "commit-msg"];

struct GitStep {
    root: PathBuf,
    op: GitOp,
    /// The line has gone on past it, and it may well have failed.
    unsure: bool,
}

pub(crate) struct LineSoFar<'a> {
    pub situation: &'a Situation<'a>,
    done: Vec<GitStep>,
    worktrees: Vec<PathBuf>,
}

impl<'a> LineSoFar<'a> {
    pub fn new(situation: &'a Situation) -> Self {
        Self { situation, done: Vec::new(), worktrees: Vec::new() }
    }

    pub fn note(&mut self, root: &Path, op: &GitOp) {
        match op {
            GitOp::AddWorktree { path } if self.objection(root, Touch::Write).is_none() => {
                self.worktrees.push(path.clone())
            }
            GitOp::Unchecked { step, doubtful } => {
                let unsure = *doubtful || self.may_fail(root, step);
                let earlier = self.done.iter_mut().rfind(|it| it.root == root && it.op == **step);
                earlier.into_iter().for_each(|earlier| earlier.unsure = unsure);
            }
            _ => self.done.push(GitStep { root: root.to_owned(), op: op.clone(), unsure: false }),
        }
    }

    fn may_fail(&self, root: &Path, op: &GitOp) -> bool {
        match op {
            GitOp::Commit { .. } => self.may_refuse_commit(root),
            GitOp::Stash { .. } => false,
            // Nothing is in the way of what the line has just stashed.
            GitOp::Unstash { .. } => !self.done(root).any(|op| matches!(op, GitOp::Stash { .. })),
            _ => true,
        }
    }

    /// A hook, a signature or the lack of a name can stand in the way.
    fn may_refuse_commit(&self, root: &Path) -> bool {
        let Situation { view, user, .. } = self.situation;
        let config = view.git_config(root);
        // The last value is the one that git was asked with, which switches hooks off.
        let named = config.all("core.hookspath").into_iter().rev().nth(1);
        let hooks = named.map(|folder| root.join(paths::expand_home(Path::new(folder), user)));
        let hooks = hooks.or_else(|| Some(view.repository(root)?.common_dir()?.join("hooks")));
        hooks.is_some_and(|hooks| COMMIT_HOOKS.iter().any(|hook| view.exists(&hooks.join(hook))))
            || config.switch("commit.gpgsign") == Some(true)
            || config.get("user.email").is_none()
    }

    /// Whether the line has gone on past a step that saves work, and that may have failed.
    pub fn is_unsure(&self) -> bool {
        self.done.iter().any(|step| step.unsure)
    }

    pub fn objection(&self, path: &Path, touch: Touch) -> Option<Stop> {
        places::objection(path, touch, &self.worktrees, self.situation)
    }

    /// What has been tried on the repository at `root`, in order.
    pub fn done(&self, root: &Path) -> impl DoubleEndedIterator<Item = &GitOp> {
        self.steps(root).map(|step| &step.op)
    }

    /// As much of that as can be counted on.
    pub fn achieved(&self, root: &Path) -> impl DoubleEndedIterator<Item = &GitOp> {
        self.steps(root).filter(|step| !step.unsure).map(|step| &step.op)
    }

    fn steps(&self, root: &Path) -> impl DoubleEndedIterator<Item = &GitStep> {
        self.done.iter().filter(move |step| step.root == root)
    }

    /// The state that a file will be in by now, given the one that it is in on disk.
    pub fn state(&self, root: &Path, file: &Path, mut state: FileState) -> FileState {
        let file = relative(file, root);
        let mut stashes = Vec::new();
        for GitStep { op, unsure, .. } in self.steps(root) {
            let is_tracked = !state.untracked && !state.ignored;
            match op {
                GitOp::Commit { .. } if *unsure => {}
                GitOp::Stash { .. } if *unsure => stashes.push(None),
                GitOp::Stage { paths, untracked }
                    if selects(paths, &file)
                        && !state.is_saved()
                        && (is_tracked || (*untracked && state.untracked)) =>
                {
                    state = FileState { staged: true, ..FileState::default() };
                }
                GitOp::Commit { paths, tracked } if is_tracked && (*tracked || selects(paths, &file)) => {
                    state = FileState::default()
                }
                GitOp::Commit { paths, .. } if paths.is_empty() => state.staged = false,
                GitOp::Stash { paths, untracked, ignored } => {
                    let takes =
                        selects(paths, &file) && (is_tracked || (*untracked && state.untracked) || *ignored);
                    stashes.push(takes.then(|| std::mem::take(&mut state)));
                }
                GitOp::Unstash { .. } => state = stashes.pop().flatten().unwrap_or(state),
                _ => {}
            }
        }
        state
    }
}

/// Whether git's `pathspecs` take in all of `file`.
pub(crate) fn selects(pathspecs: &[String], file: &str) -> bool {
    let fits = |spec: &str| spec == "." || Path::new(file).starts_with(spec) || pattern::matches(spec, file);
    let excluded = |spec: &String| {
        let mut bare = [":!", ":^", ":(exclude)"].iter().filter_map(|magic| spec.strip_prefix(magic));
        bare.any(|spec| fits(spec) || Path::new(spec).starts_with(file))
    };
    pathspecs.iter().any(|spec| fits(spec)) && !pathspecs.iter().any(excluded)
}
