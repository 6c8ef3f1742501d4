//! Finding the lines of an output that match patterns.

use memchr::{memchr2, memmem, memrchr2};

use super::pattern;

/// No summary is longer than this, and a pattern's cost can grow with the square of a line.
const LONGEST_LINE: usize = 300;
/// What runners put around a line to set it off.
const PADDING: [char; 3] = [' ', '\t', '='];
/// A task runner and a logger may each have put a label before a line.
const MOST_LABELS: usize = 2;

pub struct LineHit<'a> {
    /// Where the line starts in the output.
    pub start: usize,
    /// The line without its padding and labels.
    pub line: &'a str,
    /// It had a label, as the lines of each package in a monorepo do.
    pub labelled: bool,
}

/// The lines that match each of `patterns` in turn, which have `|` between them.
pub fn matching<'a>(output: &'a str, patterns: &'static str) -> impl Iterator<Item = LineHit<'a>> {
    patterns.split_terminator('|').flat_map(move |pattern| {
        holding(output, pattern::literal(pattern)).filter_map(move |(start, whole)| {
            let mut forms = std::iter::successors(Some(whole), |line| unlabelled(line)).take(1 + MOST_LABELS);
            let line = forms.find(|line| pattern::matches(pattern, line))?;
            Some(LineHit { start, line, labelled: line.len() < whole.len() })
        })
    })
}

/// The lines that hold `literal`, each with its offset.
fn holding<'a>(output: &'a str, literal: &[u8]) -> impl Iterator<Item = (usize, &'a str)> {
    let bytes = output.as_bytes();
    let mut from = 0;
    let lines = std::iter::from_fn(move || {
        let hit = from + memmem::find(&bytes[from..], literal)?;
        let start = memrchr2(b'\n', b'\r', &bytes[..hit]).map_or(0, |at| at + 1);
        from = memchr2(b'\n', b'\r', &bytes[hit..]).map_or(bytes.len(), |at| hit + at);
        Some((start, output[start..from].trim_matches(PADDING)))
    });
    lines.filter(|(_, line)| line.len() <= LONGEST_LINE)
}

/// `line` without the label that a task runner or a logger put before it: `[INFO]`, `web:test:`, `@app/core test:`.
fn unlabelled(line: &str) -> Option<&str> {
    let labelled = |(label, _): &(&str, &str)| {
        let package = label.split(' ').next().is_some_and(|word| word.contains([':', '/']));
        package && label.split(' ').count() <= 2 && !label.ends_with(|c: char| c.is_ascii_digit())
    };
    let (_, rest) =
        if line.starts_with('[') { line.split_once("] ") } else { line.split_once(": ").filter(labelled) }?;
    Some(rest.trim_matches(PADDING))
}
