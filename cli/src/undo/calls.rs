//! Taking back what one call, or the calls of some turns, did to files.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use base::text::{count, one_line, some_of};
use checkpoints::record::{self, Placed, Recorded};
use checkpoints::{Blame, Deleted, How, Prospect, Purpose, UndoPlan};

use super::Undo;
use crate::output;

/// How many files of each kind are shown, unless all that is asked for is to be shown them.
const SHOWN: usize = 12;

/// Whether something that the call removed or overwrote is not back yet. An undo is passed over.
pub(super) fn has_something_to_restore(call: &Recorded) -> bool {
    let is_loss = |placed: &Placed| {
        placed.counts() && !placed.is_undone && placed.change.how().is_some_and(|how| how != How::Created)
    };
    let plan = UndoPlan::new(call.changes.iter(), is_loss, Deleted::Missing);
    call.label.purpose != Purpose::Undo
        && (!plan.files(Prospect::Restore).is_empty() || has_open_conflicts(&plan, call))
}

fn ending(call: &Recorded) -> String {
    disk::keep::beside(&call.label.id)
}

/// Whether later work is in the way of an old version that has not been put beside it yet.
fn has_open_conflicts(plan: &UndoPlan, call: &Recorded) -> bool {
    let is_beside = |path: &&Path| Path::new(&format!("{}{}", path.display(), ending(call))).exists();
    !plan.files(Prospect::Conflict).iter().all(is_beside)
}

/// What a stash gave back is no work of the turn's, unless the turn had put it there.
fn plan_for_turns(calls: &[&Recorded]) -> UndoPlan {
    let (unstashes, work): (Vec<&Recorded>, Vec<_>) =
        calls.iter().partition(|call| call.label.purpose == Purpose::Unstash);
    let made = work.iter().flat_map(|call| &call.changes);
    let is_returned = |back: &&Placed| made.clone().any(|it| it.path == back.path && it.seen < back.seen);
    let returned = unstashes.iter().flat_map(|call| &call.changes).filter(is_returned);
    UndoPlan::new(made.clone().chain(returned), is_the_turns, Deleted::LaterWork)
}

/// A turn's undo leaves whatever the person may have done, but brings back all that vanished.
fn is_the_turns(placed: &Placed) -> bool {
    !placed.is_undone && (placed.change.blame == Blame::Sure || placed.change.has_vanished())
}

impl Undo<'_> {
    pub(super) fn undo_call(&self, call: &Recorded) -> Result<()> {
        let (id, only) = (&call.label.id, self.only()?);
        let is_wanted = |placed: &Placed| match &only[..] {
            [] => placed.counts(),
            paths => paths.iter().any(|path| placed.path.starts_with(path)),
        };
        let is_changed = only.is_empty() || call.changes.iter().any(is_wanted);
        ensure!(is_changed, "{id} did not change {}", self.situation.show_some(&only));
        let plan = UndoPlan::new(call.changes.iter(), is_wanted, Deleted::Missing);
        self.refuse_conflicts(id, &plan.files(Prospect::Conflict))?;
        let heading = format!("`{}`, {}", one_line(&call.label.cause, 80), output::ago(call.at()));
        self.carry_out(&plan, &heading, &[call], |placed| only.is_empty() && !placed.counts())
    }

    /// `calls` are the project's, newest first. A turn that has been taken back is passed over.
    pub(super) fn undo_turns(&self, calls: &[Recorded], wanted: usize) -> Result<()> {
        let mut turns: Vec<Vec<&Recorded>> = Vec::new();
        for call in calls.iter().filter(|call| call.label.purpose != Purpose::Undo) {
            let is_its = |first: &Recorded| {
                (&first.label.session, &first.label.turn) == (&call.label.session, &call.label.turn)
            };
            match turns.iter_mut().find(|turn| is_its(turn[0])) {
                Some(turn) => turn.push(call),
                None => turns.push(vec![call]),
            }
        }
        let is_standing = |turn: &Vec<&Recorded>| {
            let mut changes =
                turn.iter().flat_map(|call| &call.changes).filter(|placed| placed.change.how().is_some());
            let plan = plan_for_turns(turn);
            let is_open = self.args.beside && has_open_conflicts(&plan, turn[0]);
            changes.clone().any(is_the_turns)
                && (plan.acts() || is_open || !changes.any(|placed| placed.is_undone))
        };
        let turns: Vec<_> = turns.into_iter().filter(is_standing).take(wanted).collect();
        let calls = turns.concat();
        let Some(earliest) = calls.last() else {
            bail!("no turn has changed files in this project, or all have been taken back: {}", self.hint());
        };
        let (turns, begun) = (count(turns.len(), "turn"), output::ago(earliest.label.at));
        let heading = format!("{turns} with {}, begun {begun}", count(calls.len(), "call"));
        self.carry_out(&plan_for_turns(&calls), &heading, &calls, |it| !it.is_undone && !is_the_turns(it))
    }

    /// `calls` come newest first. The plan leaves out their changes that are `in_doubt`, which are only named.
    fn carry_out(
        &self,
        plan: &UndoPlan,
        heading: &str,
        calls: &[&Recorded],
        in_doubt: impl Fn(&Placed) -> bool,
    ) -> Result<()> {
        let (situation, args, latest) = (self.situation, self.args, calls[0]);
        let [restored, removed, conflicts, stay, lost] =
            [Prospect::Restore, Prospect::Remove, Prospect::Conflict, Prospect::Stay, Prospect::Lost]
                .map(|outcome| plan.files(outcome));
        let changes = calls.iter().flat_map(|call| &call.changes).filter(|it| it.change.how().is_some());
        let doubtful: BTreeSet<_> = changes.filter(|it| in_doubt(it)).map(|it| it.path.as_path()).collect();
        let mut doubtful = Vec::from_iter(doubtful);
        doubtful.retain(|path| !restored.contains(path) && !removed.contains(path));
        let shared: Vec<_> = plan.shared.iter().map(|path| path.as_path()).collect();
        let is_beside = args.beside && !conflicts.is_empty();
        if !plan.acts() && [&conflicts, &stay, &lost, &doubtful].iter().all(|paths| paths.is_empty()) {
            say!("Everything is already as it was before {heading}.");
            return Ok(());
        }

        say!("{} {heading}:", if args.dry_run { "This would undo" } else { "Undoing" });
        let (word, why) = if is_beside { ("beside", "newer work is there") } else { ("keep", "newer work") };
        self.list("restore", "", &restored);
        self.list("remove", "", &removed);
        self.list(word, why, &conflicts);
        self.list("keep", "changed since, or the only copy", &stay);
        self.list("keep", "somebody else may have changed it", &doubtful);
        self.list("partly", "somebody else changed it in between", &shared);
        self.list("no copy", "too big, or past its time", &lost);
        let commits = if args.paths.is_empty() { record::commits_since(calls) } else { Vec::new() };
        if !commits.is_empty() {
            let made = count(commits.len(), "commit");
            let subjects = some_of(commits.iter().map(|commit| one_line(commit, 60)), 3);
            say!("The branch has gained {made} since then, and no commit is undone: {subjects}.");
        }
        if args.dry_run {
            return Ok(());
        }

        let mut redo = None;
        if plan.acts() || is_beside {
            let cause = format!("harness undo {}", args.turn.map_or(&*latest.label.id, |_| "--turn"));
            let ending = ending(latest);
            redo = self.checkpoints.restore(self.trash.root, plan, &cause, args.beside.then_some(&ending))?;
            let aside =
                conflicts.iter().filter(|_| is_beside).map(|path| format!("{}{ending}", path.display()));
            let back: Vec<_> =
                restored.iter().map(|path| path.to_path_buf()).chain(aside.map(Into::into)).collect();
            let done = [("Restored", situation.show_some(&back)), ("Removed", situation.show_some(&removed))];
            for (word, paths) in done.iter().filter(|(_, paths)| !paths.is_empty()) {
                say!("{word} {paths}.");
            }
        }
        self.conclude(&conflicts, redo);
        if let Some(turns) = args.turn.filter(|_| !is_beside && !conflicts.is_empty()) {
            let session = args.session.as_ref().map(|id| format!(" --session {}", base::text::quote(id)));
            let command = format!("{} undo --turn {turns}{}", situation.harness, session.unwrap_or_default());
            say!("To put the old versions beside it: {command} --beside");
        }
        ensure!(lost.is_empty(), "there is no copy of {}", situation.show_some(&lost));
        Ok(())
    }

    fn list(&self, word: &str, why: &str, paths: &[&Path]) {
        let shown = if self.args.dry_run { usize::MAX } else { SHOWN };
        let why = if why.is_empty() { String::new() } else { format!("  {}", output::faint(why)) };
        for path in paths.iter().take(shown) {
            say!("  {word:<8} {}{why}", one_line(&self.situation.show(path), 200));
        }
        if paths.len() > shown {
            say!("  {word:<8} {}", count(paths.len() - shown, "more file"));
        }
    }

    pub(super) fn conclude(&self, conflicts: &[impl AsRef<Path>], redo: Option<String>) {
        if !conflicts.is_empty() {
            say!("The newer work in {} is untouched.", self.situation.show_some(conflicts));
        }
        if let Some(id) = redo {
            say!("To bring back what that replaced: {} undo {id}", self.situation.harness);
        }
    }
}
