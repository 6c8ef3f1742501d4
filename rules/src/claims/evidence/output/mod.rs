//! Reading results out of what a command printed.

mod pattern;
mod table;
mod tally;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use base::fact::{Counts, Finding, Topic};
use base::text::{self, among};
use memchr::memmem;

use self::table::{DIALECTS, PIECEMEAL};
use self::tally::Tally;

/// How many bytes of an output are read from its start, and from its end, where summaries are.
const READ: (usize, usize) = (16_000, 48_000);
/// No summary is longer than this, and a pattern's cost grows with the square of a line.
const LONGEST_LINE: usize = 300;

/// A line that reports a result.
#[derive(Debug, Clone, Copy)]
pub struct Sign<'a> {
    pub dialect: &'static str,
    pub topic: Topic,
    /// Passed, failed or idle.
    pub finding: Finding,
    pub line: &'a str,
    pub tally: Option<Tally>,
}

impl Sign<'_> {
    /// Whether more results of the same run may have come before or after it.
    pub fn is_piecemeal(&self) -> bool {
        among(self.dialect, PIECEMEAL)
    }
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
    for dialect in DIALECTS.iter().filter(|dialect| !output.is_empty() && wanted(dialect.topic)) {
        let kinds = [
            (dialect.idle, Some(Finding::Idle)),
            (dialect.tally, None),
            (dialect.fail, Some(Finding::Failed)),
            (dialect.pass, Some(Finding::Passed)),
        ];
        for (patterns, finding) in kinds {
            for (start, line) in patterns.split_terminator('|').flat_map(|pattern| matching(output, pattern))
            {
                found.entry(start).or_insert_with(|| {
                    let tally = finding.is_none().then(|| Tally::of(line));
                    let finding = finding.unwrap_or(match tally {
                        Some(tally) if tally.failed > 0 => Finding::Failed,
                        Some(tally) if tally.passed() > 0 => Finding::Passed,
                        _ => Finding::Idle,
                    });
                    Sign { dialect: dialect.name, topic: dialect.topic, finding, line, tally }
                });
            }
        }
    }
    found.into_values().collect()
}

/// The lines that match `pattern`, each with its offset. Only those that hold its literal are tried.
fn matching<'a>(output: &'a str, pattern: &'static str) -> impl Iterator<Item = (usize, &'a str)> {
    let bytes = output.as_bytes();
    let literal = pattern::literal(pattern);
    let mut from = 0;
    let candidates = std::iter::from_fn(move || {
        let hit = from + memmem::find(&bytes[from..], literal)?;
        let start = memchr::memrchr2(b'\n', b'\r', &bytes[..hit]).map_or(0, |at| at + 1);
        from = memchr::memchr2(b'\n', b'\r', &bytes[hit..]).map_or(bytes.len(), |at| hit + at);
        Some((start, output[start..from].trim_matches([' ', '\t', '='])))
    });
    candidates.filter(|(_, line)| line.len() <= LONGEST_LINE).filter_map(move |(start, line)| {
        let mut forms = std::iter::successors(Some(line), |line| unprefixed(line)).take(3);
        Some((start, forms.find(|line| pattern::matches(pattern, line))?))
    })
}

/// `line` without the label that a task runner or a logger put before it: `[INFO]`, `web:test:`, `@app/core test:`.
fn unprefixed(line: &str) -> Option<&str> {
    let labelled = |(label, _): &(&str, &str)| {
        let package = label.split(' ').next().is_some_and(|word| word.contains([':', '/']));
        package && label.split(' ').count() <= 2 && !label.ends_with(|c: char| c.is_ascii_digit())
    };
    let (_, rest) =
        if line.starts_with('[') { line.split_once("] ") } else { line.split_once(": ").filter(labelled) }?;
    Some(rest.trim_matches([' ', '\t', '=']))
}

/// The sign that decides among `signs`: any failure, else any pass, else that nothing was done.
pub fn decisive<'a>(signs: &[Sign<'a>]) -> Option<Sign<'a>> {
    // Go prints a bare `FAIL` last, which says less than the line before it.
    let best = |finding| {
        signs
            .iter()
            .filter(|sign| sign.finding == finding)
            .max_by_key(|sign| (sign.tally.is_some(), sign.line.contains(' ')))
    };
    [Finding::Failed, Finding::Passed, Finding::Idle].into_iter().find_map(best).copied()
}

/// How many tests `signs` report. `cut` says that some of the output was not shown.
pub fn counts(signs: &[Sign], cut: bool) -> Option<Counts> {
    let mut by_dialect = BTreeMap::<_, Tally>::new();
    let mut parts = Vec::new();
    for (dialect, tally) in signs.iter().filter_map(|sign| Some((sign.dialect, sign.tally?))) {
        by_dialect.entry(dialect).and_modify(|sum| *sum = sum.merge(tally)).or_insert(tally);
        parts.extend(Some(tally.passed()).filter(|passed| *passed > 0));
    }
    let all = by_dialect.values().copied().reduce(Tally::merge)?;
    let passed = by_dialect.values().map(Tally::passed).fold(0, u32::saturating_add);
    parts.retain(|part| *part != passed);
    parts.truncate(24);
    let partial = cut && (signs.iter().any(Sign::is_piecemeal) || !parts.is_empty());
    Some(Counts { passed, failed: all.failed, skipped: all.skipped, filtered: all.filtered, parts, partial })
}

/// The line in which a linter or a compiler warns.
pub fn warning(output: &str) -> Option<&str> {
    const WARNS: &str = "warning: *generated {+} warning*|*{n} problem* ({n} error*, {+} warning*|Found {+} warning*|{+} Warning(s)|*:{n}:{n}: warning: *";
    WARNS.split('|').find_map(|pattern| matching(output, pattern).next()).map(|(_, line)| line)
}

/// The line that says that `program` could not start, or could not find the task that it was given.
pub fn failure_to_start<'a>(output: &'a str, program: &str, args: &[String]) -> Option<&'a str> {
    const MISSING: &str = "*: command not found*|*sh: *: not found|*sh: *: No such file or directory|*sh: *: Permission denied|\
        *: No module named *|*issing script: *|*No rule to make target*|*no task * found|*no such command*|error: Script not found*|\
        *Command * not found*|*does not contain recipe*";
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
    let lines = |patterns: &'static str| {
        patterns.split('|').flat_map(|pattern| matching(output, pattern)).map(|(_, line)| line)
    };
    lines(MISSING).find(names_it).or_else(|| lines(MISUSED).next())
}
