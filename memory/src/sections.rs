//! A body's headings, and changing the text under one.

use std::ops::Range;

use pulldown_cmark::{Event, Parser, Tag};

#[derive(Debug)]
pub struct Section<'a> {
    pub title: &'a str,
    /// Where its heading starts.
    pub start: usize,
    /// What stands below the heading, subsections included.
    pub content: Range<usize>,
}

impl Section<'_> {
    pub fn is_called(&self, title: &str) -> bool {
        self.title.to_lowercase() == bare(title).to_lowercase()
    }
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
        sections.push(Section {
            title: bare(&body[at.clone()]),
            start: at.start,
            content: at.end..body.len(),
        });
    }
    sections
}

/// `body` with `text` in place of, or after, what is under `title`, or the whole if there is no title. A section
/// that is not there is added at the end.
pub fn edit(body: &str, title: Option<&str>, text: &str, append: bool) -> String {
    let range = match title {
        None => 0..body.len(),
        Some(title) => match sections(body).into_iter().find(|section| section.is_called(title)) {
            Some(section) => section.content,
            None => return format!("{body}\n\n## {}\n{text}", bare(title)),
        },
    };
    let kept = &body[..if append { range.end } else { range.start }];
    format!("{}\n{}\n\n{}", kept.trim_end(), text.trim_end(), &body[range.end..])
        .trim_matches('\n')
        .to_owned()
}
