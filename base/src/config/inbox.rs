//! The `[inbox]` section. It names a program, so a project's is never read.

use serde::Deserialize;

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Inbox {
    /// A shell command that gets each new urgent item as JSON on its standard input.
    pub notify: Option<String>,
}
