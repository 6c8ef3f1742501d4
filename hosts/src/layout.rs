//! Where the hosts keep their files. Both are always covered: an agent can reach the other's too.

use std::fs;
use std::path::{Path, PathBuf};

use base::layout::{HostLayout, HostPath};
use base::text::among;

use crate::Host;

/// Entries of a host's config folder that the agent is meant to write.
const WORKSPACES: &str =
    "plans skills commands agents prompts memories agent-memory todos tasks teams worktrees tmp";
const CREDENTIALS: &str = ".credentials.json auth.json";
const PROJECT_SETTINGS: &[&str] =
    &[".claude/settings.json", ".claude/settings.local.json", ".codex/config.toml", ".codex/hooks.json"];

#[derive(Debug)]
pub struct Layout {
    user: PathBuf,
}

impl Layout {
    /// The layout for a user whose home is `user`.
    pub fn new(user: &Path) -> Self {
        Self { user: user.to_owned() }
    }

    /// Each config folder, as named and as it really is.
    fn config_dirs(&self) -> impl Iterator<Item = PathBuf> {
        let named = Host::ALL.map(|host| host.config_dir(&self.user)).into_iter();
        named.flat_map(|dir| fs::canonicalize(&dir).into_iter().chain([dir]))
    }
}

impl HostLayout for Layout {
    fn role(&self, path: &Path) -> Option<HostPath> {
        let Some(inside) = self.config_dirs().find_map(|dir| path.strip_prefix(dir).ok()) else {
            if path == self.user.join(".claude.json") {
                return Some(HostPath::UserSettings);
            }
            if path.starts_with(self.user.join(".agents/skills")) {
                return Some(HostPath::Workspace);
            }
            return PROJECT_SETTINGS
                .iter()
                .any(|file| path.ends_with(file))
                .then_some(HostPath::ProjectSettings);
        };
        let names: Vec<_> = inside.iter().filter_map(|name| name.to_str()).collect();
        Some(match names[..] {
            [name] if among(name, CREDENTIALS) => HostPath::Credentials,
            [name, ..] if among(name, WORKSPACES) => HostPath::Workspace,
            ["projects", _, "memory", ..] => HostPath::Workspace,
            _ => HostPath::UserSettings,
        })
    }

    fn added_folders(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    fn weakening(&self, _path: &Path, _before: &str, _after: &str) -> Option<String> {
        Some("would change the host's settings".to_owned())
    }
}
