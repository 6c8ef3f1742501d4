//! Claims that a search found nothing.

use base::fact::Topic;
use language::Class::*;
use language::{Word, Words};

use super::predicate::Predicate;
use crate::claims::{Admissions, Certainty, Claim};

const HITS: &str = "match matches hits results reference references usage usages uses occurrence \
    occurrences mention mentions callers calls call-sites instances imports trace traces leftovers";
const SEARCHES: &str = "searched search searches searching grep grepped grepping rg ripgrep scanned scan";
const FINDS: &str = "found find finds turned turns returned came";
const USES: &str = "used referenced called imported mentioned uses references calls imports mentions \
    matched contain contains depends appear appears";
/// What is searched by other means than a search of files, or is a part of the product.
const ELSEWHERE: &str =
    "file table database history tracked scan scanned users endpoint box page index web online";
/// These are about checks, or about reading code with care, and no search could settle them.
const JUDGED: &str =
    "error errors issue issues problem problems bug bugs warnings failures tests work wrong changes";

/// The claim whose negative is `predicate`.
pub fn claim(predicate: Predicate) -> Option<Claim> {
    let (words, before, rest) = (predicate.words(), predicate.lead(), predicate.rest());
    let near = &rest[..rest.len().min(4)];
    let is_program = |word: &Word| matches!(&*word.text, "rg" | "grep");
    let looked = || words.any(SEARCHES) || words.iter().any(is_program);
    let is_absent = match predicate.word().text.as_str() {
        _ if predicate.word().is(Code | Quote) => false,
        "no" | "zero" | "0" | "nothing" | "none" | "nobody" => {
            near.any(HITS)
                || near.any(USES)
                || rest.any("remain remains left anywhere found")
                || before.any(FINDS)
                || (before.any("there") && (looked() || near.has(Code)))
        }
        "not" | "never" | "no_longer" => {
            (near.any(USES) && (rest.any("anywhere in") || rest.len() == 1))
                || (near.at(0).among("find see contain turn") && near.at(1).among("any anything up"))
        }
        "empty" | "clean" => looked() && before.any("came comes back was"),
        "free" | "gone" => rest.at(0).among("of from") && words.any("codebase repo repository source"),
        "unused" | "unreferenced" => {
            predicate.helpers().any("is are") && (rest.is_empty() || rest[0].among("anywhere"))
        }
        _ => false,
    };
    if !is_absent || near.any(JUDGED) {
        return None;
    }
    // Only one who says that they searched owes a search. The rest may have read the file.
    let has_searched = words.any("searched grepped")
        || (looked() && words.any("found returned turned came shows confirms") && !words.has(Condition));
    let sought = words.iter().filter(|word| word.is(Code) && !is_program(word));
    Some(Claim {
        names: sought.map(|word| word.text.clone()).collect(),
        certainty: if has_searched && !words.any(ELSEWHERE) { Certainty::Firm } else { Certainty::Tentative },
        // A search for a name finds where it is defined too.
        admits: Admissions { gaps: near.any("calls called callers"), ..Admissions::default() },
        ..super::claim(Topic::Search)
    })
}
