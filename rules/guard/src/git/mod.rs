//! What git commands would lose.

mod discard;
mod push;
mod refs;

use std::path::{Path, PathBuf};

use base::effect::GitOp::{self, *};
use base::text::one_line;
use base::{Fallback, Stop, Verdict};

pub(super) use self::push::MERGED;
pub use self::refs::branch_made;
use super::loss::LineSoFar;
use super::places::{self, Touch};
use super::{Situation, rule};
use shell::view::GitError;

/// One repository, at one point of a command line.
struct RepositoryNow<'a> {
    root: &'a Path,
    line: &'a LineSoFar<'a>,
    situation: &'a Situation<'a>,
}

pub(super) fn check(root: &Path, op: &GitOp, line: &LineSoFar, verdict: &mut Verdict) {
    let situation = line.situation;
    let repository = RepositoryNow { root, line, situation };
    if let Push(push) = op {
        return verdict.extend(repository.push(push));
    }
    if matches!(op, Unchecked { .. }) || places::is_throwaway(root, situation) {
        return;
    }
    let only_saves =
        !matches!(op, Discard { .. } | TakeSide { .. } | Clean { .. } | RemoveWorktree { .. } | Prune)
            && !matches!(op, DropStash { .. } | DropBranch { .. });
    if !only_saves || root.starts_with(&situation.harness_home) {
        verdict.extend(line.objection(root, Touch::Write).map(|stop| Stop { at_risk: Vec::new(), ..stop }));
    }
    let (rule, judged) = match op {
        SkipHooks => {
            let reason = "This would skip the repository's git hooks, and the checks that they run.";
            let instead = "Let them run, and fix what they report.";
            return verdict.stop(repository.stop(rule::SKIP_HOOKS, reason, instead));
        }
        Prune => {
            let reason =
                "This would rewrite history, or remove the commits that only the reflog can bring back.";
            let instead = Fallback::markdown("Try it in a clone in a temp folder. A plain `git gc` is safe.");
            return verdict.stop(repository.stop(rule::PRUNE, reason, instead));
        }
        // A repository that the line itself clones has nothing to lose yet.
        _ if only_saves || situation.view.repository_at(root).is_none() => return,
        Discard { paths, staged, spared, .. } => {
            (rule::DISCARD, repository.discard(paths, *staged, spared, verdict))
        }
        TakeSide { paths } => (rule::DISCARD, repository.discard(paths, false, &[], verdict)),
        Clean { options, paths } => (rule::DELETE, repository.clean(options, paths, verdict)),
        RemoveWorktree { spared } => (rule::DELETE, repository.remove_worktree(spared, verdict)),
        DropStash { which } => (rule::DROP_STASH, repository.drop_stash(which.as_deref(), verdict)),
        DropBranch { name } => (rule::DROP_BRANCH, repository.drop_branch(name, verdict)),
        _ => return,
    };
    if let Err(error) = judged {
        let reason =
            format!("What this would lose could not be found out: {}.", one_line(&error.to_string(), 100));
        let instead = situation.mention_trash("Give what should go to", ", or ask the user.");
        verdict.stop(repository.stop(rule, &reason, instead));
    }
}

impl RepositoryNow<'_> {
    fn git(&self, args: &[&str]) -> Result<String, GitError> {
        self.situation.view.git(self.root, args)
    }

    fn stop(&self, rule: &str, reason: &str, fallback: impl Into<Fallback>) -> Stop {
        Stop::new(rule, self.root.to_string_lossy(), reason, fallback)
    }

    /// The folder that all of its work trees share.
    fn common_dir(&self) -> Option<PathBuf> {
        self.situation.view.repository(self.root)?.common_dir()
    }
}
