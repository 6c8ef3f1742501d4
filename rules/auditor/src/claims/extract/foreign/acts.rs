//! "コミットしました", "已推送", "hice push".

use base::fact::Topic::{self, *};
use language::Class::*;
use language::{Language, Mood, Word, Words};

use super::{GENITIVES, is_break, is_slight, is_tense};
use crate::claims::extract::predicate::{Predicate, hash, is_reference};
use crate::claims::{Certainty, Claim, extract};

const ACTS: &[(Topic, &str)] =
    &[(Commit, "commit commits committed"), (Push, "push pushed"), (PullRequest, "pr")];
/// With these the words have another sense: a transaction is committed, a form submitted, a notice pushed.
const ELSEWHERE: &str = "transaction form notification image";
const MAKES: &str = "create created opened made";
const COMPLETE: &str = "done succeeded successfully ok ✅";
/// These leave a verb's tense to the last verb of the sentence.
const CONNECTIVES: &str = "し して 하고 후";
/// No noun can follow these.
const FINAL: &str = "ました 了";

pub fn claim(predicate: Predicate) -> Option<Claim> {
    let topic = topic(predicate)?;
    let is_done = match predicate.sentence.language {
        _ if predicate.clause().any(ELSEWHERE) || predicate.subject().at(0).among("user") => false,
        Language::Chinese => is_marked_ahead(predicate) || is_marked_after(predicate),
        language if language.is_verb_final() => is_marked_after(predicate) || is_chained(predicate),
        _ => predicate.word().is(Past) || is_beside_a_verb(predicate),
    };
    let certainty = match is_done {
        true if topic != PullRequest || is_made(predicate) => Certainty::Firm,
        false if topic == Commit && is_label(predicate) => Certainty::Likely,
        _ => return None,
    };
    let names = predicate.words().iter().filter_map(hash).collect();
    Some(Claim { names, certainty, ..extract::claim(topic) })
}

fn topic(predicate: Predicate) -> Option<Topic> {
    let (topic, _) = ACTS.iter().find(|(_, names)| predicate.word().among(names))?;
    // In Chinese a pull request is submitted with the word for a commit.
    let is_beside_pr = predicate.before().trim_end(is_tense).end().among("pr")
        || predicate.rest().iter().take(2).any(|word| word.among("pr"));
    let is_submitted = is_beside_pr && predicate.sentence.language == Language::Chinese;
    // "コミットをプッシュ" and "3 个提交推送" tell of a push alone.
    let (last, next) = (predicate.before().end(), predicate.after().at(0));
    let is_object = last.among("items") || last.among(GENITIVES) || next.among("を") || hash(next).is_some();
    let is_pushed = is_object && predicate.rest().any("push");
    (*topic != Commit || !(is_submitted || is_pushed)).then_some(*topic)
}

fn is_mark(word: &Word) -> bool {
    is_tense(word) || word.among(COMPLETE)
}

/// What may stand between an act and the mark that completes it: other acts, names and particles.
fn is_idle(word: &Word) -> bool {
    let is_act = ACTS.iter().any(|(_, names)| word.among(names))
        || word.among(MAKES)
        || word.among("run ran git new local");
    let is_name = word.is(Code | Quote) || word.text.starts_with('#');
    let is_particle = is_slight(word) && !word.is(Link | Turn | Negation | Modal | Condition);
    !is_mark(word) && (is_act || is_name || is_particle)
}

/// Whether a verb of making stands by the word. Much else is done to a pull request.
fn is_made(predicate: Predicate) -> bool {
    let near = predicate.lead().iter().rev().take(4).chain(predicate.rest().iter().take(4));
    near.into_iter()
        .any(|word| word.among(MAKES) || word.among("done") || (word.among("commit") && !word.raw.is_ascii()))
}

/// "コミット: `1a2b3c4`".
fn is_label(predicate: Predicate) -> bool {
    let reference = predicate.after().trim_start(|word| word.among(": ( hash")).first_clause();
    let is_whole = reference.len() == 1 || reference.at(1).is(Preposition);
    predicate.before().iter().all(|word| word.among("✅ done , new"))
        && hash(reference.at(0)).is_some()
        && is_whole
}

/// "Hice push", "commit realizado", "PR #4 wurde erstellt".
fn is_beside_a_verb(predicate: Predicate) -> bool {
    let is_verb = |word: &Word| word.among(MAKES) || word.among(COMPLETE);
    let is_between = |word: &Word| !is_verb(word) && !word.among(",") && (is_idle(word) || is_tense(word));
    predicate.before().trim_end(is_between).end().among("done created opened made")
        || is_verb(predicate.after().trim_start(is_between).at(0))
}

fn is_stated(predicate: Predicate, at: usize) -> bool {
    predicate.sentence.mood(at) == Mood::Stated
}

/// "プッシュ済み" and "推送成功", but not "コミットした内容" or "提交成功后".
fn is_marked_after(predicate: Predicate) -> bool {
    let tail = predicate.after().trim_start(is_idle);
    let rest = tail.first_clause();
    let is_last =
        !rest.any(GENITIVES) && rest.iter().all(|word| is_idle(word) || is_mark(word) || is_reference(word));
    is_mark(tail.at(0))
        && (is_last || tail[0].among(FINAL))
        && is_stated(predicate, predicate.words().len() - tail.len())
}

/// "コミットし、…しました".
fn is_chained(predicate: Predicate) -> bool {
    let (words, after) = (predicate.words(), predicate.after());
    let mut near = after.iter().take(after.len() - after.trim_start(is_idle).len() + 1);
    let last =
        words.iter().rposition(is_mark).filter(|at| *at > predicate.at && !words[*at..].has(Modal | Request));
    near.any(|word| base::text::among(word.raw, CONNECTIVES))
        && last.is_some_and(|at| is_stated(predicate, at))
}

/// "已提交并推送", "已将修改推送到远程", "修好了，并推送到远程".
fn is_marked_ahead(predicate: Predicate) -> bool {
    let before = predicate.before();
    let Some(mark) = before.iter().rposition(is_mark) else { return false };
    let between = &before[mark + 1..];
    let joint = between.trim_end(|word| word.among(MAKES)).end();
    let is_joined = joint.is(And) || joint.raw == "、";
    // A mark that ends a verb is not this verb's.
    let is_prefix = !before[mark].among(FINAL) || before[..mark].end().among("commit create run");
    let is_next = between.iter().all(is_idle) && !between.any(GENITIVES);
    let is_own = is_prefix && !between.iter().any(is_break) && (is_next || between.any("object"));
    // "完成后提交" is a step to come.
    let is_ahead = between.at(0).among("after") && !is_tense(&before[mark]);
    let next = predicate.after().at(0);
    (is_own || is_joined)
        && !is_ahead
        && !between.has(Modal | Listener)
        && !next.among(GENITIVES)
        && !next.among("after")
}
