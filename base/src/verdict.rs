//! What the guard's checks make of a call's effects.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// Every check adds to one verdict and any stop decides it, so their order never matters.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Verdict {
    pub stops: Vec<Stop>,
    /// What the call destroys, which its checkpoint must hold wherever it lies.
    pub snapshots: Vec<PathBuf>,
    /// Things to tell the agent that do not stop the call.
    pub advice: Vec<String>,
    /// Lines for the user, such as where a deploy is going.
    pub notices: Vec<String>,
}

/// One reason not to run a call.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stop {
    /// The id of the rule, as the reference lists it.
    pub rule: String,
    /// What the effect is aimed at, the same however the call spells it: an absolute path, a branch, a
    /// table. An exception names a rule and a target.
    pub target: String,
    /// What would be lost, in one sentence.
    pub reason: String,
    #[serde(flatten)]
    pub fallback: Fallback,
    /// What the checkpoint must hold if the person lets the call through.
    pub at_risk: Vec<PathBuf>,
    /// The stop asks the person to confirm a fact, so their yes is remembered for the project.
    pub confirms: bool,
}

/// What to do in place of a call that is stopped.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Fallback {
    /// One sentence. Commands in it work as printed.
    #[serde(rename = "fallback")]
    pub text: String,
    /// The commands that it suggests. An agent that runs one has taken the advice.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub commands: Vec<String>,
    /// The paths that it offers to the trash.
    #[serde(skip)]
    pub trash: Vec<PathBuf>,
}

impl Fallback {
    /// Suggests `command`, between these words.
    pub fn command(before: &str, command: String, after: &str) -> Self {
        Self { text: format!("{before} `{command}`{after}"), commands: vec![command], trash: Vec::new() }
    }

    /// For advice that is data, such as a rule's `instead`. Its commands are its code spans.
    pub fn markdown(text: impl Into<String>) -> Self {
        let advice = Self::from(text);
        Self { commands: advice.text.split('`').skip(1).step_by(2).map(str::to_owned).collect(), ..advice }
    }
}

/// Advice with no command to run.
impl<T: Into<String>> From<T> for Fallback {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

impl Stop {
    pub fn new(
        rule: &str,
        target: impl Into<String>,
        reason: impl Into<String>,
        fallback: impl Into<Fallback>,
    ) -> Self {
        Self {
            rule: rule.to_owned(),
            target: target.into(),
            reason: reason.into(),
            fallback: fallback.into(),
            ..Self::default()
        }
    }

    /// A stop whose target is `path`, which is also what is at risk.
    pub fn about(rule: &str, path: &Path, reason: String, fallback: &str) -> Self {
        Self { at_risk: vec![path.to_owned()], ..Self::new(rule, path.to_string_lossy(), reason, fallback) }
    }
}

impl Verdict {
    /// Adds a stop, unless the same rule already objects to the same target.
    pub fn stop(&mut self, stop: Stop) {
        if !self.stops.iter().any(|known| known.rule == stop.rule && known.target == stop.target) {
            self.stops.push(stop);
        }
    }
}

impl Extend<Stop> for Verdict {
    fn extend<Stops: IntoIterator<Item = Stop>>(&mut self, stops: Stops) {
        stops.into_iter().for_each(|stop| self.stop(stop));
    }
}
