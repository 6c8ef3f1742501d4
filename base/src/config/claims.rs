//! The `[claims]` section.

use serde::Deserialize;

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Claims {
    pub mode: Option<ClaimMode>,
}

/// What happens to a claim with no receipt, from the mildest to the strictest.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum ClaimMode {
    Off,
    /// Only tell the user.
    Warn,
    /// Send the message back to the agent.
    #[default]
    Block,
}

impl Claims {
    pub fn mode(&self) -> ClaimMode {
        self.mode.unwrap_or_default()
    }

    /// Takes from a project's config only what makes the auditor stricter.
    pub(super) fn tighten(&mut self, project: Self) {
        if project.mode > Some(self.mode()) {
            self.mode = project.mode;
        }
    }
}
