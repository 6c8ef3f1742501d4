//! What a prompt's author wrote, as against what they pasted and what their editor put around it.

use std::ops::Range;

use language::Class::*;
use language::{Sentence, Source, Word, Words, span};
use user_rules::phrase;

use super::lexicon;

/// Past this many bytes a prompt is mostly a paste or a brief, and only its ends are the user talking.
const LONG: usize = 1_500;
/// How a brief starts that a program or an agent wrote.
const BRIEF: &str = "You are a";

#[derive(Debug)]
pub(super) struct Typed<'a> {
    pub prompt: &'a str,
    /// Slices of the prompt.
    lines: Vec<&'a str>,
}

/// Where a word stands in the text that it was read from, with any marks around it.
pub(super) fn place(word: &Word, whole: &str) -> Range<usize> {
    let at = span(word.raw, whole);
    match word.is(Code | Quote) {
        true => whole.floor_char_boundary(at.start.saturating_sub(1))..whole.ceil_char_boundary(at.end + 1),
        false => at,
    }
}

impl<'a> Typed<'a> {
    pub fn of(prompt: &'a str) -> Self {
        let body = unwrapped(prompt);
        let mut lines = Vec::new();
        let is_generated = body.starts_with(BRIEF) || hosts::Host::passed_on(body);
        for line in
            language::lines(body).into_iter().filter(|line| line.source == Source::Own && !is_generated)
        {
            // Nothing marks the end of a document or of a paste that is only announced, so the rest is given up.
            if line.text.starts_with("# ") || line.text.starts_with("##") || line.text.ends_with(" Severity")
            {
                break;
            }
            let handover = hands_over(line.text);
            lines.push(&line.text[..handover.unwrap_or(line.text.len())]);
            if handover.is_some() {
                break;
            }
        }
        Self { prompt, lines }
    }

    pub fn words(&self) -> usize {
        let words = |line: &&str| {
            line.split_whitespace().count().max(line.chars().filter(|c| *c >= '\u{2e80}').count())
        };
        self.lines.iter().map(words).sum()
    }

    pub fn without_pastes(&self) -> String {
        self.lines.join("\n")
    }

    /// Of a long prompt, only those of its first and last lines.
    pub fn sentences(&self) -> Vec<Sentence<'a>> {
        let is_long = self.lines.iter().map(|line| line.len()).sum::<usize>() > LONG;
        let is_read = |(at, line): &(usize, &&str)| {
            !is_long || (line.len() < LONG && [0, self.lines.len() - 1].contains(at))
        };
        self.lines.iter().enumerate().filter(is_read).flat_map(|(_, line)| language::read(line)).collect()
    }

    /// The whole sentences that hold `quote`, if the user wrote it, give or take spacing and the style of marks.
    pub fn sentences_around(&self, quote: &str) -> Option<&'a str> {
        let wanted = phrase::fold(quote);
        let wanted = wanted.trim_matches(['"', '.', ' ']);
        let sentences: Vec<_> = self.lines.iter().flat_map(|line| language::sentences(line)).collect();
        let (mut folded, mut ends) = (String::new(), Vec::new());
        for sentence in &sentences {
            folded.extend([&phrase::fold(sentence), " "]);
            ends.push(folded.len());
        }
        let start = folded.find(wanted).filter(|_| !wanted.is_empty())?;
        let [first, last] =
            [start, start + wanted.len() - 1].map(|at| sentences[ends.partition_point(|end| *end <= at)]);
        Some(&self.prompt[span(first, self.prompt).start..span(last, self.prompt).end])
    }
}

/// `prompt` less the wrapper around it, or the elements before it.
fn unwrapped(prompt: &str) -> &str {
    let inside = hosts::Host::unwrapped(prompt);
    let mut rest = inside.unwrap_or(prompt).trim();
    while let Some(name) = rest.strip_prefix('<').and_then(|tag| tag.split([' ', '>']).next())
        && let Some((_, after)) = rest.split_once(&format!("</{name}>"))
    {
        rest = after.trim_start();
    }
    rest
}

/// The end of the colon after which a line's text is something to work on: "I got this feedback:", "Translate this:".
fn hands_over(line: &str) -> Option<usize> {
    language::read(line).iter().find_map(|sentence| {
        let colon = sentence.words.iter().position(|word| word.text == ":")?;
        let lead = &sentence.words[colon.saturating_sub(10)..colon];
        let is_for_us =
            lead.any("remember rule rules") || lead.has(Lasting) || lead.iter().any(lexicon::is_agents_file);
        (lead.any(lexicon::HANDING_OVER) && !is_for_us).then(|| place(&sentence.words[colon], line).end)
    })
}
