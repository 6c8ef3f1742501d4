//! The file that `--config` names.

use std::path::Path;

use anyhow::{Context, Result, anyhow, ensure};
use base::{files, text};
use serde::Deserialize;

use super::check::{self, Check};
use super::gate::Repeats;
use super::worker::Worker;
use crate::budget::Allowance;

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
    pub adopt: AdoptBy,
    #[serde(default = "origin")]
    pub remote: String,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum AdoptBy {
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

impl Config {
    /// The config, and a digest of all in it that bears on a result. An error names the file, and the line if it can.
    pub fn read(file: &Path) -> Result<(Self, String)> {
        let name = file.display();
        let text = files::read_text(file).with_context(|| name.to_string())?.unwrap_or_default();
        let config: Self = toml::from_str(&text).map_err(|error| {
            let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
            anyhow!("{name}, line {}: {}", before.split('\n').count(), error.message())
        })?;
        config.validate().with_context(|| name.to_string())?;
        // A run that is given more budget or more rounds carries on.
        let mut table: toml::Table = toml::from_str(&text)?;
        table.retain(|key, _| !matches!(key, "budget" | "rounds"));
        Ok((config, text::digest(table.to_string())))
    }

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
