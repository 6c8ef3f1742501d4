//! The one way that git is asked anything.
//!
//! Left alone, even `git status` runs programs that the repository's config names, and takes a lock that
//! makes another agent's `git add` fail. A FIFO named `.gitignore` hangs it for good.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeSet, HashMap};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use base::Project;
use base::git::PATIENCE;
use base::text::among;
use shell::view::{GitConfig, GitError};

/// Settings that would otherwise start a program or rewrite the index, beyond those that every git is run without.
/// They are given as options, since git before 2.31 reads none from `GIT_CONFIG_COUNT`.
const DISARMED: &str = "log.showSignature=false gpg.program=/dev/null gpg.ssh.program=/dev/null \
    gpg.x509.program=/dev/null diff.autoRefreshIndex=false diff.submodule=short submodule.recurse=false \
    status.submoduleSummary=false";
/// What switches one filter off.
const BLANKS: [&str; 4] = ["clean=", "smudge=", "process=", "required=false"];
/// These start another git in each submodule, with filters of its own. Only an option overrules `.gitmodules`.
const ENTER_SUBMODULES: &str = "status diff diff-files diff-index";

#[derive(Debug, Default)]
pub(crate) struct GitRunner {
    spent: Cell<Duration>,
    configs: RefCell<HashMap<PathBuf, GitConfig>>,
}

impl GitRunner {
    pub(crate) fn ask(&self, folder: &Path, args: &[&str]) -> Result<Vec<u8>, GitError> {
        let blanks = blank_filters(&self.config(folder)?)?;
        let settings = DISARMED.split_whitespace().chain(blanks.iter().map(String::as_str));
        let mut words: Vec<_> =
            settings.flat_map(|setting| ["-c", setting]).chain(args.iter().copied()).collect();
        if let Some(verb) = verb(&words).filter(|verb| among(words[*verb], ENTER_SUBMODULES)) {
            words.insert(verb + 1, "--ignore-submodules=dirty");
        }
        self.run(folder, &words)
    }

    /// It is kept by folder and not by work tree, as a folder in one may be a bare repository of its own.
    pub(crate) fn config(&self, folder: &Path) -> Result<GitConfig, GitError> {
        let mut configs = self.configs.borrow_mut();
        if !configs.contains_key(folder) {
            configs.insert(folder.to_owned(), GitConfig::parse(&self.run(folder, &GitConfig::QUESTION)?));
        }
        Ok(configs[folder].clone())
    }

    fn run(&self, folder: &Path, args: &[&str]) -> Result<Vec<u8>, GitError> {
        let root = folder.ancestors().find_map(Project::repository_at).map(|project| project.root);
        let mut git = base::git::configured(folder).map_err(unavailable)?;
        git.arg("--work-tree").arg(root.as_deref().unwrap_or(folder));
        git.args(["--no-pager", "--literal-pathspecs"]).args(args).env("LC_ALL", "C");
        // A partial clone fetches what it lacks, through any program. Git before 2.45 heeds only the second.
        git.env("GIT_NO_LAZY_FETCH", "1").env("GIT_ALLOW_PROTOCOL", "");
        let started = Instant::now();
        let output = output_within(git, PATIENCE.saturating_sub(self.spent.get()));
        self.spent.update(|spent| spent + started.elapsed());
        output
    }
}

/// Where the verb stands, behind git's own options.
fn verb(words: &[&str]) -> Option<usize> {
    (0..words.len()).find(|at| !words[*at].starts_with('-') && !words[..*at].ends_with(&["-c"]))
}

/// The settings that switch off every filter in `config`.
fn blank_filters(config: &GitConfig) -> Result<Vec<String>, GitError> {
    let filters: BTreeSet<_> = config.subsections("filter").collect();
    if filters.iter().any(|name| name.contains(['=', char::REPLACEMENT_CHARACTER])) {
        return Err(GitError::Unavailable("a git filter has a name that no option can switch off".into()));
    }
    Ok(filters.iter().flat_map(|name| BLANKS.map(|blank| format!("filter.{name}.{blank}"))).collect())
}

fn unavailable(error: io::Error) -> GitError {
    GitError::Unavailable(match error.kind() {
        ErrorKind::TimedOut => format!("git took over {} s", PATIENCE.as_secs()),
        ErrorKind::NotFound => error.to_string(),
        _ => format!("git could not be run: {error}"),
    })
}

fn output_within(mut git: Command, limit: Duration) -> Result<Vec<u8>, GitError> {
    // Once the time is spent, a line with a thousand more questions must not start a thousand processes.
    if limit.is_zero() {
        return Err(unavailable(ErrorKind::TimedOut.into()));
    }
    let output = base::git::output_within(&mut git, limit).map_err(unavailable)?;
    match output.status.code() {
        Some(0) => Ok(output.stdout),
        Some(status) => {
            let why = String::from_utf8_lossy(&output.stderr);
            Err(GitError::Refused(status, why.lines().next().unwrap_or("git failed").to_owned()))
        }
        None => Err(GitError::Unavailable("git's answer was too long, or it was killed".into())),
    }
}
