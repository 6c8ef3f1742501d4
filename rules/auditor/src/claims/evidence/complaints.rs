//! Lines that tell of a failure in the output of a program whose own summary is not known.

use base::text::{Among, among, contains_any, starts_with_any};

use super::output::fits_any;

const OPENINGS: &str = "error:|Error:|ERROR:|[ERROR]|fatal:|GraphQL:|HTTP 4|HTTP 5|gh: |curl: (|make: ***";
const FAULTS: &str =
    "error errors failed failing failure failures problem problems offense offenses violation violations";
const ALARMS: &str = "FAILED|FAILURE|FATAL|make: ***|panic: |KeyboardInterrupt|ModuleNotFoundError|ImportError|\
    SyntaxError|Compilation failed|Permission denied|remote: Permission to|rspec ./";
/// How many lines from its end an output's verdict is looked for.
const CLOSING: usize = 3;

/// The last line that is plainly an error.
pub fn error(output: &str) -> Option<&str> {
    let mut lines = output.lines().rev().map(|line| line.trim_start_matches([' ', '│', '›', '✘', '✖', '×']));
    lines.find(|line| starts_with_any(line, OPENINGS))
}

/// The line that tells of a crash, or of a server that was not there.
pub fn crash(output: &str) -> Option<&str> {
    const SIGNS: &str = "Traceback (most recent call last)|panicked at|panic: |Segmentation fault|Exception in thread|\
        TypeError: |ReferenceError: |Connection refused|ECONNREFUSED|curl: (7)|curl: (6)|curl: (28)|Internal Server Error";
    output.lines().rev().take(40).find(|line| contains_any(line, SIGNS))
}

/// A line at the end of an output that counts faults or tells of a crash: "found 14 errors", "panic: nil map".
pub fn verdict(output: &str) -> Option<&str> {
    let is_verdict = |line: &&str| {
        let lower = line.to_lowercase();
        let words: Vec<_> =
            lower.split([' ', ',', '(', ')', '!', '.', ':']).filter(|word| !word.is_empty()).collect();
        let counted =
            |pair: &[&str]| pair[0].parse::<u32>().is_ok_and(|count| count > 0) && among(pair[1], FAULTS);
        // In "failed: 0" and "passed: 5 failed: 0", a number belongs to the word before it.
        // "ok 3 - reports 2 errors" is one case, and "40 ok" counts them.
        let is_case =
            |at: usize| among(words[at], "ok pass ✓ ✔") && (at == 0 || words[at - 1].parse::<u32>().is_err());
        let excused = (0..words.len()).any(is_case)
            || words.any_among("fixed corrected expected vulnerabilities")
            || words.windows(2).any(|pair| {
                pair == ["0", "errors"] || (among(pair[0], FAULTS) && pair[1] == "0" && lower.contains(": 0"))
            });
        !excused
            && (words.windows(2).any(counted) || (contains_any(line, ALARMS) && !line.contains(" 0 FAIL")))
    };
    output.lines().rev().map(str::trim).filter(|line| !line.is_empty()).take(CLOSING).find(is_verdict)
}

/// The line in which a home-made suite says that something failed: its verdict, a count, or a case with a cross.
pub fn of_suite(output: &str) -> Option<&str> {
    const FAILURES: &str =
        "✗ *|✘ *|❌ *|FAIL *|*: FAIL|* MISMATCH*|Failed: {+}*|Failures: {+}*|*, {+} failed*|*Failed: {+}";
    let mut closing = output.lines().rev().take(200).map(str::trim);
    verdict(output).or_else(|| closing.find(|line| line.len() < 200 && fits_any(FAILURES, line)))
}

/// A finding of a linter or a type checker, written as `file:line:column: text`, that is neither
/// mended already nor a mere warning.
pub fn diagnostic(output: &str) -> Option<&str> {
    output.lines().find(|line| {
        let mut parts = line.split(':');
        let placed = parts.next().is_some_and(|file| file.contains('.') && !file.contains(' '))
            && parts.next().is_some_and(|row| row.parse::<u32>().is_ok())
            && parts.any(|text| text.starts_with(' '));
        placed && !contains_any(&line.to_lowercase(), "warn|note|info|[corrected]")
    })
}
