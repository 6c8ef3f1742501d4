//! Reading the hosts' large files a piece at a time: transcripts from either end, and saved output.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Read};
use std::iter;
use std::os::unix::fs::FileExt;
use std::path::Path;

use serde::de::DeserializeOwned;

use crate::json;

/// A longer row is skipped. Only embedded images and documents come near it.
const ROW_LIMIT: u64 = 16 << 20;
/// How far from its end a transcript is searched. What a hook looks for was written moments ago.
const SEARCH_LIMIT: u64 = 16 << 20;
const BLOCK: u64 = 32 << 10;
/// How much of a saved output is read from each end: as much as a host shows of one that it does not save.
const OUTPUT_END: u64 = 16 << 10;

/// Opens a regular file, and gives its length. Asking first keeps a FIFO from blocking the open.
fn open(path: &Path) -> io::Result<(File, u64)> {
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    Ok((File::open(path)?, metadata.len()))
}

/// The lines of a file, oldest first.
pub(crate) fn forwards(path: &Path) -> io::Result<impl Iterator<Item = Vec<u8>> + use<>> {
    let mut file = BufReader::with_capacity(BLOCK as usize, open(path)?.0);
    Ok(iter::from_fn(move || {
        let mut row = Vec::new();
        let length = file.by_ref().take(ROW_LIMIT).read_until(b'\n', &mut row).ok()?;
        if length as u64 == ROW_LIMIT && !row.ends_with(b"\n") {
            file.skip_until(b'\n').ok()?;
            row = Vec::new();
        }
        (length > 0).then_some(row)
    }))
}

/// The last lines of a file, newest first. A file that cannot be read has none.
pub(crate) fn backwards(path: Option<&Path>) -> impl Iterator<Item = Vec<u8>> + use<> {
    path.and_then(|path| open(path).ok()).into_iter().flat_map(|(file, length)| {
        let floor = length.saturating_sub(SEARCH_LIMIT);
        // The bytes from `start` up to the line that was last given.
        let (mut start, mut unread) = (length, Vec::new());
        iter::from_fn(move || {
            loop {
                if let Some(newline) = memchr::memrchr(b'\n', &unread) {
                    let row = unread.split_off(newline + 1);
                    unread.pop();
                    return Some(row);
                }
                if start == floor {
                    return (floor == 0 && !unread.is_empty()).then(|| std::mem::take(&mut unread));
                }
                // Doubling keeps a long line from being copied over and over.
                let size = BLOCK.max(unread.len() as u64).min(start - floor);
                start -= size;
                let mut block = read_at(&file, start, size)?;
                block.append(&mut unread);
                unread = block;
            }
        })
    })
}

/// The rows that mention any of `texts` and can be read as a `T`, oldest first.
pub(crate) fn all<T: DeserializeOwned>(path: &Path, texts: &[&str]) -> io::Result<impl Iterator<Item = T>> {
    Ok(forwards(path)?.filter_map(|row| decode_if(&row, texts)))
}

/// The same from the end.
pub(crate) fn latest<T: DeserializeOwned>(path: Option<&Path>, texts: &[&str]) -> impl Iterator<Item = T> {
    backwards(path).filter_map(|row| decode_if(&row, texts))
}

pub(crate) fn decode_if<T: DeserializeOwned>(row: &[u8], texts: &[impl AsRef<str>]) -> Option<T> {
    let mut texts = texts.iter().map(|text| text.as_ref().as_bytes());
    texts.any(|text| memchr::memmem::find(row, text).is_some()).then(|| json::decode(row).ok())?
}

/// The start and the end of a command's saved output.
pub(crate) fn output_ends(path: &Path) -> Option<String> {
    let (file, length) = open(path).ok()?;
    if length <= 2 * OUTPUT_END {
        return Some(String::from_utf8_lossy(&read_at(&file, 0, length)?).into_owned());
    }
    let (head, tail) = (read_at(&file, 0, OUTPUT_END)?, read_at(&file, length - OUTPUT_END, OUTPUT_END)?);
    Some(format!("{}\n[…]\n{}", String::from_utf8_lossy(&head), String::from_utf8_lossy(&tail)))
}

fn read_at(file: &File, offset: u64, size: u64) -> Option<Vec<u8>> {
    let mut bytes = vec![0; size as usize];
    file.read_exact_at(&mut bytes, offset).ok().map(|()| bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file(rows: &[Vec<u8>]) -> tempfile::NamedTempFile {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, rows.join(&b'\n')).unwrap();
        file
    }

    #[test]
    fn backwards_gives_every_line_whatever_its_length() {
        let block = BLOCK as usize;
        let rows = [3, 0, block - 1, block, block + 1, 5 * block, 1].map(|length| vec![b'x'; length]);
        let read: Vec<_> = backwards(Some(file(&rows).path())).collect();
        assert!(read.iter().rev().eq(&rows));
    }

    #[test]
    fn a_line_past_the_limits_is_skipped_forwards_and_ends_a_search() {
        let file = file(&[b"old".to_vec(), vec![b'x'; ROW_LIMIT as usize + 9], b"new".to_vec()]);
        assert_eq!(forwards(file.path()).unwrap().collect::<Vec<_>>(), [&b"old\n"[..], b"", b"new"]);
        assert_eq!(backwards(Some(file.path())).collect::<Vec<_>>(), [b"new"]);
    }
}
