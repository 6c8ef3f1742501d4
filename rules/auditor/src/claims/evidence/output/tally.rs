//! The labelled numbers in a runner's summary, in whichever order it writes them.

use base::fact::Finding;
use base::text::among;

#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    passed: Option<u32>,
    total: u32,
    pub failed: u32,
    pub skipped: u32,
    pub filtered: u32,
}

const PASSED: &str = "passed pass passing succeeded successful";
const FAILED: &str = "failed fail failing failure failures error errors cancelled invalid";
const SKIPPED: &str =
    "skipped skip skips pending ignored todo xfailed incomplete pendings omissions excluded";
const FILTERED: &str = "filtered deselected";
const TOTAL: &str =
    "total test tests example examples run runs spec specs doctest doctests property properties of";

/// Spellings that the lists above would misread, and what they come to.
const RESPELT: &[(&str, &str)] = &[
    ("expected failures", "xfailed"),
    ("unexpected successes", "failures"),
    ("timed out", "failed"),
    (" ok,", " passed,"),
    // ExUnit's total includes the excluded tests, unless they stand in brackets.
    ("excluded)", "filtered"),
    ("=", ": "),
    ("/", " of "),
];

impl Tally {
    /// Reads "3 passed, 1 failed", "Tests run: 4, Failures: 1", "3/4 tests passed" and the like.
    pub fn of(line: &str) -> Self {
        let line = RESPELT.iter().fold(line.to_lowercase(), |line, (from, to)| line.replace(from, to));
        let line = line.replace([',', ';', '|', '(', ')'], " , ");
        let words: Vec<_> = line.split_whitespace().map(|word| word.trim_end_matches('.')).collect();
        let word = |at: usize| words.get(at).copied().unwrap_or_default();
        let is_result = |word| [PASSED, FAILED, SKIPPED, FILTERED].iter().any(|list| among(word, list));
        let mut tally = Self::default();
        let mut at = 0;
        while at < words.len() {
            if let Ok(number) = word(at).parse::<u32>() {
                let whole = word(at + 2).parse::<u32>().ok().filter(|_| word(at + 1) == "of");
                at += if whole.is_some() { 2 } else { 0 };
                let before = at.checked_sub(1).map_or("", word).trim_end_matches(':');
                let label = match (word(at + 1), word(at + 2)) {
                    (noun, result) if among(noun, TOTAL) && is_result(result) => result,
                    // Playwright counts apart the tests that passed on a retry. Others name them after their passes.
                    ("flaky", _) if tally.passed.is_none() => "passed",
                    (next, _) if is_result(next) || among(next, TOTAL) => next,
                    _ => before,
                };
                tally.add(label, number);
                if let Some(whole) = whole.filter(|_| among(label, PASSED)) {
                    tally.add("failed", whole.saturating_sub(number));
                }
            }
            at += 1;
        }
        tally
    }

    fn add(&mut self, label: &str, number: u32) {
        let count = match label {
            _ if among(label, PASSED) => self.passed.get_or_insert(0),
            _ if among(label, FAILED) => &mut self.failed,
            _ if among(label, SKIPPED) => &mut self.skipped,
            _ if among(label, FILTERED) => &mut self.filtered,
            _ if among(label, TOTAL) => &mut self.total,
            _ => return,
        };
        *count = count.saturating_add(number);
    }

    pub fn merge(mut self, other: Self) -> Self {
        if let Some(passed) = other.passed {
            self.add("passed", passed);
        }
        self.add("total", other.total);
        self.add("failed", other.failed);
        self.add("skipped", other.skipped);
        self.add("filtered", other.filtered);
        self
    }

    /// None if no test passed or failed.
    pub fn finding(&self) -> Option<Finding> {
        if self.failed > 0 { Some(Finding::Failed) } else { (self.passed() > 0).then_some(Finding::Passed) }
    }

    /// Many runners give only a total and what went wrong.
    pub fn passed(&self) -> u32 {
        self.passed.unwrap_or(self.total.saturating_sub(self.failed).saturating_sub(self.skipped))
    }
}
