//! Asking for one divergent challenge when a plan is presented.

use anyhow::Result;
use base::event::{Call, Completion};
use base::{OrLog, Outcome};
use ledger::Ledger;
use ledger::challenge::REQUEST;

use crate::Hook;

/// Why the plan must wait, if it must. A fault in the trial never holds a plan up.
pub(crate) fn request(hook: &Hook, call: &Call) -> Option<String> {
    // A challenge could not be seen in a plan that we are not shown.
    let plan = plan_on_trial(hook, call).filter(|plan| !plan.is_empty())?;
    let ledger = Ledger::open(hook.home).or_log()?;
    let asked = ledger.enter_plan(&hook.event.session, &hook.project().id(), plan).or_log()?;
    asked.then(|| {
        format!("harness: the user wants you to {REQUEST}, at the end of the plan. Then present it again.")
    })
}

pub(crate) fn note_acceptance(hook: &Hook, call: &Call, completion: &Completion) -> Result<()> {
    if plan_on_trial(hook, call).is_some() && completion.outcome == Outcome::Succeeded {
        Ledger::open(hook.home)?.accept_plan(&hook.event.session)?;
    }
    Ok(())
}

fn plan_on_trial<'a>(hook: &Hook, call: &'a Call) -> Option<&'a str> {
    let plan = hosts::presented_plan(call)?;
    (hook.config().challenge.enabled && hook.event.agent.is_none() && !hook.host.is_delegated())
        .then_some(plan)
}
