//! The labels and the hedges in a line of a handoff.

const LABELS: [(&str, Label); 4] = [
    ("UNVERIFIED", Label::Doubtful),
    ("NOT VERIFIED", Label::Doubtful),
    ("ASSUMED", Label::Doubtful),
    ("VERIFIED", Label::Verified),
];

const HEDGES: &str = "should, shouldn't, ought to, probably, likely, unlikely, might, may, maybe, perhaps, possibly, \
    presumably, apparently, supposedly, hopefully, seem, seems, seemed, seemingly, appear to, appears to, \
    appeared to, appears that, looks like, could be, must have, in theory, i think, we think, i believe, we believe, \
    i assume, we assume, assuming, i guess, i suspect, i expect, i hope, expected to, supposed to, not sure, \
    pretty sure, fairly sure, fairly confident, as far as i can tell, as far as i know, afaik, afaict, iirc";

/// Phrases that hold a hedge's word, and state a fact.
const PLAIN: [&str; 3] = [" as it should ", " as they should ", " in may "];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Label {
    Verified,
    Doubtful,
}

/// The first label in a line. One that is not in capitals counts only where it is set apart from the prose.
pub fn label(line: &str) -> Option<Label> {
    let line = outside(line, '`');
    let spaced = spaced(&line);
    let shouted =
        LABELS.iter().filter_map(|(word, label)| Some((spaced.find(&format!(" {word} "))?, *label)));
    let upper = line.to_uppercase();
    let is_apart = |word: &str| {
        upper
            .split(['(', ')', '[', ']', ':', '—', '|'])
            .any(|part| part.trim_matches([' ', '*', '_', '-']) == word)
    };
    let apart = || LABELS.iter().find(|(word, _)| is_apart(word)).map(|(_, label)| *label);
    shouted.min_by_key(|(at, _)| *at).map(|(_, label)| label).or_else(apart)
}

/// A line without the label that would make it read as other than a plain statement.
pub fn unlabel(line: &str) -> String {
    let forms = [
        "**VERIFIED:**",
        "**VERIFIED**:",
        "**VERIFIED**",
        "[VERIFIED]",
        "(VERIFIED)",
        "VERIFIED:",
        "VERIFIED",
    ];
    forms.iter().fold(line.to_owned(), |line, form| line.replace(form, "")).trim().to_owned()
}

/// The first hedge in a line. Code and quoted output are someone else's words.
pub fn hedge(line: &str) -> Option<&'static str> {
    let own = spaced(&outside(&outside(line, '`'), '"').to_lowercase().replace('’', "'"));
    let own = PLAIN.iter().fold(own, |own, phrase| own.replace(phrase, " "));
    let is_date =
        |at: usize| own[at..].strip_prefix(" may ").is_some_and(|rest| rest.starts_with(char::is_numeric));
    let place = |hedge| own.match_indices(&format!(" {hedge} ")).map(|(at, _)| at).find(|at| !is_date(*at));
    HEDGES.split(", ").filter_map(|hedge| Some((place(hedge)?, hedge))).min().map(|(_, hedge)| hedge)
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
