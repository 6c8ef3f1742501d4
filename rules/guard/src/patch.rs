//! Git's patches, and whether the change in one has arrived somewhere by another route.

use std::collections::{BTreeMap, HashSet};

/// Options for a patch with nothing but its changes, made by no program that the repository names.
pub const OPTIONS: &[&str] =
    &["-p", "-U0", "--no-prefix", "--full-index", "--no-color", "--no-ext-diff", "--no-textconv"];

#[derive(Debug, Default)]
pub struct Hunk<'a> {
    pub file: &'a str,
    /// Where it starts in the new text. A binary file has no lines, and adds the id of its new content.
    pub line: Option<usize>,
    pub added: Vec<&'a str>,
    removed: Vec<&'a str>,
}

pub fn hunks(patch: &str) -> Vec<Hunk<'_>> {
    let (mut hunks, mut file, mut blob, mut in_hunk) = (Vec::new(), "", "", false);
    for line in patch.lines() {
        if let Some(names) = line.strip_prefix("diff --git ") {
            // But for a rename, the two names are the same.
            (file, in_hunk) = (names.get(..names.len() / 2).unwrap_or(names), false);
        } else if line.starts_with("@@") {
            let start =
                line.split_once('+').and_then(|(_, range)| range.split([',', ' ']).next()?.parse().ok());
            hunks.push(Hunk { file, line: start.or(Some(1)), ..Hunk::default() });
            in_hunk = true;
        } else if let Some(hunk) = hunks.last_mut().filter(|_| in_hunk) {
            hunk.added.extend(line.strip_prefix('+'));
            hunk.removed.extend(line.strip_prefix('-'));
        } else if let Some(name) = line.strip_prefix("+++ ").filter(|name| *name != "/dev/null") {
            file = name.trim_matches(['"', '\t']);
        } else if let Some(ids) = line.strip_prefix("index ") {
            blob = ids.split(['.', ' ']).nth(2).unwrap_or_default();
        } else if line.starts_with("Binary files ") {
            hunks.push(Hunk { file, added: vec![blob], ..Hunk::default() });
        }
    }
    hunks
}

/// The lines with anything on them that are added to a file, and removed from it.
#[derive(Debug, Default)]
pub struct PatchLines<'a> {
    added: HashSet<&'a str>,
    removed: HashSet<&'a str>,
}

pub fn by_file(patch: &str) -> BTreeMap<&str, PatchLines<'_>> {
    let mut files = BTreeMap::<_, PatchLines>::new();
    for hunk in hunks(patch) {
        let lines = files.entry(hunk.file).or_default();
        for (all, more) in [(&mut lines.added, hunk.added), (&mut lines.removed, hunk.removed)] {
            all.extend(more.into_iter().map(str::trim).filter(|line| !line.is_empty()));
        }
    }
    files.retain(|_, lines| !lines.added.is_empty() || !lines.removed.is_empty());
    files
}

impl PatchLines<'_> {
    /// Whether `other` makes all of the changes that this makes.
    pub fn are_within(&self, other: &Self) -> bool {
        self.added.is_subset(&other.added)
            && (!self.added.is_empty() || self.removed.is_subset(&other.removed))
    }

    /// Whether a file that holds `text` has this change.
    pub fn are_in(&self, text: &str) -> bool {
        let present: HashSet<_> = text.lines().map(str::trim).collect();
        if self.added.is_empty() { !self.removed.is_subset(&present) } else { self.added.is_subset(&present) }
    }
}
