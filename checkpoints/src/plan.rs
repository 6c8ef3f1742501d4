//! What taking some changes back would do, as things stand. Each path meets one of four things:
//!
//! ```text
//! what was there before     there is nothing to do
//! what the calls left       it is replaced or removed
//! nothing                   the old version is put back
//! anything else             that is later work, and is never touched
//! ```

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use base::{Time, files};

use crate::database;
use crate::record::Placed;
use crate::shelf::Shelf;
use crate::step::FileChange;
use crate::version::{Backing, Version, same};

#[derive(Debug, Default)]
pub struct UndoPlan {
    /// Sorted by path.
    pub(crate) moves: Vec<PlannedMove>,
    /// Files that somebody else changed between two of the calls, which go back only as far as that.
    pub shared: Vec<PathBuf>,
}

#[derive(Debug)]
pub(crate) struct PlannedMove {
    pub path: PathBuf,
    pub now: Option<Version>,
    pub to: Option<Version>,
    pub outcome: Prospect,
    /// It is the log of the database before it.
    pub is_log: bool,
    pub shelf: Rc<Shelf>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Prospect {
    Restore,
    Remove,
    /// Later work is in the way of an old version.
    Conflict,
    /// A new file holds later work, so it stays.
    Stay,
    /// There is no copy of the old version.
    Lost,
}

/// What a file that has since been deleted is taken for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Deleted {
    Missing,
    LaterWork,
}

/// What one look found had become of a file, and of its logs if it is a database.
type Sighting<'a> = Vec<&'a Placed>;

impl UndoPlan {
    /// For taking back those of `changes` that are `wanted`.
    pub fn new<'a>(
        changes: impl Iterator<Item = &'a Placed>,
        wanted: impl Fn(&Placed) -> bool,
        deleted: Deleted,
    ) -> Self {
        let (logs, files): (Vec<_>, Vec<_>) = changes.partition(|placed| placed.change.is_log);
        let mut by_path = BTreeMap::<&Path, BTreeMap<Reverse<Time>, Sighting>>::new();
        for placed in files.iter().filter(|placed| wanted(placed)) {
            by_path.entry(&placed.path).or_default().insert(Reverse(placed.seen), vec![placed]);
        }
        for log in logs {
            let looks = database::of_log(&log.path).and_then(|(database, _)| by_path.get_mut(database));
            if let Some(parts) = looks.and_then(|looks| looks.get_mut(&Reverse(log.seen))) {
                parts.push(log);
            }
        }
        // Where letter case is ignored, a file that was renamed from `A` to `a` answers to both names.
        let made = files.iter().filter(|placed| placed.change.before.is_none());
        let made: HashSet<_> = made.map(|placed| placed.path.to_string_lossy().to_lowercase()).collect();

        let (mut plan, mut cleared) = (Self::default(), HashSet::new());
        for (path, looks) in by_path {
            let looks: Vec<_> = looks.into_values().collect();
            let is_alias = looks[0][0].change.after.is_none()
                && made.contains(&path.to_string_lossy().to_lowercase())
                && !is_listed(path);
            let obstacle =
                path.ancestors().skip(1).find(|above| above.symlink_metadata().is_ok_and(|it| !it.is_dir()));
            let mut moves = plan.take_back(path, &looks, is_alias || obstacle.is_some(), deleted);
            if obstacle.is_some_and(|obstacle| !cleared.contains(obstacle)) {
                for step in &mut moves {
                    step.outcome = if step.to.is_some() { Prospect::Conflict } else { Prospect::Stay };
                }
            } else if moves.first().is_some_and(PlannedMove::acts) {
                cleared.insert(path);
            }
            plan.moves.extend(moves);
        }
        // A file that was moved, and is too big to have a copy, exists only under its new name.
        let lost = plan.moves.iter().filter(|it| it.outcome == Prospect::Lost);
        let lost: HashSet<_> = lost.filter_map(|it| Some(it.to.as_ref()?.stamp)).collect();
        let is_last_copy =
            |it: &&mut PlannedMove| it.now.as_ref().is_some_and(|now| lost.contains(&now.stamp));
        plan.moves.iter_mut().filter(is_last_copy).for_each(|it| it.outcome = Prospect::Stay);
        plan
    }

    /// `looks` are those at one path, newest first. The moves that it returns all have the same outcome.
    fn take_back(
        &mut self,
        path: &Path,
        looks: &[Sighting],
        is_absent: bool,
        deleted: Deleted,
    ) -> Vec<PlannedMove> {
        let Some(oldest) = looks.last() else { return Vec::new() };
        let is_log = |log: &PathBuf| log.is_file() || looks.iter().flatten().any(|part| part.path == *log);
        let paths: Vec<_> =
            [path.to_owned()].into_iter().chain(database::logs(path).into_iter().filter(is_log)).collect();
        let now: Vec<_> = paths.iter().map(|path| identified(path, looks).filter(|_| !is_absent)).collect();
        let state = |parts: &Sighting, side: fn(&FileChange) -> &Option<Version>| -> Vec<_> {
            let part = |path: &PathBuf| parts.iter().find(|part| part.path == *path);
            paths.iter().map(|path| side(&part(path)?.change).clone()).collect()
        };
        let (before, after) = (|parts| state(parts, |it| &it.before), |parts| state(parts, |it| &it.after));

        let mut reached = None;
        for parts in looks {
            if is_alike(&reached.map_or_else(|| now.clone(), before), &after(parts)) {
                reached = Some(parts);
            }
        }
        let from = reached.unwrap_or(oldest);
        let (to, shelf) = (before(from), &from[0].shelf);
        if is_alike(&now, &to) || is_alike(&now, &before(oldest)) {
            return Vec::new();
        }
        let is_free = (reached.is_some() || (now[0].is_none() && deleted == Deleted::Missing))
            && !database::is_open(path);
        let outcome = match &to[0] {
            None if is_free => Prospect::Remove,
            None => Prospect::Stay,
            Some(_) if !to.iter().flatten().all(|to| is_available(to, shelf)) => Prospect::Lost,
            Some(_) if is_free => Prospect::Restore,
            Some(_) => Prospect::Conflict,
        };
        if !is_alike(&to, &before(oldest)) {
            self.shared.push(path.to_owned());
        }
        let step = |((part, now), to): ((PathBuf, _), _)| PlannedMove {
            is_log: part != path,
            path: part,
            now,
            to,
            outcome,
            shelf: shelf.clone(),
        };
        paths.into_iter().zip(now).zip(to).map(step).collect()
    }

    /// The files that come to this.
    pub fn files(&self, outcome: Prospect) -> Vec<&Path> {
        let is_file =
            |it: &&PlannedMove| [&it.now, &it.to].into_iter().flatten().any(|version| !version.is_folder());
        let moves = self.moves.iter().filter(|it| it.outcome == outcome && !it.is_log);
        moves.filter(is_file).map(|it| it.path.as_path()).collect()
    }

    /// Whether it would change anything.
    pub fn acts(&self) -> bool {
        let is_kept_folder = |it: &PlannedMove| it.to.is_none() && files::inside(&it.path).next().is_some();
        self.moves.iter().any(|it| it.acts() && !is_kept_folder(it))
    }
}

impl PlannedMove {
    pub fn acts(&self) -> bool {
        matches!(self.outcome, Prospect::Restore | Prospect::Remove)
    }
}

/// Whether a file and its logs are the same in two states. An empty log is as good as none.
fn is_alike(one: &[Option<Version>], other: &[Option<Version>]) -> bool {
    let is_empty = |version: &Option<Version>| version.as_ref().is_none_or(|version| version.len == 0);
    let mut pairs = one.iter().zip(other).enumerate();
    pairs.all(|(at, (one, other))| {
        same(one.as_ref(), other.as_ref()) || (at > 0 && is_empty(one) && is_empty(other))
    })
}

/// What is at `path`, with its id if it may be one of the versions in `looks`.
fn identified(path: &Path, looks: &[Sighting]) -> Option<Version> {
    let mut now = Version::at(path)?;
    let mut versions =
        looks.iter().flatten().flat_map(|placed| [&placed.change.before, &placed.change.after]).flatten();
    if !now.is_folder() && versions.any(|version| version.len == now.len && version.id().is_some()) {
        now.identify(path);
    }
    Some(now)
}

/// Whether its folder has it under exactly this name.
fn is_listed(path: &Path) -> bool {
    path.parent().is_some_and(|folder| files::inside(folder).any(|entry| entry == path))
}

pub(crate) fn is_available(version: &Version, shelf: &Shelf) -> bool {
    match &version.copy {
        _ if version.len == 0 => true,
        Backing::Saved(id) | Backing::Both(id) => shelf.objects().holds(id, version.len),
        Backing::Committed(_) => shelf.git_dir().is_some(),
        Backing::None => false,
    }
}
