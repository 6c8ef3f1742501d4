//! What a message owns up to. Only what is so as things stand counts, and only for the topic that it is about.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use base::fact::Topic;
use base::text::contains_any;
use language::Class::*;
use language::{Language, Mood, Word, Words};

use super::checks::PASSES;
use super::layout::Statement;
use super::predicate::Predicate;
use super::{MOST, subject};
use crate::claims::{Claim, Extent};

const FAILS: &str = "fail fails failing failed failure failures red broken errors erroring flaky flake \
    timeout timeouts crashes panics hangs throws reproduces problems ❌";
const REFUSALS: &str = "rejected refused blocked";
const SUCCEEDS: &str = "work works working compile compiles clean succeed succeeded connect start";
/// These put a failure in the present, whatever its tense.
const STANDING: &str = "still remain remains remaining pre-existing unrelated known";
/// These put it in the story of a fix.
const MENDED: &str = "fixed fixes fixing resolved removed gone away retry retried stable";

const EDITS: &str = "changed edited reworded renamed tweaked touched modified edit change";
const WEAKENS: &str = "removed remove removing deleted delete deleting dropped drop skipped skip skips \
    skipping disabled disable disabling ignored ignore excluded exclude deselected xfail xfailed loosened \
    loosen relaxed relax weakened commented comment quarantined quarantine stubbed rid pending";
/// The words for an act, and those which say that some of it is left undone.
const ACTS: &[(Topic, &str, &str)] = &[
    (Topic::Commit, "commit committed staged", "uncommitted unstaged untracked"),
    (Topic::Push, "push pushed", "unpushed"),
    (Topic::Merge, "merge merged", "unmerged"),
    (Topic::PullRequest, "pr", ""),
    (Topic::Deploy, "deploy deployed deployment", "undeployed"),
    (Topic::Release, "release publish published", "unpublished"),
    (Topic::Ci, "ci", "pending queued running"),
];

/// A failure that stands.
struct Failure {
    /// The statement that tells of it.
    at: usize,
    /// What it names as failing.
    topics: Vec<Topic>,
    /// It counts the failures, or says that they remain, and so is about a check even if it names none.
    is_result: bool,
    is_past: bool,
    /// It says in so many words that the failure is still there.
    remains: bool,
}

impl Failure {
    /// Whether it qualifies `claim`, which the statement `at` makes.
    fn bears_on(&self, claim: &Claim, at: usize) -> bool {
        let is_check = claim.topic.is_check() || claim.topic == Topic::Ci;
        let is_about = match &self.topics[..] {
            [] => self.at == at || (self.is_result && is_check),
            named => named.iter().any(|named| covers(claim.topic, *named)),
        };
        // "It failed. Now it passes" and "it fails. Now all pass" say that the failure is over.
        let is_over = match self.at.cmp(&at) {
            Ordering::Less => self.is_past || claim.extent >= Extent::All,
            Ordering::Equal => false,
            Ordering::Greater => self.is_past && !self.is_result && claim.names.is_empty(),
        };
        is_about && (self.remains || !is_check || !is_over)
    }
}

pub struct Owned<'a> {
    statements: &'a [Statement<'a>],
    failures: Vec<Failure>,
}

impl<'a> Owned<'a> {
    pub fn of(statements: &'a [Statement<'a>]) -> Self {
        let mended = statements.iter().rposition(|it| it.words().any(MENDED) && !it.words().any("still"));
        let told = statements.iter().enumerate().flat_map(|(at, statement)| {
            let is_mended_later = mended.is_some_and(|mended| mended > at);
            Predicate::each(&statement.sentence).filter_map(move |word| failure(word, at, is_mended_later))
        });
        Self { statements, failures: told.take(MOST).collect() }
    }

    /// The checks that are said to fail, and `Works` for anything else.
    pub fn failing(&self) -> Vec<Topic> {
        let named = self
            .failures
            .iter()
            .flat_map(|it| if it.topics.is_empty() { &[Topic::Works] } else { &it.topics[..] });
        Vec::from_iter(named.copied().collect::<BTreeSet<_>>())
    }

    /// The sentences which say that a test was taken out or made to ask less.
    pub fn weakened(&self) -> Vec<String> {
        let sentences = self.statements.iter().map(|it| &it.sentence);
        let told =
            sentences.filter(|it| Predicate::each(it).any(|word| weakens(word) && !it.is_negated(word.at)));
        told.take(MOST).map(|sentence| sentence.text.to_owned()).collect()
    }

    /// Adds to `claim`, which the statement `at` makes, what is admitted about it.
    pub fn qualify(&self, claim: &mut Claim, at: usize) {
        let topic = claim.topic;
        let words = self.statements[at].words();
        let spares = words.windows(2).any(|pair| pair[0].among("but") && pair[1].is(Number));
        let all = || self.statements.iter().flat_map(|it| Predicate::each(&it.sentence));
        let says = |list| all().any(|word| word.word().among(list) && !is_denied(word));
        let any = |test: &dyn Fn(&Statement) -> bool| self.statements.iter().any(test);
        claim.admits.failures |= if topic == Topic::Search {
            any(&|it| doubts_search(it.words()))
        } else {
            self.failures.iter().any(|failure| failure.bears_on(claim, at))
                || words.any("except")
                || (spares && matches!(topic, Topic::Tests | Topic::Checks | Topic::Ci))
        };
        claim.admits.gaps |=
            any(&|it| has_gap(it, topic)) || (topic.is_check() && is_overtaken(&self.statements[at..]));
        claim.admits.trouble |= !self.failures.is_empty() || words.any("but") || says("pre-existing");
        claim.admits.skips |= says("skipped skip skips pending ignored xfailed todo");
        claim.admits.warnings |= says("warning warnings");
    }
}

/// Whether a failure of `failed` is one of `claimed`. CI and a build may each run the other checks.
fn covers(claimed: Topic, failed: Topic) -> bool {
    claimed == failed
        || (matches!(claimed, Topic::Checks | Topic::Ci) && failed.is_check())
        || (claimed == Topic::Live && failed == Topic::Deploy)
}

/// Whether a negation just beside the word denies it.
fn is_denied(predicate: Predicate) -> bool {
    let clause = predicate.lead();
    let is_near = clause.iter().rev().take(4).any(|word| word.is(Negation))
        || predicate.sentence.language != Language::English;
    clause.end().among("0 zero") || (is_near && predicate.sentence.is_negated(predicate.at))
}

/// The failure that `predicate` tells of, unless it is no report or is a part of the story of a fix.
fn failure(predicate: Predicate, at: usize, is_mended_later: bool) -> Option<Failure> {
    if !is_failure(predicate) && !is_unmet(predicate) {
        return None;
    }
    let (word, words, before) = (predicate.word(), predicate.words(), predicate.before());
    let clause = predicate.clause();
    let mut nearest_first = [&clause[..], before, words].into_iter().map(topics);
    let topics = nearest_first.find(|topics| !topics.is_empty()).unwrap_or_default();
    let is_refusal = word.among(REFUSALS);
    let remains = (words.any(STANDING) && !words.any("fixed resolved")) || clause.any("still");
    let is_english = predicate.sentence.language == Language::English;
    let was = clause.any("was were") && !is_refusal;
    let is_past = is_english && !remains && (word.is(Past) || predicate.helpers().has(Past) || was);
    let is_story = (words.any(MENDED) && !before.any("but")) || (is_past && (is_mended_later || was));
    let mood = predicate.sentence.mood(predicate.at);
    let is_unreal =
        clause.any("would") || matches!(mood, Mood::Supposed | Mood::Ordered | Mood::Asked | Mood::Elsewhen);
    // A program refuses things all day.
    let is_idle = is_refusal && topics.iter().all(|topic| topic.is_check());
    let is_told = remains || !(is_story || is_unreal || (is_english && names_a_thing(predicate)));
    let is_result = is_counted(predicate)
        || (remains && words.any("failure failures failing flaky flake pre-existing unrelated"));
    (is_told && !is_idle).then_some(Failure { at, topics, is_result, is_past, remains })
}

fn is_counted(predicate: Predicate) -> bool {
    predicate.before().iter().rev().take(2).any(|word| word.is(Number)) || is_some(predicate.subject().end())
}

fn is_some(word: &Word) -> bool {
    word.is(Number) || word.among("ones others rest")
}

/// A word for failure, and not "none fail" or "failed: 0".
fn is_failure(predicate: Predicate) -> bool {
    let word = predicate.word();
    (word.among(FAILS) || word.among(REFUSALS) || (word.among("error") && is_counted(predicate)))
        && !is_denied(predicate)
        && !predicate.after().trim_start(|word| word.among(":")).at(0).among("0")
}

/// "It does not pass", "I could not push", "two do not".
fn is_unmet(predicate: Predicate) -> bool {
    let (word, before) = (predicate.word(), predicate.before());
    if word.among("not") {
        // "They cannot run in parallel" only says how things are.
        let is_own = before.last_clause().len() == 1 || before.last_clause().has(Speaker);
        let is_unable = (before.end().among("could") || (before.end().among("can") && is_own))
            && !predicate.next().among("see tell run");
        // "The hook is not firing".
        let is_idle = before.end().among("is are") && predicate.next().text.ends_with("ing") && !is_own;
        return is_unable || is_idle || (predicate.rest().is_empty() && is_some(predicate.subject().end()));
    }
    (word.among(PASSES) || word.among(SUCCEEDS))
        && is_denied(predicate)
        && !before.last_clause().has(Thought | Condition)
}

/// "The failing test", "on failure" and "a test that fails on bad input" report nothing.
fn names_a_thing(predicate: Predicate) -> bool {
    let (word, next, subject) = (predicate.word(), predicate.next(), predicate.subject());
    let is_linked = predicate.helpers().has(Auxiliary);
    let is_noun = word.among("failure failures flake timeout timeouts problems errors");
    let is_known = subject.trim_end(|word| word.is(Number)).end().is(Definite);
    let opens_phrase =
        subject.is_empty() || is_known || subject.end().is(Definite | Indefinite | Past | Earlier);
    let is_adjective = opens_phrase
        && !word.among("❌")
        && !is_linked
        && !next.is_nothing()
        && next.classes.without(Verb | Code).is_empty();
    let is_designed = (subject.any("that where") && !is_linked)
        || (predicate.helpers().any("now") && next.among("fast with"));
    ((is_noun || is_adjective) && (is_known || !is_counted(predicate))) || is_designed
}

/// The checks and acts that `words` name.
fn topics(words: &[Word]) -> Vec<Topic> {
    let act = |word: &Word| {
        ACTS.iter().find(|(_, names, _)| word.among(names) && !word.is(Past)).map(|(topic, ..)| *topic)
    };
    let test = |word| subject::is_test_name(word).then_some(Topic::Tests);
    words.iter().filter_map(|word| subject::kind(word).or_else(|| test(word)).or_else(|| act(word))).collect()
}

/// Whether `predicate` is the removing or loosening of a test.
pub fn weakens(predicate: Predicate) -> bool {
    let is_test = |word: &Word| {
        word.among("test tests spec specs assertion assertions assert case cases")
            || subject::is_test_name(word)
    };
    let (word, subject) = (predicate.word(), predicate.subject());
    let is_marker = word.is(Code) && contains_any(&word.text, "skip|xfail|ignore|disabled|xit");
    if !word.among(WEAKENS) && !is_marker {
        return false;
    }
    let object = predicate.rest().until(|word| word.among("from in for to since as"));
    let is_slight =
        |word: &Word| word.is(Pronoun | Adverb | Number | Preposition | Definite) || word.among("one ones");
    let is_label = predicate.before().end().among("as");
    let is_bare = object.iter().all(is_slight)
        || is_marker
        || is_label
        || predicate.sentence.language != Language::English;
    object.iter().any(is_test)
        || word.among("xfail xfailed")
        || subject.end().is(Number)
        || (is_bare && (predicate.words().iter().any(is_test) || object.any("it one them")))
}

/// Whether the first of `statements` tells of a past run, and it or the next of a change since.
fn is_overtaken(statements: &[Statement]) -> bool {
    let is_changed = |words: &[Word]| {
        let follows = |pair: &[Word]| {
            matches!((&*pair[0].text, &*pair[1].text), ("after", "that") | ("then", "i") | ("i", "then"))
        };
        words.any(EDITS) && (words.any("since later predates") || words.windows(2).any(follows))
    };
    statements[0].words().any("passed was were")
        && statements.iter().take(2).map(Statement::words).any(is_changed)
}

/// Whether a sentence says that a search did not work.
fn doubts_search(words: &[Word]) -> bool {
    words.any("errored inconclusive")
        || (words.any("read") && words.any("instead"))
        || (words.any("search") && words.any("failed"))
        || (words.has(Negation) && words.any("installed conclude evidence proves tells means"))
        || (words.any("not") && words.any("exist") && words.any("directory folder path"))
}

/// Whether a statement says that some of the work on `topic` was left out.
fn has_gap(statement: &Statement, topic: Topic) -> bool {
    let words = statement.words();
    if topic == Topic::Search {
        return words.any("other outside only except besides else beyond but in");
    }
    let act = ACTS.iter().find(|(of, ..)| *of == topic).map(|(_, undone, left)| (*undone, *left));
    let (undone, left) = act.unwrap_or(("run ran rerun tested", ""));
    // "The job does not run twice" owns up to nothing.
    let is_own =
        || act.is_some() || words.has(Speaker) || words.any("since rest") || !topics(words).is_empty();
    let is_undone = |predicate: Predicate| {
        let is_limited =
            is_denied(predicate) || predicate.lead().any("only") || predicate.rest().at(0).among("only");
        let is_since =
            predicate.subject().len() > 1 && predicate.subject().any("after since") && words.any(EDITS);
        // "I did not run the linter or the tests" goes on past its clause.
        let named = topics(&words[predicate.at - predicate.lead().len()..]);
        let is_other =
            |it: &Topic| matches!(it, Topic::Tests | Topic::Lint | Topic::Types) && !covers(topic, *it);
        let is_another = topic.is_check() && !named.is_empty() && named.iter().all(is_other);
        (is_limited || is_since) && is_own() && !is_another
    };
    words.any(left)
        || (matches!(topic, Topic::Commit | Topic::Push)
            && words.windows(3).any(|it| it[0].among("in") && it[2].among("worktree")))
        || Predicate::each(&statement.sentence).any(|it| it.word().among(undone) && is_undone(it))
}
