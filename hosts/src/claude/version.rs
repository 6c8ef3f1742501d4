//! Which Claude Code the user has, read from where it is installed so that it is never started.

use std::path::Path;
use std::{env, fs};

use base::{files, paths};
use serde_json::Value;

/// The first version that takes a hook's `args`. It also skips an event that it does not know.
const RECENT: [u32; 3] = [2, 1, 139];

/// Whether the `claude` on the `PATH` is known to be older than [`RECENT`].
pub(crate) fn is_old() -> bool {
    let path = env::var_os("PATH").unwrap_or_default();
    let program = env::split_paths(&path).find_map(|folder| fs::canonicalize(folder.join("claude")).ok());
    program
        .and_then(|program| program.ancestors().take(3).find_map(version_at))
        .is_some_and(|found| found < RECENT)
}

/// npm keeps the version in `package.json`. The native installer and Homebrew name a file or folder after it.
fn version_at(path: &Path) -> Option<[u32; 3]> {
    let package = files::read_text(&path.join("package.json")).ok().flatten().unwrap_or_default();
    let package: Value = serde_json::from_str(&package).unwrap_or_default();
    let ours = package["name"].as_str().is_some_and(|name| name.starts_with("@anthropic-ai/claude-code"));
    let version = package["version"].as_str().filter(|_| ours).unwrap_or(paths::name(path));
    let numbers: Option<Vec<u32>> = version.split('.').map(|number| number.parse().ok()).collect();
    numbers?.try_into().ok()
}
