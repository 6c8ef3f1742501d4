//! How things stand at one moment: a row for each session, and then one for each item.

use anyhow::Result;
use base::{Home, Project};
use hooks::consent::Pause;
use hooks::registry::Status;
use ledger::inbox::Item;

use crate::output::bad;
use crate::overview::{self, Overview};
use crate::status::line::Brief;

#[derive(Debug)]
pub(super) struct SessionRow {
    pub session: Status,
    pub blocker: Option<Item>,
    /// One that is its own, or its project's.
    pub pause: Option<Pause>,
}

#[derive(Debug)]
pub(super) struct Board {
    pub headline: String,
    pub plan: Vec<String>,
    pub session_rows: Vec<SessionRow>,
    pub items: Vec<Item>,
}

impl Board {
    pub fn read(home: &Home) -> Result<Self> {
        let ((overview, fault), pauses) = (Overview::read(home), Pause::running(home));
        let fault = fault.map(|why| format!("  {}", bad(why))).unwrap_or_default();
        let session_row = |session: &Status| {
            let blocker = overview.blocker(session).cloned();
            let holds =
                |pause: &&Pause| pause.holds_for(home, &Project::containing(&session.root), &session.id);
            SessionRow { session: session.clone(), blocker, pause: pauses.iter().find(holds).cloned() }
        };
        let mut session_rows: Vec<_> = overview.sessions.iter().map(session_row).collect();
        // Not by activity, which would shuffle the rows at every call.
        session_rows.sort_by_cached_key(|SessionRow { session: it, .. }| {
            (it.state, it.project.clone(), it.branch.clone(), it.id.clone())
        });
        let headline = Brief::new(home, &overview, Project::here().ok().as_ref(), None)?.line() + &fault;
        Ok(Self { headline, plan: overview::plan(home), session_rows, items: overview.items })
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.session_rows.iter().map(|row| &*row.session.id).chain(self.items.iter().map(|item| &*item.id))
    }

    /// The item in a row, or the one that its session waits on.
    pub fn item(&self, row: usize) -> Option<&Item> {
        match row.checked_sub(self.session_rows.len()) {
            Some(index) => self.items.get(index),
            None => self.session_rows[row].blocker.as_ref(),
        }
    }

    /// The session in a row, or the one that its item came from.
    pub fn session_row(&self, row: usize) -> Option<&SessionRow> {
        self.session_rows.get(row).or_else(|| {
            let id = self.item(row)?.session.as_ref()?;
            self.session_rows.iter().find(|session_row| session_row.session.id == *id)
        })
    }
}
