//! Finding the claims in a message.

use base::config::Claims;
use base::fact::Topic;

/// Something that a message says is so.
#[derive(Debug, Clone, PartialEq)]
pub struct Claim {
    pub topic: Topic,
    /// The sentence that says it.
    pub quote: String,
}

/// The claims in `message`, in order.
pub fn claims(message: &str, _config: &Claims) -> Vec<Claim> {
    let asserts = |sentence: &&str| {
        let lower = sentence.to_lowercase();
        lower.contains("tests pass")
            && !["if ", "not ", "n't ", "should ", "?"].iter().any(|word| lower.contains(word))
    };
    let sentences = message.split_inclusive(['.', '?', '\n']).filter(asserts);
    sentences.map(|sentence| Claim { topic: Topic::Tests, quote: sentence.trim().to_owned() }).collect()
}
