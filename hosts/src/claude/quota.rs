//! Claude Code tells its quota only to its status line.

use std::io::Read;
use std::path::PathBuf;

use base::{Home, OrLog, stored};
use serde_json::Value;

use crate::Host;
use crate::quota::{Viewer, Window};

/// Its names for its windows, with their minutes.
const WINDOWS: [(&str, u64); 2] = [("five_hour", 5 * 60), ("seven_day", 7 * 24 * 60)];

impl Viewer {
    /// Reads what it gives a status line, and no further.
    pub fn read(input: impl Read) -> Option<Self> {
        let told: Value = serde_json::Deserializer::from_reader(input).into_iter().next()?.ok()?;
        let window = |(name, minutes): (&str, u64)| {
            Window::new(Host::Claude, minutes, &told["rate_limits"][name], "used_percentage")
        };
        told.is_object().then(|| Self {
            host: Host::Claude,
            session: told["session_id"].as_str().unwrap_or_default().to_owned(),
            folder: told["workspace"]["project_dir"].as_str().or(told["cwd"].as_str()).map(PathBuf::from),
            windows: WINDOWS.into_iter().filter_map(window).collect(),
        })
    }
}

/// What a status line is told is kept for the other places that show it. An idle session goes on telling what it
/// heard last, so a reading never gives way to an earlier one.
pub(super) fn windows(home: &Home, viewer: Option<&Viewer>) -> Vec<Window> {
    let (marks, name) = (stored::QUOTA.marks(home), Host::Claude.name());
    let kept: Vec<Window> = marks.load(name).unwrap_or_default();
    let Some(Viewer { windows: told, .. }) = viewer.filter(|it| !it.windows.is_empty()) else { return kept };
    let latest = |new: &Window| {
        let is_later = |old: &&Window| (old.resets, old.used_percent) > (new.resets, new.used_percent);
        let old = kept.iter().filter(|old| old.minutes == new.minutes && new.resets.is_some()).find(is_later);
        old.unwrap_or(new).clone()
    };
    let windows: Vec<_> = told.iter().map(latest).collect();
    if windows != kept {
        marks.save(name, &windows).or_log();
    }
    windows
}
