//! Markdown with frontmatter, read as people really save it.
//!
//! Every value stays the text that was written until a caller asks for a flag, a number or a date, so `no`
//! is never false by accident, and each fault can name its line.

mod fields;
mod mend;
#[cfg(test)]
mod tests;
mod tree;
mod write;

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use base::files;
use serde::{Deserialize, Serialize};

pub use self::fields::{Fields, date};
pub use self::write::{compose, with_body, with_field};

/// Far above any real frontmatter.
const HEAD_LIMIT: usize = 64 << 10;

/// Why a file cannot be understood.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    pub file: PathBuf,
    pub line: usize,
    pub why: String,
}

impl Fault {
    /// With the file named from `~`.
    pub fn abbreviated(self, home: &base::Home) -> Self {
        Self { file: base::paths::abbreviate(&self.file, home.user()).into(), ..self }
    }
    pub fn new(file: &Path, line: usize, why: impl Into<String>) -> Self {
        Self { file: file.to_owned(), line, why: why.into() }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}, line {}: {}", self.file.display(), self.line, self.why)
    }
}

impl std::error::Error for Fault {}

#[derive(Debug, Clone)]
pub struct Document {
    /// Empty if the file has no frontmatter.
    pub fields: Fields,
    /// What follows the frontmatter, trimmed and with plain newlines.
    pub body: String,
}

impl Document {
    pub fn read(file: &Path) -> Result<Self, Fault> {
        match files::read_text(file) {
            Ok(Some(text)) => Self::parse(file, &text),
            Ok(None) => Err(Fault::new(file, 1, "there is no such file")),
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                let bytes = fs::read(file).unwrap_or_default();
                let readable = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
                let why = "this is not UTF-8: save the file in that encoding";
                Err(Fault::new(file, readable.matches('\n').count() + 1, why))
            }
            Err(error) => Err(Fault::new(file, 1, error.to_string())),
        }
    }

    /// `file` only names the text in faults.
    pub fn parse(file: &Path, text: &str) -> Result<Self, Fault> {
        let text = plain(text);
        let FileParts { opening, head, body } = split(file, &text)?;
        let entries =
            tree::parse(&mend::mend(head), opening).map_err(|(line, why)| Fault::new(file, line, why))?;
        let body = body.trim_start_matches('\n').trim_end().to_owned();
        Ok(Self { fields: Fields::new(file, opening.max(1), entries), body })
    }
}

/// `text` with no byte order mark, and with every line ending a newline.
pub fn plain(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n")
}

/// `text`, which has plain newlines, with the line endings that `model` has.
pub fn ended_like(model: &str, text: &str) -> String {
    let is_crlf = model.split_once('\n').is_some_and(|(first, _)| first.ends_with('\r'));
    if is_crlf { text.replace('\n', "\r\n") } else { text.to_owned() }
}

struct FileParts<'a> {
    /// The line of the first `---`, or 0 if there is none.
    opening: usize,
    head: &'a str,
    body: &'a str,
}

fn split<'a>(file: &Path, text: &'a str) -> Result<FileParts<'a>, Fault> {
    let is_fence = |line: &str| line.trim_end() == "---";
    let start = text.trim_start();
    let (first, rest) = start.split_once('\n').unwrap_or((start, ""));
    if !is_fence(first) {
        return Ok(FileParts { opening: 0, head: "", body: text });
    }
    let opening = text[..text.len() - start.len()].matches('\n').count() + 1;
    let mut length = 0;
    for line in rest.split_inclusive('\n') {
        if length > HEAD_LIMIT {
            let why = format!("the frontmatter is over the limit of {} KB", HEAD_LIMIT >> 10);
            return Err(Fault::new(file, opening, why));
        }
        if is_fence(line) || line.trim_end() == "..." {
            return Ok(FileParts { opening, head: &rest[..length], body: &rest[length + line.len()..] });
        }
        length += line.len();
    }
    let why = "the frontmatter that starts here is never closed; end it with a line of ---";
    Err(Fault::new(file, opening, why))
}
