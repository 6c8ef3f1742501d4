//! What git commands would lose.

mod discard;
mod patch;
mod push;
mod refs;

use std::path::Path;

use base::effect::GitOp;
use base::text::{one_line, quote};
use base::{Fallback, Stop, Verdict};

pub(super) use self::push::MERGED;
pub use self::refs::branch_made;
use super::loss::Line;
use super::places::{self, Touch};
use super::{Situation, rule};
use shell::view::GitError;

/// One repository, at one point of a command line.
struct Repository<'a> {
    root: &'a Path,
    line: &'a Line<'a>,
    situation: &'a Situation<'a>,
}

pub(super) fn check(root: &Path, op: &GitOp, line: &Line, verdict: &mut Verdict) {
    let situation = line.situation;
    let repository = Repository { root, line, situation };
    if let GitOp::Push(push) = op {
        return repository.push(push).into_iter().for_each(|stop| verdict.stop(stop));
    }
    if matches!(op, GitOp::Unchecked { .. }) || places::is_throwaway(root, situation) {
        return;
    }
    let only_saves = matches!(
        op,
        GitOp::Stage { .. }
            | GitOp::Commit { .. }
            | GitOp::Stash { .. }
            | GitOp::Unstash { .. }
            | GitOp::Merge { .. }
            | GitOp::Replay
            | GitOp::Switch { .. }
            | GitOp::AddWorktree { .. }
            | GitOp::SkipHooks
    );
    if !only_saves || root.starts_with(&situation.harness_home) {
        line.objection(root, Touch::Write)
            .into_iter()
            .for_each(|stop| verdict.stop(Stop { at_risk: Vec::new(), ..stop }));
    }
    // A repository that the line itself clones has nothing to lose yet.
    let exists = || situation.view.repository(root).is_some_and(|found| found.root == root);
    let (rule, judged) = match op {
        GitOp::SkipHooks => {
            return verdict.stop(repository.stop(
                rule::SKIP_HOOKS,
                "This would skip the repository's git hooks, and the checks that they run.",
                "Let them run, and fix what they report.",
            ));
        }
        GitOp::Prune => {
            return verdict.stop(repository.stop(
                rule::PRUNE,
                "This would rewrite history, or remove the commits that only the reflog can bring back.",
                Fallback::command(
                    "Try it in a clone in a temp folder. A plain",
                    "git gc".into(),
                    " is safe.",
                ),
            ));
        }
        _ if only_saves || !exists() => return,
        GitOp::Discard { paths, staged, spared, .. } => {
            (rule::DISCARD, repository.discard(paths, *staged, spared, verdict))
        }
        GitOp::TakeSide { paths } => (rule::DISCARD, repository.discard(paths, false, &[], verdict)),
        GitOp::Clean { options, paths } => (rule::DELETE, repository.clean(options, paths, verdict)),
        GitOp::RemoveWorktree { spared } => (rule::DELETE, repository.remove_worktree(spared, verdict)),
        GitOp::DropStash { which } => (rule::DROP_STASH, repository.drop_stash(which.as_deref(), verdict)),
        GitOp::DropBranch { name } => (rule::DROP_BRANCH, repository.drop_branch(name, verdict)),
        _ => return,
    };
    if let Err(error) = judged {
        let reason =
            format!("What this would lose could not be found out: {}.", one_line(&error.to_string(), 100));
        verdict.stop(repository.stop(
            rule,
            &reason,
            situation.mention_trash("Give what should go to", ", or ask the user."),
        ));
    }
}

impl Repository<'_> {
    fn git(&self, args: &[&str]) -> Result<String, GitError> {
        self.situation.view.git(self.root, args)
    }

    fn stop(&self, rule: &str, reason: &str, fallback: impl Into<Fallback>) -> Stop {
        Stop::new(rule, self.root.to_string_lossy(), reason, fallback)
    }

    /// How to run git on this repository from where the call starts.
    fn command(&self) -> String {
        if self.situation.cwd == self.root {
            "git".to_owned()
        } else {
            format!("git -C {}", quote(&self.root.to_string_lossy()))
        }
    }
}
