//! The instructions that Claude Code loads.

use std::iter;
use std::path::{Path, PathBuf};

use base::{files, paths};

use crate::Host;
use crate::instructions::distinct;

/// How many imports deep Claude Code goes.
const IMPORT_DEPTH: usize = 5;

pub(super) fn loaded(config: &Path, user: &Path, root: &Path) -> Vec<PathBuf> {
    let own = root.ancestors().flat_map(|folder| Host::Claude.instructions(folder));
    let first = distinct(iter::once(config.join("CLAUDE.md")).chain(own));
    let imported = |files: &Vec<PathBuf>| Some(distinct(files.iter().flat_map(|file| imports(file, user))));
    iter::successors(Some(first), imported).take(IMPORT_DEPTH + 1).flatten().collect()
}

/// The paths that a file names with `@`, outside its code blocks.
fn imports(file: &Path, user: &Path) -> Vec<PathBuf> {
    let text = files::read_text(file).ok().flatten().unwrap_or_default();
    let words = text.split("```").step_by(2).flat_map(str::split_whitespace);
    let named = words.filter_map(|word| word.strip_prefix('@'));
    named
        .map(|name| paths::normalize(&file.with_file_name("").join(paths::expand_home(name.as_ref(), user))))
        .collect()
}
