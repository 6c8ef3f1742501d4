//! Holding a run that `harness` started to its tools and its bound on subagents. No pause or grant lifts these.

use base::event::{Action, Call};
use base::leash::Leash;
use base::{Effect, OrLog, receipt, text};
use ledger::IncidentKind;

use crate::Hook;

/// Why the call may not run, if the session is on a leash and the call strains it.
pub(crate) fn refusal(hook: &Hook, call: &Call, effects: &[Effect]) -> Option<String> {
    let name = hosts::headless::leash_name()?;
    let leash = Leash::named(hook.home, &name)?;
    Leash::put_on(&hook.session, &name).or_log();
    let why = match call.action {
        Action::Delegate(_) => fan_out_refusal(hook, &name, leash.fan_out),
        _ => guard::leash::refusal(&leash, call, effects),
    }?;
    hook.log(IncidentKind::Stopped, guard::rule::LEASH, &receipt::subject(&call.action), &why);
    Some(why)
}

/// Each subagent claims a place, so that calls made side by side cannot both take the last.
fn fan_out_refusal(hook: &Hook, leash: &str, most: u32) -> Option<String> {
    let places = hook.session.marks().within(leash);
    let has_place = (0..most).any(|place| places.claim(&place.to_string()).or_log().unwrap_or(true));
    let (most, instead) = (text::count(most as usize, "subagent"), "Do the rest of the work yourself.");
    (!has_place)
        .then(|| format!("harness: this unattended run may start {most}, and has no more left. {instead}"))
}
