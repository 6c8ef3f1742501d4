//! Finding the claims in a message.
//!
//! The message is laid out as statements, and each is read into plain words. Each word is then tried as a predicate:
//! its clause must give it the right subject and sense, and its sentence must state it as fact.

mod absence;
mod acts;
mod admissions;
mod checks;
mod files;
mod foreign;
mod layout;
mod predicate;
mod prompts;
mod reading;
mod subject;
#[cfg(test)]
mod tests;
mod things;
mod vocabulary;
mod work;

use base::config::{ClaimKind, Claims};
use base::fact::Topic;
use base::text;
use language::Class::*;
use language::{Language, Word, Words};

use self::admissions::Owned;
use self::layout::{Standing, Statement};
use self::predicate::Predicate;
pub use self::prompts::{granted, weakenings_asked};
pub use self::things::claim_of_making;
use super::{Certainty, Claim, Mentions};

/// The most claims, and the most mentions of each sort, that are taken from one message.
const MOST: usize = 100;
/// The most characters of a sentence that are quoted back.
const QUOTED: usize = 200;

/// The claims in `message`.
pub fn claims(message: &str, config: &Claims) -> Vec<Claim> {
    let lines = layout::lines(message);
    let mut statements = layout::statements(&lines);
    for word in statements.iter_mut().flat_map(|it| &mut it.sentence.words) {
        subject::respell_taught(word, &config.programs);
    }
    let phrases = phrases(config);
    let own = statements.iter().enumerate().filter(|(_, it)| it.standing != Standing::Framed);
    let found = own.flat_map(|(at, it)| {
        let claims = stated(it, &statements[at.saturating_sub(1)..at], &phrases);
        claims.into_iter().map(move |claim| (at, claim))
    });
    let mut found: Vec<_> = found.take(MOST).collect();
    // Where one failure refutes two claims, the particular one is quoted.
    found.sort_by_key(|(_, claim)| claim.topic == Topic::Done);
    if found.is_empty() {
        return Vec::new();
    }
    let owned = Owned::of(&statements);
    let mut mentions =
        Mentions { failing: owned.failing(), weakened: owned.weakened(), ..mentions(&statements) };
    // After "the cart tests pass", "all tests pass" sums those up.
    let parts = found.iter().filter(|(_, claim)| claim.topic == Topic::Tests).take(1);
    mentions.ran.extend(parts.flat_map(|(_, claim)| claim.names.clone()));
    for (at, claim) in &mut found {
        owned.qualify(claim, *at);
        // "All tests pass except one" owns up to a failure for the whole message.
        let is_excepted = claim.topic.is_check() && statements[*at].words().any("except");
        mentions.failing.extend(is_excepted.then_some(claim.topic));
    }
    found.into_iter().map(|(_, claim)| Claim { mentions: mentions.clone(), ..claim }).collect()
}

fn mentions(statements: &[Statement]) -> Mentions {
    let all = || statements.iter().flat_map(Statement::words);
    let objects = statements.iter().map(Statement::words).filter_map(|words| {
        let verb = words.iter().position(|word| word.among("ran"));
        let label = || (words.at(1).among(":") && words.any(checks::PASSES)).then(|| &words[..1]);
        verb.map(|verb| words[verb + 1..].first_clause()).or_else(label)
    });
    Mentions {
        numbers: all().filter_map(|word| Some(word.number()?.0)).take(MOST).collect(),
        hashes: all().filter_map(predicate::hash).take(MOST).collect(),
        ran: objects.flatten().filter_map(subject::name).take(MOST).collect(),
        ..Mentions::default()
    }
}

/// The words of a user's phrase, and the kind that it belongs to.
type Phrase<'a> = (Vec<Word<'a>>, &'a ClaimKind);

fn phrases(config: &Claims) -> Vec<Phrase<'_>> {
    let provable = config.kinds.iter().filter(|kind| !kind.command.is_empty() || !kind.tool.is_empty());
    let phrases =
        provable.flat_map(|kind| kind.phrase.iter().map(move |phrase| (reading::words(phrase), kind)));
    phrases.filter(|(words, _)| !words.is_empty()).collect()
}

/// The claims of one statement. `previous` holds the one before it, for pronouns.
fn stated(statement: &Statement, previous: &[Statement], phrases: &[Phrase]) -> Vec<Claim> {
    let earlier = previous.last().map(Statement::words).unwrap_or_default();
    let mut claims: Vec<Claim> = Vec::new();
    for predicate in Predicate::each(&statement.sentence) {
        let mut found: Vec<_> = phrases.iter().filter_map(|phrase| custom(predicate, phrase)).collect();
        // The user's own kind says what proves its phrase, even where a built-in one would match.
        if found.iter().flat_map(|claim| &claim.custom).all(|kind| kind.is_projects) {
            found.extend(built_in(predicate, earlier, statement.standing));
        }
        if !found.is_empty() && predicate.is_stated() {
            found.into_iter().for_each(|claim| add(&mut claims, claim));
        }
    }
    // "Verified with the suite, which passes" says how, and that is what is checked.
    let says_how = |it: &Claim| it.topic.is_check() || matches!(it.topic, Topic::Device | Topic::Restore);
    if claims.iter().any(says_how) {
        claims.retain(|claim| claim.topic != Topic::Works);
    }
    for claim in &mut claims {
        claim.quote = text::one_line(statement.sentence.text, QUOTED);
        if claim.count.is_none() && claim.custom.is_none() && is_explanation(statement.words()) {
            claim.certainty = claim.certainty.max(Certainty::Likely);
        }
    }
    claims
}

fn built_in(predicate: Predicate, earlier: &[Word], standing: Standing) -> Vec<Claim> {
    if predicate.sentence.language != Language::English {
        return foreign::claims(predicate, earlier);
    }
    let mut found = checks::claims(predicate, earlier);
    found.extend(acts::claim(predicate));
    if standing != Standing::Listing {
        found.extend(files::claims(predicate, standing == Standing::Changes));
        if found.is_empty() {
            found.extend(work::claim(predicate).or_else(|| absence::claim(predicate)));
        }
    }
    found
}

/// Adds a claim, or what it tells of one that the sentence has made already.
fn add(claims: &mut Vec<Claim>, claim: Claim) {
    let same = |known: &&mut Claim| {
        (known.topic, &known.custom) == (claim.topic, &claim.custom)
            && (known.names == claim.names || claim.names.is_empty())
    };
    match claims.iter_mut().find(same) {
        Some(known) => {
            known.count = known.count.or(claim.count);
            known.admits.failures |= claim.admits.failures;
            known.spotless |= claim.spotless;
        }
        None => claims.push(claim),
    }
}

/// Whether a sentence is long or gives a reason, and has none of the marks of a report.
fn is_explanation(words: &[Word]) -> bool {
    (words.iter().filter(|word| !word.is(Adverb)).count() > 11 || words.any("because"))
        && !words.has(Speaker)
        && !words.any("now all been yes searched grepped ✅")
        && !words.at(0).is(Past)
}

/// The claim of a user's kind whose phrase ends at `predicate`.
fn custom(predicate: Predicate, (phrase, kind): &Phrase) -> Option<Claim> {
    let start = (predicate.at + 1).checked_sub(phrase.len())?;
    let is_said =
        phrase.iter().zip(&predicate.words()[start..]).all(|(wanted, word)| wanted.text == word.text);
    is_said.then(|| Claim { custom: Some((*kind).clone()), ..claim(Topic::Custom) })
}

fn claim(topic: Topic) -> Claim {
    Claim { topic, ..Claim::default() }
}
