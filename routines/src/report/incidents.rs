//! The sections on what the guard stopped, and what the auditor sent back.

use std::collections::BTreeMap;

use anyhow::Result;
use ledger::{Incident, IncidentKind};
use maud::{Markup, html};

use super::FromLedger;
use super::parts::{Content, Section, Tone, entry, list, recorded, when};

/// A kind of incident, and what it is called.
type Shown = (IncidentKind, &'static str);

pub(super) fn stopped(record: &Result<FromLedger>) -> Section {
    Section::of("stopped", "Stopped", record, |record| {
        let kinds = [(IncidentKind::Stopped, "stopped"), (IncidentKind::Allowed, "allowed")];
        content(record, kinds, "The guard stopped nothing.", |call| html! { code { (call) } })
    })
}

pub(super) fn sent_back(record: &Result<FromLedger>) -> Section {
    Section::of("claims", "Claims sent back", record, |record| {
        let kinds = [(IncidentKind::SentBack, "sent back"), (IncidentKind::Unproven, "unproven")];
        content(record, kinds, "No claim was sent back.", |claim| html! { q { (claim) } })
    })
}

/// The incidents that `held` the agent up, among those that were let `pass`.
fn content(
    record: &FromLedger,
    [held, pass]: [Shown; 2],
    if_none: &str,
    subject: fn(&str) -> Markup,
) -> Content {
    let of_kind = |kind| record.incidents.iter().filter(move |incident| incident.kind == kind);
    let all: Vec<_> =
        record.incidents.iter().filter(|incident| [held.0, pass.0].contains(&incident.kind)).collect();
    let show = |incident: &&Incident| {
        let tag = if incident.kind == held.0 { (Tone::Bad, held.1) } else { (Tone::Notable, pass.1) };
        let (what, detail) = (recorded(&incident.subject), recorded(&incident.detail));
        let why = detail.trim_start_matches("harness: ").lines().next().unwrap_or_default();
        let line = html! { (subject(&what)) small { (why) } };
        let more = html! {
            pre { (what) "\n\n" (detail) }
            p.faint { (recorded(&incident.rule)) ", in session " (recorded(&incident.session)) }
        };
        entry(tag, line, when(incident.at), more)
    };
    Content {
        figure: of_kind(held.0).count().to_string(),
        caption: format!("{} {}", of_kind(pass.0).count(), pass.1),
        tone: Tone::Plain,
        body: html! { (by_rule(of_kind(held.0))) (list(all.iter().map(show), if_none, "harness log --all")) },
    }
}

fn by_rule<'a>(incidents: impl Iterator<Item = &'a Incident>) -> Markup {
    let mut counts = BTreeMap::<_, usize>::new();
    incidents.for_each(|incident| *counts.entry(&incident.rule).or_default() += 1);
    let mut counts = Vec::from_iter(counts);
    counts.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    html! { ul.legend.counts { @for (rule, count) in counts { li { b { (count) } (recorded(rule)) } } } }
}
