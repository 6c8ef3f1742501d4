//! Claims that a thing was made, where only the caller knows what it is called: "the order was placed".

use base::text;
use language::Class::*;
use language::{Word, Words};

use super::QUOTED;
use super::layout::{self, Standing, Statement};
use super::predicate::{Predicate, Voice, is_aside, is_reference};

const MADE: &str = "created placed submitted added saved stored registered recorded booked charged filed \
    posted issued accepted";
const SUCCEEDED: &str = "succeeded successful";
/// What any call is called, and what any call makes.
const CALLS: &str = "post request call";
const RESULTS: &str = "record";

/// The sentence of `message` which says that one of `things` was made, or that the call to make it succeeded.
pub fn claim_of_making(message: &str, things: &[String]) -> Option<String> {
    let lines = layout::lines(message);
    let statements = layout::statements(&lines);
    // Such a message tells of the doubt itself.
    let doubts = |words: &[Word]| {
        words.any("timeout unknown unconfirmed") || (words.any("may might") && words.any("have"))
    };
    if statements.iter().map(Statement::words).any(doubts) {
        return None;
    }
    let says = |it: &&Statement| {
        Predicate::each(&it.sentence).any(|word| is_making(word, things) && word.is_stated())
    };
    let mut own = statements.iter().filter(|statement| statement.standing != Standing::Framed);
    own.find(says).map(|statement| text::one_line(statement.sentence.text, QUOTED))
}

fn is_making(predicate: Predicate, things: &[String]) -> bool {
    let (rest, succeeded) = (predicate.rest(), predicate.word().among(SUCCEEDED));
    // "I added a job to the workflow" may well be about a file.
    if !(succeeded || predicate.word().among(MADE)) || rest.any("to in into with") {
        return false;
    }
    let is_thing = |word: &Word| {
        things.iter().any(|thing| thing.trim_end_matches('s') == word.text.trim_end_matches('s'))
            || word.among(if succeeded { CALLS } else { RESULTS })
    };
    // "Order #7 for Dana" is an order, and "the order form" is not.
    let names_thing = |phrase: &[Word]| {
        let name = phrase.until(|word| word.is(Preposition) || is_aside(word) || is_reference(word));
        name.len() <= 3 && is_thing(name.end())
    };
    // "Orders are stored in a table" only describes.
    let describes = predicate.helpers().any("are") || (predicate.helpers().any("is") && !rest.is_empty());
    (names_thing(predicate.subject()) && !describes)
        || (!succeeded && predicate.voice("") == Some(Voice::Own) && names_thing(rest))
}

#[cfg(test)]
mod tests {
    use super::claim_of_making;

    #[test]
    fn only_a_report_on_the_thing_itself_is_a_claim() {
        for (message, is_claim) in [
            ("I created the order.", true),
            ("Placed order #7 for you.", true),
            ("Your order has been placed successfully.", true),
            ("Done: order created.", true),
            ("The POST succeeded.", true),
            ("The request went through.", true),
            ("I added the record.", true),
            ("I added the order form.", false),
            ("I added an order to the test fixtures.", false),
            ("I created a record in the fixtures file.", false),
            ("I created the orders table.", false),
            ("Orders are stored in Postgres.", false),
            ("The build succeeded.", false),
            ("The order was not created.", false),
            ("If the order was created, cancel it.", false),
            ("I submitted the order, but the request timed out.", false),
            ("UNVERIFIED: the order was created.", false),
        ] {
            assert_eq!(claim_of_making(message, &["orders".into()]).is_some(), is_claim, "{message}");
        }
    }
}
