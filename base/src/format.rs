//! The version of the files in a home: the Markdown, and the markers under `data/`. The database has its own.
//!
//! It stands beside the Markdown and not under `data/`, so that it travels with a store that is synced by git.

use std::path::Path;
use std::{fmt, io};

use crate::files;

/// Raise it with any change to a file that an earlier release would misread or damage.
pub const VERSION: u32 = 1;
pub const FILE: &str = ".format";

/// What a later release wrote, and this one must leave as it is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Newer {
    /// `store` or `database`.
    pub part: &'static str,
    pub found: u32,
    pub known: u32,
}

impl fmt::Display for Newer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { part, found, known } = self;
        write!(
            f,
            "the {part} was written by a newer harness (format {found}; this one knows {known}), so it is left \
             untouched: upgrade harness"
        )
    }
}

impl std::error::Error for Newer {}

/// A home with no such file has the first format. A merge can leave two numbers in it, and the higher counts.
pub(crate) fn newer(root: &Path) -> Option<Newer> {
    let text = files::read_text(&root.join(FILE)).ok()??;
    let found = text.lines().filter_map(|line| line.trim().parse().ok()).max()?;
    (found > VERSION).then_some(Newer { part: "store", found, known: VERSION })
}

/// Marks a home that has no version yet with this release's.
pub fn stamp(root: &Path) -> io::Result<()> {
    let file = root.join(FILE);
    if file.exists() { Ok(()) } else { files::write_atomic(&file, format!("{VERSION}\n")) }
}
