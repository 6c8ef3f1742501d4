//! A session that waits for the person: having them told, and waking it when they answer.

use std::fs::File;
use std::os::unix::process::parent_id;
use std::time::Duration;
use std::{io, thread};

use anyhow::Result;
use base::marks::Marks;
use base::{Home, OrLog, Session, lock, stored};
use ledger::Ledger;

use crate::consent::Pending;
use crate::registry::{self, Member};
use crate::{Hook, inbox, upkeep};

/// Locked by the process that can wake the session.
const LISTENER: &str = "listener";

const POLL: Duration = Duration::from_millis(250);
/// After this many polls, the listener asks again whether anything still waits.
const POLLS: usize = 40;

/// The sessions that `harness notify` has yet to look at. Each mark holds an id and the code of any stop, in JSON.
pub fn newly_blocked(home: &Home) -> Marks {
    stored::NOTIFY.marks(home).within("blocked")
}

/// Sets `harness notify` off if the session can go no further without the person.
pub(crate) fn tell_person(hook: &Hook) -> Result<()> {
    let id = &hook.event.session;
    let stop = registry::blocking_stop(hook.home, id).map(|stop| stop.code);
    if hook.host.is_delegated() || !(ledger::inbox::take_asked(&hook.session) || stop.is_some()) {
        return Ok(());
    }
    newly_blocked(hook.home).save(id, &(id, stop))?;
    upkeep::detach(hook.home, hook.project(), &["notify"])
}

/// Held from before an item is closed until its session is [woken](wake). In between, nothing is open and nothing is
/// answered, and the listener would leave.
pub fn answering(home: &Home) -> io::Result<File> {
    lock::take(&stored::INBOX_LOCK.path(home))
}

/// The same for a yes to a stop, which must not wait while a merge or a push is approved.
pub fn answering_briefly(home: &Home) -> io::Result<Option<File>> {
    lock::within(&stored::INBOX_LOCK.path(home), Duration::from_millis(500))
}

/// Says that the news which the session has just been left is the person's answer. Returns whether that wakes it.
pub fn wake(session: &Session) -> io::Result<bool> {
    // Asked first, since the listener leaves as soon as it sees the answer.
    let is_heard = lock::if_free(&session.marks().path(LISTENER))?.is_none();
    session.marks().touch(inbox::ANSWERED).map(|()| is_heard)
}

/// Whether the person has answered, and the agent has yet to hear it.
pub(crate) fn is_answered(session: &Session) -> bool {
    session.marks().time(inbox::ANSWERED).is_some()
}

/// Stays behind when a turn ends, for as long as a stop or a question of the session's is open. Returns the answer
/// to wake it with.
pub(crate) fn listen(hook: &Hook) -> Option<String> {
    if !hook.host.can_be_woken() || !awaits(hook) {
        return None;
    }
    // That of an earlier turn serves as well, unless it is just leaving.
    let _only = lock::within(&hook.session.marks().path(LISTENER), 4 * POLL).or_log()??;
    let (host, rests) =
        (parent_id(), || Member::find(hook.home, &hook.event.session).is_some_and(|it| it.rests(hook.home)));
    for poll in 1.. {
        thread::sleep(POLL);
        if hook.session.has_ended() || parent_id() != host || (poll % POLLS == 0 && !awaits(hook)) {
            break;
        }
        if is_answered(&hook.session)
            && rests()
            && let Some(answers) = inbox::answers(hook)
        {
            return Some(answers);
        }
    }
    None
}

fn awaits(hook: &Hook) -> bool {
    let id = &hook.event.session;
    let has_asked = || Ledger::open(hook.home)?.open_decisions(id).map(|open| !open.is_empty());
    let has_answer = || {
        let _whole = answering(hook.home).or_log();
        is_answered(&hook.session)
    };
    Pending::waiting(hook.home).iter().any(|stop| stop.session == *id)
        || has_asked().or_log().unwrap_or_default()
        || has_answer()
}
