//! The `[secrets]` section. It names programs, so a project's is never read.

use std::collections::BTreeMap;

use serde::Deserialize;

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Secrets {
    /// A shell command that prints the secret called `{name}`.
    pub command: Option<String>,
    /// The secrets that have a command of their own.
    pub named: BTreeMap<String, String>,
}
