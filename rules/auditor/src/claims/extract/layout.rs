//! A message as the statements that its writer makes, and how each stands to the headings above it.

use language::Class::*;
use language::{Language, Mood, Passage, Sentence, Shape, Source, Word, Words};

use super::reading::{self, READER};
use super::{checks, predicate};

/// How many bytes of prose are read at each end of a message. Real ones stay far below it.
const READ: usize = 100_000;

/// In a heading or a label, these make what stands under it a plan, an example or a record of the past.
const FRAMES: &str = "plan plans planned todo todos to-do goal goals criteria criterion requirement \
    requirements prerequisites preconditions assumptions expected expectation proposal proposed \
    recommendation recommendations suggested suggestion suggestions option options scenario scenarios \
    example examples usage instructions flow lifecycle condition conditions trigger remaining outstanding \
    pending hypothesis history timeline draft template baseline meaning description needed how checklist \
    pros cons benefits rule order";
/// These do so only when they are the whole label.
const BARE_FRAMES: &str = "before then later steps old message";
const STATUS: &str = "status summary result results verification verified checks done complete final";
const CHANGES: &str = "changed changes modified updated edited touched created added";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    Plain,
    /// It is in a list of what was changed.
    Changes,
    /// It is a line of status in a code block.
    Listing,
    /// It is a plan, a quotation or an example, and claims nothing.
    Framed,
}

pub struct Lines {
    language: Language,
    lines: Vec<(String, Standing)>,
}

pub struct Statement<'a> {
    pub sentence: Sentence<'a>,
    pub standing: Standing,
}

impl<'a> Statement<'a> {
    pub fn words(&self) -> &[Word<'a>] {
        &self.sentence.words
    }
}

pub fn statements(Lines { language, lines }: &Lines) -> Vec<Statement<'_>> {
    let read = lines.iter().flat_map(|&(ref text, standing)| {
        reading::sentences(text, *language).into_iter().map(move |sentence| Statement { sentence, standing })
    });
    read.collect()
}

/// Quotations, unticked boxes and code other than a plain report are left out.
pub fn lines(message: &str) -> Lines {
    let language = READER.language(message);
    let passages = language::passages(message);
    let (mut before, mut after) = (0, passages.iter().map(|passage| passage.text.len()).sum::<usize>());
    // How each passage makes those under it stand, once that is asked.
    let mut leads = vec![None; passages.len()];
    let (mut standings, mut lines) = (Vec::new(), Vec::new());
    for run in passages.chunk_by(|one, next| {
        one.source == Source::Code && (&one.shape, one.under) == (&next.shape, next.under)
    }) {
        let lead = run[0].under.map(|at| &passages[at]);
        let is_own = run[0].source == Source::Own || is_report(run, lead);
        // A ticked box is a report wherever it stands, except in the form that a pull request is drafted on.
        let is_drafted = lead.is_some_and(|lead| lead.text.eq_ignore_ascii_case("test plan"));
        for passage in run {
            after -= passage.text.len();
            let standing = match passage.under {
                _ if passage.shape == Shape::Item(Some(true)) && !is_drafted => Standing::Plain,
                Some(at) => *leads[at].get_or_insert_with(|| beneath(&passages[at], standings[at], language)),
                None => Standing::Plain,
            };
            standings.push(standing);
            let parts = near_the_ends(&passage.text, before, after).filter(|_| is_own);
            before += passage.text.len();
            for part in parts {
                match (&passage.shape, lead.map(|lead| &lead.shape)) {
                    (Shape::Row(cells), Some(Shape::Head(columns))) if part == passage.text => {
                        lines.extend(row(cells, columns, standing))
                    }
                    (Shape::Head(cells), _)
                        if cells.len() == 2 && part.contains(|c: char| c.is_ascii_digit() || c == '✅') =>
                    {
                        lines.push((cells.join(": "), standing))
                    }
                    (Shape::Head(_) | Shape::Item(Some(false)), _) => {}
                    (Shape::Listing(_), _) if standing == Standing::Framed || !is_status(part) => {}
                    (Shape::Listing(_), _) => lines.push((part.to_owned(), Standing::Listing)),
                    // A row with no head above it is no table to Markdown.
                    _ if part.starts_with('|') => {
                        lines.push((part.trim_matches('|').replace('|', ":"), standing))
                    }
                    _ => lines.push((part.to_owned(), standing)),
                }
            }
        }
    }
    Lines { language, lines }
}

/// The parts of `text` that are read, given how much prose comes before it and after it.
fn near_the_ends(text: &str, before: usize, after: usize) -> impl Iterator<Item = &str> {
    let head = text.floor_char_boundary(READ.saturating_sub(before));
    let tail = text.ceil_char_boundary((text.len() + after).saturating_sub(READ));
    let parts = if tail <= head { [text, ""] } else { [&text[..head], &text[tail..]] };
    parts.into_iter().filter(|part| !part.is_empty())
}

/// Whether a code block is the writer's own report, and not a program, a terminal or a sample of output.
fn is_report(block: &[Passage], lead: Option<&Passage>) -> bool {
    let is_plain =
        matches!(&block[0].shape, Shape::Listing(name) if ["", "text", "txt"].contains(&name.as_str()));
    let is_code = |line: &Passage| {
        line.text.starts_with(['$', '>', '%', '/', '#']) || line.text.ends_with(['{', '}', ';'])
    };
    let introduces = |lead: &Passage| {
        let words = reading::words(&lead.text);
        words.end().among(":") && !(words.len() <= 6 && words.any(STATUS))
    };
    block[0].source == Source::Code && is_plain && !block.iter().any(is_code) && !lead.is_some_and(introduces)
}

/// Whether a line of such a block has a label or a mark, or ends in a result.
fn is_status(line: &str) -> bool {
    line.contains([':', '：', '!', '✓', '✅', '✔'])
        || [" PASS", " PASSED", " OK"].iter().any(|end| line.ends_with(end))
}

/// How the passages under `lead` stand, given how it does.
fn beneath(lead: &Passage, own: Standing, language: Language) -> Standing {
    let text = match &lead.shape {
        Shape::Head(columns) if let Some(first) = columns.first() => first,
        _ => &lead.text,
    };
    let Some(sentence) = reading::sentences(text, language).pop() else { return own };
    let (words, introduces) = (&sentence.words[..], sentence.words.end().among(":"));
    let is_label = introduces || !text.ends_with(['.', '!', '。']);
    if own == Standing::Framed
        || (is_label && frames(words))
        || (introduces && is_doubtful(&sentence, words.len() - 1))
    {
        Standing::Framed
    } else if is_label && words.len() <= 6 && words.any(CHANGES) && !words.has(Negation | Listener) {
        Standing::Changes
    } else if lead.shape == Shape::Heading || matches!(lead.shape, Shape::Head(_)) {
        own
    } else {
        Standing::Plain
    }
}

/// Whether a heading or a label makes what follows it something other than a report.
pub fn frames(label: &[Word]) -> bool {
    let label = label.trim_end(|word| word.among(":"));
    let is_bare = label.len() == 1 && label[0].among(BARE_FRAMES);
    let is_retold = label.at(0).among("session") && label.at(1).is(Number);
    let is_quoted =
        label.iter().any(|word| word.text.ends_with("'s")) && label.end().among("comment note message words");
    let is_purpose = label.windows(2).any(|pair| pair[0].among("to") && pair[1].is(Verb | Thought));
    let is_ahead = label.iter().skip(1).any(|word| word.among("you"))
        || (label.at(0).among("after before") && label.any("merging deploying"));
    let is_unreal = label.any(FRAMES) || label.has(Condition | Earlier) || label.end().is(Hedge);
    let is_short = label.len() <= 6 && (is_unreal || is_purpose || is_ahead);
    let is_story = label.end().is(Past) && label.any("it they") && label.len() <= 3;
    is_bare || is_retold || is_story || is_quoted || is_short || predicate::is_withdrawn(label)
}

/// Whether what follows the colon at `at` is only supposed, planned or passed on. "No regressions:" and "you can
/// merge:" leave it standing.
pub fn is_doubtful(sentence: &Sentence, at: usize) -> bool {
    let lead = sentence.words[..at].last_clause();
    match sentence.mood(at) {
        Mood::Stated | Mood::Denied | Mood::Asked => false,
        Mood::Planned => !lead.any("can ready_to"),
        _ => true,
    }
}

/// Reads each cell as "first cell: this cell", a short one as "column: this cell" too, and the row's numbers as
/// "first cell: 40 passed, 0 failed".
fn row(cells: &[String], columns: &[String], standing: Standing) -> Vec<(String, Standing)> {
    let Some((first, others)) = cells.split_first() else { return Vec::new() };
    let is_serial = first.len() <= 4 && first.ends_with(|c: char| c.is_ascii_digit());
    if is_serial && others.len() > 1 && columns.len() == cells.len() {
        return row(others, &columns[1..], standing);
    }
    let framed_if = |is_framed: bool| if is_framed { Standing::Framed } else { standing };
    let is_withdrawn = cells.iter().any(|cell| predicate::is_withdrawn(&reading::words(cell)));
    let counts = cells.iter().zip(columns).filter(|(cell, _)| cell.parse::<u32>().is_ok());
    let tally: Vec<_> = counts.map(|(cell, column)| format!("{cell} {column}")).collect();
    let mut lines =
        Vec::from_iter((!tally.is_empty()).then(|| (format!("{first}: {}", tally.join(", ")), standing)));
    // "Tests passing" is a question if the cell beside it is an answer.
    let is_answered_no = others.first().is_some_and(|cell| predicate::is_no(&reading::words(cell)));
    // In a table of anything but steps, "Push: ✅" may mean that pushing is supported.
    let of_features =
        columns.first().is_some_and(|column| reading::words(column).any("feature capability command case"));
    for (at, (cell, column)) in cells.iter().zip(columns).enumerate() {
        let (words, column_words) = (reading::words(cell), reading::words(column));
        let is_framed = is_withdrawn
            || frames(&column_words)
            || (at == 0 && is_answered_no)
            || (of_features && words.len() == 1 && !words.any(checks::PASSES));
        let mut labels = Vec::from_iter((at > 0).then_some(first));
        let is_status = column_words.len() == 1 && column_words.any(STATUS);
        labels.extend((words.len() <= 3 && cell.parse::<u32>().is_err() && !is_status).then_some(column));
        labels.extend((at > 1).then(|| &cells[at - 1]).filter(|command| command.starts_with('`')));
        lines.extend(labels.into_iter().map(|label| (format!("{label}: {cell}"), framed_if(is_framed))));
    }
    lines
}
