//! Staging or committing another session's files along with one's own.

use std::path::Path;

use base::effect::GitOp;
use base::{Fallback, Stop, Verdict};

use super::{Check, Unsaved};
use crate::loss::{FileState, selects};
use crate::rule;

impl Check<'_> {
    pub(super) fn commits(&self, verdict: &mut Verdict) {
        for (root, op) in base::effect::git_ops(self.effects) {
            if let GitOp::Stage { paths, .. } | GitOp::Commit { paths, .. } = op {
                verdict.extend(self.commit(root, op, paths));
            }
        }
    }

    fn commit(&self, root: &Path, op: &GitOp, pathspecs: &[String]) -> Option<Stop> {
        let is_selected =
            |path: &Path| path.strip_prefix(root).is_ok_and(|it| selects(pathspecs, &it.to_string_lossy()));
        let unsaved = self.unsaved(root, &|path| pathspecs.is_empty() || is_selected(path));
        // A file that both have changed cannot be told apart, and one that is picked by name is no accident.
        let is_taken = |Unsaved { file, state }: &&Unsaved| {
            let is_picked = pathspecs.iter().any(|spec| root.join(spec) == file.path)
                && self.company.is_spelled(&file.path);
            !file.is_own && !is_picked && takes(op, *state, is_selected(&file.path))
        };
        let taken: Vec<_> = unsaved.iter().filter(is_taken).collect();
        let is_staged = taken.iter().any(|it| it.state.staged);
        let verb = if matches!(op, GitOp::Stage { .. }) { "stage" } else { "commit" };
        let reason = (!taken.is_empty()).then(|| format!("This would {verb} {}.", self.describe(&taken)))?;

        let own = unsaved.iter().filter(|it| self.is_own_and_nameable(it)).collect();
        let then = match is_staged {
            true => ", and give `git commit` the same paths, since the other's are staged already.",
            false => ", and commit without `-a`.",
        };
        let instead = match self.git_on(root, "add", own) {
            Some(add) => Fallback::command("Stage your own files by name, with", add, then),
            None => {
                format!("Stage your own files by name, or leave the other's out with `':!FILE'`{then}").into()
            }
        };
        Some(Stop::new(rule::OTHERS_COMMIT, root.to_string_lossy(), reason, instead))
    }
}

/// Whether `op` takes a file in this `state`. What an earlier part of the line stages is judged there.
fn takes(op: &GitOp, state: FileState, is_selected: bool) -> bool {
    match op {
        GitOp::Stage { untracked, .. } => is_selected && (state.unstaged || (*untracked && state.untracked)),
        GitOp::Commit { paths, tracked: false } if paths.is_empty() => state.staged,
        GitOp::Commit { tracked, .. } => (*tracked || is_selected) && (state.staged || state.unstaged),
        _ => false,
    }
}
