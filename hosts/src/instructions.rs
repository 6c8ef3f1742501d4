//! The rule files that a host gives the model by itself, which `harness` must not give it again.

use std::path::{Path, PathBuf};

use base::{files, paths};
use serde_json::Value;

use crate::Host;
use crate::settings::Format;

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
        let in_folder = self.rule_folders(user, root).iter().any(|folder| file.starts_with(folder));
        let is_hookifys = || paths::name(&file).starts_with("hookify.") && self.runs_hookify(user, root);
        let is_instructions = || {
            let real = |file: &Path| file.canonicalize().ok();
            self.loaded_instructions(user, root).iter().any(|loaded| real(loaded) == real(&file))
        };
        file.is_file() && (in_folder || is_hookifys() || is_instructions())
    }

    fn runs_hookify(self, user: &Path, root: &Path) -> bool {
        let enabled = |settings: Value| {
            let mut plugins = settings["enabledPlugins"].as_object()?.iter();
            plugins.find(|(name, _)| name.starts_with("hookify@"))?.1.as_bool()
        };
        self.claude_settings(user, root).find_map(enabled).unwrap_or(false)
    }

    /// Claude Code's settings in the project at `root`, those that win first. Codex has none of them.
    pub(crate) fn claude_settings(self, user: &Path, root: &Path) -> impl Iterator<Item = Value> {
        let [shared, local] = self.project_settings().map(|name| root.join(name));
        let files = [local, shared].into_iter().chain(self.user_settings(&self.config_dir(user)));
        let files = files.filter(move |_| self == Self::Claude);
        files.filter_map(|file| Format::Claude.parse(&files::read_text(&file).ok()??).ok())
    }
}
