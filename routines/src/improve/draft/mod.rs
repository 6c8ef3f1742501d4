//! A first config and golden set for a repository, from its checks and from what failed in its sessions.

mod protected;
mod recorded;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use base::text::{count, one_line, quote};
use base::{Config, Home, Project, files};
use hosts::Host;
use ledger::Ledger;
use serde::Serialize;
use toml::Value;

use self::recorded::Recorded;
use super::kept::NO_REPOSITORY;
use crate::toolchains;

/// The config's usual name, at the top of the repository.
pub const CONFIG: &str = "improve.toml";
const GOLDEN: &str = "golden";
/// Each case is run many times for each idea that survives.
const MOST_CASES: usize = 12;
/// One case in this many is held out.
const HELD_OUT: usize = 3;

#[derive(Debug, Serialize)]
pub struct Drafted {
    pub config: PathBuf,
    /// The project's own checks.
    pub checks: Vec<String>,
    pub golden: Vec<Case>,
}

/// A command that failed for an agent, and ought to pass.
#[derive(Debug, Serialize)]
pub struct Case {
    /// Its script, from the top of the repository.
    pub file: String,
    pub command: String,
    pub held_out: bool,
    /// Only a test, a build or a linter is. Anything else may do harm when it is run again and again.
    pub enabled: bool,
    #[serde(skip)]
    script: String,
}

/// Writes the config at `file` and the golden set in `project`. It runs nothing, and overwrites nothing.
pub fn draft(home: &Home, project: &Project, file: &Path) -> Result<Drafted> {
    let root = &project.root;
    ensure!(project.git_dir().is_some(), NO_REPOSITORY);
    let (config, ledger) = (Config::load(home, Some(root)), Ledger::open(home)?);
    let recorded = recorded::commands(home, project, &ledger, &config)?;
    let mut checks = toolchains::checks(project, root, &config.review);
    if checks.is_empty() {
        let proven = recorded.iter().filter(|it| it.is_check && it.passes > 0).max_by_key(|it| it.passes);
        checks.extend(proven.map(|it| it.command.clone()));
    }
    let mut failures = recorded::failures(recorded);
    failures.retain(|it| !checks.iter().any(|check| is_same(check, &it.command)));
    let drafted = Drafted { config: file.to_owned(), checks, golden: cases(&failures) };
    ensure!(
        !drafted.checks.is_empty() || !drafted.golden.is_empty(),
        "no build or test is known for {}, and no failure is on record there. Name its checks under [review.checks] in {}.",
        project.name(),
        home.config_file().display()
    );
    let mut texts: Vec<_> =
        drafted.golden.iter().map(|it| (root.join(&it.file), it.script.clone())).collect();
    let settings = drafted.settings(&worker(home, project, &ledger)?, root);
    texts.push((file.to_owned(), settings + &drafted.tables(root)?));
    if let Some((file, _)) = texts.iter().rfind(|(file, _)| file.symlink_metadata().is_ok()) {
        bail!("{} exists already, so nothing was written", file.display());
    }
    for (file, text) in texts {
        files::write_atomic(&file, text).with_context(|| format!("cannot write {}", file.display()))?;
    }
    Ok(drafted)
}

/// `npm test` is `npm run test`.
fn is_same(one: &str, other: &str) -> bool {
    one.replace(" run ", " ") == other.replace(" run ", " ")
}

fn cases(recorded: &[Recorded]) -> Vec<Case> {
    let case = |(it, number): (&Recorded, usize)| Case {
        file: format!("{GOLDEN}/{number:02}-{}.sh", rulebook::slug(&it.command)),
        command: it.command.clone(),
        held_out: it.is_check && number.is_multiple_of(HELD_OUT),
        enabled: it.is_check,
        // Any exit code is a plain failure, and a number at the end of the output is no score.
        script: format!(
            "# Failed {}, in {}: {}\n(\n{}\n) >&2 || exit 1\n",
            count(it.failures, "time"),
            count(it.sessions.len(), "session"),
            one_line(&it.said, 200),
            it.command
        ),
    };
    recorded.iter().take(MOST_CASES).zip(1..).map(case).collect()
}

/// The host that was last used in the project, or else one that is installed, with the user's usual model.
fn worker(home: &Home, project: &Project, ledger: &Ledger) -> Result<String> {
    let used = ledger.last_host_in(&project.id())?.and_then(|name| name.parse().ok());
    let host = used.or_else(|| Host::headless().find(|host| host.is_on_path())).unwrap_or_default();
    Ok(format!("{{ host = \"{}\", model = {} }}", host.name(), Value::from(host.usual_model(home.user()))))
}

impl Drafted {
    fn settings(&self, worker: &str, root: &Path) -> String {
        let setup = match toolchains::setups(root).join(" && ") {
            none if none.is_empty() => "# setup = \"\"".to_owned(),
            all => format!("setup = {}", Value::from(all)),
        };
        format!(
            "proposer = {worker}\ncoder = {worker}\nrounds = 3\nbudget = {{ time = \"2h\", usd = 10 }}\n\n\
             # Checks run in a fresh checkout. This makes what git does not hold.\n{setup}\n"
        )
    }

    /// A `[[check]]` for each check and each case. The first protects the files of them all.
    fn tables(&self, root: &Path) -> Result<String> {
        let cases = self.golden.iter().filter(|case| case.enabled).map(|case| &case.command);
        let tests = protected::globs(root, self.checks.iter().chain(cases).map(String::as_str))?;
        let mut files = (!tests.is_empty())
            .then(|| format!("files = {}   # no idea may change these\n", Value::from(tests)));
        let mut table = |name: &str, run: &str| {
            let files = files.take().unwrap_or_default();
            format!("[[check]]\nname = {}\nrun = {}\n{files}", Value::from(name), Value::from(run))
        };
        let mut text = String::new();
        for (run, number) in self.checks.iter().zip(1..) {
            text += &format!("\n{}", table(&format!("{number}-{}", rulebook::slug(run)), run));
        }
        for Case { file, held_out, enabled, .. } in &self.golden {
            let table = table(file.trim_end_matches(".sh"), &format!("bash {}", quote(file)));
            text += &match (enabled, held_out) {
                (true, true) => format!("\n{table}held_out = true\n"),
                (true, false) => format!("\n{table}"),
                (false, _) => {
                    let off: String = table.lines().map(|line| format!("# {line}\n")).collect();
                    format!("\n# Take this in only if it is safe to run again and again.\n{off}")
                }
            };
        }
        Ok(text)
    }
}
