//! The paths that a Markdown file points at, and which of them lead nowhere.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use base::paths;
use memory::frontmatter::Document;
use percent_encoding::percent_decode_str;
use pulldown_cmark::{Event, LinkType, Options, Parser, Tag};

use crate::git;

/// A path as it was written.
enum Pointer {
    Link(String),
    /// `[[name]]`, which names a note.
    Note(String),
    /// `@path`, which a host reads in.
    Import(String),
    /// Something in backticks, which may be a path.
    Code(String),
}

/// All that a `[[link]]` may call one of `files`: its name in lower case, with any number of the folders above it.
pub(super) fn note_names(files: &[PathBuf]) -> HashSet<String> {
    let endings = |file: &PathBuf| {
        let path = file.to_string_lossy().to_lowercase();
        path.match_indices('/').map(|(slash, _)| path[slash + 1..].to_owned()).collect::<Vec<_>>()
    };
    files.iter().flat_map(endings).collect()
}

/// The links of a file in the store that lead nowhere. Others may be meant from some project's root, so only
/// absolute ones and those to Markdown count.
pub(super) fn dead_in_store(file: &Path, notes: &HashSet<String>, user: &Path) -> Vec<String> {
    dead(file, |pointer| match pointer {
        Pointer::Link(path) => {
            (path.starts_with(['/', '~']) || path.ends_with(".md")) && !beside(file, path, user).exists()
        }
        Pointer::Note(name) => {
            !notes.contains(&format!("{}.md", name.trim_end_matches(".md").to_lowercase()))
        }
        Pointer::Import(_) | Pointer::Code(_) => false,
    })
}

/// The links, imports and paths in a file of the project at `root` that lead nowhere.
pub(super) fn dead_in_project(file: &Path, root: &Path, user: &Path) -> Vec<String> {
    let is_gone =
        |path: &str| !beside(file, path, user).exists() && !root.join(path.trim_start_matches('/')).exists();
    // What git ignores is made by a build, and need not be there.
    let is_ignored = |path: &str| git::ask(root, &["check-ignore", "--no-index", "--", path]).is_ok();
    dead(file, |pointer| match pointer {
        Pointer::Link(path) | Pointer::Import(path) => is_gone(path),
        Pointer::Code(path) => is_path_in(root, path) && is_gone(path) && !is_ignored(path),
        Pointer::Note(_) => false,
    })
}

fn dead(file: &Path, is_dead: impl Fn(&Pointer) -> bool) -> Vec<String> {
    let body = Document::read(file).map(|document| document.body).unwrap_or_default();
    let written = |pointer| match pointer {
        Pointer::Note(name) => format!("[[{name}]]"),
        Pointer::Link(path) | Pointer::Import(path) | Pointer::Code(path) => path,
    };
    let mut dead: Vec<_> = pointers(&body).into_iter().filter(is_dead).map(written).collect();
    dead.sort();
    dead.dedup();
    dead
}

fn pointers(body: &str) -> Vec<Pointer> {
    let (mut pointers, mut in_block) = (Vec::new(), false);
    for event in pulldown_cmark::TextMergeStream::new(Parser::new_ext(body, Options::ENABLE_WIKILINKS)) {
        let was_in_block = std::mem::replace(&mut in_block, matches!(event, Event::Start(Tag::CodeBlock(_))));
        match event {
            Event::Start(Tag::Link { link_type, dest_url, .. } | Tag::Image { link_type, dest_url, .. }) => {
                let path = percent_decode_str(dest_url.split(['#', '?']).next().unwrap_or_default())
                    .decode_utf8_lossy();
                match link_type {
                    _ if path.is_empty() || path.contains(':') || path.starts_with("//") => {}
                    LinkType::Email => {}
                    LinkType::WikiLink { .. } => pointers.push(Pointer::Note(path.into())),
                    _ => pointers.push(Pointer::Link(path.into())),
                }
            }
            Event::Code(code) => {
                pointers.extend(code.split(':').next().map(|path| Pointer::Code(path.into())))
            }
            Event::Text(text) if !was_in_block => {
                let imports = text
                    .split_whitespace()
                    .filter_map(|word| word.trim_end_matches(['.', ',']).strip_prefix('@'));
                pointers.extend(
                    imports.filter(|path| path.ends_with(".md")).map(|path| Pointer::Import(path.into())),
                );
            }
            _ => {}
        }
    }
    pointers
}

fn beside(file: &Path, path: &str, user: &Path) -> PathBuf {
    file.with_file_name("").join(paths::expand_home(path.as_ref(), user))
}

/// Whether `text` names one file in a folder that the project has. `origin/main` and `src/*.rs` do not.
fn is_path_in(root: &Path, text: &str) -> bool {
    let is_plain = text.chars().all(|c| c.is_alphanumeric() || "/._-".contains(c)) && !text.contains("..");
    let in_folder =
        text.split_once('/').is_some_and(|(folder, _)| !folder.is_empty() && root.join(folder).is_dir());
    is_plain && in_folder && Path::new(text).extension().is_some()
}
