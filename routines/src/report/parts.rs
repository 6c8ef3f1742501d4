//! The pieces that every section is made of.

use anyhow::Result;
use base::{Time, secrets, text};
use chrono::Local;
use maud::{Markup, Render, html};

/// How many entries of a list are in view. The rest are a click away.
const IN_VIEW: usize = 5;
/// How many entries a list has at most, so that the page stays small.
const MOST: usize = 300;
/// How many bytes of one text are shown, from its start and from its end.
const TEXT_SHOWN: (usize, usize) = (2_000, 500);

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub(super) enum Tone {
    Plain,
    Good,
    Notable,
    Bad,
}

pub(super) struct Section {
    id: &'static str,
    title: &'static str,
    content: Content,
}

pub(super) struct Content {
    /// The one figure that sums the section up, and a few words on it.
    pub figure: String,
    pub caption: String,
    pub tone: Tone,
    pub body: Markup,
}

impl Section {
    /// A section about `source`, or about why that could not be read.
    pub fn of<T>(
        id: &'static str,
        title: &'static str,
        source: &Result<T>,
        fill: impl FnOnce(&T) -> Content,
    ) -> Self {
        let content = source.as_ref().map(fill).unwrap_or_else(|error| Content {
            figure: "?".to_owned(),
            caption: "could not be read".to_owned(),
            tone: Tone::Bad,
            body: html! { p.bad { (recorded(&ledger::describe(error))) } },
        });
        Self { id, title, content }
    }

    pub fn tile(&self) -> Markup {
        let Content { figure, caption, tone, .. } = &self.content;
        html! { a href={ "#" (self.id) } { span { (self.title) } b class=(tone) { (figure) } small { (caption) } } }
    }
}

impl Render for Section {
    fn render(&self) -> Markup {
        html! { section id=(self.id) { h2 { (self.title) } (self.content.body) } }
    }
}

impl Tone {
    /// This tone if there is any of something, and else none.
    pub fn if_any(self, count: usize) -> Self {
        if count > 0 { self } else { Self::Plain }
    }
}

/// Text that came from outside, without secrets, controls or a length that would swamp the page.
pub(super) fn recorded(text: &str) -> String {
    text::printable(&text::clip(&secrets::redact(&text.replace("\r\n", "\n")), TEXT_SHOWN.0, TEXT_SHOWN.1))
}

pub(super) fn when(at: Time) -> Markup {
    html! { time datetime=(at.format("%FT%TZ")) { (at.with_timezone(&Local).format("%-d %b, %H:%M")) } }
}

/// One entry of a list, which opens to show `more`.
pub(super) fn entry(tag: (Tone, &str), line: Markup, aside: Markup, more: Markup) -> Markup {
    let head =
        html! { span class={ "tag " (tag.0) } { (tag.1) } span.line { (line) } span.aside { (aside) } };
    html! { details.entry { summary { (head) } div.more { (more) } } }
}

/// `rest` is the command that lists them all.
pub(super) fn list(entries: impl ExactSizeIterator<Item = Markup>, if_none: &str, rest: &str) -> Markup {
    let (count, entries): (_, Vec<_>) = (entries.len(), entries.take(MOST).collect());
    let (in_view, folded) = entries.split_at(count.min(IN_VIEW));
    html! {
        @if count == 0 { p.faint { (if_none) } }
        @for entry in in_view { (entry) }
        @if !folded.is_empty() {
            details.fold {
                summary { (count - IN_VIEW) " more" }
                @for entry in folded { (entry) }
                @if count > MOST { p.faint { code { (rest) } " has the other " (count - MOST) "." } }
            }
        }
    }
}
