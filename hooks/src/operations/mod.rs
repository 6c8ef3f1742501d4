//! Outward calls that are unsafe to repeat: a record before each runs, and no repeat while its outcome is unknown.

mod attempt;
mod outcome;

use auditor::claims::{self, Unproven};
use auditor::operations;
use base::event::Call;
use base::fact::{Fact, Finding, Topic};
use base::operation::Attempt;
use base::{Effect, Fallback, OrLog, Stop, Verdict, text};
use guard::Situation;
use guard::rule::UNKNOWN_OUTCOME;
use ledger::operations::{Launch, Operation, State};

use self::attempt::{how_to_look, setting, shares_key, why, wording};
pub(crate) use self::outcome::follow;
pub use self::outcome::{catch_up, settle};
use crate::Hook;

/// Stops a repeat of a call that may have happened, and returns the operations that this call would start.
pub(crate) fn check(
    hook: &Hook,
    call: &Call,
    effects: &[Effect],
    situation: &Situation,
    verdict: &mut Verdict,
) -> Vec<Attempt> {
    let attempts = operations::attempts(effects, setting(hook, call, situation));
    if attempts.is_empty() {
        return attempts;
    }
    let mut open = Operation::open(hook.home);
    let mut advice = None;
    for attempt in &attempts {
        let is_risked = |it: &Attempt| it.identity == attempt.identity && !shares_key(it, attempt);
        for earlier in open.iter_mut().filter(|earlier| is_risked(&earlier.launch.attempt)) {
            earlier.steps.extend(outcome::from_transcript(earlier));
            if earlier.bars_repeat() {
                verdict.stop(stop(hook, earlier));
            } else if earlier.state() == State::Unreported && !earlier.is_read_back() {
                advice = Some(format!(
                    "harness: this call was tried {}, and nothing shows whether it ran. If it did, this makes a \
                     second one. {}",
                    text::ago(earlier.launch.at),
                    how_to_look(earlier)
                ));
            }
        }
    }
    verdict.advice.extend(advice);
    attempts
}

fn stop(hook: &Hook, earlier: &Operation) -> Stop {
    let who = if earlier.launch.session == hook.event.session { "This" } else { "Another" };
    let ran = format!("{who} session ran `{}` {}", earlier.name(), text::ago(earlier.launch.at));
    let why = why(earlier);
    let since = match earlier.state() {
        State::Found => "its result has since been found. A repeat would".to_owned(),
        _ if earlier.has_happened() => "the user says that it happened. A repeat would".to_owned(),
        _ => format!("its outcome is unknown{why}. It may have happened, so a repeat could"),
    };
    let reason = format!("{ran}, and {since} make a second one.");
    Stop::new(UNKNOWN_OUTCOME, earlier.name(), reason, Fallback::markdown(how_to_look(earlier)))
}

/// Records the operations of a call that is about to run. A record that cannot be written does not stop it.
pub(crate) fn begin(hook: &Hook, call: &Call, attempts: Vec<Attempt>) {
    for attempt in attempts {
        let launch = Launch {
            at: hook.event.at,
            session: hook.event.session.clone(),
            call: call.id.clone(),
            wording: wording(call),
            host: hook.host.name().to_owned(),
            transcript: hook.event.transcript.clone(),
            project: hook.project().id(),
            root: hook.project().root.clone(),
            attempt,
        };
        Operation::begin(hook.home, &launch).or_log();
    }
}

fn own(hook: &Hook) -> Vec<Operation> {
    let mut open = Operation::open(hook.home);
    open.retain(|operation| operation.launch.session == hook.event.session);
    open
}

/// A line for each of the session's operations whose outcome nobody has found out.
pub(crate) fn unknown(hook: &Hook) -> Vec<String> {
    let line = |operation: &Operation| {
        let (name, at) = (operation.name(), operation.launch.at.format("%F %R UTC"));
        format!("- Unknown outcome: `{name}` at {at}{}. {}", why(operation), how_to_look(operation))
    };
    own(hook).iter().filter(|operation| operation.needs_the_person()).map(line).collect()
}

/// The facts to put in place of those from calls whose outcome was unknown. Such a call backs a claim only once it is
/// known to have happened, or was seen in a read-back.
pub(crate) fn corrections<'a>(hook: &Hook, facts: impl Iterator<Item = &'a Fact>) -> Vec<Fact> {
    use Topic::*;
    let mut operations = own(hook);
    operations.retain(|operation| operation.state() != State::Unreported);
    let correct = |fact: &Fact| {
        let is_outward =
            matches!(fact.topic, PullRequest | Issue | Release | Message | Deploy | Custom | Wrapper);
        let operation =
            operations.iter().find(|it| it.launch.call == fact.call && is_outward && !fact.observed)?;
        let is_backed = operation.has_happened() || operation.was_seen();
        Some(Fact { finding: if is_backed { Finding::Passed } else { Finding::Unfinished }, ..fact.clone() })
    };
    facts.filter_map(correct).collect()
}

/// The sentences of `text` that report the result of a call whose outcome is unknown, in words of that call's own.
pub(crate) fn unbacked(hook: &Hook, text: &str) -> Vec<Unproven> {
    let objection = |operation: &Operation| {
        let launch = &operation.launch;
        let is_in_doubt =
            operation.is_in_doubt() && !(operation.has_happened() || operation.may_have_been_seen());
        let quote = is_in_doubt.then(|| claims::claim_of_making(text, &launch.attempt.things()))??;
        // The sentence may be about another call, which did succeed.
        let may_be_meant = |other: &Operation| {
            other.launch.session == launch.session
                && other.has_happened()
                && (other.launch.attempt.source == launch.attempt.source || other.launch.at > launch.at)
        };
        (!Operation::all(hook.home).iter().any(may_be_meant)).then(|| Unproven {
            kind: UNKNOWN_OUTCOME.to_owned(),
            quote,
            shown: format!("The outcome of `{}` is unknown{}.", operation.name(), why(operation)),
            remedy: "Read the source back".to_owned(),
            admission: Unproven::UNVERIFIED,
        })
    };
    own(hook).iter().filter_map(objection).collect()
}
