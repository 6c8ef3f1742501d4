//! What a call would do to the other sessions that are open: to their [`work`], by a [`commit`] of it, and to their
//! [`tree`]. A session that is merely left open stops nothing.

mod commit;
mod tree;
mod work;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base::text::quote;
use base::{Effect, Verdict, paths};
use shell::kinds::{self, Kind};

use crate::Situation;
use crate::loss::{self, FileState};

/// The most files that a fallback spells out.
const MOST_SPELLED: usize = 20;

/// The other open sessions. Subagents are of their parent's session.
pub trait Company {
    /// The work trees that they are in.
    fn roots(&self) -> Vec<PathBuf>;

    /// Names one that is in the middle of a turn at `root`.
    fn in_turn_at(&self, root: &Path) -> Option<String>;

    /// The files at `root` that they or this session have changed, by the record. There are none unless one of
    /// theirs is `wanted`.
    fn changed(&self, root: &Path, wanted: &dyn Fn(&Path) -> bool) -> Vec<Changed>;

    /// Whether the agent has itself spelled out this file, as against a wildcard that finds it.
    fn is_spelled(&self, path: &Path) -> bool;
}

#[derive(Debug, Clone)]
pub struct Changed {
    pub path: PathBuf,
    /// Names another session that has a hand in it.
    pub other: Option<String>,
    /// This session has one, or has been let stage the file since the other changed it.
    pub is_own: bool,
}

/// A file that is not as committed.
struct Unsaved {
    file: Changed,
    state: FileState,
}

struct Check<'a> {
    effects: &'a [Effect],
    situation: &'a Situation<'a>,
    company: &'a dyn Company,
}

/// Adds the stops for what `effects` would do to others. It comes after the other checks, whose losses it reads.
pub fn check(effects: &[Effect], situation: &Situation, company: &dyn Company, verdict: &mut Verdict) {
    let check = Check { effects, situation, company };
    check.commits(verdict);
    if !check.trees(verdict) {
        check.work(verdict);
    }
}

impl Check<'_> {
    /// The changed files at `root` that git does not have yet, if one of another session's is `wanted`.
    fn unsaved(&self, root: &Path, wanted: &dyn Fn(&Path) -> bool) -> Vec<Unsaved> {
        let changed = self.company.changed(root, wanted);
        if changed.is_empty() {
            return Vec::new();
        }
        let states = self.states(root, &changed);
        let unsaved = |file: Changed| {
            // With no repository, or no answer from git, nothing is known to be saved.
            let untracked = FileState { untracked: true, ..FileState::default() };
            let state = states.as_ref().map_or(Some(untracked), |states| states.get(&file.path).copied())?;
            let is_work = !loss::is_generated(&file.path, self.situation)
                && (!state.ignored || is_written_by_hand(file.path.strip_prefix(root).ok()?));
            is_work.then_some(Unsaved { file, state })
        };
        changed.into_iter().filter_map(unsaved).collect()
    }

    /// A deletion counts: it loses nothing, but it is somebody's change. With no `files`, it is of the whole work tree.
    fn states(&self, root: &Path, files: &[Changed]) -> Option<BTreeMap<PathBuf, FileState>> {
        let (options, files): (&[_], _) = match files.len() {
            1..=loss::MOST_PATHSPECS => (&["-uall", "--ignored"], files),
            _ => (&["-uall"], &[]),
        };
        let names: Vec<_> = files.iter().map(|file| loss::relative(&file.path, root)).collect();
        loss::status(self.situation.view, root, loss::ANY_CHANGE, options, &names)
            .ok()
            .map(BTreeMap::from_iter)
    }

    /// Git knows no path by the name of a file whose deletion is staged.
    fn is_own_and_nameable(&self, Unsaved { file, state }: &Unsaved) -> bool {
        file.is_own && !state.ignored && (state.unstaged || self.situation.view.exists(&file.path))
    }

    /// The work tree that `path` is in.
    fn root_of(&self, path: &Path) -> Option<PathBuf> {
        let Situation { view, project, .. } = self.situation;
        let plain = || path.starts_with(&project.root).then(|| project.root.clone());
        view.repository(path).map(|tree| tree.root).or_else(plain)
    }

    /// A git command with these `words` for just these `files`, unless there are none or too many to spell out.
    fn git_on(&self, root: &Path, words: &str, files: Vec<&Unsaved>) -> Option<String> {
        let names = files.iter().filter_map(|it| it.file.path.strip_prefix(root).ok()?.to_str().map(quote));
        let names: Vec<_> = names.collect();
        let words = format!("{words} -- {}", names.join(" "));
        (1..=MOST_SPELLED).contains(&names.len()).then(|| self.situation.git_command(root, &words))
    }

    /// "a.rs and b.rs, where another session (…) has uncommitted work"
    fn describe(&self, files: &[&Unsaved]) -> String {
        let paths: Vec<_> = files.iter().map(|it| &it.file.path).collect();
        let other = files.iter().find_map(|it| it.file.other.as_deref()).unwrap_or_default();
        format!("{}, where {other} has uncommitted work", self.situation.show_some(&paths))
    }
}

/// Whether an ignored file is more than what a build or a test run leaves.
fn is_written_by_hand(inside: &Path) -> bool {
    let name = paths::name(inside);
    let is_output = inside.ancestors().any(|at| kinds::of(paths::name(at)) == Some(Kind::Output));
    !is_output && (kinds::is_document(name) || kinds::of(name) == Some(Kind::Secret))
}
