//! A body's headings, and changing the text under one.

use std::ops::Range;

use pulldown_cmark::{Event, HeadingLevel, Parser, Tag};

#[derive(Debug)]
pub struct Section<'a> {
    pub title: &'a str,
    level: HeadingLevel,
    /// Where its heading starts.
    pub start: usize,
    /// What stands below the heading, subsections included.
    pub content: Range<usize>,
}

impl Section<'_> {
    /// A heading also goes by its words alone: `Goals` names `1. Goals:` and `🎯 **Goals**`.
    pub fn is_called(&self, title: &str) -> bool {
        self.is_exactly(title)
            || unadorned(self.title).to_lowercase() == bare(title).trim_end_matches(':').to_lowercase()
    }

    fn is_exactly(&self, title: &str) -> bool {
        self.title.to_lowercase() == bare(title).to_lowercase()
    }
}

fn unadorned(title: &str) -> &str {
    let is_ornament = |c: char| !c.is_alphanumeric() && !"+()".contains(c);
    let title = title.trim_matches(is_ornament);
    let is_number = |word: &str| {
        word.contains(['.', ')']) && word.chars().all(|c| c.is_ascii_digit() || ".)".contains(c))
    };
    let numbered = title.split_once(' ').filter(|(first, _)| is_number(first));
    numbered.map_or(title, |(_, rest)| rest.trim_matches(is_ornament))
}

fn find<'a>(body: &'a str, title: &str) -> Option<Section<'a>> {
    let called = sections(body).into_iter().filter(|section| section.is_called(title));
    called.min_by_key(|section| !section.is_exactly(title))
}

/// `text` less the heading `title`, if it starts with that.
fn below_heading<'a>(text: &'a str, title: &str) -> &'a str {
    let first = sections(text).into_iter().next().filter(|first| text[..first.start].trim().is_empty());
    let own = first.filter(|first| first.is_called(title) || first.is_exactly(unadorned(title)));
    own.map_or(text, |own| text[own.content.start..].trim_start_matches('\n'))
}

/// A heading in `text` that would end the section `title` of `body`, and that `body` has already.
pub fn doubled<'a>(body: &str, title: &str, text: &'a str) -> Option<&'a str> {
    let (level, known) =
        (find(body, title).map_or(HeadingLevel::H2, |section| section.level), sections(body));
    let outer = sections(below_heading(text, title)).into_iter().filter(|section| section.level <= level);
    outer.map(|section| section.title).find(|title| known.iter().any(|section| section.is_exactly(title)))
}

fn bare(heading: &str) -> &str {
    heading.lines().next().unwrap_or_default().trim_matches([' ', '#'])
}

/// In order, so that a section comes before those within it.
pub fn sections(body: &str) -> Vec<Section<'_>> {
    let (mut sections, mut open) = (Vec::<Section>::new(), Vec::new());
    for (event, at) in Parser::new(body).into_offset_iter() {
        let Event::Start(Tag::Heading { level, .. }) = event else { continue };
        while let Some((_, closed)) = open.pop_if(|(outer, _)| *outer >= level) {
            let closed: &mut Section = &mut sections[closed];
            closed.content.end = at.start;
        }
        open.push((level, sections.len()));
        let title = bare(&body[at.clone()]);
        sections.push(Section { title, level, start: at.start, content: at.end..body.len() });
    }
    sections
}

/// `body` with `text` in place of, or after, what is under `title`, or the whole if there is no title. A section
/// that is not there is added at the end.
pub fn edit(body: &str, title: Option<&str>, text: &str, append: bool) -> String {
    let text = title.map_or(text, |title| below_heading(text, title));
    let range = match title {
        None => 0..body.len(),
        Some(title) => match find(body, title) {
            Some(section) => section.content,
            None => return format!("{body}\n\n## {}\n{text}", bare(title)),
        },
    };
    let kept = &body[..if append { range.end } else { range.start }];
    format!("{}\n{}\n\n{}", kept.trim_end(), text.trim_end(), &body[range.end..])
        .trim_matches('\n')
        .to_owned()
}
