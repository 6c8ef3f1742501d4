//! The files that a host puts before the model by itself when a session starts.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, iter};

use base::{Project, files, paths};
use walkdir::WalkDir;

use crate::Host;

/// How many imports deep Claude Code goes.
const IMPORT_DEPTH: usize = 5;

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
        let (config, root) = (self.config_dir(user), &project.root);
        let skills = match self {
            Self::Claude => vec![config.join("skills"), root.join(".claude/skills")],
            Self::Codex => {
                let shared = [user, root].map(|folder| folder.join(".agents/skills"));
                [config.join("skills"), root.join(".codex/skills")].into_iter().chain(shared).collect()
            }
        };
        Preload {
            instructions: self.loaded_instructions(user, root),
            rules: below(&self.rule_folders(user, root), |name| name.ends_with(".md")),
            memory: self.loaded_memory(user, project).pop(),
            skills: below(&skills, |name| name == "SKILL.md"),
        }
    }

    /// The user's `CLAUDE.md` or `AGENTS.md` and those of the project at `root`, with the files that they import.
    pub fn loaded_instructions(self, user: &Path, root: &Path) -> Vec<PathBuf> {
        let config = self.config_dir(user);
        distinct(match self {
            Self::Claude => claude_instructions(&config, user, root),
            Self::Codex => [&config, root].into_iter().filter_map(codex_instructions).collect(),
        })
    }
}

fn codex_instructions(folder: &Path) -> Option<PathBuf> {
    ["AGENTS.override.md", "AGENTS.md"].into_iter().map(|name| folder.join(name)).find(|file| file.is_file())
}

fn claude_instructions(config: &Path, user: &Path, root: &Path) -> Vec<PathBuf> {
    let names = ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"];
    let own = root.ancestors().flat_map(|folder| names.map(|name| folder.join(name)));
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

fn below(folders: &[PathBuf], wanted: fn(&str) -> bool) -> Vec<PathBuf> {
    let walk = |folder| WalkDir::new(folder).follow_links(true).max_depth(4).sort_by_file_name();
    let entries = folders.iter().flat_map(walk).flatten().map(walkdir::DirEntry::into_path);
    distinct(entries.filter(|path| wanted(paths::name(path))))
}

/// Those of `paths` that are files, each once however it is linked.
fn distinct(paths: impl IntoIterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut seen = HashSet::new();
    let mut is_new = |path: &PathBuf| fs::canonicalize(path).is_ok_and(|real| seen.insert(real));
    paths.into_iter().filter(|path| path.is_file() && is_new(path)).collect()
}
