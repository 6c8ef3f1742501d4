//! The six classes of the store, and what a new home starts with.

use std::path::Path;

/// The file in each class that states its contract.
pub const INDEX: &str = "_index.md";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Identity,
    State,
    Plans,
    Journal,
    Knowledge,
    Policies,
}

impl Class {
    pub const ALL: [Self; 6] =
        [Self::Identity, Self::State, Self::Plans, Self::Journal, Self::Knowledge, Self::Policies];

    /// The class of a path in the store.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        Self::ALL.into_iter().find(|class| path.as_ref().starts_with(class.folder()))
    }

    pub fn folder(self) -> &'static str {
        match self {
            Self::Identity => "identity",
            Self::State => "state",
            Self::Plans => "plans",
            Self::Journal => "journal",
            Self::Knowledge => "knowledge",
            Self::Policies => "policies",
        }
    }

    /// The files that the class starts with. The index comes last, as the sign that the rest is there.
    pub(super) fn seed(self) -> &'static [(&'static str, &'static str)] {
        match self {
            Self::Identity => &[
                ("me.md", include_str!("../../seed/me.md")),
                (INDEX, include_str!("../../seed/identity.md")),
            ],
            Self::State => &[(INDEX, include_str!("../../seed/state.md"))],
            Self::Plans => &[(INDEX, include_str!("../../seed/plans.md"))],
            Self::Journal => &[(INDEX, include_str!("../../seed/journal.md"))],
            Self::Knowledge => &[(INDEX, include_str!("../../seed/knowledge.md"))],
            Self::Policies => &[(INDEX, include_str!("../../seed/policies.md"))],
        }
    }
}
