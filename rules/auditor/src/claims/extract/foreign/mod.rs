//! Claims in languages other than English, whose words the vocabulary has put into English.
//!
//! Word order differs among them, so a claim is a thing and its result close together, with nothing named between.

mod acts;
mod checks;

use language::Class::*;
use language::Word;

use super::predicate::Predicate;
use super::reading::is_phonetic;
use crate::claims::Claim;

/// Particles that are written as ideographs.
const PARTICLES: &str = "的 地 得 是 为 為 有 到";
/// These make what comes before them describe a noun.
const GENITIVES: &str = "的 の";

/// `earlier` is the sentence before.
pub fn claims(predicate: Predicate, earlier: &[Word]) -> Vec<Claim> {
    acts::claim(predicate).map_or_else(|| checks::claims(predicate, earlier), |claim| vec![claim])
}

/// An ending or a particle, or a word that does a grammatical job: it names nothing.
fn is_slight(word: &Word) -> bool {
    let is_grammar = !word.classes.without(Verb | Past | Code | Quote).is_empty() && !word.among("after");
    is_ending(word) || is_grammar || word.among("items")
}

fn is_ending(word: &Word) -> bool {
    word.text.chars().all(is_phonetic) || word.among(PARTICLES) || is_tense(word)
}

/// An ending or a particle that makes an act complete.
fn is_tense(word: &Word) -> bool {
    word.is(Past) && !word.text.is_ascii()
}

/// A joint, but for "and", which here joins nouns as often as clauses.
fn is_break(word: &Word) -> bool {
    word.is(Pause | Link | Turn)
}

fn last_part<'a, 'b>(words: &'a [Word<'b>]) -> &'a [Word<'b>] {
    words.rsplit(is_break).next().unwrap_or_default()
}
