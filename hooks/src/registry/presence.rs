//! Entering sessions on the register, and taking them off it.

use std::fs::File;
use std::io;
use std::time::SystemTime;

use base::event::{Moment, Start};
use base::{Home, Session, Time};

use super::cleared;
use super::member::{HOST, Member, PROMPT, RESTING, line, register, seat, work_tree};
use crate::Hook;

/// Keeps the register in step with an event. For a call, that is one change of a file's date.
pub(crate) fn follow(hook: &Hook) -> io::Result<()> {
    let (event, marks) = (hook.event, hook.session.marks());
    let is_main = event.agent.is_none();
    match &event.moment {
        Moment::SessionEnd => {
            let member = Member::find(hook.home, &event.session);
            register(hook.home).take(&event.session);
            return member.map_or(Ok(()), |member| cleared::note_goodbye(hook, member));
        }
        Moment::SessionStart(start) if is_main => {
            if *start == Start::Clear {
                cleared::take_over(hook)?;
            }
            // Only a compaction comes in the middle of a turn.
            if *start != Start::Compact {
                marks.touch(RESTING)?;
            }
            return enter(hook);
        }
        Moment::Prompt(prompt) if is_main => {
            marks.take(RESTING);
            // Whatever was thought of it, a session that is spoken to has not ended.
            hook.session.note_start();
            if !prompt.generated {
                marks.put(PROMPT, &line(&prompt.text))?;
            }
            return enter(hook);
        }
        Moment::TurnEnd(_) | Moment::Interrupt { .. } if is_main && !hook.session.has_ended() => {
            marks.touch(RESTING)?;
            return enter(hook);
        }
        Moment::AfterCall(call, _) if is_main && hook.host.changes_work_tree(call) => return enter(hook),
        // Editing the settings wakes the hooks of every open session.
        Moment::ConfigChange(_) => return Ok(()),
        _ => {}
    }
    match File::options().write(true).open(register(hook.home).path(&event.session)) {
        Ok(mark) => mark.set_modified(SystemTime::now()),
        Err(_) if is_main && matches!(event.moment, Moment::BeforeCall(_)) => {
            hook.session.note_start();
            enter(hook)
        }
        // A subagent or a background command can outlast its session.
        Err(_) if hook.session.has_ended() => Ok(()),
        Err(_) => enter(hook),
    }
}

fn enter(hook: &Hook) -> io::Result<()> {
    let (id, root) = (&hook.event.session, work_tree(hook).root);
    let known = Member::find(hook.home, id);
    let transcript = hook.event.transcript.clone().filter(|_| hook.event.agent.is_none());
    let seat = seat(hook);
    if known.as_ref().is_some_and(|it| (&it.root, &it.transcript, &it.seat) == (&root, &transcript, &seat)) {
        return register(hook.home).touch(id);
    }
    hook.session.marks().put(HOST, hook.host.name())?;
    let member = Member {
        id: id.clone(),
        host: hook.host.name().to_owned(),
        project: hook.project().id(),
        root,
        transcript,
        seat,
        arrived: known.map_or_else(chrono::Utc::now, |known| known.arrived),
        last_activity: hook.event.at,
    };
    register(hook.home).save(id, &member)
}

/// Whether a session has fallen silent without saying goodbye since `time`.
pub(crate) fn has_crashed_since(home: &Home, time: Time) -> bool {
    Member::silent(home).any(|member| member.last_activity + Session::SILENCE > time)
}
