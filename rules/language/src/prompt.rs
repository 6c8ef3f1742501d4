//! A prompt as lines, with what its author wrote told from what they pasted or quoted. People do not write Markdown,
//! so this goes by how a line looks.

use crate::Class::Report;
use crate::Source::{self, *};
use crate::languages::WRITINGS;

const FENCES: [&str; 3] = ["```", "~~~", "\"\"\""];
/// How lines start that were copied from a terminal or a program.
const PASTED: &[&str] = &[
    "$ ", "% ", "❯", "➜", "⏺", "●", "⎿", "│", "┃", "|", "//", "/*", "@@", "{", "}", "! [", "error:",
    "fatal:", "hint:", "help:", "remote:", "warning:", "npm err", "npm warn", "(use ",
];

/// A line, or the part of one on either side of where a quotation or a block starts.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PromptLine<'a> {
    /// A slice of the prompt, trimmed and never empty.
    pub text: &'a str,
    pub source: Source,
}

pub fn lines(prompt: &str) -> Vec<PromptLine<'_>> {
    let mut found = Vec::new();
    // What ends the open block, and whether a quotation is open and has begun.
    let (mut block, mut quotation) = (None::<(String, Source)>, None::<bool>);
    for raw in prompt.trim_start_matches('\u{feff}').lines() {
        let line = raw.trim();
        let (own, source) = if let Some((end, source)) = block.take() {
            block = (!line.contains(&end)).then_some((end, source));
            (0, source)
        } else if let Some((at, end, source)) = opens_block(line) {
            block = (!line[at + 1..].contains(&end)).then_some((end, source));
            quotation = None;
            (at, source)
        } else if line.is_empty() {
            quotation = quotation.filter(|has_begun| !has_begun);
            continue;
        } else if quotation.is_some() || line.starts_with('>') {
            quotation = quotation.map(|_| true);
            (0, Quoted)
        } else if is_pasted(raw) {
            (0, Pasted)
        } else {
            let end = hands_over(line);
            quotation = (end == Some(line.len())).then_some(false);
            (end.unwrap_or(line.len()), Quoted)
        };
        found.extend([
            PromptLine { text: line[..own].trim(), source: Own },
            PromptLine { text: line[own..].trim(), source },
        ]);
    }
    found.retain(|line| !line.text.is_empty());
    found
}

/// Where a fence or a tag opens in `line`, and what closes it.
fn opens_block(line: &str) -> Option<(usize, String, Source)> {
    let fence = |mark: &str| Some((line.find(mark)?, mark.to_owned(), Code));
    let tag = || {
        let name = line.strip_prefix('<')?.split([' ', '>']).next()?;
        name.starts_with(char::is_alphabetic).then(|| (0, format!("</{name}>"), Pasted))
    };
    FENCES.into_iter().find_map(fence).or_else(tag)
}

fn is_pasted(line: &str) -> bool {
    let text = line.trim_start().to_lowercase();
    let is_item = text.starts_with(|c: char| c.is_ascii_digit() || "-*".contains(c));
    PASTED.iter().any(|start| text.starts_with(start)) || (line.starts_with("    ") && !is_item)
}

/// The end of the colon after which the words are somebody else's: "Sam wrote:", "this is the error:".
fn hands_over(line: &str) -> Option<usize> {
    const NEAR: usize = 80;
    let colons = line.match_indices([':', '：']).map(|(at, colon)| (at, at + colon.len()));
    let mut colons = colons
        .filter(|(at, end)| end - at > 1 || line[*end..].chars().next().is_none_or(char::is_whitespace));
    let introduces = |at: usize| {
        let lead = crate::read(&line[line.ceil_char_boundary(at.saturating_sub(NEAR))..at]).pop();
        lead.is_some_and(|lead| {
            lead.words.iter().rev().take(5).any(|word| word.is(Report) || word.among(WRITINGS))
        })
    };
    colons.find(|(at, _)| introduces(*at)).map(|(_, end)| end)
}
