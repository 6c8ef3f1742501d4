//! What a host gives the model by itself, which `harness` must not give it again: instructions, rules, memory and skills.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};

use base::{Project, paths};
use walkdir::WalkDir;

use crate::{Host, OwnMemory, RuleFormat};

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

    /// Where the host keeps rules for the project at `root`: the user's, then the project's.
    pub fn rule_places(self, user: &Path, root: &Path) -> Vec<(PathBuf, RuleFormat)> {
        adapter!(self, rule_places(&self.config_dir(user), root))
    }

    /// Those that it reads with no plugin.
    pub(crate) fn rule_folders(self, user: &Path, root: &Path) -> Vec<PathBuf> {
        let places = self.rule_places(user, root).into_iter();
        places.filter(|(_, format)| *format != RuleFormat::Hookify).map(|(folder, _)| folder).collect()
    }

    /// The folders of Markdown that any host's agent follows, in a project's root or the user's home.
    pub fn guides(top: &Path) -> BTreeSet<PathBuf> {
        Self::all().flat_map(|host| host.spec().guides.split(' ')).map(|folder| top.join(folder)).collect()
    }

    /// Whether any host reads a file of this name, in whatever case, as instructions.
    pub fn is_instructions(name: &str) -> bool {
        let mut files = Self::all().flat_map(|host| host.spec().instructions.split(' '));
        files.any(|file| file.rsplit('/').next().is_some_and(|it| it.eq_ignore_ascii_case(name)))
    }

    /// Whether the host loads `source`, which starts at `/`, at `~` or in the project.
    pub fn loads_rule(self, source: &Path, user: &Path, root: &Path) -> bool {
        let file = root.join(paths::expand_home(source, user));
        let in_folder = self.rule_folders(user, root).iter().any(|folder| file.starts_with(folder));
        let is_enforced = || adapter!(self, enforces(&file, user, root));
        let is_instructions = || {
            let real = |file: &Path| file.canonicalize().ok();
            self.loaded_instructions(user, root).iter().any(|loaded| real(loaded) == real(&file))
        };
        file.is_file() && (in_folder || is_enforced() || is_instructions())
    }

    /// The files in `folder` that the host reads as instructions.
    pub fn instructions(self, folder: &Path) -> Vec<PathBuf> {
        let files = self.spec().instructions.split(' ').map(|name| folder.join(name));
        files.filter(|file| file.is_file()).collect()
    }

    /// The file with which a project gives the host a subagent, if it takes one: its path from the root, and its text.
    pub fn subagent_file(self, agent: &crate::Subagent) -> Option<(PathBuf, String)> {
        adapter!(self, subagent_file(agent))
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
