//! A handoff's sections, and the label that covers each line.
//!
//! A label in a heading covers the section and those within it. One in a list item or a table row covers that
//! alone. One anywhere else covers what follows, and what came before if that had none.

use std::ops::Range;

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::words::{Label, label};

/// The name of what comes before any heading.
const TOP: &str = "(the text before any heading)";

#[derive(Debug)]
pub struct Section<'a> {
    pub title: &'a str,
    /// Its prose, the title included and code left out.
    pub lines: Vec<ProseLine<'a>>,
    pub lacks_label: bool,
}

#[derive(Debug)]
pub struct ProseLine<'a> {
    pub text: &'a str,
    pub label: Option<Label>,
    /// It goes on from the line above, in one paragraph or list item.
    pub wraps: bool,
}

/// A section as it stands in the text. Level 0 is what comes before any heading.
struct Span<'a> {
    level: usize,
    title: &'a str,
    /// Not yet labelled.
    prose: Vec<ProseLine<'a>>,
    has_code: bool,
}

pub fn read(text: &str) -> Vec<Section<'_>> {
    let spans = spans(text);
    let is_title = |at: usize| at == 1 && spans[1].level == 1 && spans[2..].iter().all(|span| span.level > 1);
    let mut enclosing: Vec<(usize, Option<Label>)> = Vec::new();
    let mut sections = Vec::new();
    for (at, span) in spans.iter().enumerate() {
        enclosing.retain(|(level, _)| *level < span.level);
        let headed = label(span.title).or(enclosing.last().and_then(|(_, label)| *label));
        let (lines, whole) = labelled(span, headed);
        enclosing.push((span.level, whole));
        // A document's title, and the date or author below it, state nothing.
        let introduces = at + 1 < spans.len() && (at == 0 || is_title(at)) && span.prose.len() <= 3;
        let is_empty = span.prose.is_empty() && !span.has_code;
        let is_labelled =
            headed.is_some() || lines.iter().any(|line| line.label.is_some_and(|it| it != Label::Unobserved));
        let is_all_unobserved = !span.prose.is_empty() && lines[1..].iter().all(|line| line.label.is_some());
        let lacks_label = !(is_empty || introduces || is_labelled || is_all_unobserved);
        sections.push(Section { title: if at == 0 { TOP } else { span.title }, lines, lacks_label });
    }
    sections
}

/// The lines of a section, and the label of the whole, if it has one.
fn labelled<'a>(span: &Span<'a>, headed: Option<Label>) -> (Vec<ProseLine<'a>>, Option<Label>) {
    let mut labels = span.prose.iter().filter(|line| !is_item(line.text)).filter_map(|line| label(line.text));
    let whole = headed.or_else(|| labels.find(|label| *label != Label::Unobserved));
    let mut lines = vec![ProseLine { text: span.title, label: whole, wraps: false }];
    let (mut running, mut item) = (whole, None);
    for &ProseLine { text, wraps, .. } in &span.prose {
        let is_negated = wraps
            && text.trim_start().starts_with("VERIFIED")
            && lines.last().is_some_and(|above| above.text.trim_end().ends_with("NOT"));
        let own = if is_negated { Some(Label::Doubtful) } else { label(text) };
        // An item's sentence may be wrapped with no indent.
        let ends_sentence = wraps && item.is_some() && own.is_none() && text.starts_with(char::is_lowercase);
        let is_within = ends_sentence || text.starts_with([' ', '\t']);
        if !is_within {
            item = None;
        }
        if is_within || is_item(text) {
            item = own.or(item);
        } else {
            running = own.or(running);
        }
        lines.push(ProseLine { text, label: item.or(running), wraps });
    }
    (lines, whole)
}

fn is_item(line: &str) -> bool {
    let rest = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
    ["- ", "* ", "+ ", ". ", ") ", "|"].iter().any(|marker| rest.starts_with(marker))
}

/// The lines that have words in them.
fn worded(text: &str) -> impl Iterator<Item = ProseLine<'_>> {
    let has_words = |line: &str| line.contains(char::is_alphanumeric);
    let with_above = text.lines().zip([""].into_iter().chain(text.lines()));
    with_above.filter(move |(text, _)| has_words(text)).map(move |(text, above)| ProseLine {
        text,
        label: None,
        wraps: has_words(above) && !is_item(text),
    })
}

fn spans(text: &str) -> Vec<Span<'_>> {
    let mut spans = Vec::new();
    let mut open = Span { level: 0, title: "", prose: Vec::new(), has_code: false };
    let prose = |range: Range<usize>| worded(text.get(range).unwrap_or_default());
    let mut read_to = 0;
    for (event, range) in Parser::new_ext(text, Options::ENABLE_YAML_STYLE_METADATA_BLOCKS).into_offset_iter()
    {
        let Event::Start(tag @ (Tag::Heading { .. } | Tag::CodeBlock(_) | Tag::MetadataBlock(_))) = event
        else {
            continue;
        };
        open.prose.extend(prose(read_to..range.start));
        read_to = range.end;
        open.has_code |= matches!(tag, Tag::CodeBlock(_));
        if let Tag::Heading { level, .. } = tag {
            let title = text[range].lines().next().unwrap_or_default().trim_matches([' ', '#', '\r']);
            let next = Span { level: level as usize, title, prose: Vec::new(), has_code: false };
            spans.push(std::mem::replace(&mut open, next));
        }
    }
    open.prose.extend(prose(read_to..text.len()));
    spans.push(open);
    spans
}
