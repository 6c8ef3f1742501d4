//! How much of the person's plan is used, as far as each host says.

use std::path::PathBuf;

use base::{Home, Time};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::Host;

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
