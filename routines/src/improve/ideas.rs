//! What the proposer answers.

use anyhow::{Context, Result};
use base::config::one_or_many;
use base::{secrets, text};
use serde::{Deserialize, Serialize};

use super::check::Check;
use super::config::Config;
use crate::answer;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Idea {
    pub title: String,
    pub task: String,
    /// With none, it aims at every check that is not held out.
    #[serde(default, deserialize_with = "one_or_many")]
    pub targets: Vec<String>,
    pub files: Option<Vec<String>>,
    pub reason: Option<String>,
}

pub fn parse(answer: &str) -> Result<Vec<Idea>> {
    let ideas = answer::list_in::<Idea>(answer)
        .context("the proposer must print a JSON array of {title, task, targets, files?, reason?}")?;
    let clean = |words: &str| secrets::redact(words).replace('\0', "");
    let cleaned = |idea: Idea| Idea {
        title: text::one_line(&clean(&idea.title), 120),
        task: clean(&idea.task),
        reason: idea.reason.as_deref().map(clean),
        ..idea
    };
    Ok(ideas.into_iter().map(cleaned).collect())
}

impl Idea {
    pub fn is_same(&self, other: &Self) -> bool {
        (&self.title, &self.task, &self.targets) == (&other.title, &other.task, &other.targets)
    }

    pub fn aims_at(&self, check: &Check) -> bool {
        let is_named = self.targets.iter().any(|target| target.eq_ignore_ascii_case(&check.name));
        !check.held_out && (is_named || self.targets.is_empty())
    }

    /// Why it cannot be tried. A held-out check gets the same answer as one that does not exist.
    pub fn fault(&self, config: &Config) -> Option<String> {
        if self.title.is_empty() || self.task.trim().is_empty() {
            return Some("it needs both a title and a task".to_owned());
        }
        let names: Vec<_> = config.open_checks().map(|check| &*check.name).collect();
        let is_known = |target: &String| names.iter().any(|name| name.eq_ignore_ascii_case(target));
        let fault = || format!("its targets must be among these checks: {}", names.join(", "));
        (!self.targets.iter().all(is_known)).then(fault)
    }
}
