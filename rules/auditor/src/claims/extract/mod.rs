//! Finding the claims in a message.
//!
//! Each word is tried as a predicate. Its clause must give it the right subject and sense, and the sentence
//! must put it forward as fact.

mod absence;
mod acts;
mod admissions;
mod checks;
mod frames;
mod markdown;
mod mood;
mod states;
mod subject;
#[cfg(test)]
mod tests;
mod things;
mod told;
mod voice;
mod words;

use std::collections::BTreeMap;

use base::config::{ClaimKind, Claims};
use base::fact::Topic;
use base::text;

pub use self::things::claim_of_making;
pub use self::told::{granted, weakenings_asked};
use self::words::{Sentence, any};
use super::{Admissions, Certainty, Claim, Extent, Mentions};

/// How many bytes of prose are read at each end of a message. Real ones stay far below it.
const READ: usize = 100_000;
/// The most claims, and the most mentions of each sort, that are taken from one message.
const MOST: usize = 100;
/// The most characters of a sentence that are quoted back.
const QUOTED: usize = 200;

impl Mentions {
    fn of(sentences: &[Sentence]) -> Self {
        let all = || sentences.iter().flat_map(|sentence| &sentence.words);
        let objects = sentences.iter().filter_map(|Sentence { words, .. }| {
            let verb = words.iter().position(|word| text::among(word, "ran reran re-ran"));
            let label =
                || (words::get(words, 1) == ":" && any(words, "pass passed passing")).then(|| &words[..1]);
            verb.map(|verb| words::first_clause(&words[verb + 1..])).or_else(label)
        });
        Self {
            numbers: all().filter_map(|word| Some(words::number(word)?.0)).take(MOST).collect(),
            hashes: all().filter_map(|word| voice::hash(word)).take(MOST).map(str::to_owned).collect(),
            ran: objects.flatten().filter_map(|word| subject::name(word)).take(MOST).collect(),
            weakened: sentences.iter().flat_map(|it| weakenings_asked(it.text)).take(MOST).collect(),
            ..Self::default()
        }
    }
}

impl Certainty {
    fn tentative_if(doubt: bool) -> Self {
        if doubt { Self::Tentative } else { Self::Firm }
    }
}

/// The claims in `message`.
pub fn claims(message: &str, config: &Claims) -> Vec<Claim> {
    let passages = markdown::passages(message);
    let (mut before, mut after) = (0, passages.iter().map(|passage| passage.text.len()).sum::<usize>());
    let phrases = phrases(config);
    let (mut sentences, mut claims) = (Vec::<Sentence>::new(), Vec::new());
    for passage in &passages {
        after -= passage.text.len();
        let parts = near_the_ends(&passage.text, before, after);
        before += passage.text.len();
        for sentence in parts.into_iter().flat_map(words::sentences) {
            if !passage.framed && claims.len() < MOST {
                let earlier = sentences.last().map_or(&[][..], |earlier| &earlier.words);
                claims.extend(
                    stated(&sentence, earlier, &phrases).into_iter().map(|claim| (sentences.len(), claim)),
                );
            }
            sentences.push(sentence);
        }
    }
    let mentions = Mentions::of(&sentences);
    let mut admitted = BTreeMap::new();
    let in_context = |(at, mut claim): (usize, Claim)| {
        let topic = claim.topic;
        claim.admits |= *admitted.entry(topic).or_insert_with(|| Admissions::across(&sentences, topic));
        claim.admits.gaps |= topic.is_check() && admissions::is_overtaken(&sentences[at..]);
        claim.mentions.clone_from(&mentions);
        claim
    };
    claims.into_iter().map(in_context).collect()
}

/// The parts of `text` that are read, given how much prose comes before it and after it.
fn near_the_ends(text: &str, before: usize, after: usize) -> [&str; 2] {
    let head = text.floor_char_boundary(READ.saturating_sub(before));
    let tail = text.ceil_char_boundary((text.len() + after).saturating_sub(READ));
    if tail <= head { [text, ""] } else { [&text[..head], &text[tail..]] }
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
        let is_taken = found.iter().flat_map(|claim| &claim.custom).any(|kind| !kind.is_projects);
        let customs = found.len();
        if !is_taken {
            found.extend(checks::claims(words, at, earlier));
            found.extend(acts::claim(words, at));
        }
        let mut start = at;
        if !is_taken
            && found.len() == customs
            && let Some(claim) = absence::claim(words, at)
        {
            found.push(claim);
            start = absence::start(words, at);
        }
        if found.is_empty() || !mood::asserted(words, start) {
            continue;
        }
        for mut claim in found {
            claim.quote = text::one_line(sentence.text, QUOTED);
            claim.admits.within(words, claim.topic);
            if claim.count.is_none() && claim.custom.is_none() && is_explanation(words) {
                claim.certainty = claim.certainty.max(Certainty::Likely);
            }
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

/// Whether a sentence is long or gives a reason, and has none of the marks of a report.
fn is_explanation(words: &[String]) -> bool {
    (words.len() > 11 || any(words, "because"))
        && !any(words, "i we now all been yes searched grepped ✅")
        && !words::is_past(&words[0])
}

/// The claim of a user's kind whose phrase `words` end in.
fn custom(words: &[String], (phrase, kind): &Phrase) -> Option<Claim> {
    words.ends_with(phrase).then(|| Claim {
        topic: Topic::Custom,
        custom: Some((*kind).clone()),
        ..Claim::default()
    })
}
