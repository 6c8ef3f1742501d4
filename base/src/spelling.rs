//! Names as a volume stores them. Where it ignores letter case, as a Mac's does, `Sources` and `sources` are one
//! folder, so paths can be compared only once each is in its stored spelling.

use std::cell::RefCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use unicode_normalization::UnicodeNormalization;

use crate::{files, paths};

/// The paths in a folder, by their folded names.
type Listing = HashMap<String, Vec<PathBuf>>;

/// Lists each folder at most once.
#[derive(Debug, Default)]
pub struct Spellings(RefCell<HashMap<PathBuf, Listing>>);

impl Spellings {
    /// `path` with its last name as it is stored, if that is another spelling. On a volume that heeds case, an
    /// ASCII name costs one failed `stat`.
    pub fn stored(&self, path: &Path) -> Option<PathBuf> {
        let name = paths::name(path);
        let probe = if name.is_ascii() { other_case(path)? } else { path.to_owned() };
        fs::symlink_metadata(probe).and_then(|_| fs::symlink_metadata(path)).ok()?;
        let mut listings = self.0.borrow_mut();
        let listing = listings.entry(path.parent()?.to_owned()).or_insert_with_key(|folder| list(folder));
        let alike = listing.get(&fold(name))?;
        alike.first().filter(|_| alike.iter().all(|entry| entry != path)).cloned()
    }
}

/// `path` with no symlink in it, and with every name as it is stored.
pub fn real(path: &Path) -> io::Result<PathBuf> {
    let spellings = Spellings::default();
    Ok(fs::canonicalize(path)?.iter().fold(PathBuf::new(), |above, name| {
        let path = above.join(name);
        spellings.stored(&path).unwrap_or(path)
    }))
}

/// The same for all spellings that a volume may take for one: in any case, with accents composed or apart.
pub fn fold(name: &str) -> String {
    if name.is_ascii() {
        name.to_ascii_lowercase()
    } else {
        name.nfd().flat_map(char::to_lowercase).collect()
    }
}

/// `path` with its last name in another case, if that has letters.
pub fn other_case(path: &Path) -> Option<PathBuf> {
    let name = paths::name(path);
    let other =
        [name.to_ascii_uppercase(), name.to_ascii_lowercase()].into_iter().find(|other| other != name)?;
    Some(path.with_file_name(other))
}

fn list(folder: &Path) -> Listing {
    let mut listing = Listing::new();
    for path in files::inside(folder) {
        listing.entry(fold(paths::name(&path))).or_default().push(path);
    }
    listing
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn case_and_accents_fold_but_letters_do_not() {
        assert_eq!(fold("R\u{c9}sum\u{e9}"), fold("re\u{301}sume\u{301}"));
        assert_ne!(fold("r\u{e9}sum\u{e9}"), fold("resume"));
    }
}
