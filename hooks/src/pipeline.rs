//! The steps of each moment, in order. A step returns its part of the reply, and calls no other step.
//!
//! No failure ends the list. One that leaves something unchecked or unrecorded goes to [`Hook::carry_on`], which has
//! the person told. Any other goes to the debug log.

use base::event::{Call, Completion, Decision, Moment, Prompt, Start, TurnEnd};
use base::{OrLog, Reply};

use crate::Hook;
use crate::consent::requests;
use crate::guard::{self, Judged, config_change, leash};
use crate::registry::{self, collisions, company, stops};
use crate::{
    briefing, challenge, changes, claims, config_faults, deadline, final_message, inbox, operations, plans,
    prompts, record, review, rules, sessions, upkeep, waiting,
};

/// One hook. A binary links only those that it names, since a hook's time goes to faulting its code in.
#[derive(Debug)]
pub struct Program {
    /// What follows `harness-`.
    pub(crate) name: &'static str,
    pub(crate) steps: fn(&Hook) -> Reply,
    /// Answers in place of `steps` at the [deadline](crate::deadline), unless they are past their checks by then.
    pub(crate) at_deadline: Option<fn(&Hook) -> Option<Reply>>,
    /// Runs in place of `steps` when the hook is wired to wake an idle session, and gives the words to wake it with.
    pub(crate) listener: Option<fn(&Hook) -> Option<String>>,
}

pub const GUARD: Program = Program {
    name: "guard",
    steps: |hook| {
        at_every_moment(hook, |moment| match moment {
            Moment::BeforeCall(call) => before_call(hook, call, deadline::judge(hook, call)),
            Moment::ConfigChange(Some(file)) => config_change::review(hook, file),
            _ => Reply::default(),
        })
    },
    at_deadline: Some(|hook| {
        let Moment::BeforeCall(call) = &hook.event.moment else { return None };
        let (judged, notice) = deadline::cut_short(hook, call)?;
        let mut reply = before_call(hook, call, judged);
        reply.notices.push(notice);
        Some(reply)
    }),
    listener: None,
};

pub const RECORD: Program = Program {
    name: "record",
    steps: |hook| {
        at_every_moment(hook, |moment| match moment {
            Moment::AfterCall(call, completion) => after_call(hook, call, completion),
            _ => Reply::default(),
        })
    },
    at_deadline: None,
    listener: None,
};

pub const STOP: Program = Program {
    name: "stop",
    steps: |hook| match &hook.event.moment {
        Moment::TurnEnd(TurnEnd { message: Some(draft), .. }) if hook.is_draft => {
            hook.carry_on(final_message::check(hook, draft))
        }
        _ => at_every_moment(hook, |moment| match moment {
            Moment::TurnEnd(end) => turn_end(hook, end),
            _ => Reply::default(),
        }),
    },
    at_deadline: None,
    listener: Some(waiting::listen),
};

pub const CONTEXT: Program = Program {
    name: "context",
    steps: |hook| match hook.part {
        Some(number) => briefing::part(hook, number),
        None => at_every_moment(hook, |moment| match moment {
            Moment::SessionStart(start) => session_start(hook, *start),
            Moment::SubagentStart => subagent_start(hook),
            Moment::Prompt(prompt) => at_prompt(hook, prompt),
            Moment::Interrupt { .. } => interrupt(hook),
            Moment::SessionEnd => session_end(hook),
            _ => Reply::default(),
        }),
    },
    at_deadline: None,
    listener: None,
};

/// The steps around a moment's `own`. With nothing waiting, none of them opens the database.
fn at_every_moment(hook: &Hook, own: impl FnOnce(&Moment) -> Reply) -> Reply {
    sessions::register_late(hook).or_log();
    sessions::remember_project(hook).or_log();
    registry::follow(hook).or_log();
    stops::follow(hook);
    prompts::note_handed_on(hook).or_log();
    hook.host.note_caller(hook.home, hook.event).or_log();
    disk::keep::sweep(hook.home, &hook.project().root);
    let surprises = changes::follow(hook);
    record::background_changes(hook).or_log();
    let unknown_outcomes = operations::follow(hook);

    let mut reply = own(&hook.event.moment);
    reply += surprises;
    reply += unknown_outcomes;
    reply += config_faults::tell(hook);
    reply += inbox::news(hook, &reply);
    reply
}

fn session_start(hook: &Hook, start: Start) -> Reply {
    claims::note_start(hook, start);
    record::event(hook).or_log();
    prompts::prune(hook.home);
    base::reserve::refill(hook.home).or_log();
    let mut reply = sessions::start(hook);
    reply += inbox::greet(hook).or_log().unwrap_or_default();
    reply += rules::at_start(hook, &reply);
    reply += briefing::at_start(hook, &reply);
    upkeep::at_start(hook);
    reply
}

fn subagent_start(hook: &Hook) -> Reply {
    let mut reply = rules::at_start(hook, &Reply::default());
    reply += briefing::at_start(hook, &reply);
    reply
}

fn at_prompt(hook: &Hook, prompt: &Prompt) -> Reply {
    final_message::begin_turn(hook, prompt);
    changes::begin_turn(hook, prompt);
    record::announced(hook, prompt).or_log();
    let is_users_own = prompts::is_users_own(hook, prompt);
    hook.carry_on(requests::hear(hook, prompt, is_users_own));
    hook.carry_on(prompts::record(hook, prompt, is_users_own));
    let mut reply = rules::at_prompt(hook, prompt);
    reply += Reply::context(registry::introduce(hook));
    reply += upkeep::at_prompt(hook, prompt);
    reply
}

/// What follows the verdict. The checks that reach it are listed in [`guard::judge`].
fn before_call(hook: &Hook, call: &Call, judged: Judged) -> Reply {
    let Judged { effects, mut verdict, fired, attempts } = judged;
    if let Some(why) = leash::refusal(hook, call, &effects).or_else(|| challenge::request(hook, call)) {
        return Reply::block(why);
    }
    let reviews = review::Reservation::take(hook, &effects, &mut verdict);
    let mut clearance = guard::Clearance::of(hook, call, &effects, verdict);
    let checkpoint = clearance.destroyed().map(|paths| changes::checkpoint(hook, call, &effects, &paths));
    let (told, no_copy) = checkpoint.unwrap_or_default();
    let is_open = no_copy.is_some();
    let mut reply = clearance.conclude(no_copy);
    stops::note_reply(hook, call, clearance.met(), &reply);
    if matches!(reply.decision, Some(Decision::Ask(_))) && hook.host.can_ask() {
        waiting::tell_person(hook).or_log();
    }
    reply += told;
    rules::record_call(hook, call, &fired, reply.blocks());
    if reply.blocks() {
        reply += if is_open { changes::withdraw(hook, call) } else { Reply::default() };
        return reply;
    }

    // The call will run, unless the person says no at the host's own prompt.
    hook.carry_on(reviews.spend(hook));
    reply += rules::advise(hook, fired, &reply);
    reply += collisions::warn(hook, &effects);
    company::note_staged(hook, &effects);
    operations::begin(hook, call, attempts);
    reply
}

fn after_call(hook: &Hook, call: &Call, completion: &Completion) -> Reply {
    challenge::note_acceptance(hook, call, completion).or_log();
    hook.session.note_activity().or_log();
    hook.carry_on(plans::note(hook, call, completion));
    requests::note_deeds(hook, call, completion).or_log();
    let mut reply = hook.carry_on(record::call(hook));
    reply += rules::announce_captures(hook, Some(call));
    reply
}

fn turn_end(hook: &Hook, end: &TurnEnd) -> Reply {
    requests::note_question(hook, end).or_log();
    let mut checked = Reply::default();
    if let Some(message) = &end.message {
        // A gap in the record would make a true claim look unproven.
        checked += hook.carry_on(record::unreported(hook).and_then(|()| final_message::check(hook, message)));
    }
    record::turn_end(hook).or_log();
    checked += upkeep::at_turn_end(hook, end);
    checked += rules::announce_captures(hook, None);
    let mut reply = inbox::late_answers(hook);
    reply += checked;
    if hook.event.agent.is_none() && !reply.blocks() {
        waiting::tell_person(hook).or_log();
    }
    reply
}

fn interrupt(hook: &Hook) -> Reply {
    upkeep::at_interrupt(hook);
    Reply::default()
}

fn session_end(hook: &Hook) -> Reply {
    hook.carry_on(sessions::end(hook));
    upkeep::at_end(hook);
    Reply::default()
}
