//! The files that a host puts before the model by itself when a session starts.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use base::{Project, paths};
use walkdir::WalkDir;

use crate::{Host, OwnMemory};

#[derive(Debug, Default)]
pub struct Preload {
    pub instructions: Vec<PathBuf>,
    /// One with `paths` in its frontmatter waits until such a path is touched.
    pub rules: Vec<PathBuf>,
    /// The index of the host's own memory.
    pub memory: Option<PathBuf>,
    /// Each skill's main file, of which only the name and the description are given.
    pub skills: Vec<PathBuf>,
}

impl Host {
    /// What a session that starts at the root of `project` is given.
    pub fn preload(self, user: &Path, project: &Project) -> Preload {
        let root = &project.root;
        let skills = adapter!(self, skill_folders(&self.config_dir(user), user, root));
        Preload {
            instructions: self.loaded_instructions(user, root),
            rules: below(&self.rule_folders(user, root), |name| name.ends_with(".md")),
            memory: self.loaded_memory(user, project).pop(),
            skills: below(&skills, |name| name == "SKILL.md"),
        }
    }

    /// The user's `CLAUDE.md` or `AGENTS.md` and those of the project at `root`, with the files that they import.
    pub fn loaded_instructions(self, user: &Path, root: &Path) -> Vec<PathBuf> {
        distinct(adapter!(self, loaded_instructions(&self.config_dir(user), user, root)))
    }

    /// What the host has remembered by itself, in each project.
    pub fn own_memories(self, user: &Path) -> Vec<OwnMemory> {
        adapter!(self, own_memories(&self.config_dir(user)))
    }

    /// The files of its own memory that the host tells a session in `project` about.
    pub fn loaded_memory(self, user: &Path, project: &Project) -> Vec<PathBuf> {
        adapter!(self, loaded_memory(user, project))
    }
}

fn below(folders: &[PathBuf], wanted: fn(&str) -> bool) -> Vec<PathBuf> {
    let walk = |folder| WalkDir::new(folder).follow_links(true).max_depth(4).sort_by_file_name();
    let entries = folders.iter().flat_map(walk).flatten().map(walkdir::DirEntry::into_path);
    distinct(entries.filter(|path| wanted(paths::name(path))))
}

/// Those of `paths` that are files, each once however it is linked.
pub(crate) fn distinct(paths: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut seen = HashSet::new();
    let mut is_new = |path: &PathBuf| fs::canonicalize(path).is_ok_and(|real| seen.insert(real));
    paths.into_iter().filter(|path| path.is_file() && is_new(path)).collect()
}
