//! What would be lost if these paths were destroyed, and what to say about it.

mod history;
mod line;
mod status;
mod survey;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base::effect::Contents;
use base::text::{one_line, some_of};
use base::{Fallback, Stop, Verdict, paths};

pub(super) use self::line::{LineSoFar, selects};
pub(super) use self::status::{ANY_CHANGE, CONTENT, FileState, listed_path, status};
pub use self::survey::logs_begun;
use self::survey::{Loss, Survey, Why};
pub(super) use self::survey::{has_only_own_changes, is_generated, is_made_by_session, is_own_database};
use super::{Situation, rule};

/// With more paths than this, git is asked about the whole work tree.
pub(super) const MOST_PATHSPECS: usize = 200;

/// Past this many targets, one stop names the folder that holds them all.
const MOST_TARGETS: usize = 12;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Cause {
    Delete,
    Overwrite,
    /// `git clean`, which leaves whatever has been staged by then.
    Clean,
}

/// Adds the stops and the snapshots that destroying `contents` calls for.
pub(super) fn judge(contents: &Contents, cause: Cause, line: &LineSoFar, verdict: &mut Verdict) {
    if contents.paths.is_empty() {
        return;
    }
    let Survey { losses, snapshots, targets, cut_short, .. } = Survey::of(contents, cause, line);
    verdict.snapshots.extend(snapshots);
    let mut by_target: BTreeMap<&Path, Vec<&Loss>> = BTreeMap::new();
    for loss in &losses {
        let target = loss.path.ancestors().filter(|path| targets.contains(*path)).last();
        by_target.entry(target.unwrap_or(&loss.path)).or_default().push(loss);
    }
    let (situation, is_all, mut unseen) = (line.situation, cut_short.is_empty(), cut_short);
    let fallback = fallback(&by_target.keys().copied().collect::<Vec<_>>(), cause, situation);
    if by_target.len() > MOST_TARGETS {
        let folder = paths::around(losses.iter().map(|loss| &loss.path));
        by_target = BTreeMap::from([(folder, losses.iter().collect())]);
    }
    for (target, losses) in by_target {
        let rule = if cause == Cause::Overwrite { rule::OVERWRITE } else { rule::DELETE };
        let reason = reason(&losses, is_all, cause, situation);
        let stop = Stop::new(rule, target.to_string_lossy(), reason, fallback.clone());
        let at_risk = losses.iter().map(|loss| loss.path.clone()).chain(unseen.drain(..)).collect();
        verdict.stop(Stop { at_risk, ..stop });
    }
}

/// `is_all` is false if the survey stopped looking.
fn reason(losses: &[&Loss], is_all: bool, cause: Cause, situation: &Situation) -> String {
    let verb = if cause == Cause::Overwrite { "overwrite" } else { "delete" };
    let name =
        |loss: &&Loss| format!("{} ({})", one_line(&situation.show(&loss.path), 120), loss.why.label());
    let is_sure = losses.iter().any(|loss| !matches!(loss.why, Why::Unknown(_)));
    format!(
        "This would {verb} {}{}, which git {}.",
        if is_all { "" } else { "at least " },
        some_of(losses.iter().map(name), 3),
        if is_sure { "cannot restore" } else { "may not be able to restore" }
    )
}

fn fallback(targets: &[&Path], cause: Cause, situation: &Situation) -> Fallback {
    if targets.len() > MOST_TARGETS {
        let offer = situation.mention_trash("Give the same paths to", ", which can be undone.");
        return Fallback { trash: vec![targets[0].to_owned()], ..offer };
    }
    let words = match cause {
        Cause::Overwrite => "Edit it in place, or put the old one in the trash first:",
        Cause::Delete | Cause::Clean => "Use the trash, which can be undone:",
    };
    situation.offer_trash(words, targets)
}

/// A path inside a repository, as git takes it.
pub(super) fn relative(path: &Path, root: &Path) -> String {
    let inside = path.strip_prefix(root).ok().filter(|inside| !inside.as_os_str().is_empty());
    inside.map_or(PathBuf::from("."), Path::to_owned).to_string_lossy().into_owned()
}
