//! The `[review]` section. It names programs and spends money, so a project's is never read.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::one_or_many;

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default)]
pub struct Review {
    /// An agent may start a review only if you asked for one, and only three in six hours.
    pub leash: bool,
    /// The free checks, by the project's name. `"*"` is every other project.
    pub checks: BTreeMap<String, Vec<String>>,
    /// The reviewers. With none, it is the other host.
    pub panel: Vec<Panelist>,
    /// Who weighs the panel's findings.
    pub judge: Option<Panelist>,
    /// More folders that the checks and the reviewers may write, such as a build's cache.
    #[serde(deserialize_with = "one_or_many")]
    pub writable: Vec<String>,
    /// How long a reviewer or a check may run.
    pub minutes: u32,
    /// The most that a reviewer may spend.
    pub max_usd: f64,
    /// The most tokens that a reviewer may use.
    pub max_tokens: u64,
}

/// One reviewer, or the judge.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct Panelist {
    /// `claude` or `codex`.
    pub host: String,
    /// The model's id. Absent means the host's default.
    pub model: Option<String>,
    /// The role that it is given.
    pub role: Option<String>,
    /// Who made the model, if that is not who made the host.
    pub family: Option<String>,
}

impl Default for Review {
    fn default() -> Self {
        Self {
            leash: true,
            checks: BTreeMap::new(),
            panel: Vec::new(),
            judge: None,
            writable: Vec::new(),
            minutes: 20,
            max_usd: 5.0,
            max_tokens: 5_000_000,
        }
    }
}
