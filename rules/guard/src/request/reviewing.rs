//! Requests for a review by another model, as against talk about one.

use base::layout::HostProgram;
use base::text::{Among, among};

use super::prose::{Clause, ClauseMood};
use super::words::*;

/// Whether a clause asks for a review by `program` or refuses one, or `None` if it does neither.
pub(super) fn read(clause: &Clause, program: &str, hosts: &[HostProgram]) -> Option<bool> {
    let reviewer = |word: &String| {
        let mut reviewers = hosts.iter().copied().chain([HostProgram::named("harness", "harness")]);
        let word = word.split('-').next().filter(|word| !word.is_empty())?;
        reviewers.find(|it| among(word, it.called)).map(|it| it.names)
    };
    let named = clause.words.iter().enumerate().find_map(|(at, word)| Some((at, reviewer(word)?)));
    let named = named.filter(|(at, name)| *name != "harness" || clause.word(at + 1) == "review");
    let unnamed = || clause.pairs().position(|[first, second]| among(first, OTHER) && among(second, MODELS));
    let place = named.map(|(at, _)| at).or_else(unnamed);
    // "Do not merge without a review by Codex" asks for one.
    let is_heard = |_: &usize| clause.mood != ClauseMood::Idle;
    let is_required =
        clause.find("without before until").filter(is_heard).is_some_and(|at| clause.is_negated_before(at));
    let is_waived = clause.find(SKIP).filter(is_heard).is_some_and(|at| place.is_none_or(|place| at < place));
    if !is_required && (clause.mood == ClauseMood::Against || is_waived) {
        return (clause.has("review reviews opinion") || place.is_some()).then_some(false);
    }
    let is_consulted = consults(clause, place?);
    let place = place.filter(|_| is_consulted || clause.has(REVIEW))?;
    let before = clause.words[..place].iter().rfind(|word| !among(word, ARTICLES));
    let is_handed = (clause.order(HAND).is_some() || (among(clause.word(0), OTHER) && clause.has("please")))
        && before.is_some_and(|word| among(word, BY) && (word != "to" || clause.order("review").is_none()));
    let is_called = clause.order(clause.word(place)).is_some()
        && clause.words[place + 1..].iter().take(2).any(|word| word == "review");
    // `harness review` is how any other model is asked.
    let is_by_it = named.is_none_or(|(_, names)| among(program, names) || program == "harness");
    let is_ordered =
        (is_required || is_handed || is_called) && !clause.has("findings comments feedback output");
    ((is_ordered || is_consulted) && is_by_it).then_some(true)
}

/// Whether the work at hand, and nothing else, is put to the reviewer whom the word at `place` names.
fn consults(clause: &Clause, place: usize) -> bool {
    let is_work = |words: &[String]| {
        words.iter().all(|word| [AT_HAND, ARTICLES, PRONOUNS].iter().any(|class| among(word, class)))
    };
    let place_ends = place + 1 + usize::from(among(clause.word(place + 1), MODELS));
    let (before, after) = (&clause.words[..place], &clause.words[place_ends..]);
    let goes_on = |class| {
        let verb = after.iter().position(|word| among(word, class));
        verb.is_some_and(|at| after[..at].iter().all(|it| among(it, LIGHT)) && is_work(&after[at + 1..]))
    };
    match before {
        // "What does Codex think?", "see what Codex says"
        [.., what, does] if what == "what" && among(does, "does would") => {
            before.len() == 2 && goes_on(OPINES)
        }
        [.., what] if what == "what" => clause.order("see ask hear find").is_some() && goes_on(OPINES),
        // "Can Codex check this?", but not "can Codex review?", which asks what it is able to.
        [modal] if among(modal, "can could") => {
            goes_on(EXAMINE) && after.any_among("this it these the my our your take")
        }
        // "Run it by Codex", "double check with Codex"
        [.., by] if among(by, "with by past") => {
            let verb = clause.order(EXAMINE).or_else(|| clause.order("run").filter(|_| by != "with"));
            verb.is_some_and(|verb| before.get(verb + 1..place - 1).is_some_and(is_work)) && is_work(after)
        }
        // "Ask Codex", "get Codex's thoughts", "have Codex verify it"
        _ => {
            let leads = |verbs| clause.order(verbs).is_some_and(|verb| verb + 1 == place);
            let next = clause.word(place_ends);
            (leads("ask consult") && (is_work(after) || among(next, "if whether")))
                || (leads("run") && next == "on" && is_work(after))
                || (leads("ask get have let") && (goes_on(EXAMINE) || goes_on(VIEWS)))
        }
    }
}
