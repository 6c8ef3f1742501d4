//! Choosing a host to review another's work, and knowing when none could be started from here.

use std::env;
use std::path::Path;

use crate::{Host, settings};

/// Set on an agent's commands by a host whose sandbox they run in.
const SANDBOXED: [&str; 3] = ["CODEX_SANDBOX", "CODEX_SANDBOX_NETWORK_DISABLED", "SANDBOX_RUNTIME"];

impl Host {
    /// The host whose agent is running this process, as far as its environment shows.
    pub fn running_us() -> Option<Self> {
        let signs = [("CODEX_THREAD_ID", Self::Codex), ("CLAUDECODE", Self::Claude)];
        signs.into_iter().find(|(name, _)| is_set(name)).map(|(_, host)| host)
    }

    pub fn other(self) -> Self {
        match self {
            Self::Claude => Self::Codex,
            Self::Codex => Self::Claude,
        }
    }

    pub fn is_on_path(self) -> bool {
        env::split_paths(&env::var_os("PATH").unwrap_or_default())
            .any(|folder| folder.join(self.name()).is_file())
    }

    /// Who makes the models that it usually runs.
    pub fn family(self) -> &'static str {
        match self {
            Self::Claude => "anthropic",
            Self::Codex => "openai",
        }
    }

    /// The model that the user's own settings name, or else a strong one.
    pub fn usual_model(self, user: &Path) -> String {
        let files = self.user_settings(&self.config_dir(user));
        let named =
            files.iter().find_map(|file| Some(settings::load(file).ok()?["model"].as_str()?.to_owned()));
        named.unwrap_or_else(|| if self == Self::Claude { "opus" } else { "gpt-5.5" }.to_owned())
    }
}

/// Whether this process is in a host's sandbox, from which another host could reach neither its model nor its files.
pub fn is_sandboxed() -> bool {
    SANDBOXED.into_iter().any(is_set)
}

fn is_set(name: &str) -> bool {
    env::var_os(name).is_some_and(|value| !value.is_empty())
}
