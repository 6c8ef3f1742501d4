//! The same small request, made in session after session.

use std::collections::{BTreeMap, BTreeSet};

use language::Class::*;
use language::{Word, Words};
use memory::words::Gist;

use super::clause::{Clause, Force};
use super::typed::{self, Typed};
use super::{Candidate, Kind, Remark, Said, lexicon};

/// In how many sessions it must have been made.
const SESSIONS: usize = 5;
/// A longer prompt that comes again is a template.
const MOST_WORDS: usize = 40;
/// The steps that every task ends in, and the words for getting on with one. To ask for these is to give the task.
const STEPS: &str = "commit push pr merge rebase branch main master origin remote pull request create open make run fix check \
    look take review test lint ci build change issue error failure comment feedback address resolve conflict continue go \
    ahead proceed start implement plan try update add new latest work finish code file task step phase next release deploy \
    get see give tell show explain find help one thing";

/// A candidate for each, in its shortest wording.
pub(super) fn among(all: &[Said]) -> Vec<Candidate> {
    let mut requests = BTreeMap::<_, (BTreeSet<&str>, Vec<(&Said, &str)>)>::new();
    for said in all {
        for (gist, words) in small_requests(&said.prompt.text) {
            let (sessions, times) = requests.entry(gist).or_default();
            sessions.insert(&said.prompt.session);
            times.push((said, words));
        }
    }
    let habits = requests.into_values().filter(|(sessions, _)| sessions.len() >= SESSIONS);
    habits.filter_map(|(_, times)| candidate(&times)).collect()
}

fn candidate(times: &[(&Said, &str)]) -> Option<Candidate> {
    let (source, words) = times.iter().rev().min_by_key(|(_, words)| words.len())?;
    let is_local = times.iter().all(|(said, _)| said.folder == source.folder);
    let remark = Remark { is_local, ..Remark::in_own_words(Kind::Rule, words, words) };
    let each = times.iter().flat_map(|(said, _)| Candidate::new(remark.clone(), said).times);
    Some(Candidate {
        times: each.collect(),
        at: times.last()?.0.prompt.at,
        ..Candidate::new(remark.clone(), source)
    })
}

/// The stems of each request that says how or what else, and the words to quote for it.
fn small_requests(prompt: &str) -> Vec<(BTreeSet<String>, &str)> {
    let typed = Typed::of(prompt);
    let sentences = if typed.words() <= MOST_WORDS { typed.sentences() } else { Vec::new() };
    let mut found = Vec::new();
    for sentence in sentences.iter().filter(|sentence| !sentence.words.has(Interrogative)) {
        let requests =
            sentence.clauses().map(Clause::of).filter(|it| matches!(it.force, Force::Order | Force::Ban));
        for clause in requests {
            let own =
                typed::place(&clause.words[0], prompt).start..typed::place(clause.words.end(), prompt).end;
            // What it comes after is its occasion: "commit and update the changelog".
            let is_short = sentence.words.len() <= clause.words.len() + 3;
            let words = if is_short { sentence.text } else { &prompt[own] };
            let gists = BTreeSet::from_iter([request(&clause), manner(&clause)].into_iter().flatten());
            found.extend(gists.into_iter().map(|gist| (gist, words)));
        }
    }
    found
}

/// The whole of a request that is more than a step of the task.
fn request(clause: &Clause) -> Option<BTreeSet<String>> {
    let is_ban = clause.force == Force::Ban;
    let mut gist = gist(clause.matter);
    gist.extend(is_ban.then(|| "not".to_owned()));
    let says_more = is_ban || clause.matter.any("before after without") || is_more_than_steps(clause.matter);
    (gist.len() >= 2 && says_more && !clause.points() && !clause.matter.has(Number)).then_some(gist)
}

/// How a task is to be done, whatever the task: "with a second reviewer".
fn manner(clause: &Clause) -> Option<BTreeSet<String>> {
    let after =
        &clause.matter[clause.matter.iter().position(|word| word.among("with using follow use"))? + 1..];
    let phrase = after.split(|word| word.is(Preposition | Condition)).next()?;
    Some(gist(phrase)).filter(|gist| gist.len() >= 2 && is_more_than_steps(phrase) && !phrase.has(Definite))
}

fn is_telling(word: &&Word) -> bool {
    word.classes.without(Verb | Past | Code | Plain).is_empty()
}

fn is_more_than_steps(words: &[Word]) -> bool {
    words.iter().filter(is_telling).any(|word| !lexicon::is_form_of(word, STEPS))
}

fn gist(words: &[Word]) -> BTreeSet<String> {
    words.iter().filter(is_telling).flat_map(|word| Gist::of(word.text.trim_end_matches(".md")).0).collect()
}
