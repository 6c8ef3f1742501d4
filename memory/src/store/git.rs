//! The store's history, which is an ordinary git repository in the harness home.

use std::fs;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use base::{OrLog, files, format, text};

use super::Class;

/// Other writers wait while git runs.
const TIME_LIMIT: Duration = Duration::from_secs(15);

/// Names are printed as they are, and a commit leaves no program running.
const SETTINGS: [&str; 6] =
    ["-c", "core.quotePath=false", "-c", "gc.autoDetach=false", "-c", "maintenance.auto=false"];

/// Two machines may both add to a journal.
const ATTRIBUTES: [&str; 2] = ["/journal/**/*.md merge=union", "/policies/rules/_dates.txt merge=union"];

/// What git leaves in its folder while a pull waits for the person.
const UNDER_WAY: [&str; 3] = ["MERGE_HEAD", "rebase-merge", "rebase-apply"];

pub(super) struct StoreGit<'a>(pub &'a Path);

impl StoreGit<'_> {
    pub fn run(&self, args: &[&str]) -> Result<String> {
        Ok(String::from_utf8_lossy(&self.bytes(args)?).into_owned())
    }

    pub fn bytes(&self, args: &[&str]) -> Result<Vec<u8>> {
        // The person's own config may sign or filter, so git gets no `HOME`.
        let mut git = base::git::sealed(self.0).context("git could not be run")?;
        git.env("GIT_CONFIG_NOSYSTEM", "1").env("GIT_DIR", self.0.join(".git")).env("GIT_WORK_TREE", self.0);
        git.args(base::git::AS_HARNESS).args(SETTINGS).arg("--literal-pathspecs").args(args);
        let output = base::git::output_within(&mut git, TIME_LIMIT).context("git could not be run")?;
        let why = text::one_line(&String::from_utf8_lossy(&output.stderr), 300);
        ensure!(output.status.success(), "git {} failed: {why}", args[0]);
        Ok(output.stdout)
    }

    /// Commits whatever differs under `paths`, or in the whole store if there are none.
    pub fn commit(&self, paths: &[&str], message: &str) -> Result<()> {
        // Adding a file would pass its conflict off as settled.
        let is_merging = UNDER_WAY.iter().any(|sign| self.0.join(".git").join(sign).exists());
        ensure!(!is_merging, "a merge or rebase is under way in {}; finish it", self.0.display());
        self.clear_abandoned_lock();
        let fresh = !self.0.join(".git").exists();
        if fresh {
            self.run(&["init", "--quiet", "--initial-branch=main", "--template="])?;
        }
        let singles = ["config.toml", format::FILE, ".gitignore", ".gitattributes"];
        let whole = [&Class::ALL.map(Class::folder)[..], &singles].concat();
        let is_whole = fresh || paths.is_empty();
        if is_whole {
            files::ensure_lines(&self.0.join(".gitattributes"), &ATTRIBUTES)?;
        }
        let paths = if is_whole { &whole[..] } else { paths };
        // `add` refuses a path that was never there, so it gets only those that `status` found.
        let status =
            self.run(&[&["status", "--porcelain", "-z", "--no-renames", "-uall", "--"], paths].concat())?;
        let differs =
            |path: &&str| status.split('\0').any(|line| line.get(3..).is_some_and(|at| at.starts_with(path)));
        let changed: Vec<_> = paths.iter().copied().filter(differs).collect();
        if !changed.is_empty() {
            self.run(&[&["add", "--all", "--"], &changed[..]].concat())?;
            self.run(&[&["commit", "--quiet", "--message", message, "--"], &changed[..]].concat())?;
        }
        Ok(())
    }

    /// A git that was killed leaves its lock behind, and every later commit would fail on it.
    fn clear_abandoned_lock(&self) {
        let lock = self.0.join(".git/index.lock");
        let age = fs::metadata(&lock).and_then(|lock| lock.modified()).ok().and_then(|at| at.elapsed().ok());
        // The person's own `git commit` holds it for as long as their editor is open.
        if age.is_some_and(|age| age > Duration::from_hours(1)) {
            fs::remove_file(lock).or_log();
        }
    }
}
