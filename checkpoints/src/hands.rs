//! Which sessions have a hand in each file. It is the record of changes summed up, so that no hook reads the steps.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use base::{Home, Time, paths};
use chrono::{TimeDelta, Utc};
use serde::{Deserialize, Serialize};
use shell::kinds::{self, Kind};

use crate::authorship::Attributed;
use crate::call::{OpenCall, Purpose};
use crate::name::{StoredPath, under};
use crate::shelf::Shelf;
use crate::step::FileChange;
use crate::tree::WorkTree;
use crate::version::Version;

/// How long a hand is kept on a file that is never committed, and the most files that are kept.
const LONGEST: TimeDelta = TimeDelta::days(7);
const MOST_FILES: usize = 5_000;

/// One session's changes to one file. They may have been committed since, which git knows best.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Hand {
    pub session: String,
    /// The time of the latest.
    pub at: Time,
    /// The identity of what the first one started from.
    base: Option<String>,
}

/// A change that a session was seen to make.
#[derive(Debug)]
pub struct Touched {
    pub path: PathBuf,
    pub session: String,
    /// The other sessions whose work, uncommitted or recent, was in the file.
    pub over: Vec<Hand>,
}

/// By their paths from the root, the earliest hand first.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Hands(BTreeMap<StoredPath, Vec<Hand>>);

impl Hand {
    /// How long a change is news to others, committed or not.
    pub const RECENT: TimeDelta = TimeDelta::minutes(20);

    pub fn is_recent(&self) -> bool {
        Utc::now() - self.at < Self::RECENT
    }
}

impl Hands {
    pub fn placed(&self, root: &Path) -> Vec<(PathBuf, Hand)> {
        let each = self.0.iter().flat_map(|(path, hands)| hands.iter().map(move |hand| (path, hand)));
        each.map(|(path, hand)| (under(root, path), hand.clone())).collect()
    }

    /// Keeps the hands that pass `wanted`, and says whether any went.
    pub fn retain(&mut self, mut wanted: impl FnMut(&Path, &Hand) -> bool) -> bool {
        let before: usize = self.0.values().map(Vec::len).sum();
        self.0.retain(|path, hands| {
            hands.retain(|hand| wanted(path, hand));
            !hands.is_empty()
        });
        before > self.0.values().map(Vec::len).sum()
    }
}

/// The hands on the files at `root` as of the latest look.
pub fn last_seen(home: &Home, root: &Path) -> Vec<(PathBuf, Hand)> {
    Shelf::of(home, root).hands().placed(root)
}

/// The session of each call that is under way at `root`, with the paths that it is foreseen to change.
pub fn under_way(home: &Home, root: &Path) -> Vec<(String, Vec<PathBuf>)> {
    let named = |call: OpenCall| {
        let is_awaited = call.is_awaited();
        (call.label.session, call.named.into_iter().filter(|_| is_awaited).map(|name| name.0).collect())
    };
    Shelf::of(home, root).calls(None).into_iter().filter(|call| !call.has_expired()).map(named).collect()
}

/// Brings the hands up to date with what a look has `seen`.
pub(crate) fn follow(tree: &mut WorkTree, seen: &[Attributed], has_new_head: bool) {
    let is_generated =
        |path: &Path| path.ancestors().any(|at| kinds::of(paths::name(at)) == Some(Kind::Generated));
    let seen = seen.iter().filter(|(change, _)| change.how().is_some() && !is_generated(&change.path));
    let mut seen = seen.peekable();
    if seen.peek().is_none() {
        return;
    }
    let mut all = tree.shelf.hands();
    for (change, call) in seen {
        let path = change.place(&tree.shelf.root);
        let author =
            tree.index.item(&change.path).and_then(|item| Some(item.author.as_ref()?.session.clone()));
        let call = call.map(|at| &tree.open[at].0);
        let by = call.map(|call| &call.label.session);
        let mut hands = all.0.remove(&change.path).unwrap_or_default();
        let was_committed = change.before.as_ref().is_some_and(Version::is_committed);
        // What a checkout, a pull or a merge brings is nobody's work.
        let is_gits = has_new_head && change.after.as_ref().is_none_or(Version::is_committed);
        let over = hands.iter().filter(|it| Some(&it.session) != by && (!was_committed || it.is_recent()));
        let over: Vec<_> = over.cloned().collect();

        let is_replaced = !over.is_empty()
            && call.is_some_and(|call| call.rewrites(&path))
            && keeps_all(tree, change, &path) != Some(true);
        if was_committed || change.before.is_none() || change.after.is_none() || is_gits {
            hands.clear();
        } else if is_replaced || has_new_head {
            hands.retain(|hand| Some(&hand.session) == by);
        }
        let [before, after] = [&change.before, &change.after].map(|it| it.as_ref().map(Version::identity));
        // Content that was seen before keeps its author, and whoever puts it there by name has a hand in it too.
        let is_maker = |call: &&OpenCall| after.is_none() || call.rewrites(&path);
        let maker = call.filter(|call| call.label.purpose == Purpose::Work).filter(is_maker).and(by);
        match hands.iter().position(|hand| hand.base == after) {
            Some(taken_back) => hands.truncate(taken_back),
            None if is_gits => {}
            None => author.iter().chain(maker).for_each(|session| add(&mut hands, session, &before)),
        }
        if let Some(session) = by.filter(|_| !is_gits || !over.is_empty()) {
            tree.touches.push(Touched { path, session: session.clone(), over });
        }
        all.0.insert(change.path.clone(), hands);
    }
    prune(&mut all, tree);
    tree.hands = Some(all);
}

fn add(hands: &mut Vec<Hand>, session: &str, base: &Option<String>) {
    match hands.iter_mut().find(|hand| hand.session == session) {
        Some(hand) => hand.at = Utc::now(),
        None => hands.push(Hand { session: session.to_owned(), at: Utc::now(), base: base.clone() }),
    }
}

/// Whether the file at `path` still has every line that it had, if that can be told.
fn keeps_all(tree: &WorkTree, change: &FileChange, path: &Path) -> Option<bool> {
    let before = tree.shelf.objects().text(change.before.as_ref()?)?;
    Some(shell::revision::keeps_lines(&before, &base::files::read_text(path).ok()??))
}

fn prune(all: &mut Hands, tree: &mut WorkTree) {
    let mut times: Vec<_> = all.0.values().flatten().map(|hand| hand.at).collect();
    times.sort_by_key(|at| std::cmp::Reverse(*at));
    let oldest = times.get(MOST_FILES).copied().unwrap_or_default().max(Utc::now() - LONGEST);
    // To unpack a folder is dear, so only a look that has asked git about them does.
    let has_asked = tree.saved.has_asked_git;
    let mut is_committed = |path: &Path| tree.index.item(path).is_some_and(|it| it.version.is_committed());
    all.retain(|path, hand| hand.at > oldest && (hand.is_recent() || !has_asked || !is_committed(path)));
}
