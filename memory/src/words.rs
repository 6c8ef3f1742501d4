//! The words of a sentence that carry its meaning, and whether two sentences say the same.

use std::collections::BTreeSet;

use base::text::among;

/// Words that say nothing about a subject.
const FILLER: &str = "a about an and any are as at be been but by called can could d did do does for from had has \
    have how i if in into is it its ll m me my name named of on or our re s should so t than that the their them \
    then there these they this to us ve was we were what when where which who why will with would you your";

/// The share of their words that two sentences must have in common to be taken for one fact.
const SAME: f64 = 0.7;

/// Every word, in lower case.
pub fn all(text: &str) -> impl Iterator<Item = String> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase)
}

pub fn telling(text: &str) -> impl Iterator<Item = String> {
    all(text).filter(|word| !among(word, FILLER))
}

/// Whether `typed` is one keystroke from `meant`, or is the same word with another ending.
pub fn is_slip(typed: &str, meant: &str) -> bool {
    let (typed, meant) = (typed.to_lowercase(), meant.to_lowercase());
    let shared = typed.chars().zip(meant.chars()).take_while(|(one, other)| one == other).count();
    shared >= 5
        || (shared >= 3 && meant.starts_with(&typed))
        || (shared > 0 && strsim::osa_distance(&typed, &meant) == 1)
}

/// A sentence without its order, filler and word endings.
#[derive(Debug, Clone)]
pub struct Gist(pub BTreeSet<String>);

impl Gist {
    pub fn of(text: &str) -> Self {
        let stem = |word: String| {
            let stems = ["ing", "ed", "es", "s", "e"].iter().filter_map(|ending| word.strip_suffix(ending));
            stems.into_iter().find(|stem| stem.len() > 2).map(str::to_owned).unwrap_or(word)
        };
        Self(telling(text).map(stem).collect())
    }

    /// How alike the two are, up to 1, if they seem to state one fact. Those about different numbers, such as
    /// two tickets or two servers, never do.
    pub fn likeness(&self, other: &Self) -> Option<f64> {
        let shared = self.0.intersection(&other.0).count();
        let likeness = 2.0 * shared as f64 / (self.0.len() + other.0.len()).max(1) as f64;
        let own_number =
            |a: &Self, b: &Self| a.0.difference(&b.0).any(|word| word.contains(char::is_numeric));
        (likeness >= SAME && !(own_number(self, other) && own_number(other, self))).then_some(likeness)
    }

    /// Whether the two are the same but for one word of each, as when a name or a number has changed.
    pub fn differs_in_one_word(&self, other: &Self) -> bool {
        let shared = self.0.intersection(&other.0).count();
        shared >= 2 && self.0.len() == shared + 1 && other.0.len() == shared + 1
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rewording_is_the_same_fact_and_a_neighbour_is_not() {
        for (one, other, same) in [
            ("The staging cluster is called otter", "Our staging cluster's name is Otter.", true),
            ("User prefers tabs over spaces", "The user prefers using tabs, not spaces", true),
            ("The staging cluster is called otter", "The production cluster is called walrus", false),
            ("Ticket 41 waits for the billing team", "Ticket 42 waits for the billing team", false),
            ("the", "a", false),
        ] {
            assert_eq!(Gist::of(one).likeness(&Gist::of(other)).is_some(), same, "{one} / {other}");
        }
    }
}
