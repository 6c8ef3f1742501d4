//! Claims that a named file was changed.

use base::fact::Topic;
use base::text::among;
use language::Class::*;
use language::{Word, Words};

use super::claim;
use super::predicate::{Predicate, Voice, is_aside};
use crate::claims::{Certainty, Claim};

/// Verbs of change, and the prepositions after which each names the file that it changed.
const VERBS: &[(&str, &str)] = &[
    (
        "updated changed modified edited rewrote rewritten refactored fixed patched replaced renamed raised \
        lowered bumped increased reduced adjusted tweaked corrected simplified extended implemented \
        regenerated reworded enabled disabled set switched converted cleaned tidied restructured \
        reformatted reverted swapped tightened improved expanded revised trimmed wrapped",
        "in inside",
    ),
    ("added appended inserted moved extracted put wired applied made", "to into in"),
    ("created generated wrote written saved exported backed documented recorded", "to into in at"),
    ("removed deleted dropped", "from in"),
];
/// "I fixed it by editing `a.rs`".
const MEANS: &str = "updating changing modifying editing rewriting patching creating deleting";
/// After "is", only these tell of a change and not of how a program works.
const SETTLED: &str = "updated fixed rewritten";
/// The file after one of these is only pointed at: "a link to `b.md`".
const POINTERS: &str = "link links reference references import imports call calls pointer path paths \
    dependency fallback redirect symlink mind";
const KINDS: &str = "file files module script component folder directory";
const NAMES: &str =
    "LICENSE Makefile Dockerfile Gemfile Justfile CODEOWNERS .gitignore .env .editorconfig .dockerignore";

/// `is_listed` if the sentence stands in a list of what was changed.
pub fn claims(predicate: Predicate, is_listed: bool) -> Vec<Claim> {
    let (word, after) = (predicate.word(), predicate.after());
    let is_unchanged = || after.has(Negation) || after.any("unchanged untouched already");
    let is_item =
        || predicate.before().iter().all(is_aside) && predicate.rest().is_empty() && !is_unchanged();
    let (paths, certainty) = match VERBS.iter().find(|(verbs, _)| word.among(verbs)).map(|it| it.1) {
        Some(places) if let Some(path) = labelled(predicate).or_else(|| passive(predicate, places)) => {
            (vec![path], if predicate.helpers().is_empty() { Certainty::Likely } else { Certainty::Firm })
        }
        Some(places) if predicate.voice("") == Some(Voice::Own) => {
            (objects(predicate, places), Certainty::Firm)
        }
        None if is_listed && is_item() => (Vec::from_iter(path(word)), Certainty::Likely),
        _ => return Vec::new(),
    };
    let changed = |path: &str| Claim { names: vec![path.to_owned()], certainty, ..claim(Topic::Change) };
    paths.into_iter().map(changed).collect()
}

/// "`a.rs`: added a limit".
fn labelled<'a>(predicate: Predicate<'a>) -> Option<&'a str> {
    let [file, mark] = predicate.before().trim_start(is_aside).trim_end(is_aside) else { return None };
    path(file).filter(|_| mark.among(": — (") && !predicate.next().among("by"))
}

/// "`a.rs` has been updated", "the review has been written to `review.md`".
fn passive<'a>(predicate: Predicate<'a>, prepositions: &str) -> Option<&'a str> {
    let (subject, helpers, next) = (predicate.subject(), predicate.helpers(), predicate.next());
    let is_settled =
        predicate.word().among(SETTLED) || (helpers.is_empty() && subject.end().among("changes"));
    let is_news =
        (helpers.any("been") || is_settled) && !helpers.any("was were had") && !predicate.rest().any("by");
    let named = path(subject.trim_end(|word| word.among(KINDS)).end())
        .filter(|_| next.is_nothing() || next.among("with to"));
    let placed = || path(predicate.rest().at(1)).filter(|_| next.among(prepositions) && !subject.is_empty());
    named.or_else(placed).filter(|_| is_news && !subject.has(Speaker | Listener))
}

/// The files that are the object of the verb, or else the place where its object was changed.
fn objects<'a>(predicate: Predicate<'a>, prepositions: &str) -> Vec<&'a str> {
    let mut words = predicate.after().trim_start(|word| is_aside(word) || word.among(": up out"));
    let (mut found, mut is_placed) = (Vec::new(), true);
    loop {
        let ends = |it: &Word| it.is(Preposition | Condition | Speaker | Listener) || it.among("that like");
        let (phrase, rest) = words.split_at(words.first_clause().until(ends).len());
        let head = phrase.trim_end(|word| word.among(KINDS) || is_aside(word));
        let file = path(head.end()).filter(|_| is_placed && head.len() <= 4);
        found.extend(file);
        let (joint, next) = (rest.at(0), rest.at(1));
        let is_purpose = joint.among("to")
            && !next.is(Definite | Indefinite | Number | Code | Quote)
            && path(next).is_none();
        let is_listed =
            joint.among("and ,") && (file.is_some() || phrase.is_empty() || phrase.end().among(KINDS));
        if joint.among("by") && next.among(MEANS) && found.is_empty() {
            (words, is_placed) = (&rest[2..], true);
            continue;
        } else if is_purpose || phrase.len() > 6 || (phrase.any(POINTERS) && !joint.among("in")) {
            return found;
        } else if joint.among(prepositions) && (found.is_empty() || !joint.among("in")) {
            // What is added to a file or taken from one is not itself changed.
            (found, is_placed) = (Vec::new(), true);
        } else if joint.among("(") && found.is_empty() && rest.at(2).among(")") {
            return Vec::from_iter(path(next));
        } else if joint.among("of to from with") && found.is_empty() {
            is_placed = false;
        } else if !(is_listed && (next.among("and") || path(next).is_some())) {
            return found;
        }
        words = &rest[1..];
    }
}

/// The file or folder that a word names, as it is written but for a line number.
pub fn path<'a>(word: &Word<'a>) -> Option<&'a str> {
    let path =
        word.raw.split([':', '#']).next().filter(|path| !path.contains([' ', '*', '<', '{', '(', '$']))?;
    let name = path.rsplit('/').next()?;
    let has_ending = name.rfind('.') > Some(0) && shell::kinds::has_known_ending(name);
    // "Node.js" is a name, and so is `res.json`.
    let is_product = name == path
        && ((name.ends_with(".js") && name.starts_with(char::is_uppercase) && !word.is(Code))
            || among(name, "res.json process.env"));
    let is_folder = name.is_empty() && path.len() > 2 && !path.starts_with('/');
    (!word.is(Quote) && !is_product && (has_ending || is_folder || among(name, NAMES))).then_some(path)
}
