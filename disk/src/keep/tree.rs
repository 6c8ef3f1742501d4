//! Measuring, copying, comparing and moving trees of files. No symlink is ever followed.

use std::collections::BTreeSet;
use std::fs::{self, File, Permissions};
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};

use base::paths::rebase;
use base::text;
use rustix::fs::{CWD, RenameFlags, renameat_with};
use rustix::io::Errno;
use walkdir::WalkDir;

use crate::Deadline;

const DRAFT: &str = ".harness-draft-";
/// How much is copied between two looks at the clock.
const CHUNK: u64 = 8 << 20;

/// What a copy is for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum CopyFor {
    /// The original stays. The copy is dated now, so that a build notices it when it is restored.
    Spare,
    /// The original is about to go, so the copy keeps its date, reaches the disk and is read back.
    Move,
}

pub(super) fn exists(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

pub(super) fn is_folder(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_dir())
}

pub(super) fn children(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut children =
        fs::read_dir(folder)?.map(|child| Ok(child?.path())).collect::<io::Result<Vec<_>>>()?;
    children.sort();
    Ok(children)
}

/// `paths` without repeats, and without those that lie inside another.
pub(super) fn outermost(paths: &[PathBuf]) -> Vec<&Path> {
    let all: BTreeSet<_> = paths.iter().map(PathBuf::as_path).collect();
    all.iter().copied().filter(|path| !path.ancestors().skip(1).any(|above| all.contains(above))).collect()
}

pub(super) fn walk(root: &Path) -> WalkDir {
    WalkDir::new(root).follow_root_links(false)
}

/// The bytes in the files at and under `root`.
pub(super) fn measure(root: &Path, deadline: Deadline) -> io::Result<u64> {
    walk(root).into_iter().try_fold(0, |sum: u64, node| {
        deadline.check()?;
        let metadata = node?.metadata()?;
        Ok(sum.saturating_add(if metadata.is_file() { metadata.len() } else { 0 }))
    })
}

/// Copies contents, modes and symlinks to a new place. Sockets and pipes hold nothing, and are left out.
pub(super) fn copy(from: &Path, to: &Path, purpose: CopyFor, deadline: Deadline) -> io::Result<()> {
    let mut folders = Vec::new();
    for node in walk(from) {
        deadline.check()?;
        let node = node?;
        let (source, target) = (node.path(), rebase(node.path(), from, to));
        let metadata = source.symlink_metadata()?;
        if metadata.is_dir() {
            fs::create_dir(&target)?;
            folders.push((target, metadata.permissions()));
        } else if metadata.is_symlink() {
            symlink(fs::read_link(source)?, target)?;
        } else if metadata.is_file() {
            let file = copy_file(source, &target, deadline)?;
            if purpose == CopyFor::Move {
                file.set_modified(metadata.modified()?)?;
                file.sync_all()?;
                if !same_content(source, &target)? {
                    let why = format!("{} changed while it was copied", source.display());
                    return Err(io::Error::other(why));
                }
            }
            file.set_permissions(metadata.permissions())?;
        }
    }
    // Last, because a read-only folder could not have been filled.
    folders.into_iter().rev().try_for_each(|(folder, mode)| fs::set_permissions(folder, mode))
}

fn copy_file(from: &Path, to: &Path, deadline: Deadline) -> io::Result<File> {
    if reflink_copy::reflink(from, to).is_ok() {
        return File::open(to);
    }
    // In pieces, so that one large file on a slow disk cannot outlast the hook.
    let (source, mut target) = (File::open(from)?, File::create_new(to)?);
    while io::copy(&mut (&source).take(CHUNK), &mut target)? > 0 {
        deadline.check()?;
    }
    Ok(target)
}

/// Whether two files hold the same bytes, or two symlinks the same target.
pub(super) fn same_content(a: &Path, b: &Path) -> io::Result<bool> {
    let (first, second) = (a.symlink_metadata()?, b.symlink_metadata()?);
    if first.is_symlink() && second.is_symlink() {
        return Ok(fs::read_link(a)? == fs::read_link(b)?);
    }
    if !first.is_file() || !second.is_file() || first.len() != second.len() {
        return Ok(false);
    }
    let (mut a, mut b) = (BufReader::new(File::open(a)?), BufReader::new(File::open(b)?));
    loop {
        let (left, right) = (a.fill_buf()?, b.fill_buf()?);
        let length = left.len().min(right.len());
        if length == 0 || left[..length] != right[..length] {
            return Ok(left.is_empty() && right.is_empty());
        }
        a.consume(length);
        b.consume(length);
    }
}

/// Renames, unless something is at `to`.
pub fn rename_new(from: &Path, to: &Path) -> io::Result<()> {
    match renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE) {
        // Network filesystems lack the flag.
        Err(Errno::INVAL | Errno::NOTSUP) if !exists(to) => fs::rename(from, to),
        renamed => Ok(renamed?),
    }
}

/// Has `make` fill a place out of sight beside `to`, and `publish` rename it. A second try takes the first one's place.
pub fn draft(
    to: &Path,
    publish: fn(&Path, &Path) -> io::Result<()>,
    make: impl FnOnce(&Path) -> io::Result<()>,
) -> io::Result<()> {
    let draft =
        to.with_file_name(format!("{DRAFT}{}", &text::digest(to.as_os_str().as_encoded_bytes())[..8]));
    remove(&draft).ok();
    make(&draft).and_then(|()| publish(&draft, to)).inspect_err(|_| drop(remove(&draft)))
}

pub fn is_draft(name: &str) -> bool {
    name.strip_prefix(DRAFT).is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_hexdigit()))
}

/// Moves a tree to a new place. At every moment, one of the two places holds all of it.
pub(super) fn relocate(from: &Path, to: &Path, deadline: Deadline) -> io::Result<()> {
    match rename_new(from, to) {
        Err(error) if error.kind() == ErrorKind::CrossesDevices => {
            draft(to, rename_new, |draft| copy(from, draft, CopyFor::Move, deadline))?;
            File::open(to.parent().unwrap_or(to))?.sync_all()?;
            remove_copied(from, to)
        }
        renamed => renamed,
    }
}

/// Removes from `from` only what `copy` has too, so that a file that appeared meanwhile stays.
fn remove_copied(from: &Path, copy: &Path) -> io::Result<()> {
    let metadata = from.symlink_metadata()?;
    if metadata.is_dir() {
        open_up(from);
        for child in children(from)? {
            remove_copied(&child, &rebase(&child, from, copy))?;
        }
        return fs::remove_dir(from);
    }
    if (metadata.is_file() || metadata.is_symlink()) && !exists(copy) {
        return Err(io::Error::other(format!("{} appeared while its folder was copied", from.display())));
    }
    fs::remove_file(from)
}

/// Removes a tree of ours, read-only folders included.
pub(super) fn remove(path: &Path) -> io::Result<()> {
    if !is_folder(path) {
        return fs::remove_file(path);
    }
    open_up(path);
    children(path)?.iter().try_for_each(|child| remove(child))?;
    fs::remove_dir(path)
}

/// If this fails, so does the removal that it prepares, with the better message.
fn open_up(folder: &Path) {
    fs::set_permissions(folder, Permissions::from_mode(0o700)).ok();
}
