//! The labels and the hedges in a line of a handoff.

use language::Class::{Hedge, Number};
use language::{Word, Words};

const LABELS: [(&str, Label); 5] = [
    ("NOT OBSERVED", Label::Unobserved),
    ("UNVERIFIED", Label::Doubtful),
    ("NOT VERIFIED", Label::Doubtful),
    ("ASSUMED", Label::Doubtful),
    ("VERIFIED", Label::Verified),
];

/// These hedge before a word of approval, as in "appears fixed", and not in "appears in the log".
const IMPRESSIONS: &str = "appear appears appeared look looks looked";
const APPROVALS: &str =
    "fine ok okay good right correct fixed resolved healthy stable complete done working safe";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Label {
    Verified,
    Doubtful,
    /// It marks off what was left unseen, and says nothing of the rest of its section.
    Unobserved,
}

/// The first label in a line. One that is not in capitals counts only where it is set apart from the prose.
pub fn label(line: &str) -> Option<Label> {
    let line = outside(line, '`');
    let spaced = spaced(&line);
    let shouted =
        LABELS.iter().filter_map(|(word, label)| Some((spaced.find(&format!(" {word} "))?, *label)));
    let upper = line.to_uppercase().replace(" - ", ":");
    let is_apart = |word: &str| {
        upper
            .split(['(', ')', '[', ']', ':', '—', '–', '|'])
            .any(|part| part.trim_matches([' ', '*', '_', '-']) == word)
    };
    let apart = || LABELS.iter().find(|(word, _)| is_apart(word)).map(|(_, label)| *label);
    shouted.min_by_key(|(at, _)| *at).map(|(_, label)| label).or_else(apart)
}

pub fn opens_with_label(line: &str) -> bool {
    spaced(line).split_whitespace().next().is_some_and(|word| label(word).is_some()) && label(line).is_some()
}

/// A line without the label that would make it read as other than a plain statement.
pub fn unlabel(line: &str) -> String {
    let forms = "**VERIFIED:** **VERIFIED**: **VERIFIED** [VERIFIED] (VERIFIED) VERIFIED: VERIFIED";
    forms.split(' ').fold(line.to_owned(), |line, form| line.replace(form, "")).trim().to_owned()
}

/// The hedges in a passage, in order. Code and quoted output are someone else's words.
pub fn hedges(passage: &str) -> Vec<String> {
    let is_prose = |word: &&str| *word != ">";
    let words =
        passage.split_whitespace().filter(is_prose).map(|word| if is_code(word) { "code" } else { word });
    let passage = words.collect::<Vec<_>>().join(" ");
    let words: Vec<_> = language::read(&passage).into_iter().flat_map(|sentence| sentence.words).collect();
    let hedges = |at: &usize| {
        let (word, next) = (&words[*at], words.at(at + 1));
        let is_month = word.raw == "May" && (next.is(Number) || words[..*at].end().is(Number));
        (word.is(Hedge) && !is_month) || (word.among(IMPRESSIONS) && next.among(APPROVALS))
    };
    let spelt =
        |word: &Word| if word.raw.starts_with("I ") { word.raw.to_owned() } else { word.raw.to_lowercase() };
    (0..words.len()).filter(hedges).map(|at| spelt(&words[at])).collect()
}

/// Whether a word is code that lacks its backticks: `Maybe<T>`, `Maybe::Just` or `should()`.
fn is_code(word: &str) -> bool {
    let is_generic = word.split_once('<').is_some_and(|(name, rest)| {
        name.ends_with(char::is_alphanumeric)
            && rest.starts_with(char::is_alphabetic)
            && !rest.starts_with("br")
    });
    is_generic || word.contains("::") || word.contains("()")
}

/// What stands outside the pairs of `quote`.
fn outside(line: &str, quote: char) -> String {
    let parts: Vec<_> = line.split(quote).collect();
    let kept = parts.iter().enumerate().filter(|(at, _)| at % 2 == 0 || at + 1 == parts.len());
    kept.map(|(_, part)| *part).collect::<Vec<_>>().join(" ")
}

/// The words of a line, each between spaces. A path or a name such as `should_retry` is one word.
fn spaced(line: &str) -> String {
    let words = line.split(|c: char| !(c.is_alphanumeric() || "_'/.".contains(c)));
    let words = words.map(|word| word.trim_matches(['_', '\'', '.'])).filter(|word| !word.is_empty());
    std::iter::once(" ").chain(words.flat_map(|word| [word, " "])).collect()
}
