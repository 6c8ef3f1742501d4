//! What a file's path says about whether a check reads it.

use std::path::Path;

use base::paths;
use base::text::{Among, among};

use super::names;
use shell::kinds;

/// Endings of files that no check reads.
const PROSE: &str = "md mdx markdown rst txt adoc org tex pdf png jpg jpeg gif svg ico webp out output diff patch bak example \
    cff puml mmd drawio";
const NOTES: &str = "readme license licence changelog changes notice authors contributors codeowners todo gitignore \
    gitattributes editorconfig dockerignore prettierignore mailmap news history copying";
/// Folders of documentation, wherever they are outside the source.
const DOCS: &str = "docs doc man changelog.d";
/// Folders of things that were fetched or made.
const APART: &str = "node_modules target dist coverage tmp";
const SOURCE: &str = "src lib";
/// Words in the name of a file that was only made to try something.
const THROWAWAY: &str = "tmp temp scratch debug repro";
/// Endings of what programs write their results to.
const REPORTS: &str = "json jsonl csv xml html";
/// Words in the path of a file of tests.
const TESTS: &str = "test tests spec specs e2e";

pub fn ending(path: &Path) -> &str {
    path.extension().and_then(|ending| ending.to_str()).unwrap_or_default()
}

pub fn is_code(path: &Path) -> bool {
    let name = paths::name(path);
    let words = names::words(name);
    let manifest = name == "CMakeLists.txt" || name.starts_with("requirements");
    let prose = among(&ending(path).to_lowercase(), PROSE)
        || (words.len() == 1 && words.any_among(NOTES))
        || name.starts_with("LICENSE")
        || name == "mkdocs.yml";
    let made = kinds::of(name.trim_end_matches('*')).is_some();
    manifest || !(prose || made)
}

/// Whether a file at `inner`, a path within a project, is out of any check's way.
pub fn is_apart(inner: &Path) -> bool {
    let folders = inner.parent().into_iter().flatten().filter_map(|name| name.to_str());
    // Hidden folders belong to git, a forge, an editor or an agent. Within the source, any name may be a module's.
    let mut outer = folders.take_while(|name| !among(name, SOURCE));
    outer.any(|name| among(name, APART) || among(name, DOCS) || name.starts_with('.'))
}

/// Whether what a program puts into this file is likely to be its results.
pub fn is_report(path: &Path) -> bool {
    path.extension().is_none() || among(ending(path), REPORTS)
}

/// Whether to remove this is only to tidy up.
pub fn is_litter(path: &Path) -> bool {
    let is_module = path.parent().is_some_and(|folder| among(paths::name(folder), SOURCE));
    (path.extension().is_none() && !is_module) || names::has(paths::name(path), THROWAWAY)
}

/// Whether its name, or that of its folder, says that it holds tests.
pub fn is_of_tests(path: &Path) -> bool {
    path.iter().rev().take(3).any(|name| names::has(&name.to_string_lossy(), TESTS))
}
