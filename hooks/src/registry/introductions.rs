//! Telling a session of the others in its project: all of them when it starts, and newcomers from then on.

use std::path::Path;

use base::event::Moment;
use base::{Session, text};
use hosts::Host;

use super::cleared;
use super::member::{HOST, Member, focus, seat, work_tree};
use crate::Hook;

/// The most tasks that are quoted for one place.
const MOST_QUOTED: usize = 5;
const PERHAPS_LEFT: &str = "An idle one here is perhaps the chat that the user left for this one.";

pub(crate) fn introduce(hook: &Hook) -> Option<String> {
    // Asked first, since another handler may be taking it off the register.
    let replaced = cleared::predecessor(hook);
    let (mut own, mut others): (Vec<_>, Vec<_>) =
        Member::live(hook.home).into_iter().partition(|member| member.id == hook.event.session);
    let arrived = own.pop().map_or(hook.event.at, |own| own.arrived);
    let meets = |other: &Member| hook.session.marks().within("met").claim(&other.id).unwrap_or(false);
    // A newcomer is worth a word once it has been given something to do.
    let has_task = |other: &Member| focus(&Session::new(hook.home, &other.id)).is_some();
    others.retain(|other| match hook.event.moment {
        _ if hook.event.agent.is_some() => false,
        Moment::SessionStart(_) => meets(other) || !hook.resumes_whole(),
        _ => other.arrived > arrived && has_task(other) && meets(other),
    });
    if others.is_empty() {
        return None;
    }
    let (ids, tree) = (hook.project().all_ids(hook.home), work_tree(hook).root);
    others.retain(|other| ids.contains(&other.project) && Some(&other.id) != replaced.as_ref());
    others.sort_by_key(|other| (other.root != tree, std::cmp::Reverse(other.last_activity)));
    let places = others.chunk_by(|one, other| (one.root == tree) == (other.root == tree));
    let mut lines: Vec<_> = places.map(|group| sum_up(hook, group, &tree)).collect();
    lines.extend(may_have_left_one(hook, &others).then(|| PERHAPS_LEFT.to_owned()));
    (!lines.is_empty()).then(|| {
        format!(
            "harness: other sessions are open in this project. Their tasks are not yours, and changes that \
             you did not make may be theirs.\n{}",
            lines.join("\n")
        )
    })
}

/// One line for the sessions in `tree`, or for those elsewhere: how many, on which branches, and at what.
fn sum_up(hook: &Hook, group: &[Member], tree: &Path) -> String {
    let count = |host: Host| match group.iter().filter(|other| other.host == host.name()).count() {
        0 => None,
        1 => Some(host.to_string()),
        many => Some(format!("{many} {host} sessions")),
    };
    let hosts: Vec<_> = Host::CALLERS.into_iter().filter_map(count).collect();
    let place = match group {
        [first, ..] if first.root == tree => "in this work tree",
        [_] => "in a work tree of its own",
        _ => "in other work trees",
    };
    let branches = group.iter().filter_map(Member::branch).map(|branch| text::one_line(&branch, 60));
    let tasks = group.iter().filter_map(|other| focus(&Session::new(hook.home, &other.id)));
    let tasks = tasks.map(|task| format!("\"{}\"", text::one_line(&task, 120)));
    let (branches, tasks) = (listed(", on ", branches), listed(", working on ", tasks));
    format!("- {} {place}{branches}{tasks}", hosts.join(" and "))
}

/// The first few different `items` after these words, or nothing if there are none.
fn listed(lead: &str, items: impl Iterator<Item = String>) -> String {
    let mut different = Vec::new();
    for item in items {
        different.extend((!different.contains(&item)).then_some(item));
    }
    if different.is_empty() {
        return String::new();
    }
    format!("{lead}{}", text::some_of(different.into_iter(), MOST_QUOTED))
}

/// A host that says goodbye late may still hold the session that the user has just left.
fn may_have_left_one(hook: &Hook, others: &[Member]) -> bool {
    let seat = std::cell::LazyCell::new(|| seat(hook));
    matches!(hook.event.moment, Moment::SessionStart(_))
        && !hook.host.goodbye_lag().is_zero()
        && others.iter().any(|other| other.rests(hook.home) && cleared::is_alongside(hook, &seat, other))
}

/// How another session is named in a sentence.
pub(super) fn name(hook: &Hook, session: &str) -> String {
    let session = Session::new(hook.home, session);
    let host =
        session.marks().get(HOST).and_then(|host| host.parse::<Host>().ok()).map(|host| host.to_string());
    let task = focus(&session).map(|focus| format!("working on \"{}\"", text::one_line(&focus, 120)));
    match host.into_iter().chain(task).collect::<Vec<_>>().join(", ") {
        known if known.is_empty() => "another session".to_owned(),
        known => format!("another session ({known})"),
    }
}
