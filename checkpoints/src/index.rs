//! A work tree as it was last seen. Each folder carries just enough to tell that nothing in it has changed, and its
//! details stay packed until something has.
//!
//! It is a cache: one that cannot be read is started again, and then no file has an author.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use base::session::Before;
use serde::{Deserialize, Serialize};

use crate::name::StoredPath;
use crate::version::Version;

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct TreeIndex {
    /// By their paths from the root, whose own is empty.
    pub folders: BTreeMap<StoredPath, Folder>,
    /// What decided which names are watched. When it changes, all are judged again.
    pub scope: Option<Vec<String>>,
    /// The commit that is checked out, and the seal of the files that change when it does.
    pub head: Option<String>,
    pub head_seal: u64,
    /// The latest contents to leave the disk, with their authors. One that is moved, stashed or trashed is still
    /// the same person's work when it turns up again.
    pub departed: Vec<(String, Option<Author>)>,
    /// The bytes copied since room was last made.
    pub written: u64,
    /// The folders that have been unpacked, which may differ from their packed form.
    #[serde(skip)]
    open: BTreeMap<PathBuf, Vec<IndexEntry>>,
}

#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Folder {
    pub role: FolderRole,
    /// Its names are known, so one that is not among them is new.
    pub is_listed: bool,
    /// The seal of the folder itself.
    pub own_seal: u64,
    /// The watched files' names, each ended by a NUL, their number, and the sum of their seals.
    #[serde(with = "serde_bytes")]
    pub files: Vec<u8>,
    pub count: usize,
    pub files_seal: u64,
    /// The bytes of the files that have a saved copy.
    pub saved: u64,
    /// Some file has yet to be saved.
    pub waits: bool,
    #[serde(with = "serde_bytes")]
    items: Vec<u8>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum FolderRole {
    #[default]
    Plain,
    /// Ignored build output, in which only documents, secrets and databases are watched, this many levels further.
    Output(u8),
    /// A submodule or a clone, which has an index of its own.
    Repository,
    /// It marks itself as a cache, or is a linked work tree, where other sessions are at home.
    Apart,
}

/// One name in a folder.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct IndexEntry {
    pub name: StoredPath,
    pub watch: Watch,
    pub version: Version,
    pub seal: u64,
    /// It has yet to be saved.
    pub waits: bool,
    pub author: Option<Box<Author>>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Watch {
    Yes,
    /// A folder whose role is [`FolderRole::Output`].
    Skim(u8),
    No,
}

/// The session that made a file's latest change. A file with none is the person's, or nobody knows whose.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Author {
    pub session: String,
    pub found: Before,
}

impl IndexEntry {
    pub fn is_uncommitted_work(&self) -> bool {
        self.version.len > 0 && !self.version.is_committed()
    }

    pub fn is_watched_file(&self) -> bool {
        self.watch == Watch::Yes && !self.version.is_folder()
    }
}

impl TreeIndex {
    pub fn folder(&mut self, path: &Path) -> Option<&mut Folder> {
        self.folders.get_mut(&path.into())
    }

    /// A folder's items, sorted by name.
    pub fn items(&mut self, folder: &Path) -> &mut Vec<IndexEntry> {
        let packed = &self.folders;
        self.open.entry(folder.to_owned()).or_insert_with(|| unpack(packed.get(&folder.into())))
    }

    pub fn item(&mut self, path: &Path) -> Option<&mut IndexEntry> {
        let (items, name) = (self.items(path.parent()?), path.file_name()?);
        let found = items.binary_search_by(|item| item.name.as_os_str().cmp(name)).ok()?;
        Some(&mut items[found])
    }

    /// Takes out a folder and all below it, and returns their items by path.
    pub fn remove(&mut self, top: &Path) -> Vec<(PathBuf, IndexEntry)> {
        let below = self.folders.range((Bound::Included(StoredPath::from(top)), Bound::Unbounded));
        let paths: Vec<_> =
            below.map(|(path, _)| path.clone()).take_while(|path| path.starts_with(top)).collect();
        let mut removed = Vec::new();
        for path in paths {
            let folder = self.folders.remove(&path);
            let items = self.open.remove(&*path).unwrap_or_else(|| unpack(folder.as_ref()));
            removed.extend(items.into_iter().map(|item| (path.join(&*item.name), item)));
        }
        removed
    }

    /// The paths of the items that pass `wanted`, in the folders that are unpacked or pass `promising`.
    pub fn find(
        &mut self,
        promising: impl Fn(&Folder) -> bool,
        wanted: impl Fn(&IndexEntry) -> bool,
    ) -> Vec<PathBuf> {
        for (path, folder) in self.folders.iter().filter(|(_, folder)| promising(folder)) {
            self.open.entry(path.0.clone()).or_insert_with(|| unpack(Some(folder)));
        }
        let items = self.open.iter().flat_map(|(folder, items)| items.iter().map(move |item| (folder, item)));
        items.filter(|(_, item)| wanted(item)).map(|(folder, item)| folder.join(&*item.name)).collect()
    }

    /// The versions that are on the disk and have a saved copy.
    pub fn with_copies(&mut self) -> Vec<Version> {
        let paths = self.find(|folder| folder.saved > 0, |item| item.version.saved().is_some());
        paths.iter().filter_map(|path| Some(self.item(path)?.version.clone())).collect()
    }

    /// Packs the folders that are unpacked.
    pub fn pack(&mut self) {
        for (path, items) in std::mem::take(&mut self.open) {
            let Some(folder) = self.folders.get_mut(&path.into()) else { continue };
            let files = || items.iter().filter(|item| item.is_watched_file());
            let names: Vec<_> = files().flat_map(|file| [file.name.as_os_str().as_bytes(), b"\0"]).collect();
            folder.files = names.concat();
            folder.count = files().count();
            folder.files_seal = files().fold(0, |sum, file| sum.wrapping_add(file.seal));
            folder.saved = saved_bytes(&items);
            folder.waits = files().any(|file| file.waits);
            folder.items = postcard::to_stdvec(&items).unwrap_or_default();
        }
    }

    /// The bytes of the files that have a saved copy.
    pub fn saved(&self) -> u64 {
        let of = |(path, folder): (&StoredPath, &Folder)| {
            self.open.get(&**path).map_or(folder.saved, |items| saved_bytes(items))
        };
        self.folders.iter().map(of).sum()
    }

    /// The roots of the repositories directly inside, from this one's.
    pub fn repositories(&self) -> impl Iterator<Item = &Path> {
        self.folders.iter().filter_map(|(path, it)| (it.role == FolderRole::Repository).then_some(&**path))
    }
}

fn unpack(folder: Option<&Folder>) -> Vec<IndexEntry> {
    folder.and_then(|folder| postcard::from_bytes(&folder.items).ok()).unwrap_or_default()
}

fn saved_bytes(items: &[IndexEntry]) -> u64 {
    items.iter().filter(|item| item.version.saved().is_some()).map(|item| item.version.len).sum()
}
