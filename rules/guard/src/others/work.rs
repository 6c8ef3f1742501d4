//! Deleting, overwriting whole, discarding or stashing a file that holds another session's uncommitted work.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use base::effect::{Change, GitOp};
use base::{Effect, Fallback, Stop, Verdict, paths};
use shell::revision;

use super::{Check, Unsaved};
use crate::loss::LineSoFar;
use crate::{reverted, rule};

/// The rules that would offer the trash or a stash, which take the file from under its session just the same.
const LOSSES: [&str; 3] = [rule::DELETE, rule::OVERWRITE, rule::DISCARD];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Intrusion {
    Remove,
    Overwrite,
    Discard,
    Stash,
}

impl Check<'_> {
    pub(super) fn work(&self, verdict: &mut Verdict) {
        let mut line = LineSoFar::new(self.situation);
        base::effect::git_ops(self.effects).for_each(|(root, op)| line.note(root, op));
        for harm in [Intrusion::Stash, Intrusion::Discard, Intrusion::Overwrite, Intrusion::Remove] {
            let targets = self.targets(harm, verdict);
            if targets.is_empty() || self.company.roots().is_empty() {
                continue;
            }
            let is_hit = |path: &Path| path.ancestors().any(|above| targets.contains(above));
            let folders: BTreeSet<_> = targets.iter().filter_map(|path| path.parent()).collect();
            let roots: BTreeSet<_> = folders.into_iter().filter_map(|folder| self.root_of(folder)).collect();
            for root in roots {
                let unsaved = self.unsaved(&root, &is_hit);
                let is_lost = |it: &&Unsaved| {
                    it.file.other.is_some() && is_hit(&it.file.path) && self.suffers(harm, it, &root, &line)
                };
                let lost: Vec<_> = unsaved.iter().filter(is_lost).collect();
                if !lost.is_empty() {
                    self.stop_loss(harm, &lost, self.instead(harm, &root, &unsaved), verdict);
                }
            }
        }
    }

    /// The files and folders that the call would do `harm` to.
    fn targets(&self, harm: Intrusion, verdict: &Verdict) -> BTreeSet<PathBuf> {
        let at_risk = |rule: &'static str| {
            verdict.stops.iter().filter(move |stop| stop.rule == rule).flat_map(|stop| stop.at_risk.clone())
        };
        let named = self.effects.iter().flat_map(|effect| match (harm, effect) {
            (Intrusion::Remove, Effect::Delete { loses, .. }) => loses.paths.clone(),
            (Intrusion::Remove, Effect::MoveAway { path }) if !self.stays_in_its_tree(path) => {
                vec![path.clone()]
            }
            (
                Intrusion::Overwrite,
                Effect::Write { change: Change::Rewrite(_) | Change::Clobber { .. }, loses, .. },
            ) => loses.paths.clone(),
            _ => Vec::new(),
        });
        match harm {
            Intrusion::Remove => named.chain(at_risk(rule::DELETE)).collect(),
            Intrusion::Overwrite => named.chain(at_risk(rule::OVERWRITE)).collect(),
            Intrusion::Discard => at_risk(rule::DISCARD).collect(),
            Intrusion::Stash => {
                let matters = |root: &Path, op: &GitOp| {
                    matches!(op, GitOp::Stash { .. }) && !self.company.changed(root, &|_| true).is_empty()
                };
                let files = reverted(self.effects, self.situation, matters).into_iter();
                files.filter(|file| !file.returns).map(|file| file.path).collect()
            }
        }
    }

    /// A move within the work tree takes nothing away.
    fn stays_in_its_tree(&self, moved: &Path) -> bool {
        self.effects.iter().any(|effect| match effect {
            Effect::Write { path, change: Change::Clobber { from: Some(from) }, .. } => {
                from.starts_with(moved) && self.root_of(path) == self.root_of(moved)
            }
            _ => false,
        })
    }

    /// A file does not if the line commits it, or writes it anew with every line that it had.
    fn suffers(&self, harm: Intrusion, unsaved: &Unsaved, root: &Path, line: &LineSoFar) -> bool {
        let (path, view) = (&unsaved.file.path, self.situation.view);
        let keeps_lines = || {
            revision::revisions(self.effects, view, |it| it == path).first().is_some_and(|revision| {
                let keeps = |after: &String| revision::keeps_lines(&revision.before, after);
                !revision.disturbs
                    || (!revision.before.is_empty() && revision.after.as_ref().is_some_and(keeps))
            })
        };
        match harm {
            Intrusion::Stash | Intrusion::Discard => true,
            _ if view.node(path).is_none() || line.state(root, path, unsaved.state).is_saved() => false,
            Intrusion::Remove => true,
            Intrusion::Overwrite => !keeps_lines(),
        }
    }

    fn instead(&self, harm: Intrusion, root: &Path, unsaved: &[Unsaved]) -> Fallback {
        let own = unsaved.iter().filter(|it| it.file.other.is_none() && !it.state.ignored).collect();
        match (harm, self.git_on(root, "stash push -u", own)) {
            (Intrusion::Remove, _) => {
                "Leave that to its session: name the other files one by one, and tell the user what is left.".into()
            }
            (Intrusion::Overwrite, _) => {
                "Read it again, and edit just the parts that you need, keeping the other's changes.".into()
            }
            (_, Some(stash)) => Fallback::command("Set only your own files aside:", stash, "."),
            (_, None) => "Leave that as it is: name your own files one by one, or take back your own lines with an edit.".into(),
        }
    }

    fn stop_loss(&self, harm: Intrusion, lost: &[&Unsaved], instead: Fallback, verdict: &mut Verdict) {
        let verb = match harm {
            Intrusion::Remove => "remove",
            Intrusion::Overwrite => "overwrite",
            Intrusion::Discard => "discard the changes in",
            Intrusion::Stash => "stash away the changes in",
        };
        let at_risk: Vec<_> = lost.iter().map(|it| it.file.path.clone()).collect();
        let target = paths::around(&at_risk).to_string_lossy().into_owned();
        let reason = format!("This would {verb} {}.", self.describe(lost));
        // A stash can be had back, so a yes to it is no yes to the others.
        let rule = if harm == Intrusion::Stash { rule::OTHERS_STASH } else { rule::OTHERS_WORK };
        lead_with(Stop { at_risk, ..Stop::new(rule, target, reason, instead) }, verdict);
    }
}

/// Puts `stop` first, and has the stops of the same loss give its advice.
pub(super) fn lead_with(stop: Stop, verdict: &mut Verdict) {
    let overlaps = |other: &Stop| {
        let shared =
            |path: &PathBuf| stop.at_risk.iter().any(|it| it.starts_with(path) || path.starts_with(it));
        LOSSES.contains(&&*other.rule) && other.at_risk.iter().any(shared)
    };
    for other in verdict.stops.iter_mut().filter(|other| overlaps(other)) {
        other.fallback = stop.fallback.clone();
    }
    verdict.stops.retain(|other| (&other.rule, &other.target) != (&stop.rule, &stop.target));
    verdict.stops.insert(0, stop);
}
