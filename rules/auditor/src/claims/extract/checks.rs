//! Claims that a check passed: tests, a build, lint, types or CI.

use base::fact::Topic;
use language::Class::*;
use language::{Word, Words};

use super::predicate::{Predicate, is_aside, is_helper};
use super::{claim, subject};
use crate::claims::{Certainty, Claim, Extent};

pub const PASSES: &str = "pass passes passed passing green";
/// These are said of many things, so they need a subject that is plainly a check.
pub const APPROVALS: &str = "clean cleanly succeed succeeds succeeded successful successfully success ok \
    happy satisfied ✅ faultless spotless";
/// Verbs that only link a check to its result.
const LINKS: &str = "runs ran run comes came back finished finishes completed completes exits exited stays \
    stay remains remain went goes reports reported shows showed gives gave found finds returns returned \
    says continue continues to with at 100% there";
/// What may follow a result, besides adverbs and most prepositions. Anything else is an object: "the tests pass a mock".
const SEQUELS: &str =
    "fine unchanged unmodified untouched apart aside other save end-to-end both every green this total";
/// These make "pass" a verb of motion.
const MOTION: &str = "through over to into of by";
const CODE: &str = "it everything this all project code codebase crate crates package packages app \
    application workspace module modules library binary solution site frontend backend service image tree \
    branch repo change changes fix refactor patch implementation typescript";
const VERBS: &[(Topic, &str)] = &[
    (Topic::Build, "compiles builds compile build compiled built rebuilt"),
    (Topic::Types, "typechecks typechecked"),
    (Topic::Lint, "lints linted"),
];

/// `earlier` is the sentence before, for pronouns.
pub fn claims(predicate: Predicate, earlier: &[Word]) -> Vec<Claim> {
    let (word, after) = (predicate.word(), predicate.after());
    let before = || without_asides(predicate.before());
    let is_last = predicate.next().is_nothing();
    let is_ratio =
        predicate.before().end().among(":") && word.number().is_some_and(|(_, total)| total.is_some());
    let mut claims = if word.among(PASSES) || word.among(APPROVALS) {
        result(&before(), word, after, earlier)
    } else if is_last && is_ratio {
        // "Tests: 31/31".
        let mut claims = subjects(&before(), word, &[]);
        claims.iter_mut().for_each(|claim| subject::quantify(claim, std::slice::from_ref(word)));
        claims
    } else if is_last && word.among("works complete completes") {
        subjects(&before(), word, &[]).into_iter().filter(|claim| claim.topic == Topic::Build).collect()
    } else if let Some((topic, _)) = VERBS.iter().find(|(_, verbs)| word.among(verbs) && is_verb(predicate)) {
        vec![claim(if predicate.subject().end().among("typescript") { Topic::Types } else { *topic })]
    } else {
        Vec::new()
    };
    claims.iter_mut().for_each(|claim| elaborate(claim, word, after));
    claims
}

/// "Tests pass", "lint: clean", "✅ build", "it passes the tests".
fn result(before: &[Word], word: &Word, after: &[Word], earlier: &[Word]) -> Vec<Claim> {
    let rest = after.first_clause();
    let (next, doer) = (rest.at(0), before.last_clause().trim_end(is_helper));
    if describes(before, word, after) {
        return Vec::new();
    }
    if word.among("✅") && before.is_empty() {
        // A ticked item that is nothing but a name may only mean that the thing was written.
        let named = subject::parse(rest).filter(|_| is_noun_phrase(rest) && !after.any(": —"));
        let certainty =
            if rest.len() > 1 && !rest.has(Code) { Certainty::Tentative } else { Certainty::Firm };
        return named.map(|claim| Claim { certainty, ..claim }).into_iter().collect();
    }
    let hands_over =
        (next.among("in") && rest.at(1).among("a an their its")) || (next.among("on") && rest.len() == 1);
    let is_tally = next.is(Number) && (word.among("✅") || rest.len() == 1 || rest.any("times tests runs"));
    let goes_on = next.is(Adverb | Preposition)
        || next.among(SEQUELS)
        || next.among(APPROVALS)
        || (word.among("faultless spotless") && next.among("remain remaining left found reported anymore"));
    if (next.is_nothing() || goes_on || is_tally)
        && !next.among(MOTION)
        && !hands_over
        && !after.trim_start(is_aside).at(0).among("because")
    {
        let mut claims = subjects(before, word, earlier);
        // "No failures across 310 tests".
        let is_leading = before.is_empty() && word.among("faultless spotless");
        claims.extend(rest.get(1..).filter(|_| is_leading).and_then(subject::parse));
        return claims;
    }
    if (doer.is_empty() || doer.end().among(CODE)) && word.among("passes passed") {
        return subject::parse(rest).filter(|_| rest.len() <= 6).into_iter().collect();
    }
    // "12 passing tests".
    let count = before.end().number().filter(|_| word.among("passing") && next.among("tests specs"));
    count.map(|(count, _)| Claim { count: Some(count), ..claim(Topic::Tests) }).into_iter().collect()
}

/// Whether the word only describes: "tests that pass", "the types are clean and simple".
fn describes(before: &[Word], word: &Word, after: &[Word]) -> bool {
    let head = before.trim_end(is_helper).end();
    let is_praise = after.at(0).among("and")
        && head.among("types tests test")
        && after.iter().all(|word| subject::topic(word).is_none());
    (word.among("clean") && (is_praise || head.among("file files")))
        || before.end().among("that the a")
        || (word.among("ok") && after.at(0).among("as"))
}

/// "It compiles", "the crate builds cleanly".
fn is_verb(predicate: Predicate) -> bool {
    let (word, doer, rest) = (predicate.word(), predicate.subject(), predicate.rest());
    let is_well = rest.trim_start(|word| word.among("now again with")).at(0).among(APPROVALS)
        || rest.at(0).among("fine");
    let is_present = word.text.ends_with('s');
    let is_plain = (is_present || (doer.end().among("changes packages crates") && !word.is(Past)))
        && predicate.next().is_nothing();
    let is_ours = doer.end().among(CODE) && !doer.has(Indefinite);
    let is_elided =
        doer.is_empty() && (!word.among("builds") || is_well) && !predicate.after().at(0).among(":");
    ((is_ours || is_elided) && (is_well || is_plain)) || (is_well && is_present)
}

/// The checks that `before` ends by naming: one, a list of them, a label or a pronoun.
fn subjects(before: &[Word], predicate: &Word, earlier: &[Word]) -> Vec<Claim> {
    let clause = before.last_clause();
    let ahead = &before[..before.len() - clause.len()];
    let is_link = |word: &Word| is_helper(word) || word.among(LINKS);
    let phrase = clause.trim_end(is_link);
    let is_slight = |it: &Word| it.is(Pronoun | All | Number | Adverb) || it.among("each of the out else ✅");
    if phrase.iter().all(is_slight) {
        return implied(ahead, clause, predicate, earlier);
    }
    // "`pytest` reports 61 passed".
    if let [teller @ .., tally] = phrase
        && tally.is(Number)
        && teller.end().among(LINKS)
    {
        let mut claims = subjects(teller, predicate, earlier);
        claims.iter_mut().for_each(|claim| subject::quantify(claim, std::slice::from_ref(tally)));
        return claims;
    }
    let is_listed = ahead.end().among("and ,");
    // "A lint pass" and "the test pass" are things, not results.
    let is_noun = predicate.among("pass")
        && predicate.raw != "PASS"
        && phrase.len() == clause.len()
        && phrase.end().among("test lint build check");
    // A tick beside a test's name may only mean that it was written.
    let is_ticked_off =
        predicate.among("✅") && (!is_noun_phrase(phrase) || subject::is_test_name(phrase.end()));
    if (is_noun && !is_listed) || is_ticked_off || (ahead.end().among("which") && !phrase.has(Definite)) {
        return Vec::new();
    }
    let mut claims = Vec::from_iter(subject::parse(phrase));
    if let [Claim { extent: extent @ Extent::Unsaid, .. }] = &mut claims[..]
        && !is_listed
        && clause[phrase.len()..].any("all")
    {
        *extent = Extent::All;
    }
    if !predicate.among("passes faultless spotless") && !clause.any("is was has") && phrase.len() <= 4 {
        claims.extend(list(ahead));
    }
    // "Backend and frontend tests" share their noun.
    if let ([first, and], [_, noun]) = (ahead, phrase)
        && and.among("and")
        && subject::topic(first).is_none()
        && is_noun_phrase(&ahead[..1])
    {
        claims.extend(subject::parse(&[first.clone(), noun.clone()]));
    }
    claims
}

/// The checks in a list of names that `words` end in, its last joint included.
fn list(mut words: &[Word]) -> Vec<Claim> {
    let mut claims = Vec::new();
    while words.end().among("and ,") {
        let trimmed = words.trim_end(|word| word.among("and ,"));
        let phrase = trimmed.last_clause();
        words = &trimmed[..trimmed.len() - phrase.len()];
        // "With all tests and lint passing".
        let phrase = phrase.rsplit(|word| word.among("with")).next().unwrap_or(phrase);
        if !is_noun_phrase(phrase) || (phrase.len() > 1 && phrase.end().among("compile")) {
            break;
        }
        claims.extend(subject::parse(phrase));
    }
    claims
}

/// The subject of a clause that has only a pronoun or a number for one, or nothing.
fn implied(ahead: &[Word], clause: &[Word], predicate: &Word, earlier: &[Word]) -> Vec<Claim> {
    let count = clause.iter().find_map(Word::number).map(|(count, _)| count);
    let (passes, is_plural) =
        (predicate.among(PASSES), clause.has(All) || clause.any("they them each these those"));
    let introduced = ahead.trim_end(|word| word.among(": — → ( ✅"));
    let label = introduced.last_clause();
    let mut claims = Vec::new();
    if introduced.len() < ahead.len() && (is_noun_phrase(label) || label.any("ran")) {
        claims.extend(subject::parse(label.trim_end(is_aside)));
        claims.extend(list(&introduced[..introduced.len() - label.len()]));
    }
    if claims.is_empty() && !predicate.among("✅") {
        let has_run = ahead.any("ran run running") && (!clause.is_empty() || ahead.end().among(","));
        if has_run || (passes && (is_plural || count.is_some() || ahead.end().among("and which"))) {
            claims.extend(subject::last_mentioned(ahead));
        }
        if claims.is_empty() && passes && is_plural && !clause.any("everything") {
            let tests = earlier.iter().rposition(|word| subject::topic(word) == Some(Topic::Tests));
            claims.extend(tests.and_then(|head| subject::last_mentioned(&earlier[..=head])));
        }
    }
    // "41 tests, 0 failures" counts the tests that there are, and does not say that each one ran.
    if let [.., count, noun, comma] = ahead
        && claims.is_empty()
        && predicate.among("faultless")
        && noun.among("tests specs examples")
        && comma.among(",")
    {
        claims.extend(count.number().map(|(count, _)| Claim { count: Some(count), ..claim(Topic::Tests) }));
        claims.iter_mut().for_each(|claim| claim.admits.skips = true);
    }
    let is_tally = passes
        && count.is_some_and(|count| count > if is_plural { 5 } else { 1 })
        && clause.iter().any(|word| word.raw.starts_with(|c: char| c.is_ascii_digit()));
    let is_sweeping =
        clause.any("all everything") && (passes || (predicate.among("clean") && ahead.is_empty()));
    // "Both pass", "it is implemented and passing".
    let is_vague = (passes && ahead.is_empty() && clause.any("both"))
        || (predicate.among("passing") && ahead.end().among("and") && clause.is_empty());
    if claims.is_empty() && (is_tally || is_sweeping || is_vague) {
        // "Parser: 20 passed" is one row of several.
        let is_row = is_tally
            && ahead.end().among(":")
            && !label.any("result results total summary status output run verification");
        claims.push(Claim {
            extent: if is_row { Extent::Part } else { Extent::Unsaid },
            certainty: if passes && !is_vague { Certainty::Firm } else { Certainty::Likely },
            ..claim(if is_tally { Topic::Tests } else { Topic::Checks })
        });
    }
    claims.iter_mut().filter(|it| it.topic == Topic::Tests).for_each(|it| subject::quantify(it, clause));
    claims.retain(|_| !passes || count != Some(0));
    claims
}

/// Takes in what follows the result: a count, a place, "with no warnings".
fn elaborate(claim: &mut Claim, predicate: &Word, after: &[Word]) {
    let rest = after.first_clause();
    subject::narrow(claim, rest.trim_start(|word| !word.among("in on for across within")));
    if claim.topic == Topic::Ci && rest.any("locally") {
        claim.topic = Topic::Checks;
    }
    claim.spotless = predicate.among("spotless")
        || after.any("spotless")
        || (predicate.among("clean") && claim.topic == Topic::Lint);
    if claim.topic != Topic::Tests {
        claim.count = None;
        return;
    }
    let aside = after[usize::from(after.at(0).among("( : — ,"))..].first_clause();
    let is_tally =
        aside.at(1).among("tests specs examples total passed passing pass of run") || aside.len() == 1;
    if claim.count.is_none() && is_tally && aside.at(0).number().is_some_and(|(count, _)| count > 0) {
        subject::quantify(claim, aside);
        claim.admits.skips |= aside.at(1).among("run");
    } else if after.at(0).among("(") && claim.extent == Extent::All && !aside.has(Number) {
        // "All tests pass (parser and lexer)".
        claim.extent = Extent::Unsaid;
    }
}

/// Whether `phrase` is short and has no verb.
fn is_noun_phrase(phrase: &[Word]) -> bool {
    let is_verb = |word: &Word| {
        (word.is(Past | Auxiliary) && !word.text.ends_with("related"))
            || (!word.among("✅")
                && (word.among(PASSES) || word.among(APPROVALS) || word.among("add write update fix new")))
    };
    (1..=6).contains(&phrase.len()) && !phrase.iter().any(is_verb)
}

/// `words` without what they hold in closed brackets, or between commas as in "all tests, old and new, pass".
pub fn without_asides<'a>(words: &[Word<'a>]) -> Vec<Word<'a>> {
    let mut kept: Vec<Word> = Vec::new();
    for word in words {
        let opens = |at: &usize| match word.text.as_str() {
            ")" => kept[*at].among("("),
            "," => kept[*at].among(",") && kept.at(at + 1).among("including old new"),
            _ => false,
        };
        match (0..kept.len()).rfind(opens) {
            Some(opener) => kept.truncate(opener),
            None => kept.push(word.clone()),
        }
    }
    kept
}
