//! A lease protects only the commits that have not been fetched. This protects a colleague's that have.

use std::path::Path;

use base::Stop;
use base::effect::{GitOp, Push, PushMode, is_known};
use base::text::{count, one_line};

use super::Step;
use crate::rule;

pub(super) fn check(step: &Step, root: &Path, op: &GitOp) -> Option<Stop> {
    let GitOp::Push(Push { remote, source: Some(source), branch: Some(branch), mode: PushMode::Lease }) = op
    else {
        return None;
    };
    let (args, theirs) = (step.args(), format!("{remote}/{branch}"));
    let takes_them_in = |word: &String| word == "pull" || *word == theirs || word.starts_with("@{u");
    // With either of these, git itself refuses.
    let is_pinned = args.has("--force-if-includes")
        || args.value("--force-with-lease").is_some_and(|it| it.contains(':'));
    let range = format!("{source}...refs/remotes/{theirs}");
    if is_pinned || !is_known(&range) || step.earlier_runs().any(|run| run.args.iter().any(takes_them_in)) {
        return None;
    }
    let view = step.view;
    let asked = ["log", "--left-right", "--no-merges", "--format=%m%ae %s", "--end-of-options", &range];
    // A branch that was never fetched has no such commits.
    let log = view.git(root, &asked).unwrap_or_default();
    let side = |mark| log.lines().filter_map(move |line| line.strip_prefix(mark));
    let config = view.git_config(root);
    let own = config.get("user.email").or_else(|| side('<').next()?.split(' ').next());
    let is_others = |commit: &&str| {
        commit.split(' ').next().zip(own).is_some_and(|(by, own)| !by.eq_ignore_ascii_case(own))
    };
    let dropped: Vec<_> =
        side('>').filter(is_others).filter(|commit| side('<').all(|kept| kept != *commit)).collect();
    let (author, subject) = dropped.first()?.split_once(' ')?;
    let (number, latest) =
        (count(dropped.len(), "commit"), one_line(&format!("\"{subject}\" by {author}"), 120));
    let reason = format!(
        "This would drop {number} of others from {theirs}, the latest {latest}. A lease does not protect what has \
         been fetched."
    );
    let instead = format!("Rebase onto {theirs} or cherry-pick them, and push again.");
    Some(Stop::new(rule::FORCE_PUSH, branch, reason, instead))
}
