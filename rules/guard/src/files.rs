//! Deletes, moves and writes.

use std::collections::HashSet;
use std::mem;
use std::path::Path;

use base::effect::{Change, Contents, is_known};
use base::{Effect, Stop, Verdict, paths};

use super::loss::{self, Cause, LineSoFar};
use super::places::{self, Touch};
use super::{Situation, rule, settings};
use shell::kinds::{self, Kind};

/// The largest file that is read to see what a write would make of it.
const SMALL: u64 = 1 << 20;

/// The most stops that one call gets for where it writes. A wildcard can name thousands of files.
const MOST_STOPS: usize = 100;

/// Gathers what a line destroys, so that git is asked about all of it at once.
pub(super) struct Files<'a> {
    pub line: LineSoFar<'a>,
    deleted: Contents,
    overwritten: Contents,
}

impl<'a> Files<'a> {
    pub(super) fn new(situation: &'a Situation) -> Self {
        Self {
            line: LineSoFar::new(situation),
            deleted: Contents::default(),
            overwritten: Contents::default(),
        }
    }

    pub(super) fn check(&mut self, effect: &Effect, verdict: &mut Verdict) -> Option<Stop> {
        let situation = self.line.situation;
        let (path, touch) = match effect {
            Effect::Write { path, .. } => (path, Touch::Write),
            Effect::Delete { path, .. } | Effect::MoveAway { path } => (path, Touch::Remove),
            _ => return None,
        };
        let stop = self.line.objection(path, touch).or_else(|| match effect {
            Effect::Write { change, .. } => settings::check_write(path, change, situation),
            _ => settings::check_removal(path, situation),
        });
        // The person may have said that a folder is theirs to write in, which does not give up the work in it.
        if stop.as_ref().is_none_or(|stop| stop.rule == rule::OUTSIDE && places::is_narrow(path, situation)) {
            match effect {
                Effect::Delete { loses, .. } => gather(&mut self.deleted, loses),
                Effect::Write { change, loses, .. } => self.write(change, loses, verdict),
                _ => {}
            }
        }
        // Past the limit only a stop of another rule is news, such as one that no pause lifts.
        let is_news = |stop: &Stop| {
            verdict.stops.len() < MOST_STOPS || verdict.stops.iter().all(|it| it.rule != stop.rule)
        };
        if stop.as_ref().is_none_or(is_news) {
            return stop;
        }
        let reason = format!("This call meets over {MOST_STOPS} stops, too many to list.");
        Some(Stop::new(rule::TOO_COMPLEX, "", reason, "Split it into smaller calls."))
    }

    /// Judges what has been gathered so far.
    pub(super) fn settle(&mut self, verdict: &mut Verdict) {
        loss::judge(&mem::take(&mut self.deleted), Cause::Delete, &self.line, verdict);
        loss::judge(&mem::take(&mut self.overwritten), Cause::Overwrite, &self.line, verdict);
    }

    fn write(&mut self, change: &Change, loses: &Contents, verdict: &mut Verdict) {
        let situation = self.line.situation;
        for path in
            loses.paths.iter().filter(|path| !loses.spares(path) && !places::is_throwaway(path, situation))
        {
            match harm(path, change, situation) {
                Harm::None => {}
                Harm::Undoable => verdict.snapshots.push(path.clone()),
                Harm::Loss => self.overwritten.paths.push(path.clone()),
            }
        }
    }
}

fn gather(all: &mut Contents, more: &Contents) {
    for path in more.paths.iter().filter(|path| !more.spares(path)) {
        // What spared an earlier delete may be the very copy that goes now.
        all.spared.retain(|spared| !spared.starts_with(path) && !path.starts_with(spared));
        all.spared.extend(more.spared.iter().filter(|spared| spared.starts_with(path)).cloned());
        all.paths.push(path.clone());
    }
}

enum Harm {
    None,
    /// Ordinary work, which passes once there is a copy.
    Undoable,
    /// As bad as deleting the file.
    Loss,
}

fn harm(path: &Path, change: &Change, situation: &Situation) -> Harm {
    let Some(size @ 1..) = situation.view.size(path) else { return Harm::None };
    let kind = kinds::of(paths::name(path));
    let before = || small_text(path, situation);
    let is_blank = |text: &str| text.trim().is_empty();
    let is_fresh = |file: &Path| loss::is_made_by_session(file, situation);
    let is_same = |from| before().is_some_and(|text| small_text(from, situation) == Some(text));
    match change {
        Change::Create | Change::Permissions | Change::Append(_) => Harm::None,
        Change::Edit(edits) => {
            let cuts = edits.iter().any(|edit| is_blank(&edit.new) && edit.old.len() as u64 * 2 > size);
            let empties =
                cuts && before().and_then(|text| change.apply(&text)).is_some_and(|text| is_blank(&text));
            match kind {
                _ if empties => Harm::Loss,
                Some(Kind::Secret) => Harm::Undoable,
                _ => Harm::None,
            }
        }
        Change::Rewrite(Some(text)) if is_blank(text) => Harm::Loss,
        Change::Clobber { from: Some(from) } if is_same(from) => Harm::None,
        _ if kind == Some(Kind::Secret) => match (change, before()) {
            (Change::Rewrite(Some(after)), Some(before)) if keeps_values(&before, after) => Harm::None,
            (Change::Rewrite(Some(after)), _) if is_known(after) && is_fresh(path) => Harm::Undoable,
            _ => Harm::Loss,
        },
        _ if kind == Some(Kind::Data) => Harm::Loss,
        Change::Clobber { from } if !from.as_deref().is_some_and(is_fresh) => Harm::Loss,
        _ if loss::is_generated(path, situation) || (size > SMALL && is_output(path, situation)) => {
            Harm::None
        }
        _ => Harm::Undoable,
    }
}

fn small_text(path: &Path, situation: &Situation) -> Option<String> {
    (situation.view.size(path)? <= SMALL).then(|| situation.view.read(path))?
}

fn is_output(path: &Path, situation: &Situation) -> bool {
    path.strip_prefix(&situation.project.root).is_ok_and(kinds::is_scratch)
}

/// Whether every line of a secrets file that sets something is still there afterwards.
fn keeps_values(before: &str, after: &str) -> bool {
    let kept: HashSet<_> = after.lines().map(str::trim).collect();
    let sets_nothing = |line: &str| {
        line.is_empty()
            || line.starts_with('#')
            || line.split_once('=').is_some_and(|(_, value)| value.trim_matches(['"', '\'']).is_empty())
    };
    before.lines().map(str::trim).all(|line| sets_nothing(line) || kept.contains(line))
}
