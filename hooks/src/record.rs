//! `harness-record`: one receipt for each call, with the facts that it shows.

use anyhow::Result;
use base::event::Moment;
use base::{Event, Receipt, Reply};
use ledger::Entry;
use rules::claims;

use crate::{Hook, stop};

pub fn handle(hook: &Hook) -> Result<Reply> {
    if let Moment::AfterCall(..) = &hook.event.moment {
        hook.session.note_activity().ok();
        store(hook, hook.event)?;
    }
    Ok(Reply::default())
}

/// Takes what the auditor needs from the events that go to `harness-context`.
pub(crate) fn follow(hook: &Hook) -> Result<()> {
    if let Moment::Prompt(_) = &hook.event.moment {
        stop::begin_turn(hook);
    }
    store(hook, hook.event)
}

fn store(hook: &Hook, event: &Event) -> Result<()> {
    let mut entries = Vec::new();
    if let Moment::AfterCall(call, completion) = &event.moment {
        entries.push(Entry::Receipt(Receipt::new(event, call, completion)));
    }
    let facts = claims::facts(event, hook.config());
    if !facts.is_empty() {
        entries.push(Entry::Facts { session: event.session.clone(), facts });
    }
    if entries.is_empty() { Ok(()) } else { ledger::append_all(hook.home, &entries) }
}
