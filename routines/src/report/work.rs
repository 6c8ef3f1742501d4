//! The section on sessions: those that are live, and then those that are over.

use std::cmp::Reverse;

use anyhow::Result;
use base::Home;
use hooks::registry::{self, State, Status};
use maud::{Markup, html};

use super::parts::{Content, Section, Tone, entry, list, recorded, when};
use crate::meter::{Line, Meter, Session, figures};

pub(super) fn sessions(home: &Home, meter: &Result<Meter>) -> Section {
    Section::of("sessions", "Sessions", &Ok(registry::statuses(home)), |live| {
        let metered = meter.as_ref().map(|meter| &meter.spend.sessions[..]).unwrap_or_default();
        let used = |status: &Status| metered.iter().find(|line| line.about.session == status.id);
        let is_over = |line: &&Line<Session>| live.iter().all(|status| status.id != line.about.session);
        let mut over: Vec<_> = metered.iter().filter(is_over).collect();
        over.sort_by_key(|line| Reverse(line.about.last));
        let blocked = live.iter().filter(|status| status.state == State::Blocked).count();
        let all: Vec<_> = live
            .iter()
            .map(|status| current(status, used(status)))
            .chain(over.into_iter().map(past))
            .collect();
        Content {
            figure: all.len().to_string(),
            caption: format!("{} live, {blocked} blocked", live.len()),
            tone: Tone::Notable.if_any(blocked),
            body: list(all.into_iter(), "There has been no session.", "harness meter --by session"),
        }
    })
}

fn current(status: &Status, used: Option<&Line<Session>>) -> Markup {
    let line = html! {
        (recorded(&status.project))
        span.faint {
            @if let Some(branch) = &status.branch { " on " (recorded(branch)) }
            " · " (recorded(&status.host))
            @if let Some(used) = used { (usage(used)) }
        }
        @if let Some(focus) = &status.focus { small { (recorded(focus)) } }
    };
    let more = html! {
        @if let Some(stop) = &status.stop {
            pre { (recorded(&stop.call)) "\n\n" (recorded(&stop.reason)) }
            p { "To let it through: " code { "harness allow " (recorded(&stop.code)) } }
        }
        p.faint { "Session " (recorded(&status.id)) }
    };
    let tone = if status.state.needs_person() { Tone::Notable } else { Tone::Good };
    entry((tone, &status.state.to_string()), line, when(status.last_activity), more)
}

fn past(used: &Line<Session>) -> Markup {
    let session = &used.about;
    let line = html! {
        (recorded(session.purpose.as_ref().unwrap_or(&session.place.project)))
        span.faint { " · " (session.host) (usage(used)) }
    };
    let more = html! { p.faint { "Session " (recorded(&session.session)) ", from " (when(session.first)) } };
    let tag = if used.sum.unattended.responses > 0 { "unattended" } else { "past" };
    entry((Tone::Plain, tag), line, when(session.last), more)
}

fn usage(Line { sum, .. }: &Line<Session>) -> String {
    format!(" · {} tokens · {}", figures::tokens(sum.all.total_tokens), figures::cost(&sum.all))
}
