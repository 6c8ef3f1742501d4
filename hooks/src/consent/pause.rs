//! Switching the guard and the claim auditor off for a time.

use std::time::Duration;

use anyhow::Result;
use base::{Home, Project, Time, stored};
use serde::{Deserialize, Serialize};

use super::records::Records;
use crate::Hook;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pause {
    /// The project's id. Absent means every project.
    pub project: Option<String>,
    /// The one session of the project that it is for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub session: Option<String>,
    pub until: Time,
}

impl Pause {
    pub const LONGEST: Duration = stored::PAUSES.lifetime();

    /// Replaces any other pause of the same reach.
    pub fn begin(&self, home: &Home) -> Result<()> {
        records(home).put(self.name(), self)
    }

    /// Whether it was there to end.
    pub fn end(&self, home: &Home) -> bool {
        records(home).take(self.name()).is_some()
    }

    pub fn running(home: &Home) -> Vec<Self> {
        let now = chrono::Utc::now();
        records(home).all().into_iter().filter(|pause| pause.until > now).collect()
    }

    /// Whether it holds for `session`, which works in `project`.
    pub fn holds_for(&self, home: &Home, project: &Project, session: &str) -> bool {
        self.session.as_ref().map_or_else(|| self.covers(home, project), |own| own == session)
    }

    /// Whether it holds for some or all of the sessions in `project`.
    pub fn covers(&self, home: &Home, project: &Project) -> bool {
        self.project.as_ref().is_none_or(|own| project.goes_by(home, own))
    }

    fn name(&self) -> &str {
        self.session.as_deref().or(self.project.as_deref()).unwrap_or("everywhere")
    }
}

fn records(home: &Home) -> Records<'_, Pause> {
    Records::new(home, stored::PAUSES)
}

impl Hook<'_> {
    /// Whether the person has paused the checks for this session.
    pub fn paused(&self) -> bool {
        let holds = |pause: &Pause| pause.holds_for(self.home, self.project(), &self.event.session);
        Pause::running(self.home).iter().any(holds)
    }
}
