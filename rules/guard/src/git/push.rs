//! Pushes that would overwrite, delete or bypass what others depend on.

use std::path::Path;

use base::effect::{Push, PushMode, UNKNOWN};
use base::text::quote;
use base::{Fallback, Stop};

use super::RepositoryNow;
use crate::{Situation, rule};
use shell::pattern::matches_any;

/// The target of deleting any branch whose work is on the default branch, so that one exception covers them all.
pub(crate) const MERGED: &str = "merged branches";
/// A clone that has pushed straight to its default branch this often works that way.
const HABIT: usize = 3;

impl RepositoryNow<'_> {
    pub(super) fn push(&self, push: &Push) -> Vec<Stop> {
        if self.stays_in_temp(&push.remote) {
            return Vec::new();
        }
        let remote = push.remote.replace(UNKNOWN, "…");
        let branch =
            push.branch.as_deref().map_or("every branch".to_owned(), |branch| branch.replace(UNKNOWN, "…"));
        let protected = &self.situation.config.protected_branches;
        let is_protected =
            push.branch.as_ref().map_or(!protected.is_empty(), |it| matches_any(protected, it));
        let stop = |rule, reason: String, fallback: Fallback| Stop::new(rule, &branch, reason, fallback);

        let words = format!("push {} HEAD:{}", quote(&remote), quote(&self.spare_branch()));
        let command = self.situation.git_command(self.root, &words);
        // On another machine, neither the folder nor its branch is known.
        let own_branch = if self.root.as_os_str().is_empty() {
            "Push a branch of your own and open a pull request.".into()
        } else {
            Fallback::command("Push a branch of your own and open a pull request:", command, ".")
        };
        let mut stops = Vec::from_iter(match push.mode {
            PushMode::Delete if !is_protected && self.is_merged(&push.remote, &branch) => {
                let reason =
                    format!("This would delete the merged branch {branch} on {remote}, for everyone.");
                let instead = "Leave it, or ask the user whether to delete it.";
                Some(Stop::new(rule::PUSH_DELETE, MERGED, reason, instead))
            }
            PushMode::Delete => {
                let reason = format!("This would delete {branch} on {remote}, for everyone.");
                Some(stop(rule::PUSH_DELETE, reason, "Leave it, or ask the user to delete it.".into()))
            }
            PushMode::Force => {
                let lease = "Use `--force-with-lease`, which refuses if someone else has pushed.".into();
                let reason =
                    format!("This would overwrite {branch} on {remote}, with any commits that only it has.");
                Some(stop(rule::FORCE_PUSH, reason, if is_protected { own_branch.clone() } else { lease }))
            }
            // "I push to main here" is not "I rewrite main here".
            PushMode::Lease if is_protected => {
                let reason = format!("This would rewrite the history of {branch} on {remote}.");
                Some(stop(rule::FORCE_PUSH, reason, own_branch.clone()))
            }
            PushMode::Lease | PushMode::Plain => None,
        });
        if is_protected && push.mode != PushMode::Delete && !self.is_habit(push) {
            let what = if push.branch.is_some() {
                format!("to {branch}, a protected branch")
            } else {
                "every branch, the protected ones too".to_owned()
            };
            stops.push(stop(rule::PUSH_PROTECTED, format!("This would push {what}."), own_branch));
        }
        stops
    }

    /// Whether the reflog shows that this clone pushes straight to that branch, which no config names.
    fn is_habit(&self, push: &Push) -> bool {
        let Situation { view, config, .. } = self.situation;
        let (Some(common), Some(branch)) = (self.common_dir(), &push.branch) else { return false };
        let refs = format!("refs/remotes/{}", push.remote);
        let head = view.read(&common.join(&refs).join("HEAD"));
        let log = view.read(&common.join("logs").join(&refs).join(branch)).unwrap_or_default();
        // The push that made the branch had no other way to go.
        let is_push = |line: &&str| line.ends_with("\tupdate by push") && !line.starts_with("0000000000");
        push.mode == PushMode::Plain
            && !matches_any(&config.named_branches, branch)
            && head.is_none_or(|head| head.trim_end().ends_with(&format!("{refs}/{branch}")))
            && log.lines().filter(is_push).count() >= HABIT
    }

    /// Whether the remote's default branch has all the work of `branch`, as far as this clone has fetched.
    fn is_merged(&self, remote: &str, branch: &str) -> bool {
        let [tip, head, main, master] =
            [branch, "HEAD", "main", "master"].map(|name| format!("refs/remotes/{remote}/{name}"));
        let trunk = ["--ignore-missing", &head, &main, &master];
        let is_trunk = || self.git(&["symbolic-ref", &head]).is_ok_and(|default| default.trim() == tip);
        let Ok(listed) = self.git(&[&["rev-list", "--boundary", &tip, "--not"], &trunk[..]].concat()) else {
            return false;
        };
        let base = listed.lines().find_map(|line| line.strip_prefix('-'));
        (listed.is_empty() || base.is_some_and(|base| self.was_squashed(base, &tip, &trunk) == Ok(true)))
            && self.git(&["rev-parse", "--verify", &tip]).is_ok()
            && ![&main, &master].contains(&&tip)
            && !is_trunk()
    }

    /// Whether both ends of the push are scratch repositories.
    fn stays_in_temp(&self, remote: &str) -> bool {
        if !self.situation.is_temporary(self.root) {
            return false;
        }
        let config = self.situation.view.git_config(self.root);
        let url = config.push_url(remote).unwrap_or(remote).trim_start_matches("file://");
        !url.contains(':')
            && self.situation.is_temporary(&base::paths::normalize(&self.root.join(Path::new(url))))
    }

    /// The branch that is checked out if that may be pushed to, or else a name for a new one.
    fn spare_branch(&self) -> String {
        let current = self.situation.view.branch(self.root);
        let is_open = |branch: &String| !matches_any(&self.situation.config.protected_branches, branch);
        current.filter(is_open).unwrap_or_else(|| "proposed-change".to_owned())
    }
}
