//! The rule files that a host gives the model by itself, which `harness` must not give it again.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use base::paths;

use crate::{Host, RuleFormat};

impl Host {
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
        self.spec()
            .instructions
            .split(' ')
            .map(|name| folder.join(name))
            .filter(|file| file.is_file())
            .collect()
    }

    /// The file with which a project gives the host a subagent, if it takes one: its path from the root, and its text.
    pub fn subagent_file(self, agent: &crate::Subagent) -> Option<(PathBuf, String)> {
        adapter!(self, subagent_file(agent))
    }
}
