//! Requests to change another repository, as against those that only name it as a source or a model.

use std::path::Path;

use base::text::{Among, among};

use super::ClauseReader;
use super::prose::{Clause, ClauseMood};
use super::words::*;

impl ClauseReader<'_> {
    pub(super) fn write(&self, at: usize, root: &Path) -> Option<bool> {
        let clause = &self.clauses[at];
        let Some(place) = self.said.mention(clause, root) else {
            return self.writes_there(at, root).then_some(true);
        };
        if clause.mood == ClauseMood::Against
            || clause.order(KEEP).is_some()
            || clause.has("read-only readonly off-limits")
        {
            return Some(false);
        }
        // In "change this repo and the web repo", the verb is in the clause before.
        let lists = |before: &Clause| verb(before).is_some() && !before.has(SOURCES);
        let is_listed =
            is_only_place(clause, place) && clause.is_joined && self.clauses[..at].last().is_some_and(lists);
        let is_withheld = self.clauses[at..].iter().any(|later| later.mood == ClauseMood::Against);
        (is_listed || is_ordered(clause, place) || (is_wanted(clause, place) && !is_withheld)).then_some(true)
    }

    /// "In ../site, fix the link", or "../site has the same bug. Fix it there."
    fn writes_there(&self, at: usize, root: &Path) -> bool {
        let clause = &self.clauses[at];
        let Some(verb) = verb(clause).filter(|_| !is_of_ours(&clause.words)) else { return false };
        let object = &clause.words[verb + 1..];
        let mut earlier = self.clauses[..at].iter().rev().take(3).enumerate();
        let Some((back, before, place)) =
            earlier.find_map(|(back, it)| Some((back, it, self.said.mention(it, root)?)))
        else {
            return false;
        };
        let is_entered = (among(before.word(0), ENTER)
            || (before.word(0) == "go" && among(before.word(1), "to into")))
            && !before.has(SUBJECTS);
        let is_slight =
            |word: &String| among(word, PRONOUNS) || among(word, "please too as_well accordingly to match");
        let said = &before.words[place..];
        let is_faulted = (said.any_among(PREDICATES) || said.any_among("has still live lives"))
            && object.iter().all(is_slight)
            && !among(clause.word(verb), FETCH)
            && !before.has(READ);
        // "The docs are in ../site, add a page."
        let is_placed = before.has("docs documentation site blog")
            && before.has("are is live lives")
            && before.words[..place].ends_with(&["in".to_owned()])
            && among(clause.word(verb), "add update document");
        let is_there = clause.has("there") || object.first().is_some_and(|word| among(word, "its their"));
        before.mood != ClauseMood::Against
            && (is_there || (back == 0 && (is_entered || is_faulted || is_placed)))
    }
}

/// The verb with which a clause orders a change.
fn verb(clause: &Clause) -> Option<usize> {
    let with = |verb, words| clause.order(verb).filter(|_| clause.has(words));
    clause.order(WRITE).or_else(|| with("do", "same likewise")).or_else(|| with(PUSH, "into"))
}

/// Whether these words name this repository.
fn is_of_ours(words: &[String]) -> bool {
    words.iter().any(|word| among(word, HERE) || word == "our")
        || words.windows(2).any(|pair| pair[0] == "this" && among(&pair[1], REPOSITORIES))
}

fn is_only_place(clause: &Clause, place: usize) -> bool {
    clause.words[..place].iter().all(|word| among(word, ARTICLES) || among(word, "in to also"))
        && clause.words.get(place + 1).is_none_or(|it| among(it, REPOSITORIES) || among(it, "too as_well"))
        && !clause.has(PREDICATES)
        && !clause.has("has have")
}

/// "Fix the link in ../site", or with no comma, "in ../site fix the link".
fn is_ordered(clause: &Clause, place: usize) -> bool {
    let after = &clause.words[place + 1..];
    if among(clause.word(0), ENTER) && place <= 3 {
        let start = place + 1 + usize::from(among(clause.word(place + 1), REPOSITORIES));
        return clause.order_from(start, WRITE).is_some() && !is_of_ours(after);
    }
    let Some(between @ [_, ..]) = verb(clause).and_then(|verb| clause.words.get(verb..place)) else {
        return false;
    };
    let last = between.iter().rfind(|word| !among(word, ARTICLES)).map_or("", String::as_str);
    let is_goal = among(last, "to into");
    let has_source = between[1..].iter().any(|word| among(word, SOURCES) && !(is_goal && word == "from"));
    let is_pointed_to = among(last, "to of on for") && between[1..].any_among(POINTERS);
    // "Copy the config in ../site into ours", and "add ../site as a submodule".
    let is_brought = after
        .windows(2)
        .any(|pair| among(&pair[0], "to into in over") && (is_of_ours(pair) || pair[1] == "this"));
    let is_fetched = !is_goal && clause.order("copy port mirror bring move").is_some() && is_of_ours(after);
    let is_aligned = after.any_among("match line");
    !(has_source
        || is_pointed_to
        || ((is_brought || is_fetched) && !is_aligned)
        || after.first().is_some_and(|word| word == "as" || among(word, POINTERS)))
}

/// "The README in ../site needs updating", "../site should be updated too", "we need the same fix in ../site".
fn is_wanted(clause: &Clause, place: usize) -> bool {
    let is_change = |words: &[String]| words.iter().take(4).any(|word| among(word, CHANGES));
    let Some(need) = clause.find("need needs should must has_to want") else { return false };
    let is_subject = place < need && !clause.words[..place].any_among(SOURCES);
    let is_place =
        need < place && clause.words[need..place].ends_with(&["in".to_owned()]) && clause.has("same");
    clause.mood == ClauseMood::Plain
        && ((is_change(&clause.words[need + 1..]) && (is_subject || is_place))
            || clause.wish(WRITE).is_some_and(|verb| place < verb))
        && !clause.has("if whether might may maybe probably wonder")
}
