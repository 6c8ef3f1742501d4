//! How the person says yes to what the guard stops: by asking for it, once, for a session, for good, or to everything for a
//! while. The guard reads none of it until it has something to stop.

mod exception;
mod grant;
mod pause;
mod pending;
mod records;
pub mod requests;

use std::cell::LazyCell;
use std::path::Path;

use base::{Project, Stop};
use guard::rule::{self, Trait};
use guard::{Situation, off_limits};

pub use self::exception::{Lift, can_last, includes, lasting_target};
pub use self::pause::Pause;
pub use self::pending::Pending;
use crate::Hook;

/// Why a stop does not hold.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Lifted {
    Paused,
    ForSession,
    ForGood,
}

/// What the person has lifted, as it applies to one hook's session and project.
#[derive(Debug)]
pub struct Exemptions {
    paused: bool,
    lifts: Vec<Lift>,
    project: Project,
}

impl Exemptions {
    pub fn of(hook: &Hook) -> Self {
        let mut lifts = Lift::all(hook.home, hook.config());
        let ids = LazyCell::new(|| hook.project().all_ids(hook.home));
        lifts.retain(|lift| lift.applies_to(hook, &ids));
        Self { paused: hook.paused(), lifts, project: hook.project().clone() }
    }

    pub fn lifts(&self, stop: &Stop) -> Option<Lifted> {
        let paused = self.paused && !rule::has(&stop.rule, Trait::Unpausable);
        self.excepts(stop).or(paused.then_some(Lifted::Paused))
    }

    /// Why the trash will not take `path`, in a sentence. `harness trash` belongs to no session, so only a line of
    /// config makes a difference to it.
    pub fn refuses_to_trash(&self, path: &Path, situation: &Situation) -> Option<String> {
        if situation.project.root.starts_with(path) {
            return Some(format!("{} holds the whole project.", situation.show(path)));
        }
        off_limits(path, situation)
            .filter(|stop| self.excepts(stop) != Some(Lifted::ForGood))
            .map(|stop| stop.reason)
    }

    /// Like [`Exemptions::lifts`], but with no regard to a pause.
    fn excepts(&self, stop: &Stop) -> Option<Lifted> {
        let anywhere = Stop { target: lasting_target(stop, &self.project), ..stop.clone() };
        let lift = self.lifts.iter().find(|lift| lift.covers(stop) || lift.covers(&anywhere))?;
        Some(if lift.session.is_some() { Lifted::ForSession } else { Lifted::ForGood })
    }
}
