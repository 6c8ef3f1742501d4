//! Making room. Superseded versions go first, the big and the old before the rest. The only copy of work that has left
//! the disk goes last, never for another work tree's sake, and the person is told.

use std::collections::{HashMap, HashSet};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;
use std::{fs, io};

use base::text::{one_line, some_of};
use base::{Time, marks::Marks};
use chrono::{TimeDelta, Utc};

use crate::shelf::{About, Shelf};
use crate::step::Blame;
use crate::version::Version;
use crate::{Checkpoints, MB};
use disk::Deadline;

/// What is left free on the disk, whatever the limits allow.
const SPARE_DISK: u64 = 500 * MB;

/// What a copy is worth, the dearest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Worth {
    /// The file is still like this, or a call is about to change it.
    Current,
    /// The file was removed or emptied, or this is somebody else's work that was written over.
    Only,
    /// The version before a file's latest change, which one undo needs.
    Previous,
    Superseded,
}

struct KeptCopy {
    worth: Worth,
    at: Time,
    path: PathBuf,
    len: u64,
}

fn limit(store: Checkpoints) -> u64 {
    u64::from(store.config.snapshots.max_mb) * MB
}

/// What the other work trees leave to this one, which is never less than a quarter.
fn share(store: Checkpoints, shelf: &Shelf) -> u64 {
    let others = Shelf::all(store.home).into_iter().filter(|it| it != shelf).map(|it| it.about().bytes);
    others.fold(limit(store), u64::saturating_sub).max(limit(store) / 4)
}

/// The room for copies of files that are still on the disk. The rest is for what leaves it.
pub(crate) fn room_for_live_files(store: Checkpoints, shelf: &Shelf, saved: u64) -> u64 {
    let disk = rustix::fs::statvfs(&shelf.folder)
        .map_or(u64::MAX, |disk| disk.f_bavail.saturating_mul(disk.f_frsize));
    (share(store, shelf) / 2).saturating_sub(saved).min(disk.saturating_sub(SPARE_DISK))
}

pub(crate) fn is_due(store: Checkpoints, written: u64) -> bool {
    written > limit(store) / 10 && store.config.may_expire()
}

/// Drops the steps that are past their time or that `forgets`, and the copies that there is no use or room for.
/// Returns how many steps went, and what the person must be told.
pub(crate) fn make_room(
    store: Checkpoints,
    shelf: &Shelf,
    forgets: &dyn Fn(&str) -> bool,
) -> io::Result<(usize, Option<String>)> {
    let _lock = shelf.lock(Deadline::after(std::time::Duration::from_secs(30)))?;
    shelf.clear_drafts()?;
    let may_expire = store.config.may_expire();
    let days = store.config.snapshots.days;
    let is_old = |at: Time| may_expire && days > 0 && Utc::now() - at >= TimeDelta::days(days.into());
    let mut held = HashMap::<String, KeptCopy>::new();
    let mut hold = |version: &Version, worth, at, path: PathBuf| {
        if let Some(id) = version.saved().filter(|id| held.get(*id).is_none_or(|it| it.worth > worth)) {
            held.insert(id.to_owned(), KeptCopy { worth, at, path, len: version.len });
        }
    };

    let (mut dropped, mut expired, mut changed_since) = (0, Vec::new(), HashSet::new());
    for name in shelf.step_names().into_iter().rev() {
        let Some(step) = shelf.step(&name) else { continue };
        let (is_forgotten, at) = (forgets(&step.label.session), step.label.at);
        if is_forgotten || is_old(at) {
            shelf.drop_step(&name)?;
            dropped += 1;
        }
        for change in step.changes.into_iter().filter(|_| !is_forgotten) {
            let (Some(before), has_vanished) = (&change.before, change.has_vanished()) else { continue };
            let is_latest = changed_since.insert(change.path.clone());
            if is_old(at) {
                let was_only = has_vanished && change.blame != Blame::Doubtful && change.others.is_some();
                expired.extend((was_only && is_latest).then(|| (before.clone(), change.path.0)));
                continue;
            }
            let is_only = has_vanished || (change.others == Some(before.identity()) && before.len <= MB);
            let worth = if is_latest { Worth::Previous } else { Worth::Superseded };
            hold(before, if is_only { Worth::Only } else { worth }, at, change.path.0.clone());
        }
    }
    let mut hands = shelf.hands();
    if hands.retain(|_, hand| !forgets(&hand.session)) {
        shelf.keep_hands(&hands)?;
    }
    let mut is_idle =
        shelf.step_names().is_empty() && shelf.last_changed().is_some_and(|at| is_old(at.into()));
    let mut index = shelf.index().unwrap_or_default();
    let mut current = index.with_copies();
    for call in shelf.calls(None) {
        if call.has_expired() || forgets(&call.label.session) {
            shelf.drop_call(&call)?;
        } else {
            current.extend(call.loose.into_iter().filter_map(|(_, version)| version));
            is_idle = false;
        }
    }
    current.iter().for_each(|version| hold(version, Worth::Current, Utc::now(), PathBuf::new()));

    expired.retain(|(version, _)| version.saved().is_some_and(|id| !held.contains_key(id)));
    let mut gone: Vec<_> = expired.into_iter().map(|(_, path)| path).collect();
    let room = if may_expire { [limit(store), share(store, shelf)] } else { [u64::MAX; 2] };
    let bytes = sweep(shelf, held, room, &mut gone)?;
    let names = gone.iter().map(|path| one_line(&path.to_string_lossy(), 200));
    let notice = (!gone.is_empty()).then(|| {
        let root = one_line(&shelf.root.to_string_lossy(), 200);
        format!("`undo` can no longer bring back {} in {root}: the last copy was past the limits under `[snapshots]` in the config.", some_of(names, 3))
    });
    if is_idle && notice.is_none() {
        fs::remove_dir_all(&shelf.folder)?;
        return Ok((dropped, None));
    }
    if std::mem::take(&mut index.written) > 0 {
        shelf.keep_index(&mut index)?;
    }
    shelf.describe(&About { bytes, ..shelf.about() })?;
    notice.iter().try_for_each(|notice| shelf.notices().push(notice))?;
    Ok((dropped, notice))
}

/// Keeps the dearest copies that fit, and returns the bytes that they take up. Only copies may fill the whole limit,
/// and the rest only the work tree's share.
fn sweep(
    shelf: &Shelf,
    held: HashMap<String, KeptCopy>,
    [limit, share]: [u64; 2],
    gone: &mut Vec<PathBuf>,
) -> io::Result<u64> {
    let objects = shelf.objects();
    let on_disk =
        |name: String| Some((name.clone(), objects.folder.join(name).metadata().ok()?.blocks() * 512));
    let mut unclaimed: HashMap<_, _> =
        Marks::new(objects.folder.clone()).names().into_iter().filter_map(on_disk).collect();
    let mut held: Vec<_> = held.into_iter().collect();
    let age = |it: &KeptCopy| {
        if it.worth == Worth::Only { 1 } else { (Utc::now() - it.at).num_milliseconds().max(1) as u128 }
    };
    held.sort_by_cached_key(|(_, it)| (it.worth, u128::from(it.len) * age(it)));

    let mut bytes = 0;
    for (id, it) in held.into_iter().filter(|(id, it)| objects.holds(id, it.len)) {
        let files: HashSet<_> = objects.files(&id, it.len).into_iter().collect();
        let needs: u64 = files.iter().filter_map(|file| unclaimed.get(file)).sum();
        let room = match it.worth {
            Worth::Current => u64::MAX,
            Worth::Only | Worth::Previous => limit,
            Worth::Superseded => share,
        };
        if needs == 0 || bytes + needs <= room {
            bytes += files.iter().filter_map(|file| unclaimed.remove(file)).sum::<u64>();
        } else if it.worth == Worth::Only {
            gone.push(it.path);
        }
    }
    unclaimed.keys().try_for_each(|name| fs::remove_file(objects.folder.join(name)))?;
    Ok(bytes)
}
