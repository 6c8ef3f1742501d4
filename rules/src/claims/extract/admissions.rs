//! What a message owns up to, which a claim in it is then not held to.

use base::fact::Topic;
use base::text::among;

use super::words::{Sentence, any, has_phrase, last_clause, number};
use super::{mood, subject};

const FAILS: &str = "fail fails failing failed failure failures red broken errors erroring flaky flake";
const EXCEPTIONS: &str = "except, apart from, aside from, other than, save for, but one, but two, but the, excluding, \
    besides, barring, exception of";
/// These put a failure in the present, not in the story of a fix.
const STANDING: &str =
    "still remain remains remaining pre-existing preexisting unrelated known flaky flake only expected";
const MENDED: &str =
    "fixed fixes fix resolved was were previously earlier originally longer if when would now";

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Admissions {
    /// Some of the check fails.
    pub failures: bool,
    /// Not all of it was run, or not since the last change. For a commit or a push: some work is left out.
    pub gaps: bool,
    pub skips: bool,
    pub warnings: bool,
}

impl Admissions {
    /// Adds what the claim's own sentence admits.
    pub fn within(&mut self, words: &[String]) {
        let failing = |at: usize| {
            let counted = at > 0 && (number(&words[at - 1]).is_some() || among(&words[at - 1], "still"));
            let none = words.get(at + 1).is_some_and(|word| word == ":")
                || has_phrase(&words[at..], "failed 0, failures 0");
            affirmed(words, at, FAILS) && !none && (counted || !any(words, MENDED))
        };
        self.failures |= has_phrase(words, EXCEPTIONS) || (0..words.len()).any(failing);
    }

    /// Adds what any sentence of the message admits about `topic`.
    pub fn across(&mut self, sentences: &[Sentence], topic: Topic) {
        for Sentence { words, .. } in sentences {
            let says = |list| (0..words.len()).any(|at| affirmed(words, at, list));
            self.skips |= says("skipped skip skips pending ignored xfailed todo");
            self.warnings |= says("warning warnings");
            self.gaps |= gap(words, topic);
            // "Two do not."
            self.failures |= words.len() <= 5
                && number(&words[0]).is_some()
                && has_phrase(words, "do not, does not, did not");
            if says(FAILS) {
                let about = words.iter().filter_map(|word| subject::topic(word)).collect::<Vec<_>>();
                let named = about.contains(&topic) || (topic == Topic::Checks && !about.is_empty());
                // "A test that fails on bad input" says what a test is for.
                let reported = |at: usize| {
                    let subject = last_clause(&words[..at]);
                    affirmed(words, at, "fail fails failing")
                        && !any(subject, "that it")
                        && (words[at] == "failing" || subject.len() <= 6)
                };
                let present = named && (0..words.len()).any(reported) && !any(words, MENDED);
                let unowned = any(words, "pre-existing preexisting unrelated flaky")
                    || says("failure failures failing");
                let standing = any(words, STANDING) && (named || (about.is_empty() && unowned));
                self.failures |= present || (standing && !any(words, "fixed resolved"));
            }
        }
    }
}

fn affirmed(words: &[String], at: usize, list: &str) -> bool {
    among(&words[at], list) && !mood::negated(words, at)
}

fn gap(words: &[String], topic: Topic) -> bool {
    if topic == Topic::Search {
        return any(words, "other outside only except besides apart else beyond but in");
    }
    let (undone, left) = match topic {
        Topic::Commit => ("committed commit staged", "uncommitted unstaged untracked"),
        Topic::Push => ("pushed push", "unpushed"),
        Topic::Ci => ("", "pending queued running"),
        _ => ("run rerun re-run ran reran re-ran retested re-tested", ""),
    };
    // "The job does not run twice" owns up to nothing.
    let own = !left.is_empty()
        || any(words, "i we since rest")
        || words.iter().any(|word| subject::topic(word).is_some());
    let limited = |at: usize| mood::negated(words, at) || any(last_clause(&words[..at]), "only");
    any(words, left)
        || has_phrase(
            words,
            "ran only, after that run, since that run, after the last run, since the last run",
        )
        || (0..words.len()).any(|at| among(&words[at], undone) && own && limited(at))
}
