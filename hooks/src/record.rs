//! `harness-record`: one receipt for each call.

use anyhow::Result;
use base::event::Moment;
use base::{Receipt, Reply};
use ledger::Entry;

use crate::Hook;

pub fn handle(hook: &Hook) -> Result<Reply> {
    if let Moment::AfterCall(call, completion) = &hook.event.moment {
        hook.session.note_activity().ok();
        ledger::append(hook.home, &Entry::Receipt(Receipt::new(hook.event, call, completion)))?;
    }
    Ok(Reply::default())
}
