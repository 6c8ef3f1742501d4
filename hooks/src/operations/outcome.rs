//! Learning what became of operations, from the hooks that follow them and from transcripts.

use std::time::Duration;

use anyhow::Result;
use auditor::operations;
use base::event::{Call, Completion, Moment};
use base::operation::Ending;
use base::{Config, Home, OrLog, Reply, Time, secrets};
use hosts::Host;
use ledger::Ledger;
use ledger::operations::{Discovery, Learned, Operation, State};

use super::attempt::{how_to_look, setting, shares_key, why, wording};
use crate::Hook;
use crate::situation::{self, with_situation};

/// How long a transcript is read for.
const PATIENCE: Duration = Duration::from_secs(1);

/// Takes in what an event shows, and returns what the agent should hear. With no open operation, which is usual,
/// that costs one look at a folder.
pub(crate) fn follow(hook: &Hook) -> Reply {
    let moment = &hook.event.moment;
    if matches!(moment, Moment::BeforeCall(_) | Moment::SessionStart(_) | Moment::ConfigChange(_)) {
        return Reply::default();
    }
    let mut open = Operation::open(hook.home);
    if let Moment::AfterCall(call, completion) = moment {
        note_read_backs(hook, call, completion, &mut open);
    }
    open.retain(|operation| operation.launch.session == hook.event.session && operation.awaits_ending());
    let is_named =
        |call: &Call| !call.id.is_empty() && open.iter().any(|operation| operation.launch.call == call.id);
    if let Moment::AfterCall(call, _) = moment {
        // The host's id finds the call. With none on record, its words do.
        let (named, words) = (is_named(call), std::cell::LazyCell::new(|| wording(call)));
        open.retain(|it| match named {
            true => it.launch.call == call.id,
            false => it.launch.wording == *words && it.ending().is_none(),
        });
    }
    let mut said = Vec::new();
    for mut operation in open {
        let Some(step) = ending(hook, &operation) else { continue };
        // The record is written first, so a broken database costs only the item in the inbox.
        settle(hook.home, hook.config(), &mut operation, step).or_log();
        if operation.state() == State::Unknown {
            let unknown = format!("the outcome of `{}` is unknown{}", operation.name(), why(&operation));
            let look = how_to_look(&operation);
            said.push(format!("harness: {unknown}. That is not a failure: it may have happened. {look}"));
        }
    }
    Reply::context(said)
}

fn ended(at: Time, (ending, why): (Ending, String)) -> Discovery {
    Discovery { at, learned: Learned::Ended { ending, why: secrets::redact(&why).into_owned() } }
}

fn ending(hook: &Hook, operation: &Operation) -> Option<Discovery> {
    let (launch, now) = (&operation.launch, hook.event.at);
    let completed = |completion: &Completion| ended(now, operations::ending(&launch.attempt, completion));
    let unheard = operation.ending().is_none();
    match &hook.event.moment {
        Moment::AfterCall(_, completion) => Some(completed(completion)),
        Moment::Prompt(prompt) => {
            prompt.finished.iter().find(|(id, _)| *id == launch.call).map(|(_, end)| completed(end))
        }
        Moment::AfterBatch(calls) if unheard => {
            let refused = calls.iter().any(|batched| batched.refused && batched.call.id == launch.call);
            refused.then(|| ended(now, (Ending::NeverStarted, "it was refused".to_owned())))
        }
        Moment::Interrupt { prompts_off } if unheard => from_transcript(operation).or_else(|| {
            // Otherwise the interrupt may have been the user's no, or have come long after another hook's.
            let is_latest = hook.session.last_active().is_none_or(|active| Time::from(active) < launch.at);
            let was_running = *prompts_off && !hook.config().guard.ask && is_latest;
            was_running.then(|| completed(&Completion { interrupted: true, ..Completion::default() }))
        }),
        Moment::TurnEnd(_) | Moment::SessionEnd if hook.event.agent.is_none() => {
            let silence = || ended(now, (Ending::Doubtful, "the host said nothing more of it".to_owned()));
            let may_tell = operation.state() == State::Unknown || unheard;
            may_tell.then(|| from_transcript(operation)).flatten().or_else(|| unheard.then(silence))
        }
        _ => None,
    }
}

/// How the call ended, if its transcript shows more than its record.
pub(super) fn from_transcript(operation: &Operation) -> Option<Discovery> {
    let launch = &operation.launch;
    let path = launch.transcript.as_deref().filter(|_| operation.awaits_ending())?;
    let deadline = disk::Deadline::after(PATIENCE);
    let events = launch.host.parse::<Host>().ok()?.transcript(path).or_log()?;
    let ends = events.take_while(|_| !deadline.has_passed()).filter_map(|event| match event.moment {
        Moment::AfterCall(call, completion) => (call.id == launch.call).then_some((event.at, completion)),
        Moment::Prompt(prompt) => {
            Some((event.at, prompt.finished.into_iter().find(|(id, _)| *id == launch.call)?.1))
        }
        _ => None,
    });
    let (at, completion) = ends.last()?;
    let found = operations::ending(&launch.attempt, &completion);
    (operation.ending() != Some(found.0)).then(|| ended(at, found))
}

/// Takes in what the transcript shows of a call whose session may have crashed.
pub fn catch_up(home: &Home, config: &Config, operation: &mut Operation) -> Result<()> {
    from_transcript(operation).map_or(Ok(()), |step| settle(home, config, operation, step))
}

/// Adds a step to a record, and brings the inbox and the records of earlier tries in step with it.
pub fn settle(home: &Home, config: &Config, operation: &mut Operation, step: Discovery) -> Result<()> {
    let may_be_filed = operation.is_in_doubt();
    operation.learn(home, step.at, step.learned)?;
    if operation.state() == State::Succeeded {
        let launch = &operation.launch;
        let is_earlier = |it: &Operation| {
            it.launch.attempt.identity == launch.attempt.identity && it.launch.at < launch.at
        };
        // One that is still under way will have an ending of its own.
        let ended = Operation::open(home).into_iter().filter(|it| it.ending().is_some());
        for mut earlier in ended.filter(is_earlier) {
            let same_key = shares_key(&earlier.launch.attempt, &launch.attempt);
            let learned = Learned::Repeated { by: operation.id.clone(), same_key };
            settle(home, config, &mut earlier, Discovery { at: step.at, learned })?;
        }
    }
    // While the call runs, or `verify` has its turn, there is no need to trouble the person.
    let ask = operation.needs_the_person()
        && !operation.awaits_ending()
        && config.verifier(&operation.launch.attempt).is_none();
    if ask || may_be_filed {
        Ledger::open(home)?.follow_operation(operation, ask)?;
    }
    Ok(())
}

fn note_read_backs(hook: &Hook, call: &Call, completion: &Completion, open: &mut [Operation]) {
    let unread =
        open.iter_mut().filter(|it| it.launch.call != call.id && !(it.is_read_back() && it.was_seen()));
    let mut unread: Vec<_> = unread.collect();
    if unread.is_empty() {
        return;
    }
    with_situation(hook, |situation| {
        let effects = situation::effects(call, situation);
        for operation in &mut unread {
            let reading =
                operations::reading(&operation.launch.attempt, &effects, setting(hook, call, situation));
            let seen = operation.launch.attempt.appears_in(&completion.output);
            if !reading.is_some_and(|reading| operations::was_answered(reading, completion)) {
                continue;
            }
            let listed = !operations::shows_nothing(completion);
            if seen || !operation.is_read_back() || (listed && !operation.may_have_been_seen()) {
                let learned = Learned::ReadBack { session: hook.event.session.clone(), seen, listed };
                settle(hook.home, hook.config(), operation, Discovery { at: hook.event.at, learned })
                    .or_log();
            }
        }
    });
}
