//! Files that the config declares shared: while another session could be writing one, it is only added to.

use std::cell::LazyCell;
use std::path::Path;

use base::{Effect, Fallback, Stop, Verdict, text};
use guard::Situation;
use guard::rule::SHARED_FILE;
use shell::revision;

use super::member::Member;
use crate::{Hook, situation};

/// Stops any change to a shared file but an addition at its end.
pub(crate) fn check_shared(hook: &Hook, effects: &[Effect], situation: &Situation, verdict: &mut Verdict) {
    let globs = &hook.config().sessions.shared;
    if globs.is_empty() {
        return;
    }
    let site = situation::site(situation);
    let is_shared = |path: &Path| site.covers(globs, path);
    let live = LazyCell::new(|| {
        Member::live(hook.home).into_iter().filter(|other| other.id != hook.event.session).collect::<Vec<_>>()
    });
    let mut stop = |file: &Path, harm: &str, instead: Fallback| {
        let others = others_at(&live, situation, file);
        if others > 0 {
            let (name, others) = (situation.show(file), text::count(others, "other live session"));
            let reason =
                format!("{name} is shared with {others}, so it is append-only, and this would {harm}.");
            verdict.stop(Stop::new(SHARED_FILE, file.to_string_lossy(), reason, instead));
        }
    };
    for revision in revision::revisions(effects, situation.view, is_shared).iter().filter(|it| it.disturbs) {
        let append = format!(">> {}", situation.argument(revision.path));
        let and = ", and correct an earlier line with a new one.";
        let instead = Fallback::command("Add at its end instead, as with", append, and);
        stop(revision.path, "change what is already there", instead);
    }
    let reverted = guard::reverted(effects, situation, |root, _| others_at(&live, situation, root) > 0);
    for file in reverted.iter().filter(|file| file.loses && is_shared(&file.path)) {
        let inside = file.path.strip_prefix(&situation.cwd).unwrap_or(&file.path);
        let without = text::quote(&format!(":!{}", inside.display()));
        let instead =
            format!("Leave that file out: name the others one by one, or end the paths with `{without}`.");
        stop(&file.path, "take back what was added to it", instead.into());
    }
    let folders = revision::removed_folders(effects, situation.view);
    // A session that is alone is spared the search.
    if folders.is_empty() || live.is_empty() {
        return;
    }
    for file in revision::files_within(folders, situation.view, is_shared) {
        let instead = "Leave that file where it is, and name the others one by one.";
        stop(&file, "remove it with its folder", instead.into());
    }
}

/// How many of the `live` sessions are in the work tree of `file`. One that is in none is within reach of them all.
fn others_at(live: &[Member], situation: &Situation, file: &Path) -> usize {
    let tree = situation.view.repository(file).map(|tree| tree.root);
    let tree = tree.or_else(|| Some(situation.project.root.clone()).filter(|root| file.starts_with(root)));
    let is_there = |other: &&Member| tree.as_ref().is_none_or(|tree| *tree == other.root);
    live.iter().filter(is_there).count()
}
