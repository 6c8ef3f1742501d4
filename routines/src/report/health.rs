//! The section on routines.

use base::Home;
use maud::{Markup, html};

use super::parts::{Content, Section, Tone, entry, list, recorded, when};
use crate::schedule::{self, Health, Run, Status};

pub(super) fn routines(home: &Home) -> Section {
    Section::of("routines", "Routines", &Ok(schedule::health(home)), |all| {
        let mut all: Vec<_> = all.iter().collect();
        all.sort_by_key(|routine| (routine.problem.is_none(), routine.status == Status::Off));
        let ailing = all.iter().filter(|routine| routine.problem.is_some()).count();
        Content {
            figure: all.len().to_string(),
            caption: format!("{ailing} in trouble"),
            tone: Tone::Bad.if_any(ailing),
            body: list(all.into_iter().map(routine), "No routine is declared.", "harness routine list"),
        }
    })
}

fn routine(health: &Health) -> Markup {
    let tone = match health.status {
        Status::Broken | Status::Failed => Tone::Bad,
        Status::Waiting | Status::Late => Tone::Notable,
        Status::Running | Status::Ok => Tone::Good,
        Status::Off | Status::NeverRun => Tone::Plain,
    };
    let line = html! {
        (recorded(&health.name))
        span.runs role="img" aria-label="Its latest runs" { @for run in &health.runs { (mark(run)) } }
        small { (recorded(health.problem.as_ref().unwrap_or(&health.description))) }
    };
    let more = html! {
        @if let Some(problem) = &health.problem { pre { (recorded(problem)) } }
        p.faint {
            @match &health.schedule {
                Some(schedule) => { "Schedule: " code { (recorded(schedule)) } "." },
                None => "It runs on demand.",
            }
            @if let Some(next) = health.next { " Next due on " (next.format("%-d %b, %H:%M")) "." }
        }
    };
    let last = html! { @if let Some(run) = health.runs.last() { (when(run.started)) } };
    entry((tone, &health.status.to_string()), line, last, more)
}

fn mark(run: &Run) -> Markup {
    let (tone, outcome) = match (run.ended, &run.failure) {
        (None, _) => (Tone::Notable, "unfinished"),
        (Some(_), Some(_)) => (Tone::Bad, "failed"),
        (Some(_), None) => (Tone::Good, "succeeded"),
    };
    html! { i class=(tone) title=(outcome) {} }
}
