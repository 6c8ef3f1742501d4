//! Starting git, so that a repository can neither choose the program nor have it start another.

use std::io::{self, ErrorKind, Read};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

use rustix::process::{Pid, Signal, kill_process_group};

use crate::Project;
use crate::text::among;

/// Options that make a commit in our own name, so that it needs no identity and no passphrase.
pub const AS_HARNESS: [&str; 6] =
    ["-c", "user.name=harness", "-c", "user.email=harness@localhost", "-c", "commit.gpgSign=false"];

/// No hook or monitor starts, and no lock is taken that would make another agent's `git add` fail. Git before
/// 2.35 would take `false` for the name of a monitor.
const DISARMED: [&str; 5] =
    ["--no-optional-locks", "-c", "core.fsmonitor=", "-c", "core.hooksPath=/dev/null"];
/// Set inside a git hook, where they would aim every command at the hook's repository.
const REDIRECTS: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR"];
/// The most that [`output_within`] reads of an answer. Past it, git finds its pipe closed.
const OUTPUT_LIMIT: u64 = 32 << 20;

/// How long a hook waits for all its questions to git together.
pub const PATIENCE: Duration = Duration::from_secs(2);

/// Git in `root`, with the person's environment and config.
pub fn command(root: &Path) -> io::Result<Command> {
    let mut git = disarmed(root, &search_path(root))?;
    clear_redirects(&mut git);
    Ok(git)
}

/// Git in `root`, with no variable but a `PATH`. A hook's environment is the repository's to set.
pub fn sealed(root: &Path) -> io::Result<Command> {
    let folders = search_path(root);
    let mut git = disarmed(root, &folders)?;
    git.env_clear().env("PATH", env::join_paths(folders).map_err(io::Error::other)?);
    Ok(git)
}

/// A [`sealed`] git that reads the config which the agent's own git would, wherever the environment puts it.
pub fn configured(root: &Path) -> io::Result<Command> {
    let configures =
        |name: &str| name.starts_with("GIT_CONFIG_") || among(name, "HOME XDG_CONFIG_HOME SUDO_UID");
    let mut git = sealed(root)?;
    git.envs(env::vars_os().filter(|(name, _)| name.to_str().is_some_and(configures)));
    Ok(git)
}

/// The full name of the reference that is checked out at `root`.
pub(crate) fn head(root: &Path) -> Option<String> {
    let output = output_within(configured(root).ok()?.args(["symbolic-ref", "HEAD"]), PATIENCE).ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
}

/// The name and address of each remote in the `config` of the repository at `root`.
pub(crate) fn remotes(root: &Path, config: &Path) -> Option<Vec<(String, String)>> {
    let mut git = configured(root).ok()?;
    git.args(["config", "--includes", "--file"]).arg(config).args(["--get-regexp", r"^remote\..*\.url$"]);
    let output = output_within(&mut git, PATIENCE).ok()?;
    let remote = |line: &str| {
        let (name, url) = line.strip_prefix("remote.")?.split_once(".url ")?;
        Some((name.to_owned(), url.to_owned()))
    };
    Some(String::from_utf8_lossy(&output.stdout).lines().filter_map(remote).collect())
}

/// Has any git that `command` starts go by its own folder, even when we run inside a git hook.
pub fn clear_redirects(command: &mut Command) {
    for name in REDIRECTS {
        command.env_remove(name);
    }
}

/// What `git` printed. Past `limit` it is killed with all that it started, and the error is `TimedOut`.
///
/// This is for a question that a hook waits on, which cannot afford the second process and the polling of
/// [`Bounded`](crate::child::Bounded).
pub fn output_within(git: &mut Command, limit: Duration) -> io::Result<Output> {
    git.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped()).process_group(0);
    let mut child = git.spawn()?;
    let group = Pid::from_child(&child);
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || {
        let mut stdout = Vec::new();
        let read = child.stdout.take().map_or(Ok(0), |pipe| pipe.take(OUTPUT_LIMIT).read_to_end(&mut stdout));
        sender.send(read.and_then(|_| child.wait_with_output()).map(|rest| Output { stdout, ..rest })).ok();
    });
    receiver.recv_timeout(limit).unwrap_or_else(|_| {
        kill_process_group(group, Signal::KILL).ok();
        Err(ErrorKind::TimedOut.into())
    })
}

fn disarmed(root: &Path, search_path: &[PathBuf]) -> io::Result<Command> {
    let program = search_path.iter().map(|folder| folder.join("git")).find(|git| git.is_file());
    let missing = || io::Error::new(ErrorKind::NotFound, "git is not installed");
    let mut git = Command::new(program.ok_or_else(missing)?);
    git.arg("-C").arg(root).args(DISARMED);
    Ok(git)
}

/// Neither the repository that is asked about nor the one that we were started in may supply git.
fn search_path(root: &Path) -> Vec<PathBuf> {
    let [mut folders, here] = [root, Path::new(".")].map(|folder| Project::containing(folder).search_path());
    folders.retain(|folder| here.contains(folder));
    folders
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_hangs_is_given_up_on() {
        let error = output_within(Command::new("sleep").arg("600"), Duration::from_millis(20)).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TimedOut);
    }
}
