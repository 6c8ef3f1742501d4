//! The rule files that a host gives the model by itself, which `harness` must not give it again.

use std::path::{Path, PathBuf};

use base::paths;

use crate::Host;

impl Host {
    /// The folders of rules that the host reads in the project at `root`: the user's, then the project's.
    pub fn rule_folders(self, user: &Path, root: &Path) -> Vec<PathBuf> {
        adapter!(self, rule_folders(&self.config_dir(user), root))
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
