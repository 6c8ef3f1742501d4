//! The file that `--config` names.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, ensure};
use base::{Project, files, text};
use serde::Deserialize;

use super::budget::Allowance;
use super::check::{self, Check};
use super::gate::Repeats;
use super::worker::Worker;

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Config {
    pub proposer: Worker,
    pub coder: Worker,
    #[serde(rename = "check")]
    pub checks: Vec<Check>,
    pub protect: Option<Vec<String>>,
    /// Run in each new worktree, for what git does not hold.
    pub setup: Option<String>,
    repeats: Option<usize>,
    max_repeats: Option<usize>,
    /// How many times the proposer is asked, at most.
    #[serde(default = "one")]
    pub rounds: usize,
    #[serde(default)]
    pub budget: Allowance,
    #[serde(default)]
    pub adopt: Adoption,
    #[serde(default = "origin")]
    pub remote: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Adoption {
    #[default]
    Merge,
    PullRequest,
}

fn one() -> usize {
    1
}

fn origin() -> String {
    "origin".to_owned()
}

/// A config file, and the repository that it is to improve.
#[derive(Debug)]
pub struct Improved {
    pub file: PathBuf,
    pub project: Project,
}

impl Improved {
    /// The repository is the one at `repository`, or else the one that holds the file, or else the current one.
    pub fn find(file: &Path, repository: Option<&Path>) -> Result<Self> {
        let real =
            |path: &Path| path.canonicalize().with_context(|| format!("cannot read {}", path.display()));
        let file = real(file)?;
        let places = match repository {
            Some(folder) => vec![real(folder)?],
            None => vec![file.with_file_name(""), std::env::current_dir()?],
        };
        let project = places.iter().map(|place| Project::containing(place)).find(|it| it.git_dir().is_some());
        let project =
            project.context("there is no git repository to improve: run this in one, or give --repo")?;
        Ok(Self { file, project })
    }

    /// The name under which its runs are remembered.
    pub fn key(&self) -> String {
        text::digest(format!("{}\n{}", self.project.root.display(), self.file.display()))
    }

    /// The config, and a digest of all in it that bears on a result. An error names the file, and the line if it can.
    pub fn read(&self) -> Result<(Config, String)> {
        let name = self.file.display();
        let text = files::read_text(&self.file).with_context(|| name.to_string())?.unwrap_or_default();
        let config: Config = toml::from_str(&text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            anyhow!("{name}, line {}: {}", before.split('\n').count(), error.message())
        })?;
        config.validate().with_context(|| name.to_string())?;
        // A run that is given more budget or more rounds carries on.
        let mut table: toml::Table = toml::from_str(&text)?;
        table.retain(|key, _| !matches!(key, "budget" | "rounds"));
        Ok((config, text::digest(table.to_string())))
    }
}

impl Config {
    fn validate(&self) -> Result<()> {
        ensure!(self.rounds > 0, "`rounds` must be above 0");
        self.repeats().and(check::validate(&self.checks)).and(self.budget.validate())
    }

    pub fn repeats(&self) -> Result<Repeats> {
        Repeats::new(self.repeats, self.max_repeats)
    }

    /// The checks that the proposer and the coder may know of.
    pub fn open_checks(&self) -> impl Iterator<Item = &Check> + Clone {
        self.checks.iter().filter(|check| !check.held_out)
    }
}
