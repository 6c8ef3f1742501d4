//! A stopped call that waits for the person.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::slice;

use anyhow::Result;
use base::event::Call;
use base::{Effect, Fallback, Home, Stop, Time, receipt, secrets, stored, text};
use chrono::TimeDelta;
use guard::rule::{OTHERS_COMMIT, OTHERS_TREE};
use ledger::inbox::{Kind, Payload};
use serde::{Deserialize, Serialize};

use super::exception::includes;
use super::records::{Records, code};
use crate::Hook;

/// A second try at the same loss counts as a repeat for this long.
const REPEAT_WINDOW: TimeDelta = TimeDelta::minutes(30);
/// The most paths at risk that are stored with a stop.
pub(super) const PATHS_KEPT: usize = 100;

/// Its text is redacted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pending {
    pub code: String,
    pub at: Time,
    pub session: String,
    /// The project's id.
    pub project: String,
    pub cwd: PathBuf,
    pub tool: String,
    /// The command, or the paths.
    pub call: String,
    pub stops: Vec<Stop>,
    /// Where its programs run.
    #[serde(default)]
    pub(super) folders: Vec<PathBuf>,
    /// The same only for the very same call, in the same folder and session.
    pub(super) fingerprint: String,
    /// It waits no longer.
    pub answered: bool,
}

impl Payload for Pending {
    const KIND: Kind = Kind::Stop;
}

impl Pending {
    pub(crate) fn new(hook: &Hook, call: &Call, effects: &[Effect], stops: &[Stop]) -> Self {
        let event = hook.event;
        let fingerprint = text::digest(format!("{:?}", (&event.session, &event.cwd, &call.action)));
        // A code stands for what the person was shown, so it changes when the same call would lose more.
        let losses: Vec<_> = stops.iter().map(|stop| (&stop.rule, &stop.target)).collect();
        Self {
            code: code(&format!("{fingerprint}{losses:?}")),
            at: event.at,
            session: event.session.clone(),
            project: hook.project().id(),
            cwd: event.cwd.clone(),
            tool: call.tool.clone(),
            call: text::clip(&secrets::redact(&receipt::subject(&call.action)), 8_000, 2_000).into_owned(),
            stops: stops.iter().map(storable).collect(),
            folders: folders(effects),
            fingerprint,
            answered: false,
        }
    }

    pub fn find(home: &Home, code: &str) -> Option<Self> {
        stopped(home).get(code)
    }

    /// The stops that nobody has answered, newest first.
    pub fn waiting(home: &Home) -> Vec<Self> {
        let mut all = stopped(home).all();
        all.retain(|pending| !pending.answered);
        all.sort_by_key(|pending| Reverse(pending.at));
        all
    }

    /// The same loss in other words keeps its code, so that the person is asked once.
    pub(crate) fn file(&mut self, home: &Home) -> Result<()> {
        let is_same =
            |old: &Self| self.is_covered_by(slice::from_ref(old)) && old.is_covered_by(slice::from_ref(self));
        if let Some(earlier) = Self::waiting(home).into_iter().find(is_same) {
            self.code = earlier.code;
        }
        stopped(home).put(&self.code, self)
    }

    pub fn mark_answered(&self, home: &Home) -> Result<()> {
        stopped(home).put(&self.code, &Self { answered: true, ..self.clone() })
    }

    /// Whether the session was lately stopped from the same loss, and has had no yes since.
    pub(crate) fn is_repeat(&self, home: &Home) -> bool {
        let mut earlier = Self::waiting(home);
        earlier.retain(|other| other.session == self.session && self.at - other.at < REPEAT_WINDOW);
        let mut stops = earlier.iter().flat_map(|other| &other.stops);
        stops.any(|old| self.stops.iter().any(|new| same_loss(old, new)))
    }
}

/// The paths at risk are more exact than a target, which may be a whole repository.
fn same_loss(a: &Stop, b: &Stop) -> bool {
    // These name a work tree, and lose none of the files in it.
    let is_apart =
        |stop: &Stop| [OTHERS_COMMIT, OTHERS_TREE].contains(&&*stop.rule) && stop.at_risk.is_empty();
    if a.rule != b.rule && (is_apart(a) || is_apart(b)) {
        return false;
    }
    let places = |stop: &Stop| match &stop.at_risk[..] {
        [] => vec![stop.target.clone()],
        paths => paths.iter().map(|path| path.display().to_string()).collect(),
    };
    let (first, second) = (places(a), places(b));
    a.target == b.target || first.iter().any(|a| second.iter().any(|b| includes(a, b) || includes(b, a)))
}

fn folders(effects: &[Effect]) -> Vec<PathBuf> {
    let runs = base::effect::runs(effects).filter(|run| !text::among(&run.program, "cd pushd popd"));
    runs.map(|run| run.cwd.clone().unwrap_or_default()).collect::<BTreeSet<_>>().into_iter().collect()
}

fn storable(stop: &Stop) -> Stop {
    let clean = |text: &str| secrets::redact(text).into_owned();
    let at_risk = stop.at_risk.iter().take(PATHS_KEPT).map(|path| clean(&path.to_string_lossy()).into());
    let commands = stop.fallback.commands.iter().map(|command| clean(command)).collect();
    let fallback = Fallback { commands, ..clean(&stop.fallback.text).into() };
    let told = Stop::new(&stop.rule, clean(&stop.target), clean(&stop.reason), fallback);
    Stop { at_risk: at_risk.collect(), confirms: stop.confirms, ..told }
}

fn stopped(home: &Home) -> Records<'_, Pending> {
    Records::new(home, stored::STOPPED)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loss_is_the_same_when_its_places_overlap() {
        let stop = |target, at_risk: &[&str]| Stop {
            at_risk: at_risk.iter().map(PathBuf::from).collect(),
            ..Stop::new(target, target, "", "")
        };
        let reset = stop("/app", &["/app/src/lib.rs"]);
        assert!(same_loss(&reset, &stop("/app/src", &[])));
        assert!(same_loss(&stop("/app/notes/a.md", &[]), &stop("/app/notes", &[])));
        assert!(!same_loss(&reset, &stop("/app/.env", &["/app/.env"])));
        let commit = Stop::new(OTHERS_COMMIT, "/app", "", "");
        assert!(same_loss(&commit, &commit) && !same_loss(&commit, &reset));
        assert!(!same_loss(&stop("release", &[]), &stop("release/2", &[])));
    }
}
