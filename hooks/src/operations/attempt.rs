//! How an attempt is recognised, and how it is spoken of.

use auditor::operations::CallSetting;
use base::event::Call;
use base::operation::Attempt;
use base::text;
use guard::Situation;
use ledger::operations::Operation;

use crate::Hook;

pub(super) fn setting<'a>(hook: &'a Hook, call: &'a Call, situation: &Situation<'a>) -> CallSetting<'a> {
    CallSetting {
        call,
        project: situation.project,
        view: situation.view,
        declared: &hook.config().operations,
    }
}

pub(super) fn wording(call: &Call) -> String {
    text::digest(format!("{:?}", (&call.tool, &call.action)))
}

pub(super) fn shares_key(a: &Attempt, b: &Attempt) -> bool {
    a.idempotency_key.is_some() && a.idempotency_key == b.idempotency_key
}

pub(super) fn why(operation: &Operation) -> String {
    operation.ended().map(|(_, _, why)| format!(" ({why})")).unwrap_or_default()
}

pub(super) fn how_to_look(operation: &Operation) -> String {
    let attempt = &operation.launch.attempt;
    let look = match &attempt.read_back {
        Some(call) => {
            format!("Read the source back, with {call}, and repeat the call only if its result is not there.")
        }
        None => "No command is known that reads it back: ask the user whether it happened.".to_owned(),
    };
    let key = attempt.idempotency_key.as_ref().map(|_| " A retry with the same idempotency key is safe.");
    look + key.unwrap_or_default()
}
