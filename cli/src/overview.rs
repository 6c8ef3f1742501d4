//! The live sessions beside all that waits for the person, and so who is blocked on what.

use base::Home;
use base::text::one_line;
use hooks::consent::Pending;
use hooks::registry::{self, State, Status};
use hosts::Host;
use hosts::quota::{self, Viewer, Window};
use ledger::Ledger;
use ledger::inbox::Item;
use memory::Store;
use memory::plan::Plan;

use crate::inbox::stop;

const PLAN_LINES: usize = 4;

#[derive(Debug, Default)]
pub(crate) struct Overview {
    pub sessions: Vec<Status>,
    /// The most pressing first.
    pub items: Vec<Item>,
}

impl Overview {
    /// Adds the stops to the ledger's open `items`.
    pub fn new(home: &Home, mut items: Vec<Item>) -> Self {
        let sessions = registry::statuses_given(home, &items);
        let blocks =
            |code: &str| sessions.iter().flat_map(|session| &session.stop).any(|stop| stop.code == code);
        items.extend(Pending::waiting(home).iter().rev().map(|it| stop::item(home, it, blocks(&it.code))));
        items.sort_by_key(Item::rank);
        Self { sessions, items }
    }

    /// With the ledger's items, or else with why they cannot be read: stops are kept outside it.
    pub fn read(home: &Home) -> (Self, Option<String>) {
        let items = if Ledger::exists(home) {
            Ledger::open(home).and_then(|it| it.open_items())
        } else {
            Ok(Vec::new())
        };
        let fault = items.as_ref().err().map(|error| one_line(&ledger::describe(error), 200));
        (Self::new(home, items.unwrap_or_default()), fault)
    }

    /// The stop, or the question that cannot default, on which a session has come to rest.
    pub fn blocker(&self, session: &Status) -> Option<&Item> {
        self.items.iter().find(|item| Some(&item.id) == session.blocker.as_ref())
    }

    pub fn that_are(&self, state: State) -> impl Iterator<Item = &Status> {
        self.sessions.iter().filter(move |session| session.state == state)
    }

    pub fn quota(&self, home: &Home, viewer: Option<&Viewer>) -> Vec<Window> {
        quota::windows(home, viewer, self.sessions.iter().filter_map(|it| it.transcript.clone()).collect())
    }
}

/// Whether the host itself is asking about `item`, so that no answer given elsewhere would reach it.
pub(crate) fn asks_at_prompt(session: &Status, item: &Item) -> bool {
    session.stop.as_ref().is_some_and(|stop| stop.at_prompt && stop.code == item.id)
}

/// The priorities of today's plan, a line each.
pub(crate) fn plan(home: &Home) -> Vec<String> {
    let plan = Plan::today(&Store::at(home));
    let lines = plan.iter().flat_map(Plan::opening).take(PLAN_LINES);
    lines.map(|line| one_line(&line.replace("**", ""), 200)).collect()
}

/// "Codex in app".
pub(crate) fn name(session: &Status) -> String {
    let host = session.host.parse::<Host>().map_or_else(|_| session.host.clone(), |host| host.to_string());
    one_line(&format!("{host} in {}", session.project), 80)
}

/// "Codex in app (tmux pane %3)".
pub(crate) fn name_and_place(session: &Status) -> String {
    let place =
        session.terminal.as_ref().map(|terminal| format!(" ({})", one_line(&terminal.to_string(), 60)));
    name(session) + &place.unwrap_or_default()
}
