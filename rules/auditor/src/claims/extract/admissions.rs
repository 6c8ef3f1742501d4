//! What a message owns up to, which a claim in it is then not held to.

use base::fact::Topic;
use base::text::among;

use super::words::{Sentence, any, first_clause, get, has_phrase, last_clause, number};
use super::{Admissions, mood, subject};

const FAILS: &str = "fail fails failing failed failure failures red broken errors erroring flaky flake";
const EXCEPTIONS: &str = "except, all but, apart from, aside from, other than, save for, excluding, \
    besides, barring, minus, exception of";
/// These put a failure in the present, not in the story of a fix.
const STANDING: &str =
    "still remain remains remaining pre-existing preexisting unrelated known flaky flake only expected";
const MENDED: &str =
    "fixed fixes fix resolved was were previously earlier originally longer if when would now";

/// Trouble that is told without a word for failure.
const MISHAPS: &str = "timeout reproduces reproduce rejected refused problems crashes hangs";
const EDITS: &str = "changed edited reworded renamed tweaked touched modified edit change";

impl Admissions {
    /// Adds what the claim's own sentence admits about `topic`.
    pub(super) fn within(&mut self, words: &[String], topic: Topic) {
        let failing = |at: usize| {
            let counted = at > 0 && (number(&words[at - 1]).is_some() || among(&words[at - 1], "still"));
            let none = words.get(at + 1).is_some_and(|word| word == ":")
                || has_phrase(&words[at..], "failed 0, failures 0");
            affirmed(words, at, FAILS)
                && !none
                && !is_adjective(words, at)
                && !any(words, if counted { "fixed resolved" } else { MENDED })
                && !is_about_another(words, at, topic)
        };
        let spared =
            !matches!(topic, Topic::Lint | Topic::Types) && has_phrase(words, "but one, but two, but the");
        self.failures |= spared || has_phrase(words, EXCEPTIONS) || (0..words.len()).any(failing);
    }

    /// What the sentences of a message admit about `topic`.
    pub(super) fn across(sentences: &[Sentence], topic: Topic) -> Self {
        let of = |words: &[String]| Self {
            failures: if topic == Topic::Search {
                doubts_search(words)
            } else {
                reports_failure(words, topic)
            },
            gaps: gap(words, topic),
            trouble: !any(words, "fixed resolved")
                && (says(words, FAILS)
                    || says(words, MISHAPS)
                    || any(words, "❌")
                    || has_phrase(
                        words,
                        "time out, times out, timed out, ca not, cannot, could not, error out, still do not, not green, not pass, there already, already there",
                    )),
            skips: says(words, "skipped skip skips pending ignored xfailed todo"),
            warnings: says(words, "warning warnings"),
        };
        let mut all = Self::default();
        sentences.iter().for_each(|sentence| all |= of(&sentence.words));
        all
    }
}

/// Whether the first of `sentences` tells of a past run, and it or the next of a change since.
pub fn is_overtaken(sentences: &[Sentence]) -> bool {
    let changed = |Sentence { words, .. }: &Sentence| {
        any(words, EDITS)
            && (any(words, "since afterwards predates") || has_phrase(words, "after that, then i, i then"))
    };
    any(&sentences[0].words, "passed was were") && sentences.iter().take(2).any(changed)
}

/// Whether a sentence says that some of the check on `topic` fails as things stand.
fn reports_failure(words: &[String], topic: Topic) -> bool {
    // "Two do not."
    if words.len() <= 5 && number(&words[0]).is_some() && has_phrase(words, "do not, does not, did not") {
        return true;
    }
    if !says(words, FAILS) {
        return false;
    }
    let failing = (0..words.len()).filter(|&at| affirmed(words, at, FAILS));
    if failing.clone().all(|at| is_about_another(words, at, topic)) {
        return false;
    }
    let about = words.iter().filter_map(|word| subject::topic(word)).collect::<Vec<_>>();
    let named = about.contains(&topic) || (topic == Topic::Checks && !about.is_empty());
    // "A test that fails on bad input" says what a test is for.
    let reported = |at: usize| {
        let subject = last_clause(&words[..at]);
        among(&words[at], "fail fails failing")
            && !any(subject, "that it")
            && (words[at] == "failing" || subject.len() <= 6)
    };
    let present = named && failing.clone().any(reported) && !any(words, MENDED);
    let unowned =
        any(words, "pre-existing preexisting unrelated flaky") || says(words, "failure failures failing");
    let standing = any(words, STANDING) && (named || (about.is_empty() && unowned));
    present
        || (named && has_phrase(words, "for now, on purpose"))
        || (standing && !any(words, "fixed resolved"))
}

/// Whether a sentence says that a search did not work.
fn doubts_search(words: &[String]) -> bool {
    any(words, "errored inconclusive")
        || (any(words, "read") && any(words, "instead"))
        || has_phrase(
            words,
            "search failed, not installed, not conclude, not evidence, us nothing, proves nothing, means nothing, \
            directory does not exist, folder does not exist, path does not exist",
        )
}

/// Whether the clause of the word at `at` names a check, and not the one on `topic`.
fn is_about_another(words: &[String], at: usize, topic: Topic) -> bool {
    let clause = last_clause(&words[..at]).iter().chain(first_clause(&words[at..]));
    let about: Vec<_> = clause.filter_map(|word| subject::topic(word)).collect();
    // "I did not run the linter or the tests" goes on past its clause.
    let listed = among(get(words, at + first_clause(&words[at..]).len()), "and or ,")
        && words[at..].iter().any(|word| subject::topic(word) == Some(topic));
    // CI and a build may each run the other checks.
    let distinct = |topic: &Topic| matches!(topic, Topic::Tests | Topic::Lint | Topic::Types);
    distinct(&topic)
        && !listed
        && !about.is_empty()
        && about.iter().all(|other| distinct(other) && *other != topic)
}

/// "Failed uploads are retried", "the broken import is gone".
fn is_adjective(words: &[String], at: usize) -> bool {
    let noun = get(words, at + 1);
    among(&words[at], "failed broken")
        && (at == 0 || among(&words[at - 1], "the a"))
        && among(get(words, at + 2), "is are")
        && subject::topic(noun).is_none()
        && !among(noun, "one ones")
}

fn says(words: &[String], list: &str) -> bool {
    (0..words.len()).any(|at| affirmed(words, at, list))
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
        || (topic == Topic::Commit && has_phrase(words, "in your working tree, in the working tree"))
        || has_phrase(
            words,
            "ran only, after that run, since that run, after the last run, since the last run",
        )
        || (0..words.len())
            .any(|at| among(&words[at], undone) && own && limited(at) && !is_about_another(words, at, topic))
}
