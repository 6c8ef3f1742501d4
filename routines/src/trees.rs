//! The worktrees of a run. They share one scratch folder, and none outlives the run, however it ends.

use std::env;
use std::fs::{DirBuilder, File};
use std::os::unix::fs::DirBuilderExt;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Stdio};

use anyhow::{Context, Result};
use base::{OrLog, Project, child, files};

use crate::git;

/// Reads a pipe from us. If we are killed the pipe closes, and it removes the worktrees: at once, and again when
/// whatever was running in them has had its time to end.
const JANITOR: &str = r#"read -r _
for pause in 0 2; do
    sleep "$pause"
    for tree in "$0"/*; do git worktree remove --force --force "$tree"; done
    rm -rf "$0"
done"#;

#[derive(Debug)]
pub struct Trees {
    project: Project,
    folder: PathBuf,
    janitor: Child,
}

/// A worktree that is removed when this is dropped. Its branch stays.
#[derive(Debug)]
pub struct Tree<'a> {
    trees: &'a Trees,
    pub path: PathBuf,
}

/// A folder for [`Trees::open`]: the one that was `kept` from an earlier run, or else a new one.
pub fn folder(kept: Option<PathBuf>, purpose: &str) -> Result<PathBuf> {
    let temp = || env::temp_dir().canonicalize().context("cannot find the temporary folder: set TMPDIR");
    let new = || Ok(temp()?.join(format!("harness-{purpose}-{:016x}", fastrand::u64(..))));
    kept.filter(|folder| folder.parent().is_some_and(Path::is_dir)).map_or_else(new, Ok)
}

impl Trees {
    /// The janitor holds `lock` for as long as it lives, so a run that follows a kill waits until it is done.
    pub fn open(project: &Project, folder: &Path, lock: File) -> Result<Self> {
        let mut janitor = child::shell(JANITOR);
        base::git::clear_redirects(&mut janitor);
        janitor.arg(folder).current_dir(&project.root).process_group(0);
        let janitor = janitor.stdin(Stdio::piped()).stdout(lock).stderr(Stdio::null()).spawn()?;
        let trees = Self { project: project.clone(), folder: folder.to_owned(), janitor };
        // After a power cut there was no janitor either.
        trees.remove(folder);
        let made = DirBuilder::new().mode(0o700).create(folder);
        made.with_context(|| format!("cannot make {}", folder.display()))?;
        Ok(trees)
    }

    /// Checks `commit` out, on `branch` or on none.
    pub fn add(&self, name: &str, commit: &str, branch: Option<&str>) -> Result<Tree<'_>> {
        let tree = Tree { trees: self, path: self.folder.join(name) };
        let head = branch.map_or(vec!["--detach"], |branch| vec!["-B", branch]);
        let path = tree.path.to_string_lossy();
        let add = [&["worktree", "add", "--quiet"], &head[..], &[&path, commit]].concat();
        git::ask(&self.project.root, &add)?;
        Ok(tree)
    }

    /// The files go first: git forgets a worktree that is missing, but not one whose `.git` is damaged.
    fn remove(&self, folder: &Path) {
        files::discard_folder(folder);
        for tree in self.project.worktrees().iter().filter(|tree| tree.starts_with(folder)) {
            let remove = ["worktree", "remove", "--force", "--force", &tree.to_string_lossy()];
            git::ask(&self.project.root, &remove).or_log();
        }
    }
}

impl Drop for Trees {
    fn drop(&mut self) {
        self.remove(&self.folder);
        self.janitor.kill().and_then(|()| self.janitor.wait()).or_log();
    }
}

impl Tree<'_> {
    fn git(&self, args: &[&str]) -> Result<String> {
        git::ask(&self.path, args)
    }

    /// The tracked files that match `pathspecs`.
    pub fn files(&self, pathspecs: &[String]) -> Result<Vec<String>> {
        self.names(&["ls-files", "-z"], pathspecs)
    }

    /// Takes the `hidden` files out, and the history that holds them. Gives the commit that is now checked out.
    pub fn hide(&self, hidden: &[String]) -> Result<String> {
        if !self.on(&["rm", "-r", "--force", "--ignore-unmatch"], hidden)?.is_empty() {
            let bare = self.git(&["commit-tree", "-m", "Start", &self.git(&["write-tree"])?])?;
            self.git(&["update-ref", "HEAD", &bare])?;
        }
        git::head(&self.path)
    }

    /// Stages all that differs from `start`, be it committed or not, and gives the difference.
    pub fn stage(&self, start: &str) -> Result<String> {
        self.git(&["add", "--all"])?;
        git::diff(&self.path, start, &self.git(&["write-tree"])?)
    }

    /// The staged files that differ from `start`, among those that match `pathspecs`.
    pub fn changed(&self, start: &str, pathspecs: &[String]) -> Result<Vec<String>> {
        self.names(&["diff", "-z", "--cached", "--name-only", "--no-renames", start], pathspecs)
    }

    /// Makes one commit on `base` of what is staged, with the `hidden` files back in their places.
    pub fn commit(&self, base: &str, hidden: &[String], message: &str) -> Result<String> {
        self.on(&["reset", "--quiet", base], hidden)?;
        self.git(&["commit-tree", "-p", base, "-m", message, &self.git(&["write-tree"])?])
    }

    fn names(&self, args: &[&str], pathspecs: &[String]) -> Result<Vec<String>> {
        Ok(self.on(args, pathspecs)?.split_terminator('\0').map(str::to_owned).collect())
    }

    /// To git no pathspec means every file. Here it means none.
    fn on(&self, args: &[&str], pathspecs: &[String]) -> Result<String> {
        if pathspecs.is_empty() {
            return Ok(String::new());
        }
        self.git(&[args, &["--"], &pathspecs.iter().map(String::as_str).collect::<Vec<_>>()].concat())
    }
}

impl Drop for Tree<'_> {
    fn drop(&mut self) {
        self.trees.remove(&self.path);
    }
}
