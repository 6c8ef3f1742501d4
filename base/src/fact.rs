//! What a call showed, worked out when it is recorded and while its whole output is at hand.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::Time;

/// What a fact, or a claim, is about.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Topic {
    Tests,
    Build,
    Lint,
    Types,
    /// Checks of no one kind, such as `make ci` or "all green".
    Checks,
    Commit,
    Push,
    Merge,
    PullRequest,
    Issue,
    Release,
    Message,
    Deploy,
    Live,
    Ci,
    Search,
    /// A kind from the user's config.
    Custom,
    /// A script or task ran whose name does not say what it does.
    Wrapper,
    /// A log was read, which may tell how an earlier run ended.
    Log,
    /// Code changed.
    #[default]
    Change,
    /// The work was put aside, by a stash or a switch of revision, or brought back.
    Tree,
    /// Work was handed to a subagent.
    Delegation,
    /// A subagent's calls are being recorded.
    Subagent,
    /// The conversation was seen from its beginning.
    Start,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Finding {
    #[default]
    Passed,
    Failed,
    /// It ended, but neither its status nor its output shows how.
    Hidden,
    /// It is still running, or was cut off.
    Unfinished,
    /// It did no work: a dry run, or no tests.
    Idle,
    /// It could not start: a missing program, a bad option, a path that is not there.
    Broken,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub passed: u32,
    pub failed: u32,
    pub skipped: u32,
    /// Tests that a filter kept out of the run.
    pub filtered: u32,
    /// The output was cut, so more tests may have run.
    pub partial: bool,
}

/// One thing that one part of a call showed. Its text is redacted and short.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fact {
    pub at: Time,
    pub call: String,
    /// Its place in the call. A later fact with the same call, step and topic takes this one's place.
    pub step: u32,
    pub topic: Topic,
    pub finding: Finding,
    /// The command or the tool call.
    pub source: String,
    /// The checker or test runner, if it is known, or the kind from config.
    pub tool: String,
    /// The line of output that decided the finding.
    pub detail: String,
    /// It is a state that was seen, such as a clean `git status`, and not something that was done.
    pub observed: bool,
    /// It passed, but printed warnings.
    pub warned: bool,
    pub counts: Option<Counts>,
    /// The arguments that narrowed a run to a part of the suite, or the commits that a log showed.
    pub scope: Vec<String>,
    /// Where it ran, or the file that changed.
    pub path: Option<PathBuf>,
}
