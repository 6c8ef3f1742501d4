//! What the guard's checks make of a call's effects.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

/// Every check adds to one verdict and any stop decides it, so their order never matters.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
pub struct Verdict {
    pub stops: Vec<Stop>,
    /// Paths to copy aside before the call may run.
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
    /// What to do instead, in one sentence. Commands in it work as printed.
    pub fallback: String,
    /// What to snapshot if the person lets the call through.
    pub at_risk: Vec<PathBuf>,
    /// The stop asks the person to confirm a fact, so their yes is remembered for the project.
    pub confirms: bool,
}

impl Stop {
    pub fn new(
        rule: &str,
        target: impl Into<String>,
        reason: impl Into<String>,
        fallback: impl Into<String>,
    ) -> Self {
        Self {
            rule: rule.to_owned(),
            target: target.into(),
            reason: reason.into(),
            fallback: fallback.into(),
            ..Self::default()
        }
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
