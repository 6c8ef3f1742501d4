//! The `[harvest]` and `[challenge]` sections. A project's config has no say in them.

use serde::Deserialize;

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default)]
pub struct Harvest {
    /// Look for feedback in the user's prompts.
    pub feedback: bool,
    /// The model that reads the prompts. With none, no model is called.
    pub refine: Option<Refine>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Refine {
    /// `claude` or `codex`.
    pub host: String,
    /// The model's id.
    pub model: String,
    /// The most that it may spend in a day, in US dollars: 1 if left out.
    pub max_usd: Option<f64>,
}

impl Refine {
    pub fn ceiling(&self) -> f64 {
        self.max_usd.unwrap_or(1.0).max(0.0)
    }
}

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Challenge {
    /// Ask the agent for one divergent challenge at a decision.
    pub enabled: bool,
}

impl Default for Harvest {
    fn default() -> Self {
        Self { feedback: true, refine: None }
    }
}
