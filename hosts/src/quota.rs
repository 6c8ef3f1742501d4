//! How much of the person's plan is used, as far as each host says.

use std::io::Read;
use std::path::PathBuf;

use base::{Home, Time};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Host;

/// Claude Code's names for its windows, with their minutes.
const CLAUDE_WINDOWS: [(&str, u64); 2] = [("five_hour", 5 * 60), ("seven_day", 7 * 24 * 60)];

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Window {
    pub host: String,
    pub minutes: u64,
    pub used_percent: f64,
    pub resets: Option<Time>,
}

/// The session whose status line is being drawn.
#[derive(Debug, Clone, PartialEq)]
pub struct Viewer {
    pub host: Host,
    pub session: String,
    pub folder: Option<PathBuf>,
    pub(crate) windows: Vec<Window>,
}

impl Viewer {
    /// Reads what Claude Code gives a status line, and no further.
    pub fn read(input: impl Read) -> Option<Self> {
        let told: Value = serde_json::Deserializer::from_reader(input).into_iter().next()?.ok()?;
        let window = |(name, minutes): (&str, u64)| {
            Window::new(Host::Claude, minutes, &told["rate_limits"][name], "used_percentage")
        };
        told.is_object().then(|| Self {
            host: Host::Claude,
            session: told["session_id"].as_str().unwrap_or_default().to_owned(),
            folder: told["workspace"]["project_dir"].as_str().or(told["cwd"].as_str()).map(PathBuf::from),
            windows: CLAUDE_WINDOWS.into_iter().filter_map(window).collect(),
        })
    }
}

impl Window {
    pub(crate) fn new(host: Host, minutes: u64, told: &Value, used: &str) -> Option<Self> {
        let resets = told["resets_at"].as_i64().and_then(|seconds| Time::from_timestamp(seconds, 0));
        Some(Self { host: host.name().to_owned(), minutes, used_percent: told[used].as_f64()?, resets })
    }
}

/// The windows that have not yet begun anew. `transcripts` are those of the live sessions.
pub fn windows(home: &Home, viewer: Option<&Viewer>, transcripts: Vec<PathBuf>) -> Vec<Window> {
    let mut all: Vec<_> =
        Host::all().flat_map(|host| adapter!(host, quota(home, viewer, &transcripts))).collect();
    all.retain(|window| window.resets.is_none_or(|resets| resets > chrono::Utc::now()));
    all
}
