//! A folder for each host, with its spec and its adapter. Nothing outside this crate needs to know which host called.

/// Makes [`Host`] of a list of adapters. It is given a `$` for the macro that it writes.
macro_rules! hosts {
    ($d:tt $($folder:ident::$host:ident)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Host { $($host),* }

        impl Host {
            /// Whoever may call a hook.
            pub const CALLERS: [Self; [$(Self::$host),*].len()] = [$(Self::$host),*];
        }

        static SPECS: [Spec; Host::CALLERS.len()] = [$(<$folder::$host as Adapter>::SPEC),*];
        /// How each host shows to the rules, which know none by name.
        pub static PROGRAMS: [HostProgram; Host::CALLERS.len()] = [$(<$folder::$host as Adapter>::SPEC.program),*];

        /// Calls the [`Adapter`] of a host. A program links only the parts that it calls.
        macro_rules! adapter {
            ($d which:expr, $d($d part:tt)*) => {{
                use crate::adapter::Adapter as _;
                match $d which { $(crate::Host::$host => crate::$folder::$host::$d($d part)*),* }
            }};
        }
    };
}

// A payload is taken for the first one's whose marks it bears, so those whose marks are least their own come last.
hosts! { $
    claude::Claude
    codex::Codex
    gemini::Gemini
    grok::Grok
    qwen::Qwen
    opencode::OpenCode
    cursor::Cursor
    vscode::VsCode
    copilot::Copilot
    other::Other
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
mod names;
mod objection;
mod origin;
pub mod past;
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
use base::layout::HostProgram;

use crate::adapter::{Adapter, Spec};
pub use crate::adapter::{RuleFormat, Subagent};
pub use crate::caller::{SERVER, calling_session, is_agents_command, server_folder};
pub use crate::claude::asking::presented_plan;
pub use crate::claude::memory::OwnMemory;
pub use crate::claude::plugin::{
    FROM_PLUGIN, PLUGIN_CHECK, PLUGIN_MANIFEST, PLUGIN_REMOVAL, plugin_files, plugin_installation,
    plugin_is_shadowed,
};
pub use crate::instructions::Preload;
pub use crate::layout::Layout;
pub use crate::names::{AGENTS, AGENTS_WITH_NAMESAKES};
pub use crate::origin::DELEGATED;
pub use crate::recall::recall;
pub use crate::request::Request;
pub use crate::setup::{
    Edit, Fault, LISTEN, Probe, SKILLS, START_PARTS, Setup, StatusLine, Survey, WAKE_STATUS, Wired,
};
pub use crate::transcript::transcripts_under;
pub use crate::variant::{Sign, Variant, Withheld};

/// Assumed where none is named, since old versions of it drop a hook's arguments.
impl Default for Host {
    fn default() -> Self {
        Self::CALLERS[0]
    }
}

impl Host {
    /// Those that can be wired.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::CALLERS.into_iter().filter(|host| !host.spec().settings.is_empty())
    }

    pub(crate) fn spec(self) -> &'static Spec {
        &SPECS[self as usize]
    }

    /// The name used on command lines and in stored data.
    pub fn name(self) -> &'static str {
        self.spec().name
    }

    /// The names of those that can be wired, as a list.
    pub fn names() -> String {
        Self::all().map(Self::name).collect::<Vec<_>>().join(", ")
    }

    /// `hosts` as a sentence offers them, each as `name` has it.
    pub fn either<T: fmt::Display>(hosts: impl Iterator<Item = Self>, name: impl Fn(Self) -> T) -> String {
        hosts.map(|host| name(host).to_string()).collect::<Vec<_>>().join(" or ")
    }

    /// Those whose transcripts can be read, as a sentence offers them.
    pub fn with_transcripts() -> String {
        Self::either(Self::all().filter(|host| host.has_transcripts()), |host| host)
    }

    /// The variables that move the hosts' config folders.
    pub fn folder_variables() -> impl Iterator<Item = &'static str> {
        Self::all().map(|host| host.spec().moved_by).filter(|name| !name.is_empty())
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
        host.with_context(|| format!("unknown host `{name}`: use one of {}", Self::names()))
    }
}
