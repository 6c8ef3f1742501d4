//! Git for work outside a session, where a question may take longer than a hook could wait.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use base::child::{Bounded, End};
use base::fence::Fence;
use base::text::one_line;

const PATIENCE: Duration = Duration::from_secs(300);
/// Enough for the names of a million files.
const OUTPUT_LIMIT: usize = 256 << 20;

/// What a command prints, without its last newline. A commit that it makes is in our own name.
pub(crate) fn ask(root: &Path, args: &[&str]) -> Result<String> {
    ask_within(None, root, args)
}

/// The same, for a repository whose config may name any program.
pub(crate) fn ask_within(fence: Option<&Fence>, root: &Path, args: &[&str]) -> Result<String> {
    let mut git = base::git::command(root)?;
    git.args(base::git::AS_HARNESS).args(args);
    let done = Bounded::new(git, PATIENCE).cap(OUTPUT_LIMIT).fenced(fence.cloned()).run();
    let done = done.context("cannot run git")?;
    ensure!(done.succeeded(), "git {}: {}", done.end, one_line(&done.stderr, 300));
    Ok(done.stdout.trim_end_matches('\n').to_owned())
}

/// The files that `git ls-files` lists with these options, by their exact names, which need not be UTF-8.
pub(crate) fn files(root: &Path, options: &[&str]) -> Result<Vec<PathBuf>> {
    let mut git = base::git::command(root)?;
    let listed = base::git::output_within(git.args(["ls-files", "-z"]).args(options), PATIENCE)
        .context("cannot run git")?;
    ensure!(
        listed.status.success(),
        "git {}: {}",
        End::from(listed.status),
        one_line(&String::from_utf8_lossy(&listed.stderr), 300)
    );
    let names = listed.stdout.split(|byte| *byte == 0).filter(|name| !name.is_empty());
    Ok(names.map(|name| Path::new(OsStr::from_bytes(name)).components().collect()).collect())
}
