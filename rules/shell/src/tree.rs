//! The files as they will be at each point of the line: an overlay on the disk that remembers where moved
//! and copied things came from.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::path::{Component, Path, PathBuf};

use base::effect::Contents;
use base::paths::rebase;
use base::spelling::{fold, other_case};

use super::SIZE_LIMIT;
use crate::View;
use crate::view::Node;

const LINK_LIMIT: usize = 40;
/// The most entries that one wildcard or one walk looks at.
pub(super) const WALK_LIMIT: usize = 300_000;

/// The entries at the paths that a branch has touched. `None` leaves a path as the folders above it have it.
pub(super) type Changes = BTreeMap<PathBuf, Option<Planned>>;

pub(super) struct Tree<'a> {
    view: &'a dyn View,
    changes: BTreeMap<PathBuf, Planned>,
    /// Each [`Planned::From`] in `changes`: its origin, and then its own path.
    copies: BTreeSet<(PathBuf, PathBuf)>,
    /// Where those copies land that may not have been made.
    doubted: BTreeSet<PathBuf>,
    /// Each path in `changes`, by what it has in common with its other spellings.
    spellings: BTreeMap<String, PathBuf>,
    /// For each branch that is under way, what `changes` held at the paths that it has touched.
    branches: Vec<Changes>,
    /// The size of the paths and texts in `changes`.
    bytes: usize,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Planned {
    Gone,
    Folder,
    /// A file that the line wrote, with its text if that is known.
    File(Option<String>),
    Link(PathBuf),
    /// What is now on disk at this other path.
    From(PathBuf),
}

impl<'a> Tree<'a> {
    pub(super) fn new(view: &'a dyn View) -> Self {
        Self {
            view,
            changes: BTreeMap::new(),
            copies: BTreeSet::new(),
            doubted: BTreeSet::new(),
            spellings: BTreeMap::new(),
            branches: Vec::new(),
            bytes: 0,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    /// What will be at `path`. Where the line changed nothing, that is [`Planned::From`] the path itself.
    pub(super) fn entry(&self, path: &Path) -> Planned {
        match path.ancestors().find_map(|above| self.changes.get_key_value(above)) {
            None => Planned::From(path.to_owned()),
            Some((above, entry)) if above == path => entry.clone(),
            Some((above, Planned::From(origin))) => Planned::From(rebase(path, above, origin)),
            Some(_) => Planned::Gone,
        }
    }

    pub(super) fn node(&self, path: &Path) -> Option<Node> {
        match self.entry(path) {
            Planned::Gone => None,
            Planned::Folder => Some(Node::Folder),
            Planned::File(text) => Some(Node::File(text.map_or(1, |text| text.len() as u64))),
            Planned::Link(target) => Some(Node::Link(target)),
            Planned::From(origin) => self.view.node(&origin),
        }
    }

    pub(super) fn is_folder(&self, path: &Path) -> bool {
        self.node(path) == Some(Node::Folder)
    }

    /// The text of a file that is small enough to follow.
    pub(super) fn read(&self, path: &Path) -> Option<String> {
        match (self.entry(path), self.node(path)?) {
            (Planned::File(text), _) => text,
            (Planned::From(origin), Node::File(size)) if size <= SIZE_LIMIT as u64 => self.view.read(&origin),
            _ => None,
        }
    }

    pub(super) fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let mut entries = match self.entry(folder) {
            Planned::From(origin) => {
                self.view.list(&origin).iter().map(|entry| rebase(entry, &origin, folder)).collect()
            }
            _ => Vec::new(),
        };
        entries.retain(|entry| !self.changes.contains_key(entry));
        let made = self.below(folder).filter(|(_, entry)| **entry != Planned::Gone).map(|(path, _)| path);
        entries.extend(made.filter(|path| path.parent() == Some(folder)).cloned());
        entries.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        entries
    }

    /// Where `path` leads from the real folder `start`. A symlink at its end is followed only if asked.
    pub(super) fn resolve(&self, start: &Path, path: &Path, follow: bool) -> PathBuf {
        let (mut real, mut links) = (start.to_owned(), 0);
        let mut rest = path.to_owned();
        'links: loop {
            let mut components = rest.components();
            while let Some(component) = components.next() {
                match component {
                    Component::CurDir => continue,
                    Component::ParentDir => drop(real.pop()),
                    name => real.push(name),
                }
                real = self.respell(&real).unwrap_or(real);
                let is_last = components.as_path().as_os_str().is_empty();
                // The links in these lead to whichever process looks.
                let per_process = real.starts_with("/dev") || real.starts_with("/proc");
                if (follow || !is_last)
                    && !per_process
                    && links < LINK_LIMIT
                    && let Some(Node::Link(target)) = self.node(&real)
                {
                    real.pop();
                    links += 1;
                    rest = target.join(components.as_path());
                    continue 'links;
                }
            }
            return real;
        }
    }

    /// The one spelling of `path`'s last name that stands for all that the volume takes to be the same.
    fn respell(&self, path: &Path) -> Option<PathBuf> {
        let folder = path.parent()?;
        let planned = || {
            self.spellings.get(&fold(path.to_str()?)).filter(|it| *it != path && it.parent() == Some(folder))
        };
        let stored = match self.entry(folder) {
            Planned::From(origin) => {
                self.view.stored_as(&rebase(path, folder, &origin)).map(|it| rebase(&it, &origin, folder))
            }
            _ => None,
        };
        stored.or_else(|| planned().filter(|_| self.ignores_case(folder)).cloned())
    }

    /// Goes by the nearest name on the disk that has letters.
    fn ignores_case(&self, folder: &Path) -> bool {
        let mut names = folder.ancestors().flat_map(|above| self.view.list(above));
        names.find_map(|path| other_case(&path)).is_some_and(|other| self.view.stored_as(&other).is_some())
    }

    /// From here on, the copy at `path` spares nothing.
    pub(super) fn doubt(&mut self, path: PathBuf) {
        self.doubted.insert(path);
    }

    /// Puts `entry` at `path`, and returns what is on disk now that would then exist nowhere.
    pub(super) fn replace(&mut self, path: &Path, entry: Planned) -> Contents {
        let below: Vec<_> = self.below(path).map(|(path, _)| path.clone()).collect();
        let mut held = vec![self.entry(path)];
        held.extend(below.iter().filter_map(|path| self.change(path, None)));
        self.change(path, Some(entry));

        let paths = held.into_iter().filter_map(|entry| match entry {
            Planned::From(origin) if !self.holds(&origin, &origin) => Some(origin),
            _ => None,
        });
        let paths: Vec<_> = paths.filter(|origin| self.view.exists(origin)).collect();
        Contents { spared: paths.iter().flat_map(|origin| self.copied_parts(origin)).collect(), paths }
    }

    /// What [`Tree::replace`] would lose at `path`, with nothing changed.
    pub(super) fn at_stake(&mut self, path: &Path) -> Contents {
        self.begin_branch();
        let loses = self.replace(path, Planned::Gone);
        self.rewind();
        loses
    }

    /// Like [`Tree::set`], in a way that the current branch can take back.
    fn change(&mut self, path: &Path, entry: Option<Planned>) -> Option<Planned> {
        let before = self.set(path, entry);
        if let Some(branch) = self.branches.last_mut() {
            branch.entry(path.to_owned()).or_insert_with(|| before.clone());
        }
        before
    }

    /// Sets the change at exactly `path`, and returns the one that was there.
    fn set(&mut self, path: &Path, entry: Option<Planned>) -> Option<Planned> {
        let size = |entry: &Planned| {
            path.as_os_str().len() + if let Planned::File(Some(text)) = entry { text.len() } else { 0 }
        };
        let before = self.changes.remove(path);
        self.bytes = self.bytes + entry.as_ref().map_or(0, size) - before.as_ref().map_or(0, size);
        if let Some(Planned::From(origin)) = &before {
            self.copies.remove(&(origin.clone(), path.to_owned()));
        }
        if let Some(Planned::From(origin)) = &entry {
            self.copies.insert((origin.clone(), path.to_owned()));
        }
        self.spellings.entry(fold(&path.to_string_lossy())).or_insert_with(|| path.to_owned());
        self.changes.extend(entry.map(|entry| (path.to_owned(), entry)));
        before
    }

    /// Whether `path` will hold what is now at `origin`.
    fn holds(&self, path: &Path, origin: &Path) -> bool {
        matches!(self.entry(path), Planned::From(held) if held == origin)
    }

    /// The parts of `origin` that have a copy.
    pub(super) fn copied_parts(&self, origin: &Path) -> Vec<PathBuf> {
        if self.copies.is_empty() {
            return Vec::new();
        }
        let from = |first: &Path| self.copies.range((first.to_owned(), PathBuf::new())..);
        let inside = from(origin).take_while(|(part, _)| part.starts_with(origin));
        let copies_of = |above| from(above).take_while(move |(whole, _)| whole == above);
        let around = origin.ancestors().skip(1).flat_map(copies_of);
        let around = around.flat_map(|(whole, copy)| self.intact(origin, &rebase(origin, whole, copy)));
        inside.flat_map(|(part, copy)| self.intact(part, copy)).chain(around).collect()
    }

    /// The parts of `origin` that the line has not since removed from its `copy`, or replaced there.
    fn intact(&self, origin: &Path, copy: &Path) -> Vec<PathBuf> {
        if !self.holds(copy, origin) || copy.ancestors().any(|above| self.doubted.contains(above)) {
            return Vec::new();
        }
        if self.below(copy).all(|(changed, _)| self.view.node(&rebase(changed, copy, origin)).is_none()) {
            return vec![origin.to_owned()];
        }
        let parts = self.view.list(origin);
        parts.iter().flat_map(|part| self.intact(part, &rebase(part, origin, copy))).collect()
    }

    /// Makes `to` a copy of `from`, and returns what that loses. A missing source still makes a file.
    pub(super) fn copy(&mut self, from: &Path, to: &Path) -> Contents {
        let top = if self.node(from).is_some() { self.entry(from) } else { Planned::File(None) };
        // A copy into itself is refused, and would double the changes each time.
        let below = self.below(from).take_while(|_| !to.starts_with(from));
        let below: Vec<_> = below.map(|(path, entry)| (rebase(path, from, to), entry.clone())).collect();
        self.doubted.remove(to);
        let loses = self.replace(to, top);
        for (path, entry) in below {
            self.replace(&path, entry);
        }
        loses
    }

    /// Starts a part of the line whose changes [`Tree::rewind`] takes back.
    pub(super) fn begin_branch(&mut self) {
        self.branches.push(Changes::new());
    }

    pub(super) fn rewind(&mut self) -> Changes {
        let mut changes = self.branches.pop().unwrap_or_default();
        for (path, entry) in &mut changes {
            *entry = self.set(path, entry.take());
        }
        changes
    }

    pub(super) fn redo(&mut self, changes: Changes) {
        changes.into_iter().for_each(|(path, entry)| drop(self.change(&path, entry)));
    }

    /// For a branch that may not have run: what it made may be there, and what it removed may be too.
    pub(super) fn admit(&mut self, changes: Changes) {
        for (path, entry) in changes {
            if let Some(made) = entry.filter(|entry| *entry != Planned::Gone && self.node(&path).is_none()) {
                self.replace(&path, made);
            }
        }
    }

    fn below(&self, folder: &Path) -> impl Iterator<Item = (&PathBuf, &Planned)> {
        let after = self.changes.range::<Path, _>((Bound::Excluded(folder), Bound::Unbounded));
        after.take_while(move |(path, _)| path.starts_with(folder))
    }
}
