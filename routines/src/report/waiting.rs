//! The section on the inbox.

use anyhow::Result;
use ledger::inbox::{Item, Tier};
use maud::{Markup, html};

use super::FromLedger;
use super::parts::{Content, Section, Tone, entry, list, recorded, when};

pub(super) fn inbox(record: &Result<FromLedger>) -> Section {
    Section::of("inbox", "Inbox", record, |FromLedger { inbox, .. }| {
        let pressing = inbox.iter().filter(|item| item.content.tier <= Tier::High).count();
        Content {
            figure: inbox.len().to_string(),
            caption: if pressing > 0 { format!("{pressing} pressing") } else { "waiting for you".to_owned() },
            tone: Tone::Notable.if_any(pressing),
            body: list(inbox.iter().map(item), "Nothing waits for you.", "harness inbox"),
        }
    })
}

/// A diff is left to `harness inbox`, since it quotes files.
fn item(item: &Item) -> Markup {
    let content = &item.content;
    let tone = match content.tier {
        Tier::Urgent => Tone::Bad,
        Tier::High => Tone::Notable,
        Tier::Normal | Tier::Low => Tone::Plain,
    };
    let more = html! {
        @if !content.body.is_empty() { pre { (recorded(&content.body)) } }
        @if !content.options.is_empty() { p { "Options: " (recorded(&content.options.join(", "))) } }
        p.faint { "Tier: " (content.tier) ". State: " (item.state) ". Settle it with " code { "harness inbox" } "." }
    };
    let line = html! { span.faint { (item.id) } " " (recorded(&content.title)) };
    entry((tone, &item.kind.to_string()), line, when(item.created), more)
}
