//! One entry of the trash or the snapshots, and its manifest.

use std::fs::{self, DirBuilder};
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Component, Path, PathBuf};

use base::{Home, Time, files, paths, secrets, text};
use chrono::{TimeDelta, Utc};
use serde::{Deserialize, Serialize};

use super::tree;

const MANIFEST: &str = "manifest.json";
const ID_LENGTH: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// Moved here by `harness trash`.
    Trashed,
    /// Copied here before a call.
    Snapshot,
    /// Copied here by an undo that replaced it.
    Replaced,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Manifest {
    pub kind: Kind,
    pub at: Time,
    /// The project's root.
    pub project: PathBuf,
    /// The call that the entry was made for.
    pub cause: String,
    pub(super) items: Vec<Item>,
    /// What the call was to leave, or was seen to leave, in place of the kept files.
    #[serde(default)]
    pub(super) aftermath: super::Aftermath,
    /// It has been in a project's folder, so anyone may have written it.
    #[serde(default)]
    pub(super) foreign: bool,
    #[serde(default)]
    pub undone: bool,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Item {
    pub path: PathBuf,
    pub bytes: u64,
}

#[derive(Debug, Clone)]
pub struct Entry {
    pub folder: PathBuf,
    pub manifest: Manifest,
}

impl Kind {
    /// The folder in the home that holds entries of this kind.
    pub(super) fn shelf(self, home: &Home) -> PathBuf {
        home.data().join(if self == Self::Trashed { "trash" } else { "snapshots" })
    }
}

impl Manifest {
    pub(super) fn new(kind: Kind, project: &Path, cause: &str, items: Vec<Item>) -> Self {
        Self {
            kind,
            at: Utc::now(),
            project: project.to_owned(),
            cause: text::one_line(&secrets::redact(cause), 200),
            items,
            aftermath: super::Aftermath::default(),
            foreign: false,
            undone: false,
        }
    }

    /// Whether every item, as written, is inside `root`.
    pub(super) fn lies_within(&self, root: &Path) -> bool {
        let plain = |inside: &Path| inside.components().all(|part| matches!(part, Component::Normal(_)));
        self.items.iter().all(|item| item.path.strip_prefix(root).is_ok_and(plain))
    }

    pub(super) fn is_older_than(&self, days: u32) -> bool {
        Utc::now() - self.at >= TimeDelta::days(days.into())
    }
}

impl Entry {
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
    pub(super) fn slots(&self) -> impl Iterator<Item = (PathBuf, &Item)> {
        let items = self.manifest.items.iter().enumerate();
        items.map(|(index, item)| (self.folder.join(index.to_string()), item))
    }

    /// The slots that are filled. A kill can leave a manifest that names more.
    pub(super) fn kept(&self) -> impl Iterator<Item = (PathBuf, &Item)> {
        self.slots().filter(|(slot, _)| tree::exists(slot))
    }

    /// Writes the manifest. That of the trash reaches the disk first, since nothing else says where its
    /// things belong; a snapshot does not wait for the disk, as its call is waiting for it.
    pub(super) fn save(&self) -> io::Result<()> {
        let json = serde_json::to_vec_pretty(&self.manifest)?;
        if self.manifest.kind == Kind::Trashed {
            return files::write_atomic(&self.folder.join(MANIFEST), json);
        }
        let draft = tempfile::NamedTempFile::new_in(&self.folder)?;
        fs::write(&draft, json)?;
        Ok(draft.persist(self.folder.join(MANIFEST)).map(drop)?)
    }

    /// The manifest goes first, so that half an entry is never offered for restoring.
    pub(super) fn discard(&self) {
        fs::remove_file(self.folder.join(MANIFEST)).ok();
        tree::remove(&self.folder).ok();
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
            tree::remove(&folder).ok();
        }
    }
}
