//! The one way that git is asked anything.
//!
//! Left alone, even `git status` runs programs that the repository's config names, and takes a lock that
//! makes another agent's `git add` fail. A FIFO named `.gitignore` hangs it for good.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use base::{Project, child};
use rules::view::GitError;

/// How long all the questions about one call may take together.
const TIME_LIMIT: Duration = Duration::from_secs(2);

/// Settings that would otherwise start a program or rewrite the index.
const DISARMED: &[(&str, &str)] = &[
    ("core.fsmonitor", "false"),
    ("core.hooksPath", "/dev/null"),
    ("log.showSignature", "false"),
    ("diff.autoRefreshIndex", "false"),
];

type Settings = Vec<(String, &'static str)>;

#[derive(Debug, Default)]
pub(crate) struct Git {
    spent: Cell<Duration>,
    /// For each repository, the settings that switch its filters off.
    filters: RefCell<HashMap<PathBuf, Settings>>,
}

impl Git {
    pub(crate) fn ask(&self, root: &Path, args: &[&str]) -> Result<String, GitError> {
        let mut filters = self.filters.borrow_mut();
        if !filters.contains_key(root) {
            filters.insert(root.to_owned(), self.blank_filters(root)?);
        }
        self.run(root, args, &filters[root])
    }

    fn blank_filters(&self, root: &Path) -> Result<Settings, GitError> {
        let keys = match self.run(root, &["config", "-z", "--name-only", "--get-regexp", r"^filter\."], &[]) {
            Err(GitError::Refused(1, _)) => String::new(),
            listed => listed?,
        };
        let filters = keys.split('\0').filter_map(|key| Some(key.rsplit_once('.')?.0));
        let blanks = [("clean", ""), ("smudge", ""), ("process", ""), ("required", "false")];
        Ok(filters.flat_map(|filter| blanks.map(|(key, value)| (format!("{filter}.{key}"), value))).collect())
    }

    fn run(&self, root: &Path, args: &[&str], filters: &[(String, &str)]) -> Result<String, GitError> {
        let mut git = Command::new(program(root)?);
        git.arg("-C").arg(root).arg("--work-tree").arg(root);
        git.args(["--no-optional-locks", "--no-pager", "--literal-pathspecs"]).args(args);
        git.env_clear().envs(
            ["HOME", "XDG_CONFIG_HOME"].iter().filter_map(|name| Some((name, std::env::var_os(name)?))),
        );
        git.env("GIT_NO_LAZY_FETCH", "1").env("LC_ALL", "C");
        let settings =
            DISARMED.iter().copied().chain(filters.iter().map(|(key, value)| (key.as_str(), *value)));
        for (index, (key, value)) in settings.enumerate() {
            git.env(format!("GIT_CONFIG_KEY_{index}"), key).env(format!("GIT_CONFIG_VALUE_{index}"), value);
            git.env("GIT_CONFIG_COUNT", (index + 1).to_string());
        }
        let started = Instant::now();
        let output = output_within(git, TIME_LIMIT.saturating_sub(self.spent.get()));
        self.spent.update(|spent| spent + started.elapsed());
        output
    }
}

fn program(root: &Path) -> Result<PathBuf, GitError> {
    let mut programs = Project::containing(root).search_path().into_iter().map(|folder| folder.join("git"));
    programs.find(|git| git.is_file()).ok_or(GitError::Unavailable("git is not installed".into()))
}

fn output_within(mut git: Command, limit: Duration) -> Result<String, GitError> {
    // Once the time is spent, a line with a thousand more questions must not start a thousand processes.
    let output =
        if limit.is_zero() { Err(ErrorKind::TimedOut.into()) } else { child::output_within(&mut git, limit) };
    let output = output.map_err(|error| {
        GitError::Unavailable(match error.kind() {
            ErrorKind::TimedOut => format!("git took over {} s", TIME_LIMIT.as_secs()),
            _ => format!("git could not be run: {error}"),
        })
    })?;
    match output.status.code() {
        Some(0) => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        Some(status) => {
            let why = String::from_utf8_lossy(&output.stderr);
            Err(GitError::Refused(status, why.lines().next().unwrap_or("git failed").to_owned()))
        }
        None => Err(GitError::Unavailable("git's answer was too long, or it was killed".into())),
    }
}
