//! A folder for each host, with its spec and its adapter. Nothing outside this crate needs to know which host called.

/// Calls the [`Adapter`] of `$host`. A program links only the parts that it calls.
macro_rules! adapter {
    ($host:expr, $($part:tt)*) => {{
        use $crate::adapter::Adapter as _;
        match $host {
            $crate::Host::Claude => $crate::claude::Claude::$($part)*,
            $crate::Host::Codex => $crate::codex::Codex::$($part)*,
            $crate::Host::Gemini => $crate::gemini::Gemini::$($part)*,
            $crate::Host::Copilot => $crate::copilot::Copilot::$($part)*,
            $crate::Host::Grok => $crate::grok::Grok::$($part)*,
            $crate::Host::Qwen => $crate::qwen::Qwen::$($part)*,
            $crate::Host::OpenCode => $crate::opencode::OpenCode::$($part)*,
            $crate::Host::Cursor => $crate::cursor::Cursor::$($part)*,
            $crate::Host::VsCode => $crate::vscode::VsCode::$($part)*,
            $crate::Host::Other => $crate::other::Other::$($part)*,
        }
    }};
}

mod claude;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod grok;
mod opencode;
mod other;
mod qwen;
mod vscode;

mod adapter;
mod caller;
pub mod headless;
mod instructions;
mod json;
mod layout;
mod lifetime;
#[cfg(test)]
mod manual;
mod memo;
mod origin;
pub mod past;
mod preload;
pub mod quota;
mod recall;
mod reply;
mod request;
mod rows;
mod settings;
mod setup;
mod tools;
mod transcript;
pub mod usage;
mod variant;
mod wire;

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result};

use crate::adapter::Spec;
pub use crate::adapter::Subagent;
pub use crate::caller::{SERVER, calling_session, is_agents_command, server_folder};
pub use crate::claude::memory::OwnMemory;
pub use crate::claude::plan::presented_plan;
pub use crate::layout::Layout;
pub use crate::origin::DELEGATED;
pub use crate::preload::Preload;
pub use crate::recall::recall;
pub use crate::request::Request;
pub use crate::setup::{
    Edit, FROM_PLUGIN, Fault, LISTEN, PLUGIN_MANIFEST, Probe, SKILLS, START_PARTS, Setup, StatusLine, Survey,
    WAKE_STATUS, Wired, plugin_files, plugin_is_shadowed,
};
pub use crate::transcript::transcripts_under;
pub use crate::variant::{Sign, Variant, Withheld};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Host {
    /// Assumed where none is named, since old versions of it drop a hook's arguments.
    #[default]
    Claude,
    Codex,
    Gemini,
    Copilot,
    Grok,
    Qwen,
    OpenCode,
    Cursor,
    VsCode,
    Other,
}

impl Host {
    /// Whoever may call a hook.
    pub const CALLERS: [Self; 10] = {
        use Host::*;
        [Claude, Codex, Gemini, Copilot, Grok, Qwen, OpenCode, Cursor, VsCode, Other]
    };

    /// Those that can be wired.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::CALLERS.into_iter().filter(|host| !host.spec().settings.is_empty())
    }

    pub(crate) fn spec(self) -> &'static Spec {
        const SPECS: [Spec; Host::CALLERS.len()] = {
            let (mut specs, mut next) = ([Spec::USUAL; Host::CALLERS.len()], 0);
            while next < specs.len() {
                specs[Host::CALLERS[next] as usize] = adapter!(Host::CALLERS[next], SPEC);
                next += 1;
            }
            specs
        };
        &SPECS[self as usize]
    }

    /// The name used on command lines and in stored data.
    pub fn name(self) -> &'static str {
        self.spec().name
    }

    /// What a person who wires it should know.
    pub fn caveats(self) -> impl Iterator<Item = &'static str> {
        let untried =
            (!self.spec().is_run).then_some("Its wiring follows its manual, and has not been tried in it.");
        untried.into_iter().chain(Some(self.spec().caveat).filter(|it| !it.is_empty()))
    }

    /// The host whose settings wire this one.
    pub fn wired_through(self) -> Self {
        let spec = self.spec();
        spec.also_runs.first().copied().filter(|_| spec.settings.is_empty()).unwrap_or(self)
    }

    /// The host's config folder, for a user whose home is `user`.
    pub fn config_dir(self, user: &Path) -> PathBuf {
        let Spec { folder, moved_by, .. } = self.spec();
        let moved = Some(moved_by).filter(|name| !name.is_empty()).and_then(std::env::var_os);
        moved.filter(|dir| !dir.is_empty()).map_or_else(|| user.join(folder), PathBuf::from)
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.spec().title)
    }
}

impl FromStr for Host {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        let host = Self::CALLERS.into_iter().find(|host| host.name().eq_ignore_ascii_case(name));
        let names = || Self::all().map(Self::name).collect::<Vec<_>>().join(", ");
        host.with_context(|| format!("unknown host `{name}`: use one of {}", names()))
    }
}
