//! House rules: the stops that do not hold if the user asked for the act.

use std::path::Path;

use base::effect::{GitOp, Push, PushMode, git_ops, runs};
use base::text::among;
use base::{Effect, Stop};

use crate::request::Act;
use crate::{Situation, git, places, rule};
use shell::pattern;

/// All that the user must have asked for if `stop` is not to hold. `None` if no request lifts it.
pub fn acts(stop: &Stop, effects: &[Effect], situation: &Situation) -> Option<Vec<Act>> {
    let pushes = git_ops(effects)
        .filter_map(|(root, op)| if let GitOp::Push(it) = op { Some((root, it)) } else { None });
    let acts: Vec<_> = match &*stop.rule {
        rule::PUSH_PROTECTED => pushes
            .filter(|(_, push)| push.branch.as_ref() == Some(&stop.target))
            .map(|(root, push)| plain_push(root, push, situation))
            .collect::<Option<_>>()?,
        rule::PUSH_DELETE if stop.target == git::MERGED => pushes
            .filter(|(_, push)| push.mode == PushMode::Delete)
            .map(|(_, push)| push.branch.clone().map(Act::DeleteBranch))
            .collect::<Option<_>>()?,
        rule::SKIP_HOOKS => {
            hookless_verbs(effects).map(|verb| verb.map(Act::SkipHooks)).collect::<Option<_>>()?
        }
        rule::OTHERS_COMMIT => vec![Act::CommitAll],
        rule::OUTSIDE => vec![write(Path::new(&stop.target), effects, situation)?],
        _ => return None,
    };
    Some(acts).filter(|acts| !acts.is_empty())
}

fn plain_push(root: &Path, push: &Push, situation: &Situation) -> Option<Act> {
    let branch = push.branch.clone().filter(|_| push.mode == PushMode::Plain)?;
    if pattern::matches_any(&situation.config.named_branches, &branch) {
        return None;
    }
    let is_usual = push.remote == "origin"
        || situation.view.git_config(root).get(&format!("branch.{branch}.remote")) == Some(&push.remote);
    let is_ours = situation.project.worktrees().iter().any(|ours| ours == root);
    Some(Act::Push {
        branch,
        remote: (!is_usual).then(|| push.remote.clone()),
        repository: (!is_ours).then(|| root.to_owned()),
    })
}

/// The verb of each git command that skips hooks. Switching them off for good has none.
fn hookless_verbs(effects: &[Effect]) -> impl Iterator<Item = Option<String>> {
    let skips =
        effects.iter().enumerate().filter(|(_, it)| matches!(it, Effect::Git { op: GitOp::SkipHooks, .. }));
    skips.map(|(at, _)| {
        let words = &runs(&effects[..at]).next_back()?.args;
        words.iter().find(|word| among(word, "commit push merge rebase pull am cherry-pick revert")).cloned()
    })
}

/// Work in another repository, as against outside any, or the end of one.
fn write(root: &Path, effects: &[Effect], situation: &Situation) -> Option<Act> {
    let removes_it = |effect: &Effect| matches!(effect, Effect::Delete { path, .. } | Effect::MoveAway { path } if root.starts_with(path));
    let is_repository = situation.view.repository_at(root).is_some();
    (is_repository && places::is_narrow(root, situation) && !effects.iter().any(removes_it))
        .then(|| Act::Write(root.to_owned()))
}
