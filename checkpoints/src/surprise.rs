//! Work that vanished: a call removed, emptied, reverted or overwrote what was not its session's, and did not name it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use base::{files, paths};
use shell::kinds::{self, Kind};

use crate::call::{CallLabel, OpenCall, Purpose};
use crate::repository::GitRepo;
use crate::step::{Blame, FileChange, How};
use crate::tree::WorkTree;
use crate::version::Version;
use crate::{MB, text};

/// Programs make and remove files with these endings as they come and go.
const PASSING: [&str; 4] = [".git", "-wal", ".lock", ".lck"];
/// The most files of a call that are read, to see whether a text lives on in them.
const MOST_READ: usize = 50;

#[derive(Debug)]
pub struct Surprise {
    pub label: CallLabel,
    pub losses: Vec<LostWork>,
    /// How many files the call made or changed, beside those that it removed or emptied.
    pub changed: usize,
}

#[derive(Debug)]
pub struct LostWork {
    pub path: PathBuf,
    pub how: Damage,
    /// The call did it, and not just somebody while the call was under way.
    pub is_sure: bool,
    /// It can be brought back.
    pub is_kept: bool,
    pub(crate) identity: String,
}

/// What was done to a piece of work, the gravest first. It is shown as the verb.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, strum::Display)]
#[strum(serialize_all = "snake_case")]
pub enum Damage {
    Removed,
    Emptied,
    #[strum(to_string = "overwrote")]
    Overwritten,
    Reverted,
}

/// The losses among `changes`, which `call` made to `tree`.
pub(crate) fn losses(tree: &mut WorkTree, call: &OpenCall, changes: &[FileChange]) -> Vec<LostWork> {
    lost_history(tree, call).into_iter().chain(lost_files(tree, call, changes)).collect()
}

/// No checkpoint holds a repository's commits.
fn lost_history(tree: &WorkTree, call: &OpenCall) -> Option<LostWork> {
    let (author, root) = (&tree.scan.lost_history.as_ref()?.author, &tree.shelf.root);
    let is_own = author.as_ref().is_some_and(|author| author.session == call.label.session);
    let inside = call.roots.iter().find_map(|named| root.strip_prefix(&**named).ok());
    let path = root.join(".git");
    let is_loss = call.head.is_some()
        && !is_own
        && !call.dooms(&path)
        && inside.is_some_and(|inside| is_work(inside, false));
    let identity = String::new();
    is_loss.then_some(LostWork { path, how: Damage::Removed, is_sure: true, is_kept: false, identity })
}

fn lost_files(tree: &mut WorkTree, call: &OpenCall, changes: &[FileChange]) -> Vec<LostWork> {
    let root = tree.shelf.root.clone();
    let mut suspects: Vec<_> = changes
        .iter()
        .filter(|change| change.others.is_some() && !change.is_log && !call.dooms(&change.place(&root)))
        .filter(|change| change.how() != Some(How::Changed) || may_be_undone_work(change, call, &root))
        .collect();
    if suspects.is_empty() || call.label.purpose != Purpose::Work {
        return Vec::new();
    }
    let repository = GitRepo::at(&root);
    let at_start = repository.as_ref().map(|it| it.blobs_in(call.head.as_deref(), &paths_of(&suspects)));
    let at_start = at_start.unwrap_or_default();
    let is_in = |blobs: &HashSet<String>, version: &Option<Version>| {
        version.as_ref().and_then(Version::id).is_some_and(|id| blobs.contains(id))
    };
    let how = |change: &FileChange, made: &HashSet<String>| match change.how()? {
        How::Changed => {
            let is_old =
                change.after.as_ref().is_some_and(Version::is_committed) && !is_in(made, &change.after);
            rewording(tree, change, is_old || is_in(&at_start, &change.after))
        }
        How::Removed => Some(Damage::Removed),
        How::Emptied => Some(Damage::Emptied),
        How::Created => None,
    };
    let is_safe = |change: &FileChange, blobs: &HashSet<String>| {
        is_in(blobs, &change.before) || change.others.as_ref().is_some_and(|id| blobs.contains(id))
    };
    suspects.retain(|change| !is_safe(change, &at_start) && how(change, &HashSet::new()).is_some());

    let ignored = repository.as_ref().map(|it| it.ignored(&paths_of(&suspects))).unwrap_or_default();
    suspects.retain(|change| is_work(&change.path, ignored.contains(&*change.path)));
    leave_out_what_lives_on(tree, changes, &mut suspects);
    let made = repository.map(|it| it.blobs_since(call.label.at, &paths_of(&suspects))).unwrap_or_default();
    let loss = |change: &FileChange| {
        let before = change.before.as_ref().filter(|_| !is_safe(change, &made))?;
        let (path, how, identity) = (change.place(&root), how(change, &made)?, before.identity());
        let (is_sure, is_kept) = (change.blame == Blame::Sure, before.is_held());
        Some(LostWork { path, how, is_sure, is_kept, identity })
    };
    let mut losses: Vec<_> = suspects.into_iter().filter_map(loss).collect();

    if !losses.is_empty() {
        let present: HashSet<_> = tree.index.with_copies().iter().map(Version::identity).collect();
        losses.retain(|loss| !present.contains(&loss.identity));
    }
    losses
}

fn paths_of<'a>(changes: &[&'a FileChange]) -> Vec<&'a Path> {
    changes.iter().map(|change| &*change.path).collect()
}

/// An edit to a file that the call named is what it was for, and databases change all the time.
fn may_be_undone_work(change: &FileChange, call: &OpenCall, root: &Path) -> bool {
    change.blame == Blame::Sure
        && !call.names(&change.place(root))
        && kinds::of(paths::name(&change.path)) != Some(Kind::Data)
}

/// A version's text, unless it is big or binary.
fn text_of(tree: &WorkTree, version: &Option<Version>) -> Option<String> {
    tree.shelf.objects().text(version.as_ref()?)
}

/// What a new text did to the old one, unless it is an edit or only another layout.
fn rewording(tree: &WorkTree, change: &FileChange, is_from_git: bool) -> Option<Damage> {
    let is_small = change.after.as_ref().is_some_and(|after| after.len <= MB);
    let now = || files::read_text(&change.place(&tree.shelf.root)).ok()?;
    let Some((old, new)) = text_of(tree, &change.before).zip(is_small.then(now).flatten()) else {
        return is_from_git.then_some(Damage::Reverted);
    };
    if is_from_git {
        return text::differs(&old, &new).then_some(Damage::Reverted);
    }
    let is_secret = kinds::of(paths::name(&change.path)) == Some(Kind::Secret);
    (text::is_overwritten(&old, &new) || (is_secret && text::has_lost_secrets(&old, &new)))
        .then_some(Damage::Overwritten)
}

/// Leaves out the `suspects` that the call compressed, or whose text it put into another file.
fn leave_out_what_lives_on(tree: &WorkTree, changes: &[FileChange], suspects: &mut Vec<&FileChange>) {
    let written =
        || changes.iter().filter(|change| matches!(change.how(), Some(How::Created | How::Changed)));
    let stems: HashSet<_> =
        written().filter(|it| it.before.is_none()).map(|it| it.path.with_extension("")).collect();
    let read = written().take(if suspects.is_empty() { 0 } else { MOST_READ });
    let texts: Vec<_> = read.filter_map(|it| text_of(tree, &it.after)).collect();
    let lines: HashSet<_> = texts.iter().flat_map(|it| text::lines(it)).collect();
    let lives_on = |change: &FileChange| {
        !lines.is_empty() && text_of(tree, &change.before).is_some_and(|old| text::lives_on(&old, &lines))
    };
    suspects.retain(|change| !change.has_vanished() || !(stems.contains(&*change.path) || lives_on(change)));
}

/// Whether a file is likely to be somebody's work, and not a tool's.
fn is_work(path: &Path, is_ignored: bool) -> bool {
    let (name, kinds): (_, Vec<_>) =
        (paths::name(path), path.ancestors().map(|at| kinds::of(paths::name(at))).collect());
    let is_precious = |kind: &Option<Kind>| matches!(kind, Some(Kind::Secret | Kind::Data));
    match (is_ignored, kinds.contains(&Some(Kind::Output))) {
        _ if kinds.contains(&Some(Kind::Generated)) || PASSING.iter().any(|end| name.ends_with(end)) => false,
        _ if kinds.first().is_some_and(is_precious) => true,
        (false, false) => true,
        (true, true) => false,
        _ => kinds::is_document(name) || kinds.iter().any(is_precious),
    }
}
