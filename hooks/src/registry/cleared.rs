//! Which session a `/clear` has replaced. Only the host's process links the two, so wherever that leaves a doubt,
//! there is none.

use std::io;

use base::event::{Moment, Start};
use base::stored::GOODBYES;
use base::{Home, OrLog, Session};
use ledger::Entry;
use serde::{Deserialize, Serialize};

use super::member::{Member, register, seat, work_tree};
use super::seat::Seat;
use crate::Hook;

/// The mark of a session that has been cleared. It names the one that took its place.
const SUCCESSOR: &str = "heir";
/// The most clears in a row that are followed.
const MOST_CLEARS: usize = 100;

/// The latest session to leave a window, and the one that took its place.
#[derive(Serialize, Deserialize)]
struct Goodbye {
    left: String,
    #[serde(rename = "heir")]
    successor: Option<String>,
}

fn window(hook: &Hook, seat: &Seat) -> Option<String> {
    Some(format!("{}-{}", hook.host.name(), seat.window()?))
}

fn note(hook: &Hook, seat: &Seat, goodbye: &Goodbye) -> io::Result<()> {
    let Some(window) = window(hook, seat) else { return Ok(()) };
    GOODBYES.marks(hook.home).save(&window, goodbye)
}

/// Whether `other` has this hook's `seat`, as far as can be told, and its work tree.
pub(super) fn is_alongside(hook: &Hook, seat: &Seat, other: &Member) -> bool {
    other.id != hook.event.session
        && other.host == hook.host.name()
        && (other.seat.process, other.seat.client) == (seat.process, seat.client)
        && other.root == work_tree(hook).root
}

/// The session that this one has just replaced. The handlers of a session start run side by side, and this is right
/// both before [`take_over`] and after it.
pub(crate) fn predecessor(hook: &Hook) -> Option<String> {
    if hook.event.moment != Moment::SessionStart(Start::Clear) {
        return None;
    }
    let seat = seat(hook);
    let window = window(hook, &seat)?;
    // Listed first, since `take_over` writes the goodbye before it ends the session.
    let mut others: Vec<_> = Member::all(hook.home).filter(|it| is_alongside(hook, &seat, it)).collect();
    others.sort_by_key(|other| other.last_activity);
    match (GOODBYES.marks(hook.home).load(&window), &others[..]) {
        (Some(Goodbye { left, successor: Some(successor) }), _) if successor == hook.event.session => {
            Some(left)
        }
        // A daemon's goodbye comes late, and may be that of the session before.
        (_, [.., shown]) if seat.is_shared => Some(shown.id.clone()),
        (Some(Goodbye { left, successor: None }), _) => Some(left),
        (_, [only]) if !only.seat.is_shared => Some(only.id.clone()),
        _ => None,
    }
}

/// Takes the place of the session that a clear has replaced, and ends it if the host has not.
pub(super) fn take_over(hook: &Hook) -> io::Result<()> {
    let Some(left) = predecessor(hook) else { return Ok(()) };
    note(hook, &seat(hook), &Goodbye { left: left.clone(), successor: Some(hook.event.session.clone()) })?;
    Session::new(hook.home, &left).marks().put(SUCCESSOR, &hook.event.session)?;
    if register(hook.home).take(&left).is_some() {
        Session::new(hook.home, &left).note_end()?;
        // The start of this session reports a broken ledger.
        ledger::append(hook.home, &Entry::SessionEnd { session: left, at: hook.event.at }).or_log();
    }
    Ok(())
}

/// Notes the goodbye of a session that was still on the register.
pub(super) fn note_goodbye(hook: &Hook, member: Member) -> io::Result<()> {
    note(hook, &member.seat, &Goodbye { left: member.id, successor: None })
}

/// The session that carries on the work of `session`: itself, unless it has been cleared and not taken up again.
pub(super) fn successor(home: &Home, session: &str) -> String {
    let next = |id: &String| Some(Session::new(home, id)).filter(Session::has_ended)?.marks().get(SUCCESSOR);
    std::iter::successors(Some(session.to_owned()), next).take(MOST_CLEARS).last().unwrap_or_default()
}
