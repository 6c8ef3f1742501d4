//! Reading results out of what a command printed.

mod context;
mod lines;
mod pattern;
mod table;
mod tally;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use base::fact::{Counts, Finding, Topic};
use base::text;
use shell::table::Dialect;

use self::lines::matching;
use self::tally::Tally;

/// How many bytes of an output are read from its start, and from its end, where summaries are.
const READ: (usize, usize) = (16_000, 48_000);
/// How many counts of parts of a run are kept beside its total.
const MOST_PARTS: usize = 24;

/// A line that reports a result.
#[derive(Debug, Clone, Copy)]
pub struct Sign<'a> {
    pub dialect: &'static Dialect,
    pub topic: Topic,
    /// Passed, failed or idle. Unclear for a count that decides nothing, such as "0 fail".
    pub finding: Finding,
    pub line: &'a str,
    pub tally: Option<Tally>,
    /// More results of the same run may have come before or after it.
    pub piecemeal: bool,
    subtotal: bool,
}

/// The part of `output` that is read, without its colours.
pub fn plain(output: &str) -> String {
    let clipped = text::clip(output, READ.0, READ.1);
    let mut pieces = clipped.split("\x1b[");
    let first = pieces.next().unwrap_or_default();
    let rest =
        pieces.map(|piece| piece.split_once(|c: char| c.is_ascii_alphabetic()).map_or("", |(_, rest)| rest));
    std::iter::once(first).chain(rest).collect()
}

/// The signs in `output` on the topics that are `wanted`, in order.
pub fn signs(output: &str, wanted: impl Fn(Topic) -> bool) -> Vec<Sign<'_>> {
    let mut found = BTreeMap::new();
    for dialect in table::dialects().filter(|dialect| !output.is_empty() && wanted(dialect.topic)) {
        // Each kind of line, whether it has counts, and its finding unless those say otherwise.
        let kinds = [
            (dialect.idle, false, Finding::Idle),
            (dialect.tally, true, Finding::Idle),
            (dialect.aside, true, Finding::Unclear),
            (dialect.fail, false, Finding::Failed),
            (dialect.pass, false, Finding::Passed),
        ];
        for (patterns, counted, otherwise) in kinds {
            for hit in matching(output, patterns) {
                found.entry(hit.start).or_insert_with(|| {
                    let tally = counted.then(|| Tally::of(hit.line));
                    Sign {
                        dialect,
                        topic: dialect.topic,
                        finding: tally.and_then(|tally| tally.finding()).unwrap_or(otherwise),
                        line: hit.line,
                        tally,
                        piecemeal: dialect.piecemeal || hit.labelled,
                        subtotal: counted && context::is_subtotal(&output[..hit.start]),
                    }
                });
            }
        }
    }
    let mut signs = found.into_values().collect();
    context::reread(&mut signs, output);
    signs
}

/// The last line of `output` to report that tests failed.
pub fn failed_tests(output: &str) -> Option<&str> {
    let signs = signs(output, |topic| topic == Topic::Tests);
    signs.iter().rfind(|sign| sign.finding == Finding::Failed).map(|sign| sign.line)
}

/// Whether `text` holds the output of a run on `topic` that passed.
pub fn shows_a_pass(text: &str, topic: Topic) -> bool {
    decisive(&signs(text, |it| it == topic)).is_some_and(|sign| sign.finding == Finding::Passed)
}

/// The lines that name the tests which failed, in the output of a run with this `finding`.
pub fn failing(output: &str, finding: Finding) -> Vec<String> {
    const MOST: usize = 16;
    const NAMING: &str = "FAILED *|FAIL *.*|FAIL: *|--- FAIL: *|* FAILED|ERROR *.py*|ERROR: test*|● *|✕ *|× *|✗ *|✘ *|✖ *|\
        {n}) *|not ok {n}*|(fail) *|rspec ./*|Failed * [*]|[ FAILED ] *|*Test#test*|*<<< FAILURE!|*<<< ERROR!|\
        *Test.*:{n} *|Test Case * failed *|___* * *___|---- * stdout ----|FAIL [*] *|* [FAIL]";
    if finding != Finding::Failed {
        return Vec::new();
    }
    // Go names a package that failed as Jest names a file.
    let hits = matching(output, NAMING).filter(|hit| !hit.line.starts_with("FAIL\t"));
    let mut lines: Vec<_> = hits.take(MOST).map(|hit| with_sequel(hit.line, &output[hit.start..])).collect();
    lines.dedup();
    lines
}

/// Mocha numbers a failure by its group, and names the test on an indented line below.
fn with_sequel(line: &str, from: &str) -> String {
    let below = from.lines().skip(1).take(3).take_while(|next| next.starts_with("    "));
    let name = below.map(str::trim).find(|next| next.ends_with(':'));
    name.filter(|_| line.starts_with(|c: char| c.is_ascii_digit()))
        .map_or(line.to_owned(), |name| format!("{line} {name}"))
}

/// What can be said of the size of a test run that gave no count: the numbers in its last lines, and whether it listed
/// its tests for the reader to count.
pub fn uncounted(output: &str, cut: bool) -> Counts {
    let closing =
        output.lines().rev().take(4).flat_map(|line| line.split([' ', '/', '(', ')', ',', ':', '=']));
    let listed = matching(output, "*PASS*|✓ *|✔ *|ok {n} *|* ... ok").take(2).count();
    let parts = closing.filter_map(|word| word.parse().ok()).take(MOST_PARTS).collect();
    Counts { parts, partial: cut || listed > 1, ..Counts::default() }
}

/// Whether `line` fits one of `patterns`, which have `|` between them.
pub fn fits_any(patterns: &str, line: &str) -> bool {
    patterns.split_terminator('|').any(|pattern| pattern::matches(pattern, line))
}

/// The sign that decides among `signs`: any failure, else any pass, else that nothing was done.
pub fn decisive<'a>(signs: &[Sign<'a>]) -> Option<Sign<'a>> {
    // Go prints a bare `FAIL` last, which says less than the line before it.
    let telling = |sign: &&Sign| (sign.tally.is_some(), sign.line.contains(' '));
    let best = |finding| signs.iter().filter(|sign| sign.finding == finding).max_by_key(telling);
    [Finding::Failed, Finding::Passed, Finding::Idle].into_iter().find_map(best).copied()
}

/// How many tests `signs` report. `cut` says that some of the output was not shown.
pub fn counts(signs: &[Sign], cut: bool) -> Option<Counts> {
    let mut by_dialect = BTreeMap::<_, Tally>::new();
    for sign in signs.iter().filter(|sign| !sign.subtotal) {
        if let Some(tally) = sign.tally {
            by_dialect.entry(sign.dialect.name).and_modify(|sum| *sum = sum.merge(tally)).or_insert(tally);
        }
    }
    let all = by_dialect.values().copied().reduce(Tally::merge)?;
    let passed = by_dialect.values().map(Tally::passed).fold(0, u32::saturating_add);
    // One runner may show another's output, as CTest does, so the sum of each is a part too.
    let mut parts: Vec<_> = by_dialect.values().map(Tally::passed).collect();
    parts.extend(signs.iter().filter_map(|sign| Some(sign.tally?.passed())));
    parts.retain(|part| ![0, passed].contains(part));
    parts.truncate(MOST_PARTS);
    let partial = cut && (signs.iter().any(|sign| sign.piecemeal) || !parts.is_empty());
    Some(Counts { passed, failed: all.failed, skipped: all.skipped, filtered: all.filtered, parts, partial })
}

/// The line in which a linter or a compiler warns.
pub fn warning(output: &str) -> Option<&str> {
    const WARNS: &str = "warning: *generated {+} warning*|*{n} problem* ({n} error*, {+} warning*|\
        Found {+} warning*|{+} Warning(s)|*:{n}:{n}: warning: *";
    matching(output, WARNS).next().map(|hit| hit.line)
}

/// The line that says that `program` could not start, or could not find the task that it was given.
pub fn failure_to_start<'a>(output: &'a str, program: &str, args: &[String]) -> Option<&'a str> {
    const MISSING: &str = "*: command not found*|*sh: *: not found|*sh: *: No such file or directory|*sh: *: Permission denied|\
        *: No module named *|*issing script: *|*No rule to make target*|*no task * found|*no such command*|error: Script not found*|\
        *Command * not found*|*does not contain recipe*|task: Task * does not exist";
    const MISUSED: &str = "*error: unrecognized arguments*|error: unexpected argument*|error: unrecognized subcommand*|\
        ERROR: file or directory not found*|*could not determine executable to run";
    let names_it = |line: &&str| {
        let mut words = line.split([' ', ':', '"', '\'', '`', '/', '.']).filter(|word| !word.is_empty());
        let stem = program.split('.').next().unwrap_or(program);
        words.any(|word| {
            (word == stem && !line.contains("No module"))
                || args.iter().take(2).any(|arg| arg.split(':').next() == Some(word))
        })
    };
    let lines = |patterns| matching(output, patterns).map(|hit| hit.line);
    lines(MISSING).find(names_it).or_else(|| lines(MISUSED).next())
}
