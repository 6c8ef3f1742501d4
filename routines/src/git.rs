//! Git for work outside a session, where a question may take longer than a hook could wait.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use base::child::Bounded;
use base::text::one_line;

const PATIENCE: Duration = Duration::from_secs(300);
/// Enough for the names of a million files.
const OUTPUT_LIMIT: usize = 256 << 20;
/// Set inside a git hook, where they would aim every command at the hook's repository.
pub(crate) const REDIRECTS: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];

/// A command that runs none of the repository's hooks, and takes no lock that it can do without.
pub(crate) fn command(root: &Path, args: &[&str]) -> Bounded {
    let mut git = Command::new("git");
    git.current_dir(root).args([
        "--no-optional-locks",
        "-c",
        "core.fsmonitor=false",
        "-c",
        "core.hooksPath=/dev/null",
    ]);
    for name in REDIRECTS {
        git.env_remove(name);
    }
    git.args(args);
    Bounded::new(git, PATIENCE).cap(OUTPUT_LIMIT)
}

/// What a command prints, without its last newline.
pub(crate) fn output(git: Bounded) -> Result<String> {
    let done = git.run().context("cannot run git")?;
    ensure!(done.succeeded(), "git {}: {}", done.end, one_line(&done.stderr, 300));
    Ok(done.stdout.trim_end_matches('\n').to_owned())
}

pub(crate) fn ask(root: &Path, args: &[&str]) -> Result<String> {
    output(command(root, args))
}
