//! Claude Code's own memory: a folder for each project, with one file a note and an index that it loads.

use std::path::{Path, PathBuf};

use base::{Project, files};
use walkdir::{DirEntry, WalkDir};

use crate::Host;

/// How much of the index the host loads.
const INDEX_LINES: usize = 200;

#[derive(Debug)]
pub struct OwnMemory {
    pub index: PathBuf,
    pub notes: Vec<PathBuf>,
    /// The project's folder, if it is still there.
    pub root: Option<PathBuf>,
    /// The host's name for that folder.
    pub slug: String,
}

pub(super) fn all(folder: &Path) -> Vec<OwnMemory> {
    let mut projects: Vec<_> = files::inside(&folder.join("projects")).collect();
    projects.sort();
    let memory = |project: PathBuf| {
        let (index, slug) = (index_in(&project), base::paths::name(&project).to_owned());
        let files = WalkDir::new(index.parent().filter(|folder| folder.is_dir())?).sort_by_file_name();
        let mut notes: Vec<_> = files.into_iter().flatten().map(DirEntry::into_path).collect();
        notes.retain(|file| *file != index && file.extension().is_some_and(|ending| ending == "md"));
        Some(OwnMemory { root: folder_called(&slug, Path::new("/")), index, notes, slug })
    };
    projects.into_iter().filter_map(memory).collect()
}

pub(super) fn loaded(user: &Path, project: &Project) -> Vec<PathBuf> {
    if super::settings(user, &project.root).find_map(|it| it["autoMemoryEnabled"].as_bool()) == Some(false) {
        return Vec::new();
    }
    let projects = Host::Claude.config_dir(user).join("projects");
    let index = index_in(&projects.join(slug(&project.main_root())));
    let text = files::read_text(&index).ok().flatten().unwrap_or_default();
    let linked = text.lines().take(INDEX_LINES).filter_map(|line| line.split_once("](")?.1.split_once(')'));
    let linked = linked.map(|(name, _)| base::paths::normalize(&index.with_file_name(name)));
    linked.chain((!text.is_empty()).then(|| index.clone())).collect()
}

fn index_in(project: &Path) -> PathBuf {
    project.join("memory/MEMORY.md")
}

fn slug(folder: &Path) -> String {
    folder.to_string_lossy().replace(|c: char| !c.is_ascii_alphanumeric(), "-")
}

/// A slug does not say which of its dashes were slashes, so the disk is asked.
fn folder_called(wanted: &str, within: &Path) -> Option<PathBuf> {
    let found = files::inside(within).filter_map(|child| match wanted.strip_prefix(&slug(&child))? {
        "" => Some(child),
        rest => rest.starts_with('-').then(|| folder_called(wanted, &child))?,
    });
    found.min()
}
