//! Codex writes its quota only into its rollouts.

use std::cmp::Reverse;
use std::fs;
use std::path::PathBuf;

use base::{Home, files};

use super::rollout::Row;
use crate::quota::Window;
use crate::{Host, rows};

/// How many of the latest rollouts are looked at, and how many of the last rows of each.
const SEARCHED: (usize, usize) = (3, 60);

pub(super) fn windows(home: &Home, mut rollouts: Vec<PathBuf>) -> Vec<Window> {
    let top = Host::Codex.config_dir(home.user()).join("sessions");
    let latest_day =
        (0..3).try_fold(top.clone(), |folder, _| files::inside(&folder).filter(|it| it.is_dir()).max());
    rollouts.retain(|file| file.starts_with(&top));
    rollouts.extend(latest_day.iter().flat_map(|day| files::inside(day)));
    rollouts.sort_by_cached_key(|file| Reverse(fs::metadata(file).and_then(|it| it.modified()).ok()));
    rollouts.dedup();
    let last_rows = |file| rows::backwards(Some(file)).take(SEARCHED.1);
    let mut rows = rollouts.iter().map(PathBuf::as_path).take(SEARCHED.0).flat_map(last_rows);
    rows.find_map(|row| in_row(&row)).unwrap_or_default()
}

fn in_row(row: &[u8]) -> Option<Vec<Window>> {
    let row: Row = rows::decode_if(row, &["\"used_percent\""])?;
    let limits = &row.payload["rate_limits"];
    let window = |name| {
        Window::new(Host::Codex, limits[name]["window_minutes"].as_u64()?, &limits[name], "used_percent")
    };
    let windows: Vec<_> = ["primary", "secondary"].into_iter().filter_map(window).collect();
    // Some models have a limit of their own.
    (limits["limit_id"].as_str().is_none_or(|id| id == "codex") && !windows.is_empty()).then_some(windows)
}
