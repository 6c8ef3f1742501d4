//! The `[claims]` section.

use serde::Deserialize;

use super::{Taught, one_or_many};

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Claims {
    /// `block` sends an unproven claim back, and is the default. `warn` only tells the user, and `off` does neither.
    pub mode: Option<ClaimMode>,
    /// More kinds of claim.
    pub kinds: Vec<ClaimKind>,
    /// The user's own `[[programs]]`, which a claim may name.
    #[serde(skip)]
    pub programs: Vec<Taught>,
}

/// A kind of claim that the user added: a phrase, and the call that proves it.
#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
pub struct ClaimKind {
    /// The words that make the claim.
    #[serde(deserialize_with = "one_or_many")]
    pub phrase: Vec<String>,
    /// Programs with their leading arguments.
    #[serde(default, deserialize_with = "one_or_many")]
    pub command: Vec<String>,
    /// Names of tools, in which `*` stands for any text.
    #[serde(default, deserialize_with = "one_or_many")]
    pub tool: Vec<String>,
    /// A project's kind adds to the built-in checks of its phrase, where the user's own replaces them.
    #[serde(skip)]
    pub is_projects: bool,
}

impl ClaimKind {
    /// A kind goes by its first phrase.
    pub fn name(&self) -> &str {
        self.phrase.first().map_or("", String::as_str)
    }
}

/// What happens to a claim with no receipt, from the mildest to the strictest.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[serde(try_from = "String")]
pub enum ClaimMode {
    Off,
    /// Only tell the user.
    Warn,
    /// Send the message back to the agent.
    #[default]
    Block,
}

impl TryFrom<String> for ClaimMode {
    type Error = &'static str;

    fn try_from(written: String) -> Result<Self, Self::Error> {
        match written.trim().to_lowercase().as_str() {
            "off" => Ok(Self::Off),
            "warn" => Ok(Self::Warn),
            "block" => Ok(Self::Block),
            _ => Err("expected `block`, `warn` or `off`"),
        }
    }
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
        // A kind under a name that the user has taken would add a way to prove theirs.
        let mut added = project.kinds;
        added.retain(|kind| self.kinds.iter().all(|own| own.name() != kind.name()));
        self.kinds.extend(added.into_iter().map(|kind| ClaimKind { is_projects: true, ..kind }));
    }
}
