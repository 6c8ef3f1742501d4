//! Files that a call is foreseen to destroy and that no index has a copy of: those outside every work tree, in
//! `.git`, among build output, or not reached yet. They are copied for that call alone.

use std::collections::{BTreeMap, HashSet};
use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use base::session::Before;
use disk::keep::size;
use walkdir::WalkDir;

use crate::MB;
use crate::call::{Fate, OpenCall};
use crate::index::{IndexEntry, Watch};
use crate::name::StoredPath;
use crate::objects::SaveError;
use crate::shelf::Shelf;
use crate::step::FileChange;
use crate::tree::WorkTree;
use crate::version::{self, Backing, Version};
use disk::Deadline;

/// What must be kept for a call, wherever it lies.
#[derive(Debug, Clone, Copy, Default)]
pub struct Foreseen<'a> {
    /// What it destroys, with all that is in it.
    pub destroyed: &'a [PathBuf],
    /// Single paths that it changes or makes.
    pub written: &'a [PathBuf],
}

#[derive(Debug, Default)]
pub(crate) struct Needs {
    loose: BTreeMap<PathBuf, Option<Version>>,
    /// What is destroyed that holds something which the session did not make itself.
    pub others: Vec<PathBuf>,
}

impl Needs {
    pub fn of(foreseen: Foreseen, session: &str, trees: &mut [WorkTree], deadline: Deadline) -> Self {
        let mut needs = Self::default();
        for top in foreseen.destroyed {
            let nodes = WalkDir::new(top).follow_root_links(false).into_iter().flatten();
            let nodes = nodes.take_while(|_| !deadline.has_passed());
            if nodes.filter(|node| needs.add(node.path(), session, trees)).count() > 0 {
                needs.others.push(top.clone());
            }
        }
        for path in foreseen.written {
            needs.add(path, session, trees);
        }
        needs
    }

    /// Says whether it is somebody else's work.
    fn add(&mut self, path: &Path, session: &str, trees: &mut [WorkTree]) -> bool {
        let (version, item) = (Version::at(path), known(trees, path).filter(|item| item.watch == Watch::Yes));
        let author = item.and_then(|item| item.author.as_deref());
        let is_own =
            author.is_some_and(|author| author.session == session && author.found == Before::Nothing);
        let is_others = !is_own && version.as_ref().is_some_and(|version| version.len > 0);
        // What the session made, and there was no room for, has been named as such.
        if !item.is_some_and(|item| item.version.is_held() || (is_own && !item.waits)) {
            self.loose.insert(path.to_owned(), version);
        }
        is_others
    }

    /// Copies the loose files, as far as there is time, and adds them to the call. An error ends the sentence "No
    /// copy can be kept: …".
    pub fn meet(self, mut call: OpenCall, shelf: &Shelf, limit: u64, deadline: Deadline) -> Result<()> {
        if self.loose.is_empty() {
            return Ok(());
        }
        let home = shelf.folder.canonicalize()?;
        ensure!(!self.loose.keys().any(|path| home.starts_with(path)), "the copies are kept inside it");
        let bytes: u64 = self.loose.values().flatten().map(|version| version.len).sum();
        ensure!(bytes <= limit, "{} is over the limit of {}", size(bytes), size(limit));

        let _lock = shelf.lock(Deadline::after(std::time::Duration::from_secs(1)))?;
        call.loose = self.loose.into_iter().map(|(path, version)| (StoredPath(path), version)).collect();
        for (path, version) in &mut call.loose {
            let Some(version) = version.as_mut().filter(|version| !version.is_folder()) else { continue };
            match shelf.objects().save(path, version, deadline, &mut 0) {
                Ok(id) => version.copy = Backing::Saved(id),
                Err(why) if why.is_slowness() => {}
                Err(SaveError::Unreadable(error)) if error.kind() == io::ErrorKind::NotFound => {}
                Err(why) => return Err(io::Error::from(why).into()),
            }
        }
        Ok(shelf.keep_call(&call)?)
    }
}

/// What the index of the innermost work tree around `path` has for it.
fn known<'a>(trees: &'a mut [WorkTree], path: &Path) -> Option<&'a IndexEntry> {
    let folder = path.parent()?;
    let around = trees.iter_mut().filter(|tree| folder.starts_with(&tree.shelf.root));
    let tree = around.max_by_key(|tree| tree.shelf.root.as_os_str().len())?;
    tree.index.item(path.strip_prefix(&tree.shelf.root).ok()?).map(|item| &*item)
}

/// Adds what has become of a call's loose files to its `changes`.
pub(crate) fn look(call: &mut OpenCall, fate: Fate, root: &Path, changes: &mut Vec<FileChange>) {
    if call.loose.is_empty() {
        return;
    }
    let loose: HashSet<_> =
        call.loose.iter().filter(|(_, known)| known.is_some()).map(|(path, _)| path.0.as_path()).collect();
    changes.retain(|change| !loose.contains(change.place(root).as_path()));
    let seen: HashSet<_> = changes.iter().map(|change| change.place(root)).collect();
    let blame = call.blame(fate, true);
    for (path, known) in &mut call.loose {
        let mut now = Version::at(path);
        if let Some(now) = now.as_mut().filter(|now| !now.is_folder() && now.len <= MB) {
            now.identify(path);
        }
        if !version::same(known.as_ref(), now.as_ref()) {
            let before = std::mem::replace(known, now.clone());
            let inside = path.strip_prefix(root).unwrap_or(path).into();
            let change = FileChange { path: inside, before, after: now, blame, is_log: false, others: None };
            changes.extend((!seen.contains(&path.0)).then_some(change));
        }
    }
}
