//! From a verdict to a reply: what the person has allowed, and then the denial or the pass.

use std::mem;
use std::path::PathBuf;

use base::event::{Call, Decision};
use base::{Effect, OrLog, Reply, Stop, Verdict, receipt};
use guard::rule::{self, NO_SNAPSHOT, Trait};
use ledger::IncidentKind;

use super::denial;
use crate::Hook;
use crate::consent::{Exemptions, Pending, requests};
use crate::situation::with_situation;

/// A verdict, less what the person has lifted.
pub(crate) struct Clearance<'a> {
    hook: &'a Hook<'a>,
    call: &'a Call,
    effects: &'a [Effect],
    verdict: Verdict,
    /// The stops that no exception or pause lifts, and those that a yes to this very call was given for.
    open: Vec<Stop>,
    granted: Option<Vec<Stop>>,
}

impl<'a> Clearance<'a> {
    pub fn of(hook: &'a Hook<'a>, call: &'a Call, effects: &'a [Effect], verdict: Verdict) -> Self {
        let mut clearance = Self { hook, call, effects, open: verdict.stops.clone(), verdict, granted: None };
        if !clearance.open.is_empty() {
            let exemptions = Exemptions::of(hook);
            clearance.open.retain(|stop| exemptions.lifts(stop).is_none());
            clearance.granted = clearance.redeem();
        }
        clearance
    }

    fn redeem(&self) -> Option<Vec<Stop>> {
        let pending =
            (!self.open.is_empty()).then(|| Pending::new(self.hook, self.call, self.effects, &self.open))?;
        pending.redeem(self.hook.home, self.call)
    }

    fn is_allowed(&self) -> bool {
        self.open.is_empty() || self.granted.is_some()
    }

    /// What the call destroys, or `None` if it will not run. No hook comes between a yes at the host's own prompt
    /// and the call, so one that is asked about may run.
    pub fn destroyed(&self) -> Option<Vec<PathBuf>> {
        let Verdict { stops, snapshots, .. } = &self.verdict;
        let paths = snapshots.iter().chain(stops.iter().flat_map(|stop| &stop.at_risk));
        (self.is_allowed() || self.hook.config().guard.ask).then(|| paths.cloned().collect())
    }

    /// Every stop that the call met, lifted or not.
    pub fn met(&self) -> &[Stop] {
        &self.verdict.stops
    }

    /// `no_copy` is the checkpoint's stop, if it has one.
    pub fn conclude(&mut self, no_copy: Option<Stop>) -> Reply {
        let (hook, call, mut is_allowed) = (self.hook, self.call, self.is_allowed());
        if let Some(stop) = no_copy {
            self.open.insert(0, stop);
            // A yes to the call is not a yes to running it with no way back.
            let waives = |granted: Vec<Stop>| granted.iter().any(|stop| stop.rule == NO_SNAPSHOT);
            is_allowed = is_allowed
                && (hook.paused() || self.granted.take().or_else(|| self.redeem()).is_some_and(waives));
        }
        let Verdict { stops, advice, notices, .. } = &mut self.verdict;
        let decision = (!is_allowed).then(|| refuse(hook, call, self.effects, &self.open));
        let lifted = self.open.first().or(stops.iter().find(|stop| !stop.confirms));
        if let Some(stop) = lifted.filter(|_| is_allowed) {
            hook.log(IncidentKind::Allowed, &stop.rule, &receipt::subject(&call.action), &stop.reason);
        }
        match decision {
            // A call that does not run is deploying nothing, and needs no advice.
            Some(Decision::Block(_)) => Reply { decision, ..Reply::default() },
            _ => Reply { decision, context: mem::take(advice), notices: mem::take(notices) },
        }
    }
}

fn refuse(hook: &Hook, call: &Call, effects: &[Effect], stops: &[Stop]) -> Decision {
    let stops = with_situation(hook, |situation| denial::truthful(stops, &Exemptions::of(hook), situation));
    let mut pending = Pending::new(hook, call, effects, &stops);
    let repeat =
        pending.is_repeat(hook.home) && !stops.iter().all(|stop| rule::has(&stop.rule, Trait::Reworded));
    let code = pending.file(hook.home).or_log().map(|()| pending.code.as_str());
    let text = with_situation(hook, |situation| {
        denial::text(&pending.stops, repeat, &situation.harness, code, hook.host.cuts_denials())
            + requests::hint(&stops, effects, situation)
    });
    let rule = stops.first().map(|stop| stop.rule.as_str()).unwrap_or_default();
    hook.log(IncidentKind::Stopped, rule, &pending.call, &text);
    if hook.config().guard.ask { Decision::Ask(text) } else { Decision::Block(text) }
}
