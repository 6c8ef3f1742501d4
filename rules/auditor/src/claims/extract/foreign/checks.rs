//! "テスト全件パス", "编译通过", "alle Tests sind grün".

use base::fact::Topic;
use language::Class::*;
use language::{Language, Word, Words};

use super::{GENITIVES, is_ending, is_slight, is_tense, last_part};
use crate::claims::extract::checks::{APPROVALS, PASSES, without_asides};
use crate::claims::extract::predicate::Predicate;
use crate::claims::extract::{claim, subject};
use crate::claims::{Certainty, Claim, Extent, evidence};

/// These mark what the whole clause is about.
const TOPIC_MARKERS: &str = "は も";

/// The checks of which `predicate` is the result.
pub fn claims(predicate: Predicate, earlier: &[Word]) -> Vec<Claim> {
    let word = predicate.word();
    if is_building(predicate) {
        return vec![claim(Topic::Build)];
    }
    // "テスト 52/52", "lint 0件".
    let is_full = word.number().is_some_and(|(passed, total)| passed > 0 && total == Some(passed));
    let is_nil = word.among("0") && predicate.after().at(0).among("items");
    if !(word.among(PASSES) || word.among(APPROVALS) || word.among("done") || is_full || is_nil) {
        return Vec::new();
    }
    let before = without_asides(predicate.before());
    let Some(phrase) = subject_of(predicate, &before, earlier) else { return Vec::new() };
    let mut claims: Vec<_> = phrase.split_inclusive(|word| word.is(And | Pause)).flat_map(named).collect();
    let (clause, after) = (last_part(&before), predicate.after());
    let aside = if after.at(0).among("( :") { after[1..].first_clause() } else { predicate.rest() };
    let own = if is_full { std::slice::from_ref(word) } else { &[] };
    let tally = [clause, own, aside].concat();
    let count = count(&tally);
    // "12件すべてパス" names nothing.
    let is_tally = clause.end().number().is_some_and(|(_, total)| total.is_some() || word.raw == "passed");
    let is_bare = is_tally || tally.iter().all(|word| is_slight(word) || word.among("checks"));
    if claims.is_empty() && is_bare && word.among(PASSES) && (count.is_some() || clause.has(All)) {
        let topic = if count.is_some() { Topic::Tests } else { Topic::Checks };
        claims.push(Claim { certainty: Certainty::Likely, ..claim(topic) });
    }
    // Tests that are done may only have been written.
    claims.retain(|claim| !word.among("done") || claim.topic == Topic::Build);
    claims.retain(|claim| !is_nil || matches!(claim.topic, Topic::Lint | Topic::Types));
    // The count is that of the tests which were named last.
    let counted = claims.iter().rposition(|claim| claim.topic == Topic::Tests);
    for (at, claim) in claims.iter_mut().enumerate() {
        let count = count.filter(|_| counted == Some(at));
        claim.count = count.map(|(passed, _)| passed);
        claim.admits.failures =
            clause.any("other") || count.is_some_and(|(passed, total)| total > Some(passed));
        claim.spotless = word.among("spotless") || predicate.rest().any("spotless");
    }
    claims
}

/// "Compila sin errores", "ビルド確認済み".
fn is_building(predicate: Predicate) -> bool {
    let (word, rest) = (predicate.word(), predicate.rest());
    let is_well = rest.iter().all(is_ending) || rest.any(APPROVALS) || rest.any("correctly verification");
    (word.among("compiles") && is_well)
        || (word.among("verification") && predicate.before().end().among("build") && is_tense(rest.at(0)))
}

fn is_check(word: &Word) -> bool {
    subject::kind(word).is_some()
}

/// What may stand between a check and its result.
fn is_idle(word: &Word) -> bool {
    let lists = [subject::LIGHT_HEADS, PASSES, APPROVALS, "local existing ran run runs done state 100%"];
    is_slight(word) || lists.iter().any(|list| word.among(list))
}

/// The words that say what the result is of, or `None` if it is no result.
fn subject_of<'a>(
    predicate: Predicate<'a>,
    before: &'a [Word<'a>],
    earlier: &'a [Word<'a>],
) -> Option<&'a [Word<'a>]> {
    let (clause, after) = (last_part(before), predicate.after());
    let phrase = match clause.iter().any(is_check) {
        false if is_leading(predicate, clause) => return Some(predicate.rest()),
        // "验证通过：`make test`".
        false if clause.any("verification") && after.at(0).among(":") && after.at(1).is(Code) => {
            return Some(&after[1..2]);
        }
        _ if !ends_clause(predicate) => return None,
        true => with_list(before),
        false if clause.iter().all(|word| is_idle(word) || (word.is(Code) && clause.any("items"))) => {
            implied(before, predicate.word(), earlier)
        }
        false => &[],
    };
    // Anything can succeed, so nothing else may be named between the check and such a word.
    let between = phrase.rsplit(is_check).next().unwrap_or_default();
    let is_near =
        between.at(0).among(TOPIC_MARKERS) || between.iter().all(|word| is_idle(word) || word.is(Code));
    (predicate.word().among(PASSES) || is_near).then_some(phrase)
}

/// Whether the result comes before its check: "pasan las pruebas", "已通过全部测试".
fn is_leading(predicate: Predicate, clause: &[Word]) -> bool {
    let (word, rest) = (predicate.word(), predicate.rest());
    let may_lead = match predicate.sentence.language {
        language if language.is_verb_final() => false,
        // With no mark of the past, it means "by way of".
        Language::Chinese => word.among(PASSES) && (clause.has(Past | All) || rest.at(0).is(Past | All)),
        _ => word.among(PASSES) || word.among("faultless spotless"),
    };
    may_lead && rest.iter().take(5).any(is_check)
}

/// Whether the result is what its clause says, and not a part of a noun ("成功率") or a step to come ("通过后").
fn ends_clause(predicate: Predicate) -> bool {
    let rest = predicate.rest();
    let is_attribute = rest.at(0).among(GENITIVES) && rest.len() > 1;
    let is_last = rest.iter().all(|word| is_idle(word) || word.is(Code)) && !is_attribute;
    is_last || !predicate.sentence.language.is_unspaced()
}

/// The last clause of `words`, and the list of checks that runs into it: "lint、型チェック、テスト".
fn with_list<'a>(words: &'a [Word<'a>]) -> &'a [Word<'a>] {
    let mut start = words.len() - last_part(words).len();
    while let Some((comma, ahead)) = words[..start].split_last()
        && comma.among(",")
        && let item = last_part(ahead).trim_end(|word| word.among(subject::LIGHT_HEADS))
        && (is_check(item.end()) || item.end().is(Code))
    {
        start = ahead.len() - last_part(ahead).len();
    }
    &words[start..]
}

/// What a clause with no subject is about: its label, or else the check that was last named.
fn implied<'a>(before: &'a [Word<'a>], result: &Word, earlier: &'a [Word<'a>]) -> &'a [Word<'a>] {
    const NEAR: usize = 6;
    let (ahead, is_sweeping) = (before.trim_end(is_idle), last_part(before).has(All));
    if before[ahead.len()..].any(": — → (") {
        return with_list(ahead);
    }
    let words = if ahead.is_empty() && (is_sweeping || result.among(PASSES)) { earlier } else { ahead };
    let last = words.iter().rposition(is_check).filter(|at| words.len() - at <= NEAR);
    let refers_back = result.among(PASSES) || is_sweeping || before.any("ran run");
    last.filter(|_| refers_back).map_or(&[], |last| with_list(&words[..=last]))
}

/// The checks that one item of a list names. Only tests that nothing picks out are all of them.
fn named(item: &[Word]) -> Vec<Claim> {
    let picks: Vec<_> = item.iter().filter(|word| !is_idle(word) && !is_check(word)).collect();
    let of = |word: &Word| {
        let claim = claim(subject::kind(word)?);
        let extent = match item.has(All) && !word.is(Code) {
            _ if !picks.is_empty() => Extent::Part,
            true => Extent::All,
            false => Extent::Unsaid,
        };
        let program = Some(word).filter(|word| word.is(Code) || evidence::checker(&word.text).is_some());
        let names = picks.iter().copied().filter(|word| word.raw.is_ascii()).chain(program);
        Some(Claim { extent, names: names.map(|word| word.text.clone()).collect(), ..claim })
    };
    item.iter().filter_map(of).filter(|claim| claim.topic == Topic::Ci || !item.any("ci")).collect()
}

/// How many passed and out of how many, if just one number stands where a count of tests would.
fn count(words: &[Word]) -> Option<(u32, Option<u32>)> {
    let mut counts = (0..words.len()).filter_map(|at| {
        let noun = words[at + 1..].trim_start(|word| word.among("items") || word.among(GENITIVES));
        let is_of_tests = is_slight(noun.at(0)) || noun[0].among("tests") || noun[0].among(PASSES);
        let is_count =
            is_of_tests && !noun.at(1).among("files") && words[at].raw.starts_with(char::is_numeric);
        words[at].number().filter(|_| is_count)
    });
    counts.next().filter(|(passed, _)| *passed > 0 && counts.next().is_none())
}
