//! What the guard needs to know about the hosts' own files and programs, without knowing the hosts.

use std::path::{Path, PathBuf};

use crate::paths;
use crate::text::among;

pub trait HostLayout {
    /// What a host keeps at `path`, if anything.
    fn role(&self, path: &Path) -> Option<HostPath>;

    /// The folders outside the project that the user gave the host to work in.
    fn added_folders(&self) -> Vec<PathBuf>;

    /// How changing the settings file at `path` from `before` to `after` would weaken the session, as the
    /// end of a sentence: "would switch off every hook". `None` if it is harmless.
    fn weakening(&self, path: &Path, before: &str, after: &str) -> Option<String>;

    fn programs(&self) -> &'static [HostProgram];

    /// Whether any settings of the host that `program` starts could let it use a tool unasked.
    fn grants_tools(&self, program: &str) -> bool;
}

/// How a host shows on a command line, among the processes and in the user's words. A list has spaces between its names.
#[derive(Debug, Clone, Copy)]
pub struct HostProgram {
    pub names: &'static str,
    /// Another maker's program goes by the same name, so only a prompt among its options shows which is meant.
    pub has_namesake: bool,
    /// A part of the path of its script, where an interpreter runs it.
    pub package: &'static str,
    /// What people call it or its models.
    pub called: &'static str,
    /// The options, variables and settings with which it starts with no hooks.
    pub hookless: &'static str,
    /// Its own commands that can switch hooks off, as the forms of the table of programs.
    pub switches: &'static str,
    /// The options with which it gives one answer, and uses only the tools that it is granted.
    pub answers_with: &'static str,
}

impl HostProgram {
    pub const fn named(names: &'static str, called: &'static str) -> Self {
        Self { names, has_namesake: false, package: "", called, hookless: "", switches: "", answers_with: "" }
    }

    /// Whether a process with these `words` is it, by itself or as the script of an interpreter.
    pub fn is_run_by<'a>(&self, words: impl Iterator<Item = &'a str>) -> bool {
        let name = |word: &'a str| paths::name(Path::new(word));
        let is_script = |word: &'a str| {
            among(name(word).trim_end_matches(".js"), self.names)
                || (!self.package.is_empty() && word.contains(self.package))
        };
        let mut words = words.filter(|word| !word.starts_with('-'));
        words.next().map(name).is_some_and(|program| {
            among(program, self.names) || (among(program, "node bun") && words.next().is_some_and(is_script))
        })
    }
}

/// The process that started a hook.
#[derive(Debug, Clone)]
pub struct Starter {
    pub id: u32,
    /// Its program and its arguments.
    pub words: Vec<String>,
    /// Where it works. Empty if the system does not say.
    pub folder: PathBuf,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HostPath {
    /// The user's settings, hooks and plugins, or a folder that holds them.
    UserSettings,
    /// A project's settings file.
    ProjectSettings,
    /// Plans, memory and skills, which the host expects the agent to write.
    Workspace,
    /// The host's login.
    Credentials,
}
