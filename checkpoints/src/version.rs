//! What is at a path at one moment, and how a change to it shows without reading it.

#![allow(clippy::unnecessary_cast, reason = "the types of a `Stat`'s fields differ from system to system")]

use std::path::Path;
use std::time::{Duration, SystemTime};

use rustix::fs::{FileType, RawMode, Stat};
use serde::{Deserialize, Serialize};

/// A file, a symlink or a folder.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    /// The type and the permissions.
    pub mode: u32,
    pub len: u64,
    /// A digest of the inode, the length and the time of the last write. It survives a move.
    pub stamp: u64,
    pub copy: Backing,
}

/// Where a version can be had back from. An id is the one that git gives a blob.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Backing {
    Saved(String),
    Committed(String),
    /// Committed, in a repository that could be deleted along with the file.
    Both(String),
    None,
}

impl Version {
    /// `None` for a socket, a pipe or a device, which hold nothing.
    pub(crate) fn of(stat: &Stat) -> Option<Self> {
        let (len, stamp) = match FileType::from_raw_mode(stat.st_mode) {
            FileType::Directory => (0, 0),
            FileType::RegularFile | FileType::Symlink => (stat.st_size as u64, stamp(stat)),
            _ => return None,
        };
        Some(Self { mode: stat.st_mode as u32, len, stamp, copy: Backing::None })
    }

    pub(crate) fn at(path: &Path) -> Option<Self> {
        Self::of(&rustix::fs::lstat(path).ok()?)
    }

    /// Reads the file at `path` for its id.
    pub(crate) fn identify(&mut self, path: &Path) {
        self.copy = crate::objects::identify(path, self).map_or(Backing::None, Backing::Saved);
    }

    pub fn is_folder(&self) -> bool {
        FileType::from_raw_mode(self.mode as RawMode).is_dir()
    }

    pub(crate) fn is_link(&self) -> bool {
        FileType::from_raw_mode(self.mode as RawMode).is_symlink()
    }

    pub(crate) fn id(&self) -> Option<&str> {
        match &self.copy {
            Backing::Saved(id) | Backing::Committed(id) | Backing::Both(id) => Some(id),
            Backing::None => None,
        }
    }

    pub(crate) fn saved(&self) -> Option<&str> {
        self.id().filter(|_| matches!(self.copy, Backing::Saved(_) | Backing::Both(_)))
    }

    pub(crate) fn is_committed(&self) -> bool {
        matches!(self.copy, Backing::Committed(_) | Backing::Both(_))
    }

    /// Whether it could be put back, as far as the version itself shows.
    pub(crate) fn is_held(&self) -> bool {
        self.len == 0 || self.id().is_some()
    }

    /// What it is known by wherever it is moved.
    pub(crate) fn identity(&self) -> String {
        self.id().map_or_else(|| self.stamp.to_string(), str::to_owned)
    }

    /// Whether nothing tells two versions apart. The stamp decides only where the ids cannot: one is missing, or
    /// git may have converted the content on its way to a blob.
    pub(crate) fn same_as(&self, other: &Self) -> bool {
        let comparable = self.saved().is_some() && other.saved().is_some();
        let same_id = self.id().is_some() && self.id() == other.id();
        (self.mode, self.len) == (other.mode, other.len)
            && (self.len == 0 || same_id || (!comparable && self.stamp == other.stamp))
    }
}

/// [`Version::same_as`], where there may be nothing.
pub(crate) fn same(one: Option<&Version>, other: Option<&Version>) -> bool {
    one.zip(other).map_or(one.is_none() && other.is_none(), |(one, other)| one.same_as(other))
}

fn stamp(stat: &Stat) -> u64 {
    mix([stat.st_ino as u64, stat.st_size as u64, stat.st_mtime as u64, stat.st_mtime_nsec as u64])
}

/// A digest that any change to a file, or to a folder's list of names, alters.
pub(crate) fn seal(stat: &Stat) -> u64 {
    mix([stamp(stat), stat.st_mode as u64, stat.st_ctime as u64, stat.st_ctime_nsec as u64])
}

/// The same, or 0 while the filesystem's clock may still be on the tick of the last change, since a second change
/// within that tick would not show.
pub(crate) fn settled_seal(stat: &Stat, now: SystemTime) -> u64 {
    let (seconds, nanos) = (stat.st_ctime as u64, stat.st_ctime_nsec as u64);
    let tick = if nanos == 0 { Duration::from_secs(2) } else { Duration::from_millis(11) };
    let since_epoch = now.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let changed = Duration::from_secs(seconds).saturating_add(Duration::from_nanos(nanos));
    if since_epoch.abs_diff(changed) < tick { 0 } else { seal(stat) }
}

/// Stored digests must stay the same from release to release, which the standard hasher does not promise.
fn mix(words: [u64; 4]) -> u64 {
    words.into_iter().fold(0, |sum: u64, word| {
        (sum.rotate_left(23) ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15)
    })
}
