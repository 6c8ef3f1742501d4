//! The rule files that a host gives the model by itself, which `harness` must not give it again.

use std::path::{Path, PathBuf};

use base::paths;

use crate::Host;

impl Host {
    /// The folders of rules that the host reads in the project at `root`: the user's, then the project's.
    pub fn rule_folders(self, user: &Path, root: &Path) -> Vec<PathBuf> {
        match self {
            Self::Claude => vec![self.config_dir(user).join("rules"), root.join(".claude/rules")],
            Self::Codex => Vec::new(),
        }
    }

    /// Whether the host loads `source`, which starts at `/`, at `~` or in the project.
    pub fn loads_rule(self, source: &Path, user: &Path, root: &Path) -> bool {
        let file = root.join(paths::expand_home(source, user));
        self.rule_folders(user, root).iter().any(|folder| file.starts_with(folder)) && file.is_file()
    }
}
