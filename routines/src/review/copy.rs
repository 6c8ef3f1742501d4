//! The throwaway copy, and the fence that keeps what runs in it from the original.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use base::fence::Fence;
use base::text::among;
use base::{Home, Project, config, files, lock, paths};
use tempfile::TempDir;

use super::change::Change;
use crate::bench::Bench;
use crate::git;

/// The ignored folders that code cannot run without. Other ignored files, `.env` among them, stay behind.
const DEPENDENCIES: &str = "node_modules vendor venv .venv";
/// Where builds keep what they download, under the user's home.
const CACHES: &str = ".cache .cargo/registry .cargo/git .cargo/.package-cache .cargo/.package-cache-mutate \
    .cargo/.global-cache .gradle .m2/repository .npm .nuget/packages go/pkg Library/Caches";

const PREFIX: &str = "harness-review-";

pub(super) struct Copy<'a> {
    /// At its top, and inside its fence.
    pub bench: Bench<'a>,
    head: Option<String>,
    /// The tree of the change.
    tree: String,
    _scratch: TempDir,
    _in_use: File,
}

impl<'a> Copy<'a> {
    pub fn make(home: &'a Home, project: &Project, change: &Change, config: &config::Review) -> Result<Self> {
        remove_leftovers();
        let scratch =
            tempfile::Builder::new().prefix(PREFIX).tempdir().context("cannot make a temporary folder")?;
        let folder = scratch.path().canonicalize()?;
        let in_use = lock::await_turn(&folder)?;
        let (root, temp) = (folder.join("copy"), folder.join("tmp"));
        let caches = CACHES.split(' ').map(|cache| home.user().join(cache));
        let added = config.writable.iter().map(|path| paths::expand_home(path.as_ref(), home.user()));
        let originals =
            project.worktrees().into_iter().chain([project.root.clone()]).chain(project.common_dir());
        let fence = Fence::sparing(originals)
            .opening([folder.clone(), "/tmp".into()].into_iter().chain(caches).chain(added));
        ensure!(
            fence.open().any(|open| open == folder),
            "the temporary folder is inside the project: set TMPDIR to another"
        );

        fs::create_dir(&temp)?;
        // The clone reads the original's objects where they are, and keeps no remote to push to.
        let original = project.root.to_string_lossy();
        git::ask(
            &folder,
            &["clone", "--shared", "--no-checkout", "--origin=origin", "--", &original, "copy"],
        )?;
        git::ask(&root, &["remote", "remove", "origin"])?;
        git::ask(&root, &["read-tree", change.head.as_deref().unwrap_or("--empty")])?;
        copy_files(&project.root, &root)?;
        // What only this clone ignores must not look like part of the change.
        let exclude = project.common_dir().map(|git| git.join("info/exclude"));
        if let Some(exclude) = exclude.filter(|file| file.is_file()) {
            files::write_atomic(&root.join(".git/info/exclude"), fs::read(exclude)?)?;
        }
        git::ask(&root, &["add", "--all"])?;
        let tree = git::ask(&root, &["write-tree"])?;
        // A shared build folder would be the original's too.
        let bench = Bench { fence: Some(fence), ..Bench::new(home, &root) }
            .with("TMPDIR", temp.display())
            .with("PWD", root.display())
            .with("CARGO_TARGET_DIR", root.join("target").display());
        Ok(Self { bench, head: change.head.clone(), tree, _scratch: scratch, _in_use: in_use })
    }

    /// Puts the change back as it was, and keeps what was built. The copy's git config may have been changed by
    /// now, so git too runs inside the fence.
    pub fn reset(&self) -> Result<()> {
        let git = |args: &[&str]| git::run(self.bench.fence.as_ref(), &self.bench.folder, args).map(drop);
        self.head.iter().try_for_each(|head| git(&["update-ref", "--no-deref", "HEAD", head]))?;
        git(&["read-tree", "--reset", "-u", &self.tree])?;
        git(&["clean", "-d", "--force"])
    }
}

/// A review that is interrupted leaves its copy behind, and no lock on it.
fn remove_leftovers() {
    let is_copy =
        |folder: &PathBuf| paths::name(folder).starts_with(PREFIX) && folder.join("copy/.git").is_dir();
    for folder in files::inside(&env::temp_dir()).filter(is_copy) {
        if lock::if_free(&folder).is_ok_and(|lock| lock.is_some()) {
            files::discard_folder(folder);
        }
    }
}

/// Copies the files that git would commit, and the installed dependencies.
fn copy_files(from: &Path, to: &Path) -> Result<()> {
    let own = git::files(from, &[git::UNTRACKED, &["--cached"]].concat())?;
    let ignored = git::files(from, git::IGNORED)?;
    for path in own.iter().chain(ignored.iter().filter(|path| among(paths::name(path), DEPENDENCIES))) {
        let (source, target) = (from.join(path), to.join(path));
        // A folder that has become a link would lead the copy's own files elsewhere.
        let is_behind_link = path.ancestors().skip(1).any(|folder| from.join(folder).is_symlink());
        let Some(metadata) = source.symlink_metadata().ok().filter(|_| !is_behind_link) else { continue };
        fs::create_dir_all(target.with_file_name(""))?;
        if metadata.is_dir() && Project::repository_at(&source).is_some() {
            copy_files(&source, &target)?;
        } else if target.symlink_metadata().is_err() {
            disk::keep::duplicate(&source, &target)
                .with_context(|| format!("cannot copy {}", source.display()))?;
        }
    }
    Ok(())
}
