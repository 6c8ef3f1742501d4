//! The checkpoint before a call, and the look after it at what it changed.

mod intent;
mod telling;

use std::path::PathBuf;

use base::event::{Call, Moment, Prompt};
use base::{Effect, OrLog, Reply, Stop};
use checkpoints::{Fate, Foreseen};

use crate::Hook;
use crate::situation::with_situation;

/// The mark that stands for the turn's id, where the host gives none.
const TURN: &str = "turn";

pub(crate) fn begin_turn(hook: &Hook, prompt: &Prompt) {
    if hook.event.turn.is_none() && !prompt.generated {
        hook.session.marks().put(TURN, &format!("{:?}", hook.event.at)).or_log();
    }
}

/// Takes the checkpoint, unless the call only reads. The stop is for `destroyed` work of which no copy can be kept.
pub(crate) fn checkpoint(
    hook: &Hook,
    call: &Call,
    effects: &[Effect],
    destroyed: &[PathBuf],
) -> (Reply, Option<Stop>) {
    if destroyed.is_empty() && shell::reading::only_reads(call, effects) {
        return Default::default();
    }
    with_situation(hook, |situation| {
        let turn = hook.event.turn.clone().or_else(|| hook.session.marks().get(TURN)).unwrap_or_default();
        let (opened, written) = intent::of(hook.event, &turn, call, effects, destroyed, situation);
        let foreseen = Foreseen { destroyed, written: &written };
        let mut report = hook.checkpoints().before(opened, foreseen, call.parent.as_deref());
        let stop = report.unkept.take().map(|(paths, why)| telling::no_copy(&paths, &why, situation));
        (telling::tell(hook, report), stop)
    })
}

/// Closes a call that was stopped after its checkpoint.
pub(crate) fn withdraw(hook: &Hook, call: &Call) -> Reply {
    look(hook, |open| if open.label.call == call.id { Fate::Refused } else { Fate::Continues })
}

/// Looks at the files, if this moment ends one of the session's calls or one of them runs on in the background.
pub(crate) fn follow(hook: &Hook) -> Reply {
    let moment = &hook.event.moment;
    if matches!(moment, Moment::BeforeCall(_) | Moment::ConfigChange(_) | Moment::SubagentStart) {
        return Reply::default();
    }
    look(hook, |open| {
        let (id, is_this_agents) = (&open.label.call, open.agent == hook.event.agent);
        let is_earlier = hook.event.turn.as_ref().is_none_or(|turn| *turn != open.label.turn);
        match moment {
            Moment::AfterCall(call, end) if call.id == *id && end.running => Fate::Backgrounded,
            Moment::AfterCall(call, _) if call.id == *id => Fate::Ended,
            Moment::AfterBatch(calls) if calls.iter().any(|it| it.refused && it.call.id == *id) => {
                Fate::Refused
            }
            Moment::Prompt(prompt) if prompt.finished.iter().any(|(call, _)| call == id) => Fate::Ended,
            Moment::Prompt(_) | Moment::SessionStart(_) if is_this_agents && is_earlier => Fate::Forgotten,
            Moment::TurnEnd(_) | Moment::Interrupt { .. } if is_this_agents => Fate::Abandoned,
            Moment::SessionEnd => Fate::Orphaned,
            _ => Fate::Continues,
        }
    })
}

fn look(hook: &Hook, fate: impl Fn(&checkpoints::OpenCall) -> Fate) -> Reply {
    let (root, session) = (&hook.project().root, &hook.event.session);
    if !checkpoints::has_open_calls(hook.home, root, session) {
        return Reply::default();
    }
    let mut report = hook.checkpoints().follow(root, session, fate);
    hook.seen.get_or_init(|| std::mem::take(&mut report.seen));
    telling::tell(hook, report)
}
