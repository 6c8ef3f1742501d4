//! What `harness-context` gives every new session, for the meter to weigh.

use base::event::{Moment, Start};
use base::{Event, Home, Project};
use hosts::Host;
use memory::Store;

use crate::{Hook, briefing, rules};

/// In bytes.
#[derive(Debug)]
pub struct BriefingSize {
    pub identity: usize,
    pub rules: usize,
    pub page: usize,
}

impl BriefingSize {
    /// It leaves no mark of a session.
    pub fn of(host: Host, home: &Home, project: &Project) -> Self {
        let event = Event::bare(project.root.clone(), Moment::SessionStart(Start::Fresh));
        let hook = Hook::unrecorded(host, home, &event);
        Self {
            identity: briefing::identity_within(&Store::at(home), usize::MAX).len(),
            rules: rules::always_on_bytes_in(&hook, hook.rules()),
            page: briefing::page(&hook, usize::MAX).text.len(),
        }
    }
}
