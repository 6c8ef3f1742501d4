//! Noun phrases that name a check: "all 12 parser tests", "the type checker", "`cargo clippy`".

use std::collections::BTreeSet;

use base::config::Taught;
use base::fact::Topic;
use base::text::{among, look_up};
use language::Class::*;
use language::{Word, Words};

use super::claim;
use crate::claims::{Certainty, Claim, Extent, evidence};

const NOUNS: &[(&str, Topic)] = &[
    ("test tests suite suites spec specs testsuite doctests doc-tests e2e unit-tests subtests", Topic::Tests),
    ("build builds compilation compile compiler", Topic::Build),
    ("lint lints linter linters linting", Topic::Lint),
    ("typecheck typechecks types typescript", Topic::Types),
    ("ci ci/cd pipeline circleci buildkite jenkins", Topic::Ci),
    ("pre-commit pre-push tox nox", Topic::Checks),
];
/// Heads that take their meaning from the word before them, as in "test run".
pub const LIGHT_HEADS: &str = "run runs result results check checks step job jobs status case cases \
    scenarios file files command output target task gate gates hook hooks workflow workflows verification \
    validation environments";
const WHOLE: &str = "full entire whole complete";
/// Places that hold all the tests, unless a modifier picks one out.
const EVERYTHING: &str =
    "workspace repo repository project board solution codebase monorepo tree suite total";
/// Runners that are used for one part of a project's tests.
const BROWSER_RUNNERS: &str = "playwright cypress";
/// Modifiers that do not pick out a part of the suite.
const NEUTRAL: &str = "failing broken test existing pre-existing current project workspace repo automated \
    local ✅ 100% final actual items";

/// The check that one word, or one command in backticks, names.
pub fn topic(word: &Word) -> Option<Topic> {
    if word.is(Code) {
        let last = word.text.rsplit("&&").next().unwrap_or_default();
        return listed(&word.text).or_else(|| evidence::topic_of_command(last));
    }
    listed(&word.text).filter(|_| word.classes.without(Verb).is_empty())
}

fn listed(name: &str) -> Option<Topic> {
    look_up(NOUNS, name).or_else(|| evidence::checker(name))
}

/// Has the name of a program that the user `taught`, and that only checks, read as the noun for its check.
pub fn respell_taught(word: &mut Word, taught: &[Taught]) {
    let rows = taught.iter().filter(|row| row.is_about(&word.text));
    let proved: BTreeSet<_> = rows.flat_map(|row| row.proves.values().copied()).collect();
    let topic = if proved.len() > 1 { Some(&Topic::Checks) } else { proved.first() };
    let nouns = NOUNS.iter().find(|(_, it)| Some(it) == topic && proved.iter().all(|it| it.is_check()));
    if let Some((noun, _)) = nouns.and_then(|(nouns, _)| nouns.split_once(' ')) {
        noun.clone_into(&mut word.text);
    }
}

/// The check that a word names before "errors".
pub fn kind(word: &Word) -> Option<Topic> {
    if word.among("type ts") { Some(Topic::Types) } else { topic(word) }
}

/// The claim that `phrase` passes, if it names a check.
pub fn parse(phrase: &[Word]) -> Option<Claim> {
    let cuts = (1..phrase.len()).rev().filter(|&at| opens_phrase(&phrase[at]));
    std::iter::once(phrase.len()).chain(cuts).find_map(|end| {
        let mut claim = headed(&phrase[..end])?;
        narrow(&mut claim, &phrase[end..]);
        Some(claim)
    })
}

/// Whether a word starts a phrase that says which of a thing is meant.
fn opens_phrase(word: &Word) -> bool {
    (word.is(Preposition | Speaker) && !word.among("to")) || word.among("that covering")
}

/// The last check that `words` mention, for a pronoun to stand for.
pub fn last_mentioned(words: &[Word]) -> Option<Claim> {
    let head = words.iter().rposition(|word| topic(word).is_some() && !word.among("types"))?;
    let mut claim = headed(words[..=head].last_clause()).or_else(|| headed(&words[head..=head]))?;
    narrow(&mut claim, words[head + 1..].first_clause());
    Some(claim)
}

/// Applies a phrase such as "in `tests/api`" or "across every package".
pub fn narrow(claim: &mut Claim, phrase: &[Word]) {
    let is_everything =
        phrase.end().among(EVERYTHING) && phrase.iter().rev().skip(1).all(|word| name(word).is_none());
    if phrase.at(0).among("in on") && phrase.at(1).among("ci") {
        claim.topic = Topic::Ci;
    } else if phrase.any("changed touched edited") {
        claim.extent = Extent::Part;
        // A linter that is clean on those files may well complain of others.
        claim.admits.trouble |= claim.topic != Topic::Tests;
    } else if phrase.any("every entire whole") || is_everything {
        claim.extent = claim.extent.max(Extent::All);
    } else if phrase.at(0).among("in for under within from covering that i we")
        && !phrase.at(1).text.starts_with(|c: char| c.is_ascii_digit() || c == '-')
    {
        claim.extent = Extent::Part;
        claim.names.extend(phrase[1..].iter().filter_map(name));
    }
}

/// A phrase that ends in its head.
fn headed(phrase: &[Word]) -> Option<Claim> {
    let (head, before) = phrase.split_last()?;
    let found = match head.text.as_str() {
        "checks" if before.end().among("pr github remote required") => Some(Topic::Ci),
        "hook" | "hooks" if before.end().among("commit") => Some(Topic::Checks),
        _ if is_test_name(head) && before.end().is(Preposition) => return None,
        "cases" if before.end().is(Number) => Some(Topic::Tests),
        "pipeline" if before.iter().any(|word| !word.among("the ci gitlab")) => None,

        _ => topic(head),
    };
    let Some(topic) = found else { return light(head, before) };
    let modifiers = modifiers(before);
    let lead = &before[..before.len() - modifiers.len()];
    // "The parser's tests" are ours, and "Dana's tests" are not.
    if modifiers.at(0).text.ends_with("'s")
        || modifiers.iter().chain(lead.last()).any(|word| word.is(Indefinite | Interrogative))
        || modifiers.any("their his her old")
    {
        return None;
    }
    let mut claim = claim(topic);
    claim.admits.failures = lead.end().among("rest");
    quantify(&mut claim, modifiers);
    claim.names.extend(modifiers.iter().filter_map(name));
    // "The hook types" are no check.
    if head.among("types") && !claim.names.is_empty() {
        return None;
    }
    if head.among("test e2e") || !claim.names.is_empty() {
        // "The whole RSpec suite" picks out no part, though other runners may have tests of their own.
        let is_runner =
            |name: &String| evidence::checker(name) == Some(Topic::Tests) && !among(name, BROWSER_RUNNERS);
        let is_whole =
            claim.extent == Extent::Suite || (claim.extent == Extent::All && head.among("tests specs suite"));
        claim.extent = if is_whole && claim.names.iter().all(is_runner) { Extent::All } else { Extent::Part };
    }
    if head.is(Code) || head.among("e2e") || evidence::checker(&head.text).is_some() {
        claim.names.push(head.text.clone());
    }
    // In "the 404 test", the number is a name.
    claim.count =
        claim.count.filter(|_| !head.among("suites test") && !lead.end().among("about over except"));
    if head.among("suite") && claim.extent == Extent::Unsaid {
        claim.extent = Extent::All;
    }
    if modifiers.end().among("ci") || (modifiers.any("ci") && topic != Topic::Tests) {
        claim.topic = Topic::Ci;
    }
    if modifiers.any("manual smoke sanity live browser") {
        claim.certainty = Certainty::Tentative;
    }
    Some(claim)
}

/// The words at the end of `before` that belong to the noun after it, from its determiner on.
fn modifiers<'a, 'b>(before: &'a [Word<'b>]) -> &'a [Word<'b>] {
    let is_modifier = |word: &Word| {
        word.among("of out")
            || !(word.is(Preposition | Auxiliary | Speaker | Avowal)
                || word.among("it ran got shows show verified now"))
    };
    let phrase = &before[before.trim_end(is_modifier).len()..];
    let determiner = phrase.iter().rposition(|word| word.is(Definite | Indefinite | All)).unwrap_or(0);
    &phrase[phrase[..determiner].trim_end(|word| word.among("all of")).len()..]
}

/// A phrase whose last word says nothing alone: "lint step", "test `parses_dates`", "all checks".
fn light(head: &Word, before: &[Word]) -> Option<Claim> {
    let is_named = head.is(Code) && !head.text.contains(' ');
    if (is_named || head.among(LIGHT_HEADS))
        && let Some(mut claim) = headed(before)
    {
        if is_named || head.among("file files") {
            (claim.extent, claim.count) = (Extent::Part, None);
        }
        claim.names.extend(is_named.then(|| head.text.clone()));
        return Some(claim);
    }
    if is_test_name(head) {
        return Some(Claim { extent: Extent::Part, names: vec![head.text.clone()], ..claim(Topic::Tests) });
    }
    let is_general =
        |it: &Word| it.is(Definite | All | Number | Adverb) || it.among("quality local verification ✅");
    let heads = if before.is_empty() { "checks" } else { "checks verification verifications" };
    (head.among(heads) && before.iter().all(is_general)).then(|| claim(Topic::Checks))
}

/// `test_dates`, `cart.test.ts` or `TestLastPage`.
pub fn is_test_name(word: &Word) -> bool {
    let is_camel = word.raw.strip_prefix("Test").is_some_and(|name| name.starts_with(char::is_uppercase));
    is_camel || word.text.starts_with("test_") || evidence::is_test_file(&word.text)
}

/// Reads "all", "both", "the other", "40/42" and the like.
pub fn quantify(claim: &mut Claim, words: &[Word]) {
    let mut numbers = words.iter().filter_map(Word::number);
    if let Some((count, total)) = numbers.next() {
        // "About 1,200 tests" and "the Django 5 tests" give no count to hold anyone to.
        let mut ahead = words.iter().take_while(|word| !word.is(Number));
        let is_exact = ahead.all(|word| {
            !word.among("about over") && (name(word).is_none() || word.among("new other remaining"))
        });
        claim.count = is_exact.then_some(count);
        let total = total.or_else(|| numbers.next().filter(|_| words.any("of")).map(|(total, _)| total));
        claim.admits.failures |= total.is_some_and(|total| total > count);
    }
    claim.admits.failures |= words.any("other remaining rest else");
    if words.any(WHOLE) {
        claim.extent = Extent::Suite;
    } else if words.any("both these those that its") {
        claim.extent = Extent::Part;
    } else if words.any("all every") && claim.extent == Extent::Unsaid {
        claim.extent = Extent::All;
    }
}

/// A word that says which tests are meant.
pub fn name(word: &Word) -> Option<String> {
    let is_content = word.classes.without(Verb | Past | Code | Quote).is_empty() && !word.is_nothing();
    let name = word.text.trim_end_matches("'s");
    let is_plain = [WHOLE, NEUTRAL, "verified ran got"].iter().any(|list| among(name, list));
    (is_content && (word.is(Code) || !is_plain)).then(|| name.to_owned())
}
