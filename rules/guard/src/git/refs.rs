//! Dropping stashes and branches.

use base::effect::{GitOp, PushMode, Run};
use base::text::{among, count, one_line, quote};
use base::{Fallback, Stop, Verdict};
use std::path::PathBuf;

use super::RepositoryNow;
use crate::{patch, rule};
use shell::view::{GitError, Node};

/// How many commits are searched for a branch's squashed or rebased changes.
const SEARCHED: &str = "--max-count=300";

/// The name under which a session remembers the branch that `run` makes without checking it out.
pub fn branch_made(run: &Run) -> Option<String> {
    let [verb, name, ..] = run.operands() else { return None };
    let is_plain = run.command.parsed.options.iter().all(|(option, _)| option == "-C");
    (run.is("git") && verb == "branch" && is_plain).then(|| full_name(name))
}

fn full_name(branch: &str) -> String {
    format!("refs/heads/{branch}")
}

impl RepositoryNow<'_> {
    pub(super) fn drop_stash(&self, which: Option<&str>, verdict: &mut Verdict) -> Result<(), GitError> {
        let newest = which.is_some_and(|which| which == "stash@{0}");
        let stashed = self.line.done(self.root).rfind(|op| matches!(op, GitOp::Stash { .. }));
        let is_stashing = |op: &&GitOp| matches!(op, GitOp::Stash { .. } | GitOp::Unstash { .. });
        let last = self.line.done(self.root).rfind(is_stashing);
        let applied = self.line.achieved(self.root).rfind(is_stashing).filter(|op| Some(*op) == last);
        let applied = applied
            .and_then(|op| if let GitOp::Unstash { which, .. } = op { Some(which.as_str()) } else { None });
        // After a pop, the names no longer mean what they do now.
        let popped = matches!(last, Some(GitOp::Unstash { drops: true, .. }));
        let which = which.filter(|_| !popped);
        match stashed {
            _ if which.is_some() && which == applied => {
                verdict.snapshots.extend(self.stash_files());
                return Ok(());
            }
            // Stashing and dropping is discarding. With nothing to stash, it is an older stash that goes.
            Some(GitOp::Stash { paths, .. }) if applied.is_none() && (newest || which.is_none()) => {
                let (line, stops) = (crate::loss::LineSoFar::new(self.situation), verdict.stops.len());
                RepositoryNow { line: &line, ..*self }.discard(paths, true, &[], verdict)?;
                if verdict.stops.len() > stops {
                    return Ok(());
                }
            }
            _ => {}
        }
        let listed = self.git(&["stash", "list", "--format=%gd%x00%P%x00%gs"])?;
        for stash in listed.lines() {
            let [name, parents, subject] = stash.split('\0').collect::<Vec<_>>()[..] else { continue };
            if which.is_some_and(|which| which != name && which.starts_with("stash@{")) {
                continue;
            }
            let is_coming = stashed.is_none() && applied == Some(name);
            if !is_coming && !self.is_applied(name, parents.split(' ').nth(2))? {
                let subject = one_line(subject, 70);
                let reason =
                    format!("This would drop {name} ({subject}), whose changes are not in the work tree.");
                let apply = self.situation.git_command(self.root, &format!("stash apply {}", quote(name)));
                let fallback = Fallback::command("Leave it, or apply it first:", apply, ".");
                let stop = self.stop(rule::DROP_STASH, &reason, fallback);
                verdict.stop(Stop { at_risk: self.stash_files(), ..stop });
                return Ok(());
            }
            verdict.snapshots.extend(self.stash_files());
        }
        Ok(())
    }

    /// The files that hold the list of stashes. Putting them back brings back a dropped one.
    fn stash_files(&self) -> Vec<PathBuf> {
        let files = |common: PathBuf| ["refs/stash", "logs/refs/stash"].map(|file| common.join(file));
        self.common_dir().into_iter().flat_map(files).collect()
    }

    fn is_applied(&self, stash: &str, untracked: Option<&str>) -> Result<bool, GitError> {
        let mut text = self.patch(&["diff-tree", &format!("{stash}^1"), stash])?;
        if let Some(commit) = untracked {
            text += &self.patch(&["diff-tree", "--root", commit])?;
        }
        Ok(patch::by_file(&text).iter().all(|(file, lines)| lines.are_in(&self.text(file))))
    }

    /// What a patch would show of a file in the work tree.
    fn text(&self, file: &str) -> String {
        let path = self.root.join(file);
        match self.situation.view.node(&path) {
            Some(Node::Link(target)) => target.to_string_lossy().into_owned(),
            _ => self.situation.view.read(&path).unwrap_or_default(),
        }
    }

    pub(super) fn drop_branch(&self, name: &str, verdict: &mut Verdict) -> Result<(), GitError> {
        let keeps = |op: &GitOp| match op {
            GitOp::Merge { name: merged } => merged == name,
            GitOp::Push(push) => push.source.as_deref() == Some(name) && push.mode != PushMode::Delete,
            _ => false,
        };
        if self.line.achieved(self.root).any(keeps) {
            return Ok(());
        }
        // Two branches that go together cannot vouch for each other.
        let dropped = self.line.done(self.root).filter_map(|op| match op {
            GitOp::DropBranch { name } => Some(name.as_str()),
            _ => None,
        });
        let mut elsewhere: Vec<_> = dropped.chain([name]).map(|name| format!("--exclude={name}")).collect();
        elsewhere.extend(["--branches", "--remotes", "--tags"].map(str::to_owned));
        let elsewhere: Vec<_> = elsewhere.iter().map(String::as_str).collect();
        let branch = full_name(name);

        let listed = self.git(
            &[&["rev-list", "--boundary", "--ignore-missing", &branch, "--not"], &elsewhere[..]].concat(),
        )?;
        let commits = listed.lines().filter(|line| !line.starts_with('-')).count();
        let base = listed.lines().find_map(|line| line.strip_prefix('-'));
        if commits == 0 || base.map_or(Ok(false), |base| self.was_squashed(base, &branch, &elsewhere))? {
            return Ok(());
        }
        let rebased = self.rebased_from(&branch, &elsewhere)?;
        if let Some(other) = &rebased
            && self.situation.session.gave_name(&branch)
            && self.has_twins(&branch, other, &elsewhere)?
        {
            return Ok(());
        }
        let push = self.situation.git_command(self.root, &format!("push origin {}", quote(name)));
        let instead = rebased.map_or(Fallback::command("Merge it or push it first:", push, "."), |other| {
            format!(
                "It holds {other} as it was before a rebase. Leave it, and tell the user that it is there."
            )
            .into()
        });
        let reason = format!("This would drop {} that only the branch {name} has.", count(commits, "commit"));
        verdict.stop(Stop::new(rule::DROP_BRANCH, name, reason, instead));
        Ok(())
    }

    /// The branch that a rebase has moved on from where `branch` is, so that its reflog has all of it.
    fn rebased_from(&self, branch: &str, elsewhere: &[&str]) -> Result<Option<String>, GitError> {
        let tip = self.git(&["rev-parse", branch])?;
        let others = elsewhere.iter().copied().filter(|it| !among(it, "--remotes --tags"));
        let log = ["log", "--walk-reflogs", "--format=%H %gD %gs"].into_iter().chain(others);
        let log = self.git(&log.collect::<Vec<_>>())?;
        // Each entry says where a branch went, so the next older one says where from.
        let left_tip = |rebase: &str| {
            let (name, age) = rebase.split(' ').nth(1)?.strip_suffix('}')?.split_once("@{")?;
            let before = format!("{} {name}@{{{}}}", tip.trim(), age.parse::<usize>().ok()? + 1);
            log.contains(&before).then(|| name.to_owned())
        };
        Ok(log.lines().filter(|entry| entry.contains(" (finish): ")).find_map(left_tip))
    }

    /// Whether `other` has a rewritten form of each commit that only `branch` has, by its author, date and subject.
    fn has_twins(&self, branch: &str, other: &str, elsewhere: &[&str]) -> Result<bool, GitError> {
        let log = ["log", "--no-merges", "--format=%ae %at %s"];
        let own = self.git(&[&log[..], &[branch, "--not"], elsewhere].concat())?;
        let theirs = self.git(&[&log[..], &[SEARCHED, &full_name(other), "--not", branch]].concat())?;
        Ok(own.lines().all(|commit| theirs.lines().any(|twin| twin == commit)))
    }

    /// Whether what `branch` changed since `base` has reached other branches in other commits.
    pub(super) fn was_squashed(
        &self,
        base: &str,
        branch: &str,
        elsewhere: &[&str],
    ) -> Result<bool, GitError> {
        let own = self.patch(&["diff-tree", base, branch])?;
        let own = patch::by_file(&own);
        let files: Vec<_> = own.keys().copied().collect();
        let theirs =
            self.patch(&[&["log", SEARCHED], elsewhere, &["--not", branch, "--"], &files].concat())?;
        let theirs = patch::by_file(&theirs);
        Ok(!files.is_empty()
            && own.iter().all(|(file, lines)| theirs.get(file).is_some_and(|it| lines.are_within(it))))
    }

    fn patch(&self, command: &[&str]) -> Result<String, GitError> {
        let start = ["-c", "core.quotePath=false", command[0], "--format=", "--no-renames"];
        self.git(&[&start, patch::OPTIONS, &command[1..]].concat())
    }
}
