//! The copies of one work tree's files, each named by the id that git would give its content.
//!
//! A big file is kept as a list of pieces, `ID.pieces`, so a database that changes costs only the pieces that did.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::os::unix::ffi::OsStringExt;
use std::path::{Path, PathBuf};

use base::files;
use rustix::fs::{Mode, OFlags};
use sha1::{Digest, Sha1};

use crate::MB;
use crate::version::Version;
use disk::Deadline;

const PIECE: u64 = 128 << 10;

#[derive(Debug, Clone)]
pub(crate) struct Objects {
    pub folder: PathBuf,
}

/// Why a file has no copy.
#[derive(Debug)]
pub(crate) enum SaveError {
    /// It cannot be read, or has shrunk since it was looked at.
    Unreadable(io::Error),
    /// Time is up, or the store cannot be written.
    Store(io::Error),
}

impl Objects {
    /// Copies what is at `path` and returns its id, adding the bytes that were new to `written`.
    pub fn save(
        &self,
        path: &Path,
        version: &Version,
        deadline: Deadline,
        written: &mut u64,
    ) -> Result<String, SaveError> {
        // A file of one piece is that piece, so it is hashed once.
        let is_split = version.len > PIECE;
        let (mut whole, mut pieces) = (blob_hasher(version.len), Vec::new());
        read_pieces(path, version, |piece| {
            deadline.check()?;
            whole.update(if is_split { piece } else { &[] });
            let id = blob_id(piece);
            *written += self.put(&id, piece)?;
            pieces.push(id);
            Ok(())
        })?;
        if !is_split {
            return Ok(pieces.pop().unwrap_or_else(|| blob_id(&[])));
        }
        let (id, list) = (hex::encode(whole.finalize()), pieces.join("\n") + "\n");
        *written += self.put(&list_name(&id), list.as_bytes()).map_err(SaveError::Store)?;
        Ok(id)
    }

    /// A version's text, unless it is big, binary or not among these copies.
    pub fn text(&self, version: &Version) -> Option<String> {
        let (id, mut bytes) = (version.saved().filter(|_| version.len <= MB)?, Vec::new());
        self.copy_to(id, version.len, &mut bytes).ok()?;
        String::from_utf8(bytes).ok()
    }

    fn put(&self, name: &str, bytes: &[u8]) -> io::Result<u64> {
        let path = self.folder.join(name);
        // A power cut can leave a file short.
        if path.metadata().is_ok_and(|kept| kept.len() == bytes.len() as u64) {
            return Ok(0);
        }
        files::replace(&path, |file| file.write_all(bytes))?;
        Ok(bytes.len() as u64)
    }

    /// The names of the files that hold the content `id`, of length `len`.
    pub fn files(&self, id: &str, len: u64) -> Vec<String> {
        let mut names = self.pieces(id, len).unwrap_or_default();
        names.extend((len > PIECE).then(|| list_name(id)));
        names
    }

    fn pieces(&self, id: &str, len: u64) -> io::Result<Vec<String>> {
        Ok(match len {
            0 => Vec::new(),
            1..=PIECE => vec![id.to_owned()],
            _ => fs::read_to_string(self.folder.join(list_name(id)))?.lines().map(str::to_owned).collect(),
        })
    }

    pub fn holds(&self, id: &str, len: u64) -> bool {
        self.pieces(id, len).is_ok_and(|pieces| pieces.iter().all(|piece| self.folder.join(piece).exists()))
    }

    /// Writes a content out, and fails if it is not what was saved.
    pub fn copy_to(&self, id: &str, len: u64, out: &mut impl Write) -> io::Result<()> {
        let mut whole = blob_hasher(len);
        for piece in self.pieces(id, len)? {
            let bytes = fs::read(self.folder.join(piece))?;
            whole.update(&bytes);
            out.write_all(&bytes)?;
        }
        let is_sound = hex::encode(whole.finalize()) == id;
        if is_sound { Ok(()) } else { Err(io::Error::other("its copy is damaged")) }
    }
}

/// The id of what is at `path`, with no copy made.
pub(crate) fn identify(path: &Path, version: &Version) -> Result<String, SaveError> {
    let mut whole = blob_hasher(version.len);
    read_pieces(path, version, |piece| {
        whole.update(piece);
        Ok(())
    })?;
    Ok(hex::encode(whole.finalize()))
}

fn read_pieces(
    path: &Path,
    version: &Version,
    mut each: impl FnMut(&[u8]) -> io::Result<()>,
) -> Result<(), SaveError> {
    let mut source = open(path, version).map_err(SaveError::Unreadable)?;
    let mut buffer = vec![0; version.len.min(PIECE) as usize];
    (0..version.len).step_by(PIECE as usize).try_for_each(|start| {
        let piece = &mut buffer[..(version.len - start).min(PIECE) as usize];
        source.read_exact(piece).map_err(SaveError::Unreadable)?;
        each(piece).map_err(SaveError::Store)
    })
}

/// A symlink's content is its target. The flags are for a file that has just been swapped for a link or a pipe.
fn open(path: &Path, version: &Version) -> io::Result<Box<dyn Read>> {
    if version.is_link() {
        return Ok(Box::new(io::Cursor::new(fs::read_link(path)?.into_os_string().into_vec())));
    }
    let flags = OFlags::RDONLY | OFlags::NOFOLLOW | OFlags::NONBLOCK | OFlags::CLOEXEC;
    Ok(Box::new(File::from(rustix::fs::open(path, flags, Mode::empty())?)))
}

fn blob_hasher(len: u64) -> Sha1 {
    Sha1::new_with_prefix(format!("blob {len}\0"))
}

fn blob_id(bytes: &[u8]) -> String {
    hex::encode(blob_hasher(bytes.len() as u64).chain_update(bytes).finalize())
}

fn list_name(id: &str) -> String {
    format!("{id}.pieces")
}

impl SaveError {
    pub fn is_slowness(&self) -> bool {
        matches!(self, Self::Store(error) if error.kind() == ErrorKind::TimedOut)
    }
}

impl From<SaveError> for io::Error {
    fn from(why: SaveError) -> Self {
        let (SaveError::Unreadable(error) | SaveError::Store(error)) = why;
        error
    }
}
