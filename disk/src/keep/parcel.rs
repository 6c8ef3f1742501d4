//! One entry of the trash, and its manifest.

use std::fs::{self, DirBuilder};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Component, Path, PathBuf};

use base::{Home, OrLog, Time, files, paths, stored, text};
use chrono::{TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use super::tree;

const MANIFEST: &str = "manifest.json";
const ID_LENGTH: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ParcelKind {
    /// Moved here by `harness trash`.
    Trashed,
    /// Copied here before a call.
    Snapshot,
    /// Copied here by an undo that replaced it.
    Replaced,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Manifest {
    pub kind: ParcelKind,
    pub at: Time,
    /// The project's root.
    pub project: PathBuf,
    /// The call that the entry was made for.
    pub cause: String,
    pub(super) items: Vec<KeptPath>,
    /// What the call was to leave, or was seen to leave, in place of the kept files.
    #[serde(default)]
    pub(super) aftermath: super::snapshot::Aftermath,
    /// It has been in a project's folder, so anyone may have written it.
    #[serde(default)]
    pub(super) foreign: bool,
    #[serde(default)]
    pub undone: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct KeptPath {
    pub path: PathBuf,
    pub bytes: u64,
}

#[derive(Debug, Clone)]
pub struct Parcel {
    pub folder: PathBuf,
    pub manifest: Manifest,
}

impl ParcelKind {
    /// The folder in the home that holds entries of this kind.
    pub(super) fn shelf(self, home: &Home) -> PathBuf {
        if self == Self::Trashed { stored::TRASH } else { stored::SNAPSHOTS }.path(home)
    }
}

impl Manifest {
    pub(super) fn new(project: &Path, items: Vec<KeptPath>) -> Self {
        Self {
            kind: ParcelKind::Trashed,
            at: Utc::now(),
            project: project.to_owned(),
            cause: "harness trash".to_owned(),
            items,
            aftermath: super::snapshot::Aftermath::default(),
            foreign: false,
            undone: false,
        }
    }

    /// Whether every item, as written, is inside `root`.
    pub(super) fn lies_within(&self, root: &Path) -> bool {
        let plain = |inside: &Path| inside.components().all(|part| matches!(part, Component::Normal(_)));
        self.items.iter().all(|item| item.path.strip_prefix(root).is_ok_and(plain))
    }

    /// 0 days is for good.
    pub(super) fn is_older_than(&self, days: u32) -> bool {
        days > 0 && Utc::now() - self.at >= TimeDelta::days(days.into())
    }
}

impl Parcel {
    pub(super) fn create(shelf: &Path, manifest: Manifest) -> io::Result<Self> {
        files::create_private_dir(shelf)?;
        loop {
            let digest = text::digest(format!("{} {}", Utc::now(), std::process::id()));
            let folder = shelf.join(&digest[..ID_LENGTH]);
            match DirBuilder::new().mode(0o700).create(&folder) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                made => {
                    made?;
                    // A full disk may still take an empty folder.
                    let room = tempfile::tempfile_in(&folder).and_then(|mut file| file.write_all(b"room"));
                    room.inspect_err(|_| drop(fs::remove_dir(&folder)))?;
                    return Ok(Self { folder, manifest });
                }
            }
        }
    }

    pub(super) fn open(folder: PathBuf) -> Option<Self> {
        let id = paths::name(&folder);
        if id.len() != ID_LENGTH || !id.bytes().all(|byte| byte.is_ascii_hexdigit()) || folder.is_symlink() {
            return None;
        }
        let file = Some(folder.join(MANIFEST)).filter(|file| !file.is_symlink())?;
        Some(Self { manifest: serde_json::from_str(&files::read_text(&file).ok()??).ok()?, folder })
    }

    pub(super) fn all_in(shelf: &Path) -> Vec<Self> {
        tree::children(shelf).unwrap_or_default().into_iter().filter_map(Self::open).collect()
    }

    pub fn id(&self) -> &str {
        paths::name(&self.folder)
    }

    /// Where the things that it holds came from.
    pub fn paths(&self) -> Vec<&Path> {
        self.kept().map(|(_, item)| item.path.as_path()).collect()
    }

    pub fn bytes(&self) -> u64 {
        self.kept().fold(0, |sum, (_, item)| sum.saturating_add(item.bytes))
    }

    /// Each item, with its place in the entry.
    pub(super) fn slots(&self) -> impl Iterator<Item = (PathBuf, &KeptPath)> {
        let items = self.manifest.items.iter().enumerate();
        items.map(|(index, item)| (self.folder.join(index.to_string()), item))
    }

    /// The slots that are filled. A kill can leave a manifest that names more.
    pub(super) fn kept(&self) -> impl Iterator<Item = (PathBuf, &KeptPath)> {
        self.slots().filter(|(slot, _)| tree::exists(slot))
    }

    /// Writes the manifest through to the disk, since nothing else says where the things belong.
    pub(super) fn save(&self) -> io::Result<()> {
        files::write_atomic(&self.folder.join(MANIFEST), serde_json::to_vec_pretty(&self.manifest)?)
    }

    /// Points it at the new place of a project that has been renamed.
    pub fn follow(&mut self, from: &Path, to: &Path) {
        if self.manifest.project == from {
            self.manifest.project = to.to_owned();
            let inside = self.manifest.items.iter_mut().filter(|item| item.path.starts_with(from));
            inside.for_each(|item| item.path = paths::rebase(&item.path, from, to));
        }
    }

    /// The manifest goes first, so that half an entry is never offered for restoring.
    pub(super) fn discard(&self) {
        fs::remove_file(self.folder.join(MANIFEST)).or_log();
        tree::remove(&self.folder).or_log();
    }
}

/// Removes the folders that a kill left without a manifest, once nothing can still be filling them.
pub(super) fn clear_leftovers(shelf: &Path) {
    let stale = |folder: &PathBuf| {
        let age = folder.metadata().and_then(|metadata| metadata.modified()).ok()?.elapsed().ok()?;
        Some(age.as_secs() > 3_600)
    };
    for folder in tree::children(shelf).unwrap_or_default() {
        if !tree::exists(&folder.join(MANIFEST)) && stale(&folder) == Some(true) {
            tree::remove(&folder).or_log();
        }
    }
}
