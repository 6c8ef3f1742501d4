//! Git commands that throw away uncommitted work.

use std::cell::LazyCell;
use std::path::PathBuf;

use base::effect::Contents;
use base::text::quote;
use base::{Fallback, Stop, Verdict, paths};

use super::RepositoryNow;
use crate::loss::{self, Cause};
use crate::rule;
use shell::view::GitError;

/// While one of these exists, what is staged came from another commit.
const MERGING: [&str; 3] = ["MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"];

impl RepositoryNow<'_> {
    pub(super) fn discard(
        &self,
        pathspecs: &[String],
        staged: bool,
        spared: &[PathBuf],
        verdict: &mut Verdict,
    ) -> Result<(), GitError> {
        let Self { root, situation, line } = *self;
        let (mut lost, is_merging) = (Vec::new(), LazyCell::new(|| self.is_merging()));
        // An untracked file is at risk too, once the line has staged it.
        let options = ["--no-literal-pathspecs", "-unormal"];
        for (path, state) in loss::status(situation.view, root, loss::CONTENT, &options, pathspecs)? {
            let later = line.state(root, &path, state);
            if !(later.unstaged || later.conflicted || (later.staged && staged)) {
                continue;
            }
            let is_named = || pathspecs.iter().any(|spec| root.join(spec) == path);
            let from_merge = state.conflicted || (!state.unstaged && !state.untracked && *is_merging);
            if from_merge
                || spared.iter().any(|copied| path.starts_with(copied))
                || loss::is_generated(&path, situation)
                || (is_named() && loss::has_only_own_changes(&path, root, situation))
            {
                verdict.snapshots.push(path);
            } else {
                lost.push(path);
            }
        }
        if !lost.is_empty() {
            verdict.stop(self.discarding(lost, pathspecs));
        }
        Ok(())
    }

    fn is_merging(&self) -> bool {
        let question = [&["rev-list", "-1", "--ignore-missing"], &MERGING[..], &["--"]].concat();
        self.git(&question).is_ok_and(|commit| !commit.is_empty())
    }

    fn discarding(&self, lost: Vec<PathBuf>, pathspecs: &[String]) -> Stop {
        let only = match pathspecs {
            specs if specs.len() > 8 || specs.iter().any(|spec| spec == ".") => String::new(),
            specs => specs.iter().fold(" --".to_owned(), |words, spec| format!("{words} {}", quote(spec))),
        };
        let reason =
            format!("This would discard the uncommitted changes in {}.", self.situation.show_some(&lost));
        let stash = self.situation.git_command(self.root, &format!("stash push{only}"));
        let instead = Fallback::command("Stash them instead, which can be undone:", stash, ".");
        let stop = Stop::new(rule::DISCARD, paths::around(&lost).to_string_lossy(), reason, instead);
        Stop { at_risk: lost, ..stop }
    }

    pub(super) fn clean(
        &self,
        options: &[String],
        pathspecs: &[String],
        verdict: &mut Verdict,
    ) -> Result<(), GitError> {
        let paths = self.cleaned(options, pathspecs)?;
        loss::judge(&Contents { paths, spared: Vec::new() }, Cause::Clean, self.line, verdict);
        Ok(())
    }

    /// Git makes sure that all else is committed.
    pub(super) fn remove_worktree(&self, spared: &[PathBuf], verdict: &mut Verdict) -> Result<(), GitError> {
        let mut paths = self.cleaned(&["-ffdX".to_owned()], &[])?;
        paths.push(self.root.join(".git"));
        loss::judge(&Contents { paths, spared: spared.to_vec() }, Cause::Delete, self.line, verdict);
        Ok(())
    }

    /// What `git clean` would remove.
    fn cleaned(&self, options: &[String], pathspecs: &[String]) -> Result<Vec<PathBuf>, GitError> {
        let mut args = vec!["--no-literal-pathspecs", "-c", "core.quotePath=false", "clean", "--dry-run"];
        args.extend(options.iter().map(String::as_str).chain(["--"]));
        args.extend(pathspecs.iter().map(String::as_str));
        let listed = self.situation.view.git_bytes(self.root, &args)?;
        let names =
            listed.split(|byte| *byte == b'\n').filter_map(|line| line.strip_prefix(b"Would remove "));
        Ok(names.map(|name| loss::listed_path(self.root, unquoted(name)).components().collect()).collect())
    }
}

/// Git quotes a name with a quote or a control character in it. The folder that holds it stands for it.
fn unquoted(name: &[u8]) -> &[u8] {
    let Some(quoted) = name.strip_prefix(b"\"") else { return name };
    let start = quoted.split(|byte| *byte == b'\\').next().unwrap_or_default();
    &start[..start.iter().rposition(|byte| *byte == b'/').unwrap_or(0)]
}
