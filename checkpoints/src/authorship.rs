//! From what a scan found to who did it: the changes for each open call's step, and each file's author.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use base::paths;
use base::session::Before;
use shell::kinds;

use crate::call::{self, Fate, OpenCall, Purpose, Suspects};
use crate::hands::Hand;
use crate::index::{Author, IndexEntry, TreeIndex, Watch};
use crate::name::{StoredPath, under};
use crate::pace::Pace;
use crate::record::{self, Among, Placed};
use crate::scan::Scan;
use crate::step::{Blame, FileChange};
use crate::tree::WorkTree;
use crate::version::{self, Version};
use crate::{Checkpoints, database};

/// Whose work the files of some work trees are, right now. Each is looked at once, and nothing is written.
pub struct Authors<'a> {
    store: Checkpoints<'a>,
    trees: RefCell<HashMap<PathBuf, Option<WorkTree<'a>>>>,
}

impl<'a> Authors<'a> {
    pub fn new(store: Checkpoints<'a>) -> Self {
        Self { store, trees: RefCell::default() }
    }

    /// The author of `path`, which is in the work tree at `root` or was named by a call that was made there.
    pub fn of(&self, root: &Path, path: &Path) -> Option<Author> {
        let Ok(inside) = path.strip_prefix(root) else { return self.of_a_loose_file(root, path) };
        self.ask(root, |tree| tree.index.item(inside)?.author.as_deref().cloned())?
    }

    /// The hands on the files at `root`.
    pub fn hands(&self, root: &Path) -> Vec<(PathBuf, Hand)> {
        let hands = |tree: &mut WorkTree| tree.hands.get_or_insert_with(|| tree.shelf.hands()).placed(root);
        self.ask(root, hands).unwrap_or_else(|| crate::hands::last_seen(self.store.home, root))
    }

    fn ask<T>(&self, root: &Path, question: impl FnOnce(&mut WorkTree) -> T) -> Option<T> {
        let look = || {
            let mut tree = WorkTree::peek(self.store, root)?;
            tree.look(Pace::of_a_hook()).ok().map(|()| tree)
        };
        self.trees.borrow_mut().entry(root.to_owned()).or_insert_with(look).as_mut().map(question)
    }

    /// No index has it, so this goes back through the record, to the call that made it.
    fn of_a_loose_file(&self, root: &Path, path: &Path) -> Option<Author> {
        let (mut state, mut session) = (Version::at(path), None);
        for call in record::read(self.store.home, Among::Project(root)) {
            for Placed { change, .. } in call.changes.into_iter().rev().filter(|placed| placed.path == path) {
                let is_same_hand = *session.get_or_insert(call.label.session.clone()) == call.label.session;
                let is_unbroken = version::same(state.as_ref(), change.after.as_ref());
                if !is_same_hand || change.blame != Blame::Sure || !is_unbroken {
                    return None;
                }
                state = change.before;
                if state.is_none() {
                    return Some(Author { session: session?, found: Before::Nothing });
                }
            }
        }
        None
    }
}

/// How many departed contents the index remembers.
const REMEMBERED: usize = 200;
/// A new file may be an edit of one that has gone, if their lengths are within half and this many bytes.
const SLACK: u64 = 200;

/// Gives each changed file its author, and returns the changes that go down to each of the `open` calls, and all of
/// them as they were seen.
pub(crate) fn attribute(
    index: &mut TreeIndex,
    root: &Path,
    scan: &mut Scan,
    open: &[(OpenCall, Fate)],
) -> (Vec<Vec<FileChange>>, Vec<Attributed>) {
    let mut changed = take_changed(index, scan);
    let departed = note_departures(index, &changed);
    let logs = complete_databases(index, &mut changed);
    let gone = work_that_is_gone(&changed);

    let (mut steps, mut seen) = (vec![Vec::new(); open.len()], Vec::new());
    for (path, old, after) in changed {
        let is_log = logs.contains(&path);
        let Suspects { calls, blame } = call::suspects(&under(root, whole(&path, &logs)), open);
        let suspects = || calls.iter().map(|at| &open[*at].0);
        let found = |old| found(old, |session| suspects().any(|call| call.label.session == session));
        let maker = calls.first().copied().filter(|_| blame == Blame::Sure);
        let mut is_watched = true;
        if let Some(item) = index.item(&path) {
            // A file that is moved and edited at once looks like a new one.
            let sources = gone.iter().filter(|gone| old.is_none() && may_have_become(gone, &item.version));
            let source = sources.map(|gone| found(Some(gone))).find(|it| matches!(it, Before::Blob(_)));
            let label = maker.map(|at| &open[at].0.label).filter(|label| label.purpose == Purpose::Work);
            let found = source.unwrap_or_else(|| found(old.as_ref()));
            let made = label.map(|label| Author { session: label.session.clone(), found });
            // Two agents may well write the same small file.
            let is_typed = old.is_none() && suspects().any(|call| call.spells_out(&under(root, &path)));
            let earlier = returned(item, old.as_ref(), &departed).filter(|it| !(it.is_some() && is_typed));
            item.author = earlier.cloned().unwrap_or(made).map(Box::new);
            is_watched = item.watch == Watch::Yes || old.is_some();
        }
        let others = if let Before::Blob(identity) = found(old.as_ref()) { Some(identity) } else { None };
        let before = old.as_ref().map(|old| old.version.clone());
        let change = FileChange { path: StoredPath(path), before, after, blame, is_log, others };
        if is_watched {
            calls.iter().for_each(|at| steps[*at].push(change.clone()));
            seen.push((change, maker));
        }
    }
    (steps, seen)
}

fn take_changed(index: &mut TreeIndex, scan: &mut Scan) -> Vec<Transition> {
    let changed = |(path, old): (PathBuf, Option<IndexEntry>)| {
        let after =
            index.item(&path).map(|it| it.version.clone()).or_else(|| scan.out_of_sight.remove(&path));
        (!is_unchanged(old.as_ref(), after.as_ref())).then_some((path, old, after))
    };
    std::mem::take(&mut scan.before).into_iter().filter_map(changed).collect()
}

/// Returns the author of each content that has lately left the disk.
fn note_departures(index: &mut TreeIndex, changed: &[Transition]) -> Departed {
    let left = changed.iter().filter_map(|(_, old, _)| old.as_ref()).filter(|old| old.is_uncommitted_work());
    index.departed.extend(left.map(|old| (old.version.identity(), old.author.as_deref().cloned())));
    let departed = index.departed.iter().cloned().collect();
    index.departed.drain(..index.departed.len().saturating_sub(REMEMBERED));
    departed
}

/// The author that a content had, if it has come back. A change of mode leaves it where it was.
fn returned<'a>(
    item: &IndexEntry,
    old: Option<&IndexEntry>,
    departed: &'a Departed,
) -> Option<&'a Option<Author>> {
    let is_back = old.is_none_or(|old| old.version.identity() != item.version.identity());
    departed.get(&item.version.identity()).filter(|_| is_back && !item.version.is_committed())
}

/// The files that were removed, and have not turned up under another name.
fn work_that_is_gone(changed: &[Transition]) -> Vec<IndexEntry> {
    let arrived: HashSet<_> =
        changed.iter().filter_map(|(.., after)| Some(after.as_ref()?.identity())).collect();
    let gone = changed.iter().filter_map(|(_, old, after)| old.as_ref().filter(|_| after.is_none()));
    let gone = gone.filter(|old| old.is_uncommitted_work() && !arrived.contains(&old.version.identity()));
    gone.filter(|old| kinds::of(paths::name(&old.name)).is_none()).take(REMEMBERED).cloned().collect()
}

fn may_have_become(gone: &IndexEntry, new: &Version) -> bool {
    gone.version.len.abs_diff(new.len) <= gone.version.len / 2 + SLACK
}

/// The database of a log, or else the file itself.
fn whole<'a>(path: &'a Path, logs: &HashSet<PathBuf>) -> &'a Path {
    database::of_log(path).filter(|_| logs.contains(path)).map_or(path, |(database, _)| database)
}

type Departed = HashMap<String, Option<Author>>;

/// A change, with the place of the open call that surely made it.
pub(crate) type Attributed = (FileChange, Option<usize>);

/// A path, with what was there and what is.
type Transition = (PathBuf, Option<IndexEntry>, Option<Version>);

/// Adds the unchanged parts of each database that has changed, and returns the paths that are logs.
fn complete_databases(index: &mut TreeIndex, changed: &mut Vec<Transition>) -> HashSet<PathBuf> {
    let is_file = |version: &Version| !version.is_folder();
    let files =
        changed.iter().filter(|(_, old, after)| old.iter().map(|old| &old.version).chain(after).any(is_file));
    let seen: HashSet<_> = files.map(|(path, ..)| path.clone()).collect();
    let mut now = |path: &Path| index.item(path).filter(|item| item.is_watched_file()).cloned();
    let mut logs = HashSet::new();
    // A program that only opens a database leaves an empty log.
    changed.retain(|(path, old, after)| {
        let is_log = database::of_log(path)
            .is_some_and(|(database, _)| seen.contains(database) || now(database).is_some());
        logs.extend(is_log.then(|| path.clone()));
        !is_log || old.iter().map(|old| &old.version).chain(after).any(|version| version.len > 0)
    });
    let altered = changed.iter().filter(|(path, old, _)| old.is_some() || logs.contains(path));
    let databases: HashSet<_> = altered.map(|(path, ..)| whole(path, &logs).to_owned()).collect();
    for database in databases {
        let parts = database::logs(&database).map(|log| (log, true)).into_iter().chain([(database, false)]);
        for (path, is_log) in parts.filter(|(path, _)| !seen.contains(path)) {
            let Some(item) = now(&path) else { continue };
            logs.extend(is_log.then(|| path.clone()));
            changed.push((path, Some(item.clone()), Some(item.version)));
        }
    }
    logs
}

/// A file whose seal has changed may only have been touched.
fn is_unchanged(old: Option<&IndexEntry>, after: Option<&Version>) -> bool {
    match (old, after) {
        (Some(old), Some(after)) if old.seal != 0 && old.version.id().is_some() && after.id().is_some() => {
            (old.version.id(), old.version.mode) == (after.id(), after.mode)
        }
        _ => version::same(old.map(|old| &old.version), after),
    }
}

/// What a change started from, going back past the changes of the sessions that are `ours`.
fn found(old: Option<&IndexEntry>, ours: impl Fn(&str) -> bool) -> Before {
    let Some(IndexEntry { version, author, .. }) = old.filter(|old| old.version.len > 0) else {
        return Before::Nothing;
    };
    match author.as_ref().filter(|author| ours(&author.session)) {
        Some(author) => author.found.clone(),
        None if version.is_committed() => Before::Committed,
        None => Before::Blob(version.identity()),
    }
}
