//! One look at one work tree: scan it, save what is new, and write down who changed what.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use base::text::{one_line, some_of};
use disk::keep::size;

use crate::call::{Fate, OpenCall};
use crate::hands::{self, Hands, Touched};
use crate::index::TreeIndex;
use crate::name::StoredPath;
use crate::pace::Pace;
use crate::repository::GitRepo;
use crate::save::{SaveReport, Saver};
use crate::scan::{self, MOST_FILES, Scan};
use crate::scope::WatchScope;
use crate::shelf::{self, Shelf};
use crate::step::{FileChange, Step};
use crate::{Checkpoints, MB, authorship, loose, space};

/// A work tree, with its lock held.
pub(crate) struct WorkTree<'a> {
    store: Checkpoints<'a>,
    pub shelf: Shelf,
    pub index: TreeIndex,
    /// The calls under way, with what has just been learnt of each.
    pub open: Vec<(OpenCall, Fate)>,
    /// What the look has put down to each of them.
    pub changes: Vec<Vec<FileChange>>,
    /// The hands on its files, if the look has changed them, and the changes that did.
    pub hands: Option<Hands>,
    pub touches: Vec<Touched>,
    pub scan: Scan,
    pub saved: SaveReport,
    lock: Option<File>,
}

impl<'a> WorkTree<'a> {
    /// With `makers`, the folder was made just now by one of those calls, so all that is in it is news.
    pub fn open(
        store: Checkpoints<'a>,
        root: &Path,
        makers: Option<Vec<OpenCall>>,
        pace: Pace,
    ) -> io::Result<Self> {
        let shelf = Shelf::of(store.home, root);
        shelf.set_up(store.home)?;
        let lock = shelf.lock(pace.hard)?;
        let mut index = shelf.index().unwrap_or_default();
        if let Some(makers) = makers.filter(|_| index.folders.is_empty()) {
            index.folders.entry(StoredPath::default()).or_default().is_listed = true;
            makers.iter().try_for_each(|call| shelf.keep_call(call))?;
        }
        Ok(Self::with(store, shelf, index, Some(lock)))
    }

    /// For a look that is not to be written down. `None` if the work tree has never been seen.
    pub fn peek(store: Checkpoints<'a>, root: &Path) -> Option<Self> {
        let shelf = Shelf::of(store.home, root);
        let index = shelf.index()?;
        Some(Self::with(store, shelf, index, None))
    }

    fn with(store: Checkpoints<'a>, shelf: Shelf, index: TreeIndex, lock: Option<File>) -> Self {
        let open = shelf.calls(None).into_iter().map(|call| (call, Fate::Continues)).collect();
        Self {
            store,
            shelf,
            index,
            open,
            changes: Vec::new(),
            hands: None,
            touches: Vec::new(),
            scan: Scan::default(),
            saved: SaveReport::default(),
            lock,
        }
    }

    /// Lets other processes at the work tree.
    pub fn unlock(&mut self) {
        self.lock = None;
    }

    pub fn look(&mut self, pace: Pace) -> io::Result<()> {
        let (Checkpoints { home, config }, root) = (self.store, self.shelf.root.as_path());
        let repository = GitRepo::at(root);
        if !self.has_moved() {
            let real = |path: &Path| fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
            let (user, ours, rebuildable) = (real(home.user()), real(home.root()), &config.guard.rebuildable);
            let scope = WatchScope { root, repository: repository.as_ref(), user, ours, rebuildable };
            self.scan = scan::scan(&mut self.index, &scope, pace)?;
        }
        let objects = self.shelf.objects();
        let saver = Saver {
            root,
            repository: repository.as_ref(),
            objects: self.lock.as_ref().map(|_| &objects),
            pace,
            largest: u64::from(config.snapshots.each_mb) * MB,
            room: &|saved| space::room_for_live_files(self.store, &self.shelf, saved),
        };
        let head = self.index.head.clone();
        self.saved = saver.save(&mut self.index, &self.scan.before);
        let seen;
        (self.changes, seen) = authorship::attribute(&mut self.index, root, &mut self.scan, &self.open);
        for ((call, fate), changes) in self.open.iter_mut().zip(&mut self.changes) {
            loose::look(call, *fate, root, changes);
        }
        hands::follow(self, &seen, head != self.index.head);
        Ok(())
    }

    /// Whether the root is missing only because it now has another name.
    fn has_moved(&self) -> bool {
        let root = &self.shelf.root;
        let is_it = |sibling: PathBuf| shelf::mark_of(&sibling) == self.shelf.about().mark;
        !root.exists() && root.parent().is_some_and(|parent| base::files::inside(parent).any(is_it))
    }

    /// Writes down what the look found. The steps go first: after a kill, a change is seen twice and never lost.
    pub fn keep(&mut self) -> io::Result<()> {
        for ((call, fate), changes) in self.open.iter_mut().zip(std::mem::take(&mut self.changes)) {
            if !changes.is_empty() {
                let step = Step { label: call.label.clone(), head: call.head.clone(), changes };
                let project = call.roots.first().map_or(&*self.shelf.root, |root| root);
                let name = self.shelf.keep_step(&step, project)?;
                // What vanishes while a server has been up for hours is the person's doing.
                call.untold.extend((call.is_young() || *fate == Fate::Ended).then_some(name));
                if call.after(*fate).is_some() {
                    self.shelf.keep_call(call)?;
                }
            }
        }
        self.hands.iter().try_for_each(|hands| self.shelf.keep_hands(hands))?;
        if self.scan.is_first {
            self.shelf.introduce()?;
        }
        if self.scan.is_news || self.saved.is_news {
            self.shelf.keep_index(&mut self.index)?;
        }
        disk::keep::clear_drafts(&self.shelf.root, &self.scan.drafts);
        self.name_what_is_left_out()?;
        self.saved.failure.take().map_or(Ok(()), Err)
    }

    fn name_what_is_left_out(&self) -> io::Result<()> {
        let (root, too_big) = (one_line(&self.shelf.root.to_string_lossy(), 200), &self.saved.too_big);
        if self.scan.overflows {
            let notice =
                format!("{root} has over {MOST_FILES} files, so its deepest folders have no checkpoint.");
            self.shelf.notice_once("overflow", &notice)?;
        }
        if !too_big.is_empty() {
            let names = too_big.iter().rev().map(|(path, _)| one_line(&path.to_string_lossy(), 200));
            self.shelf.notices().push(&format!(
                "too big for a checkpoint, so `undo` cannot bring it back: {} ({}) in {root}. The limits are under `[snapshots]` in the config.",
                some_of(names, 3),
                size(too_big.iter().map(|(_, len)| len).sum()),
            ))?;
        }
        Ok(())
    }

    /// Whether there is work for a process that nobody waits on.
    pub fn has_chores(&self) -> bool {
        self.is_unfinished() || space::is_due(self.store, self.index.written)
    }

    pub fn is_unfinished(&self) -> bool {
        self.scan.is_unfinished || self.saved.is_unfinished
    }

    pub fn repositories(&self) -> Vec<PathBuf> {
        self.index.repositories().map(|inside| self.shelf.root.join(inside)).collect()
    }
}
