//! Reading and writing small files without ever leaving half of one.

use std::fs::{self, DirBuilder, File, OpenOptions};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};

use crate::OrLog;

/// The most that [`read_text`] reads. No file of settings, rules or notes comes near it.
pub const TEXT_LIMIT: u64 = 16 << 20;

/// How the name of a file starts until it is whole.
pub const DRAFT: &str = ".draft-";

/// The text of a regular file, without its byte order mark, or `None` if there is no such file.
pub fn read_text(path: &Path) -> io::Result<Option<String>> {
    let Some(mut file) = open_text(path)? else { return Ok(None) };
    let mut text = String::new();
    file.read_to_string(&mut text)?;
    Ok(Some(text.strip_prefix('\u{feff}').map(str::to_owned).unwrap_or(text)))
}

/// What can be read of a file that [`read_text`] refuses for its encoding.
pub fn read_lossy(path: &Path) -> Option<String> {
    let mut bytes = Vec::new();
    open_text(path).ok()??.read_to_end(&mut bytes).ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

fn open_text(path: &Path) -> io::Result<Option<File>> {
    // Asking first keeps a FIFO from blocking the open.
    let metadata = match fs::metadata(path) {
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
            return Ok(None);
        }
        other => other?,
    };
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    if metadata.len() > TEXT_LIMIT {
        return Err(io::Error::other(format!("larger than the limit of {} MB", TEXT_LIMIT >> 20)));
    }
    File::open(path).map(Some)
}

/// The paths in a folder, in no order. One that cannot be read has none.
pub fn inside(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}

/// The digest of a file of any size.
pub fn digest(path: &Path) -> io::Result<String> {
    let (mut file, mut hasher, mut buffer) = (File::open(path)?, sha1_smol::Sha1::new(), vec![0; 64 << 10]);
    while let read @ 1.. = file.read(&mut buffer)? {
        hasher.update(&buffer[..read]);
    }
    Ok(hasher.digest().to_string())
}

/// Replaces a file in one step, through any symlink and keeping its mode. A new file is private.
pub fn write_atomic(path: &Path, contents: impl AsRef<[u8]>) -> io::Result<()> {
    let path = follow_links(path);
    replace(&path, |draft| {
        draft.write_all(contents.as_ref())?;
        if let Ok(existing) = fs::metadata(&path) {
            draft.set_permissions(existing.permissions())?;
        }
        draft.sync_all()
    })
}

/// Puts at `path` the private file that `fill` writes. A reader sees the old one or the new, never a part.
pub fn replace(path: &Path, fill: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let folder = path.parent().ok_or_else(|| io::Error::other("not a file's path"))?;
    let create = |draft: &Path| open_private(draft, File::options().write(true).create_new(true));
    let mut draft = tempfile::Builder::new().prefix(DRAFT).make_in(folder, create)?;
    fill(draft.as_file_mut())?;
    Ok(draft.persist(path).map(drop)?)
}

/// Adds to a file those of `lines` that it lacks.
pub fn ensure_lines(path: &Path, lines: &[&str]) -> io::Result<()> {
    let text = read_text(path)?.unwrap_or_default();
    let missing: Vec<_> = lines.iter().copied().filter(|line| !text.lines().any(|it| it == *line)).collect();
    if missing.is_empty() {
        return Ok(());
    }
    write_atomic(path, text.lines().chain(missing).chain([""]).collect::<Vec<_>>().join("\n"))
}

/// Whether a link takes `path` out of `root`. A cloned repository could have any file of the user's read that way.
pub fn leads_out(path: &Path, root: &Path) -> bool {
    path.canonicalize().is_ok_and(|real| !root.canonicalize().is_ok_and(|root| real.starts_with(root)))
}

/// Whether a file has the name that it gets while it is being written, or taken as a mark.
pub fn is_draft(path: &Path) -> bool {
    let is_random = |end: &str| end.len() == 6 && end.bytes().all(|byte| byte.is_ascii_alphanumeric());
    crate::paths::name(path)
        .strip_prefix(DRAFT)
        .is_some_and(|end| is_random(end) || end.contains("-ThreadId("))
}

/// Where a chain of symlinks ends, even if nothing is there yet.
fn follow_links(path: &Path) -> PathBuf {
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.to_owned()), next).take(40).last().unwrap_or_default()
}

/// Removes a folder that may well not be there. Any other failure goes to the debug log.
#[track_caller]
pub fn discard_folder(path: impl AsRef<Path>) {
    match fs::remove_dir_all(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => None,
        removed => removed.or_log(),
    };
}

/// Creates a folder and its parents, for the user's eyes only.
pub fn create_private_dir(path: &Path) -> io::Result<()> {
    DirBuilder::new().recursive(true).mode(0o700).create(path)
}

/// Opens a private file, making its folder only if that turns out to be missing.
pub fn open_private(path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    match (options.mode(0o600).open(path), path.parent()) {
        (Err(error), Some(folder)) if error.kind() == ErrorKind::NotFound => {
            create_private_dir(folder)?;
            options.open(path)
        }
        (opened, _) => opened,
    }
}

/// Adds one line with one write, so that lines from several processes never mix.
pub fn append_line(path: &Path, line: &str) -> io::Result<()> {
    open_private(path, File::options().create(true).append(true))?.write_all(format!("{line}\n").as_bytes())
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    #[test]
    fn an_atomic_write_keeps_the_link_and_the_mode() {
        let dir = tempfile::tempdir().unwrap();
        let (real, link) = (dir.path().join("real"), dir.path().join("link"));
        fs::write(&real, "old").unwrap();
        fs::set_permissions(&real, fs::Permissions::from_mode(0o640)).unwrap();
        symlink("real", &link).unwrap();

        write_atomic(&link, "\u{feff}new").unwrap();

        assert!(link.is_symlink());
        assert_eq!(read_text(&real).unwrap().unwrap(), "new");
        assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    }
}
