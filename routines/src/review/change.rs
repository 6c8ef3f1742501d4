//! What "the current change" is: the branch's own commits, and everything not yet committed.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use base::Project;
use base::text::{count, one_line};

use crate::git;

/// Where a branch is taken to have started: at its fork from the first of these that exists.
const TRUNKS: [&str; 5] = ["origin/HEAD", "origin/main", "origin/master", "main", "master"];
/// How many files the brief names.
const NAMED: usize = 100;

#[derive(Debug)]
pub(super) struct Change {
    /// A commit, or the empty tree in a repository that has none.
    pub base: String,
    pub head: Option<String>,
    pub files: Vec<String>,
}

impl Change {
    pub fn find(project: &Project, from: Option<&str>) -> Result<Self> {
        let root = &project.root;
        let is_tracked = project.git_dir().is_some();
        ensure!(is_tracked, "{} is not in a git repository, so it has no change to review", root.display());
        let head = git::head(root).ok();
        let base = match (from, &head) {
            (Some(from), _) => fork(root, from).with_context(|| {
                format!("`{}` is no commit that this branch shares a past with", one_line(from, 80))
            })?,
            (None, Some(head)) => {
                TRUNKS.iter().find_map(|trunk| fork(root, trunk).ok()).unwrap_or_else(|| head.clone())
            }
            (None, None) => git::ask(root, &["hash-object", "-t", "tree", "/dev/null"])?,
        };
        // `--numstat` compares contents, so a file that was only touched is not listed.
        let diff =
            ["-c", "diff.autoRefreshIndex=false", "diff", "-z", "--numstat", "--no-renames", &base, "--"];
        let changed = git::ask(root, &diff)?;
        let new = git::files(root, git::UNTRACKED)?.into_iter().map(|file| file.display().to_string());
        let changed = changed.split_terminator('\0').filter_map(|row| row.splitn(3, '\t').nth(2));
        let files: Vec<_> = changed.map(str::to_owned).chain(new).collect();
        ensure!(
            !files.is_empty(),
            "nothing has changed since {base:.12}. To review commits, say where they start, as in `--base HEAD~1`"
        );
        Ok(Self { base, head, files })
    }

    /// What a reviewer is told. The author's own account is left out, so that it cannot lead them.
    pub fn brief(&self, checks: &[String], focus: Option<&str>) -> String {
        let mut files: Vec<_> =
            self.files.iter().take(NAMED).map(|file| format!("- {}", one_line(file, 200))).collect();
        files.extend((self.files.len() > NAMED).then(|| "- …".to_owned()));
        let checks = match checks {
            [] => "No build or test has been run.".to_owned(),
            passed => format!("These have passed: `{}`.", passed.join("`, `")),
        };
        format!(
            "# The change\n\nThe current folder is a throwaway copy of the project, with the change staged. Edit it and \
             run it as you like, and write nowhere else. `git diff --cached {}` shows the change. {checks}\n{}\n\
             It touches {}:\n{}\n",
            self.base,
            focus.map(|focus| format!("Look most closely at: {focus}\n")).unwrap_or_default(),
            count(self.files.len(), "file"),
            files.join("\n"),
        )
    }
}

fn fork(root: &Path, from: &str) -> Result<String> {
    git::ask(root, &["merge-base", "--end-of-options", from, "HEAD"])
}
