//! The `[harvest]` and `[challenge]` sections. A project's config has no say in them.

use serde::Deserialize;

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default)]
pub struct Harvest {
    /// Look for feedback in the user's prompts.
    pub feedback: bool,
    /// The model that rewords what is found. With none, no model is called.
    pub refine: Option<Refine>,
}

#[derive(Debug, Clone, PartialEq, Deserialize)]
pub struct Refine {
    /// `claude` or `codex`.
    pub host: String,
    /// The model's id.
    pub model: String,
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
