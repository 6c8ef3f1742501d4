//! Git for work outside a session, where a question may take longer than a hook could wait.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use base::child::Bounded;
use base::fence::Fence;

use crate::bench;

const PATIENCE: Duration = Duration::from_secs(300);
/// Enough for the names of a million files.
const OUTPUT_LIMIT: usize = 256 << 20;

/// What a command prints, without its last newline. A commit that it makes is in our own name.
pub(crate) fn ask(root: &Path, args: &[&str]) -> Result<String> {
    Ok(String::from_utf8_lossy(&run(None, root, args)?).trim_end_matches('\n').to_owned())
}

/// A repository whose config may name any program needs a `fence`.
pub(crate) fn run(fence: Option<&Fence>, root: &Path, args: &[&str]) -> Result<Vec<u8>> {
    let (mut git, mut printed) = (base::git::command(root)?, Vec::new());
    git.args(base::git::AS_HARNESS).args(args);
    let done = Bounded::new(git, PATIENCE).fenced(fence.cloned()).watch(|bytes| {
        printed.extend(bytes);
        (printed.len() > OUTPUT_LIMIT).then(|| "it printed too much".to_owned())
    });
    bench::ensure_success("git", &done.context("cannot run git")?).map(|()| printed)
}

/// The commit that is checked out.
pub(crate) fn head(root: &Path) -> Result<String> {
    ask(root, &["rev-parse", "--verify", "HEAD"])
}

/// Empty if none is checked out.
pub(crate) fn branch(root: &Path) -> Result<String> {
    ask(root, &["branch", "--show-current"])
}

/// A diff as `patch` reads it, whatever the person's git config says.
pub(crate) fn diff(root: &Path, from: &str, to: &str) -> Result<String> {
    ask(root, &["diff", "--no-color", "--no-ext-diff", "--no-textconv", from, to])
}

/// The files that `git ls-files` lists with these options, by their exact names, which need not be UTF-8.
pub(crate) fn files(root: &Path, options: &[&str]) -> Result<Vec<PathBuf>> {
    let listed = run(None, root, &[&["ls-files", "-z"], options].concat())?;
    let names = listed.split(|byte| *byte == 0).filter(|name| !name.is_empty());
    Ok(names.map(|name| Path::new(OsStr::from_bytes(name)).components().collect()).collect())
}

/// The files that git neither tracks nor ignores.
pub(crate) const UNTRACKED: &[&str] = &["--others", "--exclude-standard"];
/// Those that it ignores, with a whole folder as one.
pub(crate) const IGNORED: &[&str] = &["--others", "--exclude-standard", "--ignored", "--directory"];
