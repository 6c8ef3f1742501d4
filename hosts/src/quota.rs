//! How much of the person's plan is used, as far as each host says. Claude Code tells only its status line, and Codex
//! only its rollouts.

use std::cmp::Reverse;
use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use base::{Home, OrLog, Time, stored};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::codex::rollout::Row;
use crate::{Host, json, rows};

/// Claude Code's names for its windows, with their minutes.
const CLAUDE_WINDOWS: [(&str, u64); 2] = [("five_hour", 5 * 60), ("seven_day", 7 * 24 * 60)];
/// How many of the latest rollouts are looked at, and how many of the last rows of each.
const SEARCHED: (usize, usize) = (3, 60);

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
    windows: Vec<Window>,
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
    fn new(host: Host, minutes: u64, told: &Value, used: &str) -> Option<Self> {
        let resets = told["resets_at"].as_i64().and_then(|seconds| Time::from_timestamp(seconds, 0));
        Some(Self { host: host.name().to_owned(), minutes, used_percent: told[used].as_f64()?, resets })
    }
}

/// The windows that have not yet begun anew. `transcripts` are those of the live sessions.
pub fn windows(home: &Home, viewer: Option<&Viewer>, transcripts: Vec<PathBuf>) -> Vec<Window> {
    let mut all = [of_claude(home, viewer), of_codex(home, transcripts)].concat();
    all.retain(|window| window.resets.is_none_or(|resets| resets > chrono::Utc::now()));
    all
}

/// What a status line is told is kept for the other places that show it. An idle session goes on telling what it
/// heard last, so a reading never gives way to an earlier one.
fn of_claude(home: &Home, viewer: Option<&Viewer>) -> Vec<Window> {
    let (marks, name) = (stored::QUOTA.marks(home), Host::Claude.name());
    let kept: Vec<Window> =
        marks.get(name).and_then(|json| serde_json::from_str(&json).ok()).unwrap_or_default();
    let Some(Viewer { windows: told, .. }) = viewer.filter(|it| !it.windows.is_empty()) else { return kept };
    let latest = |new: &Window| {
        let is_later = |old: &&Window| (old.resets, old.used_percent) > (new.resets, new.used_percent);
        let old = kept.iter().filter(|old| old.minutes == new.minutes && new.resets.is_some()).find(is_later);
        old.unwrap_or(new).clone()
    };
    let windows: Vec<_> = told.iter().map(latest).collect();
    if windows != kept {
        marks.put(name, &serde_json::to_string(&windows).unwrap_or_default()).or_log();
    }
    windows
}

fn of_codex(home: &Home, mut rollouts: Vec<PathBuf>) -> Vec<Window> {
    let top = Host::Codex.config_dir(home.user()).join("sessions");
    let latest_day =
        (0..3).try_fold(top.clone(), |folder, _| entries(&folder).filter(|it| it.is_dir()).max());
    rollouts.retain(|file| file.starts_with(&top));
    rollouts.extend(latest_day.iter().flat_map(|day| entries(day)));
    rollouts.sort_by_cached_key(|file| Reverse(fs::metadata(file).and_then(|it| it.modified()).ok()));
    rollouts.dedup();
    let last_rows = |file| rows::backwards(Some(file)).take(SEARCHED.1);
    let mut rows = rollouts.iter().map(PathBuf::as_path).take(SEARCHED.0).flat_map(last_rows);
    rows.find_map(|row| in_row(&row)).unwrap_or_default()
}

fn in_row(row: &[u8]) -> Option<Vec<Window>> {
    let row: Row = rows::mentions(row, "\"used_percent\"").then(|| json::decode(row).ok())??;
    let limits = &row.payload["rate_limits"];
    let window = |name| {
        Window::new(Host::Codex, limits[name]["window_minutes"].as_u64()?, &limits[name], "used_percent")
    };
    let windows: Vec<_> = ["primary", "secondary"].into_iter().filter_map(window).collect();
    // Some models have a limit of their own.
    (limits["limit_id"].as_str().is_none_or(|id| id == "codex") && !windows.is_empty()).then_some(windows)
}

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path())
}
