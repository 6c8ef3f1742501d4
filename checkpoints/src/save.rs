//! Giving each new version a copy: git's if it has one, else our own, as far as time and room allow.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use base::paths;
use base::session::Before;
use shell::kinds::{self, Kind};

use crate::MB;
use crate::index::{IndexEntry, TreeIndex};
use crate::objects::{self, Objects, SaveError};
use crate::pace::Pace;
use crate::repository::GitRepo;
use crate::version::Backing;

/// Copying this many files costs about as much as asking git whether it has them.
const WORTH_ASKING: usize = 48;
/// However full the store is, each checkpoint has this much room for files of up to [`SMALL`].
const ALWAYS: u64 = 20 * MB;
const SMALL: u64 = MB;
/// However long the scan took, the dearest files get this long.
const LEAST_TIME: Duration = Duration::from_millis(400);

pub(crate) struct Saver<'a> {
    pub root: &'a Path,
    pub repository: Option<&'a GitRepo>,
    /// `None` to work out ids and copy nothing.
    pub objects: Option<&'a Objects>,
    pub pace: Pace,
    /// The largest file to copy.
    pub largest: u64,
    /// The room for copies of files that are still on the disk, given what those take up already.
    pub room: &'a dyn Fn(u64) -> u64,
}

#[derive(Debug, Default)]
pub(crate) struct SaveReport {
    pub is_news: bool,
    pub has_asked_git: bool,
    pub is_unfinished: bool,
    /// The files that there is no room for, and had not been named so, with their lengths.
    pub too_big: Vec<(PathBuf, u64)>,
    pub failure: Option<io::Error>,
}

impl Saver<'_> {
    /// `before` is what the scan found changed.
    pub fn save(&self, index: &mut TreeIndex, before: &BTreeMap<PathBuf, Option<IndexEntry>>) -> SaveReport {
        let has_asked_git = self.follow_git(index);
        let mut saved = SaveReport { is_news: has_asked_git, has_asked_git, ..SaveReport::default() };
        let former = |path: &Path| before.get(path)?.as_ref().map(|item| (&item.version, item.waits));
        let mut queue = in_order(index, |path| former(path).is_some_and(|(version, _)| version.is_held()));
        if self.objects.is_none() {
            queue.retain(|(path, _)| before.contains_key(path));
        }
        let needed: u64 = queue.iter().map(|(_, len)| len).sum();
        let mut room = if needed > SMALL { (self.room)(index.saved()) } else { 0 };
        let (mut spare, mut written, deadline) = (ALWAYS, 0, self.pace.soft.or_after(LEAST_TIME));
        for (path, len) in queue {
            let Some(item) = index.item(&path) else { continue };
            saved.is_news = true;
            let purse = if len <= room || len > SMALL { &mut room } else { &mut spare };
            let Some(left) = purse.checked_sub(len).filter(|_| len <= self.largest) else {
                item.waits = false;
                if former(&path).is_none_or(|(version, waited)| waited || version.is_held()) {
                    saved.too_big.push((path, len));
                }
                continue;
            };
            *purse = left;
            let is_late = written > 0 && (deadline.has_passed() || self.pace.hard.has_passed());
            if is_late || saved.failure.is_some() {
                saved.is_unfinished = saved.failure.is_none();
                continue;
            }
            let file = self.root.join(&path);
            let id = match self.objects {
                Some(objects) => objects.save(&file, &item.version, self.pace.hard, &mut written),
                None => objects::identify(&file, &item.version),
            };
            match id {
                Ok(id) => {
                    let unchanged = former(&path).filter(|(version, _)| version.id() == Some(&id));
                    item.version.copy = match unchanged {
                        Some((version, _)) => version.copy.clone(),
                        None if item.version.is_committed() => Backing::Both(id),
                        None => Backing::Saved(id),
                    };
                    item.waits = false;
                }
                Err(SaveError::Unreadable(_)) => item.waits = false,
                Err(why) if why.is_slowness() => saved.is_unfinished = true,
                Err(why) => saved.failure = Some(why.into()),
            }
        }
        index.written += written;
        saved
    }

    /// Notes which files git could bring back, when many have changed or a commit may have taken some in. Says
    /// whether git was asked.
    fn follow_git(&self, index: &mut TreeIndex) -> bool {
        let Some(repository) = self.repository else { return false };
        let seal = repository.head_seal();
        let has_moved = std::mem::replace(&mut index.head_seal, seal) != seal;
        if has_moved {
            index.head = repository.head();
        }
        let paths = index.find(
            |folder| folder.waits || (has_moved && folder.saved > 0),
            |item| item.waits || (has_moved && item.version.saved().is_some()),
        );
        // A checkpoint that is being finished has asked already.
        let is_first_sight = |path: &&PathBuf| {
            index.folders.get(&path.parent().unwrap_or(path).into()).is_some_and(|it| !it.waits)
        };
        if !has_moved && paths.iter().filter(is_first_sight).count() < WORTH_ASKING {
            return false;
        }
        let bytes: u64 = paths.iter().filter_map(|path| Some(index.item(path)?.version.len)).sum();
        let copies_all = repository.is_a_nested_clone() && bytes <= ALWAYS;
        let paths: Vec<_> = paths.iter().map(PathBuf::as_path).collect();
        let asked = repository.committed(&paths, |path, blob| {
            let place = paths.binary_search_by(|it| order(it).cmp(&order(path)));
            let Some(item) = place.ok().and_then(|_| index.item(path)) else { return };
            item.version.copy = match item.version.saved().filter(|_| copies_all) {
                Some(id) => Backing::Both(id.to_owned()),
                None => Backing::Committed(blob.to_owned()),
            };
            item.waits &= copies_all;
            if let Some(author) = item.author.as_mut().filter(|author| author.found != Before::Nothing) {
                author.found = Before::Committed;
            }
        });
        if asked.is_none() && self.pace.soft.has_passed() {
            // Git was slow, as it is on a cold disk, so the next look asks again.
            index.head_seal = 0;
        }
        true
    }
}

/// The order in which [`TreeIndex::find`] gives paths.
fn order(path: &Path) -> (Option<&Path>, Option<&std::ffi::OsStr>) {
    (path.parent(), path.file_name())
}

/// The files that wait, with their lengths, the dearest first: the small before the big, and a file among few before
/// one among thousands. A database counts as small, and so does a file that `had_a_copy` until it changed.
fn in_order(index: &mut TreeIndex, had_a_copy: impl Fn(&Path) -> bool) -> Vec<(PathBuf, u64)> {
    let paths = index.find(|folder| folder.waits, |item| item.waits);
    let mut queue: Vec<_> =
        paths.into_iter().filter_map(|path| Some((index.item(&path)?.version.len, path))).collect();
    queue.sort();
    let mut in_folder = HashMap::<PathBuf, u64>::new();
    for (len, path) in &mut queue {
        let total = in_folder.entry(path.parent().unwrap_or(path).to_owned()).or_default();
        *total += *len;
        let is_dear =
            had_a_copy(path) || matches!(kinds::of(paths::name(path)), Some(Kind::Secret | Kind::Data));
        *len = if is_dear { *len / 100 } else { *total };
    }
    queue.sort();
    queue.into_iter().filter_map(|(_, path)| index.item(&path).map(|it| (path, it.version.len))).collect()
}
