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
    /// Something was tried out, by any program or tool that could show that it works.
    Works,
    /// The work is finished, or the fault is mended.
    Done,
    /// Something was stored outside the project's files.
    Saved,
    /// A phone, a board or an emulator was reached.
    Device,
    /// A backup was read back.
    Restore,
    /// A kind from the user's config.
    Custom,
    /// A script or task ran whose name does not say what it does.
    Wrapper,
    /// A log was read, which may tell how an earlier run ended.
    Log,
    /// A file changed.
    #[default]
    Change,
    /// A call may have changed files, and nobody looked.
    Unwatched,
    /// A test was removed, skipped or emptied, which fails, or was given its force back, which passes.
    Rigour,
    /// The work was put aside.
    Stash,
    /// The work was brought back.
    Unstash,
    /// Another revision was checked out.
    Switch,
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
    /// It ended, and the agent saw something of how, but not in a form that can be read here.
    Unclear,
    /// It ended, but its status and its output were both thrown away.
    Hidden,
    /// It is still running, or was cut off.
    Unfinished,
    /// It did no work: a dry run, or no tests.
    Idle,
    /// It could not start: a missing program, a bad option, a path that is not there.
    Broken,
}

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Counts {
    pub passed: u32,
    pub failed: u32,
    pub skipped: u32,
    /// Tests that a filter kept out of the run.
    pub filtered: u32,
    /// How many passed in each part of the run, if it had several.
    pub parts: Vec<u32>,
    /// The output was cut, so more tests may have run.
    pub partial: bool,
}

/// One thing that one part of a call showed. Its text is redacted and short.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Fact {
    pub at: Time,
    pub call: String,
    /// The subagent that made the call.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub agent: Option<String>,
    /// Its place in the call. A later fact with the same call, step and topic takes this one's place.
    pub step: u32,
    pub topic: Topic,
    pub finding: Finding,
    /// What else it proves if it passed, as `cargo test` proves a build.
    pub covers: Vec<Topic>,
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
    /// What it was limited to: a part of the suite, a pattern, an environment, the commits that a log showed.
    pub scope: Vec<String>,
    /// Where it ran, or the file that changed.
    pub path: Option<PathBuf>,
    /// The name of the file that its output went to, or was read from.
    pub log: Option<String>,
    /// The tests that it named as failed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failing: Vec<String>,
    /// What a file's content is known by before and after a change that was seen. No file is the empty text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub versions: Option<[String; 2]>,
}

impl Topic {
    /// Whether it is a check of the code, which a change to the code puts out of date.
    pub fn is_check(self) -> bool {
        matches!(self, Self::Tests | Self::Build | Self::Lint | Self::Types | Self::Checks)
    }
}

impl Fact {
    /// Its place in the session.
    pub fn order(&self) -> (Time, u32) {
        (self.at, self.step)
    }
}
