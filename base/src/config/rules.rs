//! The `[rules]` section. A project's config has no say in it.

use serde::Deserialize;

#[derive(Debug, Clone, PartialEq, Deserialize)]
#[serde(default)]
pub struct Rules {
    /// How many bytes the always-on rules may take before the person is warned.
    pub budget: usize,
    /// Adopt an advisory capture without asking, if it keeps to the user's words and is like no other rule.
    pub auto_merge: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self { budget: 6_000, auto_merge: false }
    }
}
