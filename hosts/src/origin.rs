//! Whether a person started this run of a host, or an agent did.
//!
//! A repository can set a hook's environment, so what is read here may cast doubt on a run but never vouch for it.

use std::path::Path;
use std::{env, io};

use base::files;

use crate::Host;

/// Set on a host that `harness` starts, and on the commands of an agent whose host would not show it otherwise.
pub const DELEGATED: &str = "HARNESS_DELEGATED";

impl Host {
    /// Whether the host that is running this hook was itself started by an agent or by `harness`.
    pub fn is_delegated(self) -> bool {
        let inherited: &[&str] = match self {
            // It gives its hooks the same variables as its commands, so its own say nothing.
            Self::Claude => &[DELEGATED, "CODEX_THREAD_ID"],
            Self::Codex => &[DELEGATED, "CODEX_THREAD_ID", "CLAUDE_CODE_CHILD_SESSION"],
        };
        inherited.iter().any(|name| env::var_os(name).is_some_and(|value| !value.is_empty()))
    }

    /// Whether a hook can wait in the background and wake this session. A headless run would wait for that hook.
    pub fn can_be_woken(self) -> bool {
        self.can_ask() && !self.is_delegated()
    }

    /// At session start, arranges for any host that this session's commands start to count as delegated.
    pub fn mark_commands(self) -> io::Result<()> {
        match env::var_os("CLAUDE_ENV_FILE").filter(|_| self == Self::Claude) {
            Some(file) => files::append_line(Path::new(&file), &format!("export {DELEGATED}=1")),
            None => Ok(()),
        }
    }
}
