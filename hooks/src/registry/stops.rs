//! Which of a session's stops still wait for the person. One is closed as soon as a hook sees that it does not.

use std::path::Path;

use base::effect::Run;
use base::event::{Action, Call, Decision, Moment};
use base::marks::Marks;
use base::{Effect, Home, OrLog, Outcome, Receipt, Reply, Session, Stop, Time, tool};
use shell::view::Blind;

use super::member::{Member, PROMPT};
use crate::Hook;
use crate::consent::Pending;

/// The mark of a session that may have a stop waiting. It spares the others' hooks the search.
const STOPPED: &str = "stopped";

/// A mark for each call that waits at the host's own prompt. It holds the stop's code, and then the subagent.
fn asked(session: &Session) -> Marks {
    session.marks().within("asked")
}

fn waiting(home: &Home, session: &str) -> Vec<Pending> {
    if Session::new(home, session).marks().time(STOPPED).is_none() {
        return Vec::new();
    }
    Pending::waiting(home).into_iter().filter(|stop| stop.session == session).collect()
}

/// The stop that a session is blocked on.
pub fn blocking_stop(home: &Home, session: &str) -> Option<Pending> {
    let stops = Some(waiting(home, session)).filter(|stops| !stops.is_empty())?;
    blocking(home, &Member::find(home, session)?, &stops).map(|(stop, _)| stop)
}

/// The same, and whether it waits at the host's prompt. Any other blocks only a session that has ended its turn, and
/// that the user has not spoken to since.
pub(super) fn blocking(home: &Home, member: &Member, waiting: &[Pending]) -> Option<(Pending, bool)> {
    let mut stops = waiting.iter().filter(|stop| stop.session == member.id);
    let latest = stops.clone().next()?;
    let session = Session::new(home, &member.id);
    let asked = asked(&session);
    let prompts: Vec<_> = asked.names().iter().filter_map(|call| asked.get(call)).collect();
    if let Some(stop) = stops.find(|stop| prompts.iter().any(|mark| mark.starts_with(&stop.code))) {
        return Some((stop.clone(), true));
    }
    let prompted = session.marks().time(PROMPT).map(Time::from);
    (Some(latest.at) > prompted && member.rests(home)).then(|| (latest.clone(), false))
}

/// Takes note of the guard's `reply` to a call that met `stops`.
pub(crate) fn note_reply(hook: &Hook, call: &Call, stops: &[Stop], reply: &Reply) {
    let Some(decision) = &reply.decision else { return close_lifted(hook, stops) };
    hook.session.marks().touch(STOPPED).or_log();
    if matches!(decision, Decision::Ask(_))
        && hook.host.can_ask()
        && let Some(stop) = waiting(hook.home, &hook.event.session).iter().find(|it| it.at == hook.event.at)
    {
        let agent = hook.event.agent.as_deref().unwrap_or_default();
        asked(&hook.session).put(&call.id, &format!("{} {agent}", stop.code)).or_log();
    }
}

/// However a loss came to be let through, nothing waits on it any more.
fn close_lifted(hook: &Hook, lifted: &[Stop]) {
    let is_lifted =
        |stop: &Stop| lifted.iter().any(|it| (&it.rule, &it.target) == (&stop.rule, &stop.target));
    if !lifted.is_empty() {
        close(hook, |pending| pending.stops.iter().all(is_lifted));
    }
}

fn close(hook: &Hook, is_over: impl Fn(&Pending) -> bool) {
    for pending in waiting(hook.home, &hook.event.session).iter().filter(|pending| is_over(pending)) {
        pending.mark_answered(hook.home).or_log();
    }
}

/// Closes the stops that the event shows to be over.
pub(crate) fn follow(hook: &Hook) {
    let event = hook.event;
    if matches!(event.moment, Moment::BeforeCall(_)) || hook.session.marks().time(STOPPED).is_none() {
        return;
    }
    let answered = answered_at_the_prompt(hook);
    let receipt = match &event.moment {
        Moment::AfterCall(call, completion) => Some(Receipt::new(event, call, completion)),
        _ => None,
    };
    close(hook, |pending| {
        answered.iter().any(|mark| mark.starts_with(&pending.code))
            || receipt.as_ref().is_some_and(|receipt| gets_past(receipt, pending))
    });
    // Not in the middle of a turn, when another call may be about to file one.
    if matches!(event.moment, Moment::SessionStart(_) | Moment::Prompt(_))
        && waiting(hook.home, &event.session).is_empty()
    {
        hook.session.marks().take(STOPPED);
    }
}

/// Takes the marks of the calls that the person has said yes or no to. No hook runs at the answer itself.
fn answered_at_the_prompt(hook: &Hook) -> Vec<String> {
    let asked = asked(&hook.session);
    let is_this_agents = |call: &String| {
        let agent = hook.event.agent.as_deref().unwrap_or_default();
        asked.get(call).is_some_and(|mark| mark.split_once(' ').is_some_and(|(_, asker)| asker == agent))
    };
    let calls = match &hook.event.moment {
        Moment::AfterCall(call, _) => vec![call.id.clone()],
        Moment::AfterBatch(calls) => calls.iter().map(|it| it.call.id.clone()).collect(),
        Moment::TurnEnd(_) | Moment::Interrupt { .. } => {
            asked.names().into_iter().filter(is_this_agents).collect()
        }
        Moment::Prompt(prompt) if !prompt.generated => asked.names(),
        Moment::SessionEnd => asked.names(),
        _ => Vec::new(),
    };
    calls.iter().filter_map(|call| asked.take(call)).collect()
}

/// Whether a call that has run did what the denial suggested, or did the same thing in a form that passed.
fn gets_past(receipt: &Receipt, pending: &Pending) -> bool {
    if receipt.outcome == Outcome::Failed {
        return receipt.command.as_ref() == Some(&pending.call);
    }
    let Some(command) = &receipt.command else {
        let paths = || receipt.subject.iter().flat_map(|subject| subject.lines());
        let same_tool = receipt.tool == pending.tool && paths().any(|path| pending.call.contains(path));
        let is_target =
            |path| pending.stops.iter().any(|stop| receipt.cwd.join(path) == Path::new(&stop.target));
        return same_tool
            || (receipt.output.is_empty() && receipt.tool != tool::READ && paths().any(is_target));
    };
    let suggested = pending.stops.iter().flat_map(|stop| &stop.fallback.commands);
    let moves: Vec<_> = suggested.flat_map(|line| deeds(line, &pending.cwd)).collect();
    let stopped = deeds(&pending.call, &pending.cwd).pop();
    deeds(command, &receipt.cwd).iter().any(|deed| moves.contains(deed) || Some(deed) == stopped.as_ref())
}

/// What a line does, roughly: each program with its first operand, and each file that it writes.
fn deeds(line: &str, cwd: &Path) -> Vec<String> {
    let effects = shell::effects(&Action::Shell(line.to_owned()), cwd, &Blind, &Default::default());
    let deed = |effect| match effect {
        Effect::Run(Run { program, args, .. }) => {
            Some(format!("{program} {}", args.iter().find(|arg| !arg.starts_with('-'))?))
        }
        Effect::Write { path, .. } if !path.starts_with("/dev") => Some(path.display().to_string()),
        _ => None,
    };
    effects.into_iter().filter_map(deed).collect()
}
