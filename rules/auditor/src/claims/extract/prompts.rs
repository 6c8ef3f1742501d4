//! What the user's own words allow, or take as given.

use base::fact::Topic;
use language::Class::*;
use language::{Mood, Sentence, Source, Words};
use std::collections::BTreeSet;

use super::layout::Standing;
use super::predicate::Predicate;
use super::reading::{self, READER};
use super::{MOST, admissions, built_in};

fn sentences(prompt: &str) -> impl Iterator<Item = Sentence<'_>> {
    let language = READER.language(prompt);
    let own = language::lines(prompt).into_iter().filter(|line| line.source == Source::Own);
    own.flat_map(move |line| reading::sentences(line.text, language)).take(MOST)
}

/// The sentences that ask for a test to be removed or skipped, or allow it.
pub fn weakenings_asked(prompt: &str) -> Vec<String> {
    let asks = |predicate: Predicate| {
        let is_inquiry = predicate.words().at(0).is(Interrogative) || predicate.words().at(0).among("did");
        admissions::weakens(predicate) && !predicate.sentence.is_negated(predicate.at) && !is_inquiry
    };
    let asking = sentences(prompt).filter(|sentence| Predicate::each(sentence).any(asks));
    asking.map(|sentence| sentence.text.to_owned()).collect()
}

/// What the user says has succeeded, or asks the reason for: "the deploy works now", "why do the tests pass?"
pub fn granted(prompt: &str) -> BTreeSet<Topic> {
    let mut topics = BTreeSet::new();
    for sentence in sentences(prompt) {
        let asks_why = sentence.words.at(0).among("why");
        for predicate in Predicate::each(&sentence) {
            let found = built_in(predicate, &[], Standing::Plain);
            let holds = || {
                sentence.mood(predicate.at) == Mood::Stated
                    || (asks_why && !sentence.is_negated(predicate.at))
            };
            if !found.is_empty() && holds() {
                topics.extend(found.iter().map(|claim| claim.topic));
                if predicate.subject().any("deploy deployment") {
                    topics.extend([Topic::Deploy, Topic::Live]);
                }
            }
        }
    }
    topics
}
