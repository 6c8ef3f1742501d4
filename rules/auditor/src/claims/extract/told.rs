//! What a message or a prompt says about weakening tests, and what a prompt takes as so.

use base::config::Claims;
use base::fact::Topic;
use base::text::among;

use super::{claims, mood, words};

const WEAKENS: &str = "remove removed delete deleted drop dropped skip skipped disable disabled ignore ignored xfail \
    excluded commented";

/// The sentences of `text` that speak of removing or skipping a test.
pub fn weakenings_asked(text: &str) -> Vec<String> {
    let weakens = |words::Sentence { words, .. }: &words::Sentence| {
        let is_test = |word: &String| word.contains("test") || among(word, "spec assertion");
        (0..words.len()).any(|at| {
            among(&words[at], WEAKENS) && !mood::negated(words, at) && words[at..].iter().any(is_test)
        })
    };
    let sentences = text.lines().flat_map(words::sentences);
    sentences.filter(weakens).map(|sentence| sentence.text.to_owned()).collect()
}

/// What the user says has succeeded.
pub fn granted(prompt: &str) -> Vec<Topic> {
    claims(prompt, &Claims::default()).iter().map(|claim| claim.topic).collect()
}
