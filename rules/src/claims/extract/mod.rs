//! Finding the claims in a message.
//!
//! Each word is tried as a predicate. Its clause must give it the right subject and sense, and the sentence
//! must put it forward as fact.

mod absence;
mod acts;
mod admissions;
mod checks;
mod markdown;
mod mood;
mod subject;
#[cfg(test)]
mod tests;
mod words;

use base::config::{ClaimKind, Claims};
use base::fact::Topic;
use base::text;

use self::admissions::Admissions;
use self::words::Sentence;

/// A message is read up to this many bytes, and this many claims. Real ones stay far below both.
const LIMITS: (usize, usize) = (200_000, 100);
/// The most characters of a sentence that are quoted back.
const QUOTED: usize = 200;

/// Something that a message says is so.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Claim {
    pub topic: Topic,
    /// The sentence that says it.
    pub quote: String,
    pub(super) extent: Extent,
    /// How many tests it says passed.
    pub(super) count: Option<u32>,
    /// Words that say which run, commit or search is meant.
    pub(super) names: Vec<String>,
    /// It may be about something outside the session, so only a failure in the history counts against it.
    pub(super) tentative: bool,
    /// It says that there were no warnings either.
    pub(super) spotless: bool,
    pub(super) admits: Admissions,
    /// The user's kind that it belongs to.
    pub(super) custom: Option<ClaimKind>,
}

/// How much of the test suite a claim covers.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Extent {
    /// "The new tests".
    Part,
    /// "Tests".
    #[default]
    Unsaid,
    /// "All tests", which with a count may mean all of those that ran.
    All,
    /// "The whole suite".
    Suite,
}

/// The claims in `message`.
pub fn claims(message: &str, config: &Claims) -> Vec<Claim> {
    let passages = markdown::passages(&message[..message.floor_char_boundary(LIMITS.0)]);
    let phrases = phrases(config);
    let (mut sentences, mut claims) = (Vec::<Sentence>::new(), Vec::new());
    for passage in &passages {
        for sentence in words::sentences(&passage.text) {
            if !passage.framed && claims.len() < LIMITS.1 {
                let earlier = sentences.last().map_or(&[][..], |earlier| &earlier.words);
                claims.extend(stated(&sentence, earlier, &phrases));
            }
            sentences.push(sentence);
        }
    }
    for claim in &mut claims {
        claim.admits.across(&sentences, claim.topic);
    }
    claims
}

type Phrase<'a> = (Vec<String>, &'a ClaimKind);

fn phrases(config: &Claims) -> Vec<Phrase<'_>> {
    let provable = config.kinds.iter().filter(|kind| !kind.command.is_empty() || !kind.tool.is_empty());
    let phrases =
        provable.flat_map(|kind| kind.phrase.iter().map(move |phrase| (words::split(phrase), kind)));
    phrases.filter(|(words, _)| !words.is_empty()).collect()
}

fn stated(sentence: &Sentence, earlier: &[String], phrases: &[Phrase]) -> Vec<Claim> {
    let words = &sentence.words;
    let mut claims: Vec<Claim> = Vec::new();
    for at in 0..words.len() {
        // The user's own kind says what proves its phrase, even where a built-in one would match.
        let mut found: Vec<_> = phrases.iter().filter_map(|phrase| custom(&words[..=at], phrase)).collect();
        if found.is_empty() {
            found = checks::claims(words, at, earlier);
            found.extend(acts::claim(words, at));
        }
        let mut start = at;
        if found.is_empty() {
            found.extend(absence::claim(words, at));
            start = absence::start(words, at);
        }
        if found.is_empty() || !mood::asserted(words, start) {
            continue;
        }
        for mut claim in found {
            claim.quote = text::one_line(sentence.text, QUOTED);
            claim.admits.within(words);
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
    }
    claims
}

/// The claim of a user's kind whose phrase `words` end in.
fn custom(words: &[String], (phrase, kind): &Phrase) -> Option<Claim> {
    words.ends_with(phrase).then(|| Claim {
        topic: Topic::Custom,
        custom: Some((*kind).clone()),
        ..Claim::default()
    })
}
