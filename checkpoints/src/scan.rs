//! Bringing the index up to date with the disk.
//!
//! Each watched file costs one `stat`, and only the folders where that shows a change are read. Those are taken a
//! level at a time, so that git is asked about all the new names of a level at once, and so that a walk that runs out
//! of time has seen the files nearest the top.

use std::collections::{BTreeMap, HashMap};
use std::ffi::{CStr, OsStr};
use std::io;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::SystemTime;

use base::Project;
use rustix::fs::{AtFlags, Dir, Mode, OFlags};

use crate::index::{Folder, FolderRole, IndexEntry, TreeIndex, Watch};
use crate::name::{StoredPath, under};
use crate::pace::Pace;
use crate::scope::{Newcomer, WatchScope};
use crate::version::{self, Version};
use disk::Deadline;

/// The most files that are watched in one work tree. Folders found after that are left out.
pub(crate) const MOST_FILES: usize = 300_000;
/// A thread pays for its start once it has this many files to `stat`.
const FILES_PER_THREAD: usize = 400;
const MOST_THREADS: usize = 6;
/// A folder that holds one of these is a cache or a virtual environment, whatever its name.
const CACHE_MARKS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];

#[derive(Debug, Default)]
pub(crate) struct Scan {
    /// What was at each path that may have changed.
    pub before: BTreeMap<PathBuf, Option<IndexEntry>>,
    /// What is now at those of them that have left the index, but not the disk.
    pub out_of_sight: HashMap<PathBuf, Version>,
    /// The `.git` folder, if it is gone.
    pub lost_history: Option<IndexEntry>,
    /// The repositories that have appeared in new folders.
    pub new_repositories: Vec<PathBuf>,
    /// The root has been read for the first time, or has a new `.git`.
    pub is_first: bool,
    /// The index has changed.
    pub is_news: bool,
    /// Time ran out with folders unread.
    pub is_unfinished: bool,
    /// There are more files than are watched.
    pub overflows: bool,
    /// What a killed `undo` may have left.
    pub drafts: Vec<PathBuf>,
}

/// A folder as it is now.
struct FolderListing {
    path: PathBuf,
    seal: u64,
    items: Vec<IndexEntry>,
}

pub(crate) fn scan(index: &mut TreeIndex, scope: &WatchScope, pace: Pace) -> io::Result<Scan> {
    let mut scanner = Scanner { index, scope, scan: Scan::default(), files: 0, judges_all: false };
    scanner.run(pace)?;
    Ok(scanner.scan)
}

struct Scanner<'a> {
    index: &'a mut TreeIndex,
    scope: &'a WatchScope<'a>,
    scan: Scan,
    files: usize,
    /// The names that are known are judged again too.
    judges_all: bool,
}

impl Scanner<'_> {
    fn run(&mut self, pace: Pace) -> io::Result<()> {
        let Ok(root) = open_folder(rustix::fs::CWD, self.scope.root) else {
            if !self.scope.root.exists() {
                self.forget(Path::new(""), true);
            }
            return Ok(());
        };
        self.judges_all = self.index.scope.as_deref() != Some(self.scope.rebuildable);
        self.scan.is_first = self.judges_all || self.index.folders.is_empty();
        self.index.scope = Some(self.scope.rebuildable.to_vec());
        self.index.folders.entry(StoredPath::default()).or_default();
        let folders: Vec<_> = self.index.folders.iter().collect();
        let mut level = changed_folders(root.as_fd(), &folders, self.judges_all, pace.hard)?;
        self.files = folders.iter().map(|(_, folder)| folder.count).sum();
        while !level.is_empty() {
            let mut listings = Vec::new();
            for path in level {
                let Some(folder) = self.index.folder(&path) else { continue };
                // A change to a folder that is known must be seen now, or it would be put down to a later call.
                let is_new = folder.own_seal == 0 && folder.files.is_empty() && path.parent().is_some();
                let (is_late, is_full) =
                    (is_new && pace.soft.has_passed(), is_new && self.files >= MOST_FILES);
                if is_late || is_full {
                    self.scan.is_news |= std::mem::take(&mut folder.is_listed);
                    self.scan.is_unfinished |= !is_full;
                    self.scan.overflows |= is_full;
                } else if let Ok(listing) = FolderListing::read(root.as_fd(), path) {
                    self.files += if is_new { listing.items.len() } else { 0 };
                    listings.push(listing);
                }
                pace.hard.check()?;
            }
            level = self.take_in(listings);
        }
        if self.scan.before.keys().any(|path| path.ends_with(".gitignore") || path == Path::new(".git")) {
            self.index.scope = None;
        }
        Ok(())
    }

    /// Puts one level's listings in the index, and returns the new folders in them.
    fn take_in(&mut self, mut listings: Vec<FolderListing>) -> Vec<PathBuf> {
        listings.retain(|listing| self.is_ours(listing));
        let (mut newcomers, mut places) = (Vec::new(), Vec::new());
        for (number, FolderListing { path, items, .. }) in listings.iter_mut().enumerate() {
            let Some(&Folder { role: within, .. }) = self.index.folder(path).as_deref() else { continue };
            let known: HashMap<_, _> = self.index.items(path).iter().map(|item| (&item.name, item)).collect();
            for (place, item) in items.iter_mut().enumerate() {
                let is_folder = item.version.is_folder();
                match known.get(&item.name).filter(|known| known.version.is_folder() == is_folder) {
                    Some(known) if !self.judges_all => item.watch = known.watch,
                    _ => {
                        newcomers.push(Newcomer { path: path.join(&*item.name), is_folder, within });
                        places.push((number, place));
                    }
                }
            }
        }
        for ((number, place), watch) in places.into_iter().zip(self.scope.judge(&newcomers)) {
            listings[number].items[place].watch = watch;
        }
        drop(newcomers);
        listings.into_iter().flat_map(|listing| self.merge(listing)).collect()
    }

    /// Whether what is in a folder belongs in this index. If not, the folder is marked so.
    fn is_ours(&mut self, FolderListing { path, seal, items }: &FolderListing) -> bool {
        let Some(&mut Folder { role: former, is_listed, own_seal, .. }) = self.index.folder(path) else {
            return false;
        };
        let holds =
            |name: &str| path.parent().is_some() && items.iter().any(|item| item.name.as_os_str() == name);
        let repository = holds(".git").then(|| Project::repository_at(&self.scope.root.join(path))).flatten();
        let role = match repository {
            Some(tree) if tree.common_dir().as_deref() == tree.git_dir() => FolderRole::Repository,
            Some(_) => FolderRole::Apart,
            None if CACHE_MARKS.into_iter().any(holds) => FolderRole::Apart,
            None if matches!(former, FolderRole::Repository | FolderRole::Apart) => {
                self.index.folders.insert(path.into(), Folder::default());
                return true;
            }
            None => return true,
        };
        if role == FolderRole::Repository && is_listed && own_seal == 0 && self.scan.before.contains_key(path)
        {
            self.scan.new_repositories.push(path.clone());
        }
        self.forget(path, false);
        let mut folder = Folder::default();
        (folder.role, folder.own_seal) = (role, *seal);
        self.index.folders.insert(path.into(), folder);
        false
    }

    fn merge(&mut self, FolderListing { path, seal, mut items }: FolderListing) -> Vec<PathBuf> {
        let Some(folder) = self.index.folder(&path) else { return Vec::new() };
        let was_listed = std::mem::replace(&mut folder.is_listed, true);
        (folder.own_seal, self.scan.is_news) = (seal, true);
        let mut known: HashMap<_, _> =
            self.index.items(&path).drain(..).map(|item| (item.name.clone(), item)).collect();
        let mut new_folders = Vec::new();
        for item in &mut items {
            let here = path.join(&*item.name);
            let old = known.remove(&item.name);
            // A name that was there all along, but unwatched, is no news.
            let is_new = was_listed
                && old.as_ref().is_none_or(|old| old.version.is_folder() != item.version.is_folder());
            if item.name.to_str().is_some_and(disk::keep::is_draft) {
                self.scan.drafts.push(here.clone());
            }
            match old {
                Some(old) if !is_new && old.watch == item.watch => {
                    self.compare(here, item, old);
                    continue;
                }
                Some(old) => self.leave(here.clone(), old, is_new),
                None => {}
            }
            item.waits = item.is_watched_file();
            if is_new && (item.watch == Watch::Yes || item.name.as_os_str() == ".git") {
                self.scan.before.entry(here.clone()).or_default();
            }
            if item.version.is_folder() && item.watch != Watch::No {
                let mut folder = Folder::default();
                folder.is_listed = is_new;
                folder.role = if let Watch::Skim(levels) = item.watch {
                    FolderRole::Output(levels)
                } else {
                    FolderRole::Plain
                };
                self.index.folders.insert(here.as_path().into(), folder);
                new_folders.push(here);
            }
        }
        *self.index.items(&path) = items;
        known.into_values().for_each(|old| self.leave(path.join(&*old.name), old, true));
        new_folders
    }

    /// An item that is still there.
    fn compare(&mut self, path: PathBuf, item: &mut IndexEntry, old: IndexEntry) {
        let is_same = match item.watch {
            Watch::Yes if item.version.is_folder() => item.version == old.version,
            Watch::Yes => old.seal != 0 && old.seal == item.seal,
            _ => true,
        };
        if is_same {
            *item = old;
        } else {
            (item.waits, item.author) = (item.is_watched_file(), old.author.clone());
            self.scan.before.insert(path, Some(old));
        }
    }

    /// An item that is gone, or only out of sight from now on.
    fn leave(&mut self, path: PathBuf, old: IndexEntry, is_gone: bool) {
        if old.version.is_folder() {
            self.forget(&path, is_gone);
        }
        self.note_departure(path, old, is_gone);
    }

    fn forget(&mut self, folder: &Path, is_gone: bool) {
        self.scan.is_news = true;
        self.index.remove(folder).into_iter().for_each(|(path, old)| self.note_departure(path, old, is_gone));
    }

    fn note_departure(&mut self, path: PathBuf, old: IndexEntry, is_gone: bool) {
        if old.watch != Watch::Yes {
            if is_gone && path == Path::new(".git") {
                self.scan.lost_history = Some(old);
            }
            return;
        }
        let now = if is_gone { None } else { Version::at(&under(self.scope.root, &path)) };
        if !version::same(Some(&old.version), now.as_ref()) {
            self.scan.out_of_sight.extend(now.map(|now| (path.clone(), now)));
            self.scan.before.insert(path, Some(old));
        }
    }
}

impl FolderListing {
    fn read(root: BorrowedFd, path: PathBuf) -> io::Result<Self> {
        let (folder, now) = (open_folder(root, &path)?, SystemTime::now());
        // Never 0, which is kept for a folder that has not been read.
        let seal = version::settled_seal(&rustix::fs::fstat(&folder)?, now).max(1);
        let mut items = Vec::new();
        for entry in Dir::read_from(&folder)? {
            let entry = entry?;
            let name = entry.file_name();
            if name == c"." || name == c".." {
                continue;
            }
            let stat = match rustix::fs::statat(&folder, name, AtFlags::SYMLINK_NOFOLLOW) {
                Err(rustix::io::Errno::NOENT) => continue,
                stat => stat?,
            };
            items.extend(Version::of(&stat).map(|version| IndexEntry {
                name: OsStr::from_bytes(name.to_bytes()).into(),
                watch: Watch::No,
                version,
                seal: version::settled_seal(&stat, now),
                waits: false,
                author: None,
            }));
        }
        items.sort_unstable_by(|one, other| one.name.as_os_str().cmp(other.name.as_os_str()));
        items.shrink_to_fit();
        Ok(Self { path, seal, items })
    }
}

/// The folders in which something is not as the index has it, each after those above it.
fn changed_folders(
    root: BorrowedFd,
    folders: &[(&StoredPath, &Folder)],
    all: bool,
    deadline: Deadline,
) -> io::Result<Vec<PathBuf>> {
    let next = AtomicUsize::new(0);
    let work = || {
        let turns = std::iter::from_fn(|| {
            folders.get(next.fetch_add(1, Ordering::Relaxed)).filter(|_| !deadline.has_passed())
        });
        let changed = turns.filter(|(path, folder)| all || !is_unchanged(root, path, folder));
        changed.map(|(path, _)| path.0.clone()).collect()
    };
    let wanted = folders.iter().map(|(_, folder)| folder.count + 2).sum::<usize>() / FILES_PER_THREAD;
    let threads =
        if wanted < 2 { 1 } else { wanted.min(thread::available_parallelism().map_or(1, usize::from)) };
    let mut changed: Vec<PathBuf> = thread::scope(|scope| {
        let spawn = |_| thread::Builder::new().stack_size(128 << 10).spawn_scoped(scope, work).ok();
        let helpers: Vec<_> = (1..threads.min(MOST_THREADS)).filter_map(spawn).collect();
        let own: Vec<_> = work();
        helpers.into_iter().flat_map(|helper| helper.join()).flatten().chain(own).collect()
    });
    deadline.check()?;
    changed.sort();
    Ok(changed)
}

fn is_unchanged(root: BorrowedFd, path: &Path, known: &Folder) -> bool {
    let Ok(folder) = open_folder(root, path) else { return false };
    let seal = |name: &[u8]| {
        let stat =
            rustix::fs::statat(&folder, CStr::from_bytes_with_nul(name).ok()?, AtFlags::SYMLINK_NOFOLLOW);
        stat.ok().map(|stat| version::seal(&stat))
    };
    let mut names = known.files.split_inclusive(|byte| *byte == 0);
    rustix::fs::fstat(&folder).is_ok_and(|stat| version::seal(&stat) == known.own_seal)
        && names.try_fold(0, |sum: u64, name| Some(sum.wrapping_add(seal(name)?))) == Some(known.files_seal)
}

fn open_folder(from: BorrowedFd, path: &Path) -> io::Result<OwnedFd> {
    let path = if path.as_os_str().is_empty() { Path::new(".") } else { path };
    let flags = OFlags::RDONLY | OFlags::DIRECTORY | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    Ok(rustix::fs::openat(from, path, flags, Mode::empty())?)
}
