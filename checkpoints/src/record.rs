//! Reading the record: each call of a project, with all that it changed.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use base::{Home, Project, Time};

use crate::call::{CallLabel, CallState, OpenCall, Purpose};
use crate::repository::GitRepo;
use crate::shelf::{self, Shelf};
use crate::step::{Blame, FileChange, How};
use crate::version::{Version, same};

/// A call that changed files.
#[derive(Debug)]
pub struct Recorded {
    pub label: CallLabel,
    /// In the order in which they were seen.
    pub changes: Vec<Placed>,
    /// Each work tree that it changed, with the commit that was checked out there when it began.
    heads: Vec<(Rc<Shelf>, Option<String>)>,
}

#[derive(Debug)]
pub struct Placed {
    pub path: PathBuf,
    pub change: FileChange,
    /// When it was seen.
    pub seen: Time,
    /// An undo has taken it back.
    pub is_undone: bool,
    pub(crate) shelf: Rc<Shelf>,
}

/// Which calls to read.
#[derive(Debug, Clone, Copy)]
pub enum Among<'a> {
    /// Those that changed the project at this root, or were made in it.
    Project(&'a Path),
    /// Those whose id starts so.
    Id(&'a str),
    All,
}

/// The calls, newest first.
pub fn read(home: &Home, among: Among) -> Vec<Recorded> {
    let shelves = Shelf::all(home);
    let ours = |root: &Path| matches!(among, Among::Project(project) if is_same_project(root, project));
    let own = shelves.iter().filter(|shelf| ours(&shelf.root)).map(Shelf::about);
    let roots = own.flat_map(|about| about.former.into_iter().chain([about.root]));
    let keys: Vec<_> = roots.map(|root| shelf::key(&root)).collect();
    let mut calls = HashMap::<String, Recorded>::new();
    for shelf in shelves.into_iter().map(Rc::new) {
        let (is_ours, open) = (ours(&shelf.root), shelf.calls(None));
        for name in shelf.step_names() {
            let [nanos, id, project] = name.split('-').collect::<Vec<_>>()[..] else { continue };
            let is_wanted = match among {
                Among::Project(_) => is_ours || keys.iter().any(|key| key == project),
                Among::Id(start) => id.starts_with(start),
                Among::All => true,
            };
            let Some(mut step) = is_wanted.then(|| shelf.step(&name)).flatten() else { continue };
            if open.iter().any(|call| call.label.id == id && call.state != CallState::Running) {
                let likely = step.changes.iter_mut().filter(|change| change.blame == Blame::Likely);
                likely.for_each(|change| change.blame = Blame::Doubtful);
            }
            let seen = Time::from_timestamp_nanos(nanos.parse().unwrap_or_default());
            let new = Recorded { label: step.label, changes: Vec::new(), heads: Vec::new() };
            let call = calls.entry(id.to_owned()).or_insert(new);
            if call.heads.iter().all(|(known, _)| *known != shelf) {
                call.heads.push((shelf.clone(), step.head));
            }
            call.changes.extend(step.changes.into_iter().map(|change| Placed::new(change, &shelf, seen)));
        }
    }
    let mut calls: Vec<_> = calls.into_values().collect();
    calls.iter_mut().for_each(|call| call.changes.sort_by_key(|placed| placed.seen));
    mark_undone(&mut calls);
    calls.sort_by_key(|call| std::cmp::Reverse(call.at()));
    calls
}

/// The session whose agent is running `harness undo` in the project at `root`, if one is.
pub fn undoing_session(home: &Home, root: &Path) -> Option<String> {
    let running =
        Shelf::of(home, root).calls(None).into_iter().filter(OpenCall::is_awaited).map(|it| it.label);
    let undos = running.filter(|label| label.purpose == Purpose::Undo && !label.session.is_empty());
    undos.max_by_key(|label| label.at).map(|label| label.session)
}

/// With no repository, nothing marks the top of a project.
pub fn is_same_project(theirs: &Path, ours: &Path) -> bool {
    let is_plain = |root| Project::repository_at(root).is_none();
    theirs == ours
        || ((theirs.starts_with(ours) || ours.starts_with(theirs)) && is_plain(ours) && is_plain(theirs))
}

/// No step is rewritten, so this is read from the undos themselves. One that took a file from C back to A has undone
/// the changes that led from A to C.
fn mark_undone(calls: &mut [Recorded]) {
    let each = calls.iter_mut().flat_map(|call| call.changes.iter_mut().map(|it| (call.label.purpose, it)));
    let mut changes: Vec<_> = each.collect();
    changes.sort_by_key(|(_, placed)| std::cmp::Reverse(placed.seen));
    let mut reversals = HashMap::<&Path, Vec<(Option<&Version>, Option<&Version>)>>::new();
    for (purpose, Placed { path, change, is_undone, .. }) in changes {
        let (before, after, stack) =
            (change.before.as_ref(), change.after.as_ref(), reversals.entry(path).or_default());
        match stack.pop_if(|(from, _)| same(*from, after)) {
            Some((_, to)) => {
                *is_undone = true;
                stack.extend((!same(to, before)).then_some((before, to)));
            }
            None if purpose == Purpose::Undo => stack.push((before, after)),
            None => {}
        }
    }
}

impl Recorded {
    /// When it began or, if it ran on in the background, when it last changed something.
    pub fn at(&self) -> Time {
        let late = self.changes.iter().rfind(|placed| placed.change.blame != Blame::Sure && placed.counts());
        late.map_or(self.label.at, |placed| placed.seen)
    }

    /// Each file with what was done to it, the gravest first.
    pub fn files(&self) -> Vec<(How, &Path)> {
        let mut ends = HashMap::<&Path, (&Placed, &Placed)>::new();
        for placed in self.changes.iter().filter(|placed| placed.counts() && !placed.change.is_log) {
            ends.entry(&placed.path).or_insert((placed, placed)).1 = placed;
        }
        let how =
            |first: &Placed, last: &Placed| How::of(first.change.before.as_ref(), last.change.after.as_ref());
        let mut files: Vec<_> =
            ends.into_iter().filter_map(|(path, (first, last))| Some((how(first, last)?, path))).collect();
        files.sort();
        files
    }

    /// The bytes that it removed or replaced.
    pub fn bytes(&self) -> u64 {
        self.changes.iter().filter_map(|placed| placed.change.before.as_ref()).map(|before| before.len).sum()
    }

    pub fn is_undone(&self) -> bool {
        let mut files = self.changes.iter().filter(|placed| placed.counts() && placed.change.how().is_some());
        self.label.purpose != Purpose::Undo && files.all(|placed| placed.is_undone)
    }
}

impl Placed {
    pub(crate) fn new(change: FileChange, shelf: &Rc<Shelf>, seen: Time) -> Self {
        Self { path: change.place(&shelf.root), change, seen, is_undone: false, shelf: shelf.clone() }
    }

    /// Whether undoing the call takes it back. The less sure it is that the call made it, the more must be at stake.
    pub fn counts(&self) -> bool {
        match self.change.blame {
            Blame::Sure => true,
            Blame::Likely => self.change.before.is_some(),
            Blame::Doubtful => self.change.has_vanished(),
        }
    }
}

/// The commits that have been made since the first of `calls` began, in the work trees that they changed.
pub fn commits_since(calls: &[&Recorded]) -> Vec<String> {
    let mut calls = calls.to_vec();
    calls.sort_by_key(|call| std::cmp::Reverse(call.label.at));
    let earliest: HashMap<_, _> =
        calls.iter().flat_map(|call| &call.heads).map(|(shelf, head)| (&shelf.root, head)).collect();
    let since = |(root, head): (&PathBuf, &Option<String>)| {
        Some(GitRepo::at(root)?.commits_since(head.as_deref(), calls.last()?.label.at))
    };
    earliest.into_iter().filter_map(since).flatten().collect()
}
