//! One adapter per host. Nothing outside this crate needs to know which host called.

mod answers;
mod caller;
mod claude;
mod codex;
pub mod headless;
mod instructions;
mod json;
mod layout;
mod lifetime;
mod origin;
mod own_memory;
pub mod past;
mod plan;
mod preload;
pub mod quota;
mod recall;
mod reply;
mod rows;
mod settings;
mod setup;
mod subagent;
mod transcript;
pub mod usage;
mod variant;
mod wire;

use std::fmt;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use anyhow::{Context, Result};
use base::{Event, Reply};

pub use crate::caller::{SERVER, calling_session, is_agents_command, server_folder};
pub use crate::layout::Layout;
pub use crate::origin::DELEGATED;
pub use crate::own_memory::OwnMemory;
pub use crate::plan::presented_plan;
pub use crate::preload::Preload;
pub use crate::recall::recall;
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
}

/// A payload that a hook has a part in.
#[derive(Debug)]
pub struct Request {
    pub event: Event,
    /// The scratch folder that `harness doctor` wants this call's data written to.
    pub probe: Option<PathBuf>,
    host: Host,
    /// The host's name for the event, which the reply must repeat.
    pub name: String,
}

impl Host {
    pub const ALL: [Self; 2] = [Self::Claude, Self::Codex];

    /// The name used on command lines and in stored data.
    pub fn name(self) -> &'static str {
        match self {
            Self::Claude => "claude",
            Self::Codex => "codex",
        }
    }

    /// The host that runs `model`, going by its name.
    pub fn for_model(model: &str) -> Self {
        let is_openais =
            ["gpt", "codex", "o3", "o4"].iter().any(|start| model.to_lowercase().starts_with(start));
        if is_openais { Self::Codex } else { Self::Claude }
    }

    /// A model that is good enough to read short texts, at the lowest price.
    pub fn cheap_model(self) -> &'static str {
        match self {
            Self::Claude => "claude-haiku-5-5",
            Self::Codex => "gpt-6-luna",
        }
    }

    /// Reads a hook's standard input. `None` is an event that means nothing to `harness`.
    pub fn parse(self, payload: &[u8]) -> Result<Option<Request>> {
        let mut payload: wire::Payload = json::decode(payload).context("unreadable payload")?;
        let (name, probe) = (payload.hook_event_name.clone(), payload.harness_probe.take());
        let event = match self {
            Self::Claude => claude::payload::event(payload),
            Self::Codex => codex::payload::event(payload),
        };
        Ok(event?.map(|event| Request { event, probe, host: self, name }))
    }

    /// The host's config folder, for a user whose home is `user`.
    pub fn config_dir(self, user: &Path) -> PathBuf {
        let (variable, default) = match self {
            Self::Claude => ("CLAUDE_CONFIG_DIR", ".claude"),
            Self::Codex => ("CODEX_HOME", ".codex"),
        };
        std::env::var_os(variable)
            .filter(|dir| !dir.is_empty())
            .map_or_else(|| user.join(default), PathBuf::from)
    }
}

impl Request {
    /// Whether context in the reply is known to reach the model. News is given once, so it waits for such a reply.
    pub fn reaches_model(&self) -> bool {
        self.event.moment.carries_context() && self.name != "PreSkillShellCommand"
    }

    /// The one line to print, in exactly the form that the host accepts, or `None` for silence.
    pub fn answer(&self, reply: &Reply) -> Option<String> {
        reply::render(self, reply)
    }
}

impl fmt::Display for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Claude => "Claude Code",
            Self::Codex => "Codex",
        })
    }
}

impl FromStr for Host {
    type Err = anyhow::Error;

    fn from_str(name: &str) -> Result<Self> {
        let host = Self::ALL.into_iter().find(|host| host.name().eq_ignore_ascii_case(name));
        host.with_context(|| format!("unknown host `{name}`: use claude or codex"))
    }
}
