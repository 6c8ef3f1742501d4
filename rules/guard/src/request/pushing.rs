//! Requests to push, and which branch they mean.

use base::text::{Among, among};

use super::ClauseReader;
use super::prose::{Clause, ClauseMood};
use super::words::*;

impl ClauseReader<'_> {
    pub(super) fn push(&self, at: usize, branch: &str, remote: Option<&str>) -> Option<bool> {
        let clause = &self.clauses[at];
        let is_branch = |word: &str| {
            word == branch
                || word.split_once('/').is_some_and(|(remote, name)| name == branch && among(remote, REMOTES))
        };
        let is_remote = |word: &str| {
            among(word, REMOTES) || remote.is_some_and(|remote| remote.eq_ignore_ascii_case(word))
        };
        let names_it = |clause: &Clause| clause.words.iter().any(|word| is_branch(word));
        let is_against = clause.mood == ClauseMood::Against;
        let before = &self.clauses[..at];
        let follows_commit = before.last().is_some_and(|clause| clause.has("commit"));
        let is_direct = |_: &usize| is_against || !self.clauses.iter().any(wants_branch);
        let carried = carries(clause, is_branch, follows_commit).filter(is_direct);
        // "Get it committed and pushed"
        let goes_on = || {
            let is_wished = before.last().is_some_and(|it| it.wish("committ").is_some());
            (is_wished && clause.is_joined && clause.word(0) == "pushed").then_some(0)
        };
        let ends_there = |_: &usize| {
            let after = clause.words.iter().skip_while(|word| !is_branch(word)).nth(1);
            names_it(clause) && after.is_none_or(|word| among(word, WORK))
        };
        let verb = if is_against {
            clause.find(PUSH)
        } else {
            clause.order(PUSH).or_else(|| clause.wish(PUSH)).or_else(goes_on)
        };
        let Some(verb) = verb.or(carried).or_else(|| clause.order(SEND).filter(ends_there).filter(is_direct))
        else {
            // "Not to main", or "open a PR instead".
            let is_redirected = wants_branch(clause)
                && (clause.has("instead instead_of")
                    || !self.clauses.iter().any(|it| it.has(PUSH) && names_it(it)));
            return ((is_against && names_it(clause) && !clause.has(SELF)) || is_redirected).then_some(false);
        };
        let rest = clause.words[verb + 1..].iter().map(String::as_str).filter(|word| !among(word, ARTICLES));
        let ends =
            |word: &str| among(word, CONDITIONS) || among(word, "without not instead instead_of rather_than");
        let rest: Vec<_> = rest.take_while(|word| !ends(word)).collect();
        let purpose = rest.windows(2).position(|pair| pair[0] == "to" && among(pair[1], PURPOSES));
        let rest = &rest[..purpose.unwrap_or(rest.len())];
        let goal = rest.array_windows().rfind(|[to, goal]| among(to, TOWARDS) && !among(goal, WRITE));
        let goal = goal.map(|[_, goal]| *goal);
        let is_named = match goal {
            Some(goal) if !is_remote(goal) => Some(is_branch(goal)).filter(|named| *named || !is_against)?,
            _ => rest.iter().any(|word| is_branch(word)),
        };
        if is_against {
            return (!clause.has("force") && !clause.has(DIRECTIONS)).then_some(false);
        }
        if is_named {
            return Some(true);
        }
        let is_other = |word: &&str| word.contains('/') && !word.contains('.');
        let is_work = |word: &&str| among(word, WORK) || is_remote(word);
        let is_of_git = follows_commit
            || goal.is_some()
            || rest.is_empty()
            || (!rest.any_among(DIRECTIONS)
                && (rest.first().is_some_and(is_work) || rest.last().is_some_and(is_work)));
        // "git push origin topic"
        let is_named_branch =
            |pair: &[&str]| pair[1] == "branch" && !among(pair[0], "current to") && !is_remote(pair[0]);
        let names_other = rest.windows(2).any(is_named_branch)
            || rest.iter().any(is_other)
            || matches!(rest[..], ["origin", other, ..] if !is_work(&other));
        let leads_there = |clause: &Clause| {
            clause.pairs().any(|[to, goal]| is_branch(goal) && (among(to, TOWARDS) || to == "checkout"))
                && clause.order(MOVES).is_some()
        };
        let moves_there = before.iter().any(leads_there);
        let is_there = moves_there || self.said.branch.is_some_and(|then| then.eq_ignore_ascii_case(branch));
        let is_elsewhere =
            !goal.is_none_or(is_remote) || names_other || self.clauses.iter().any(wants_branch);
        (is_of_git && is_there && !is_elsewhere).then_some(true)
    }
}

/// Where a verb stands that means a push by what it moves, and where to: "ship it", "get this onto main", "send it to
/// GitHub". A bare "sync with origin" is a pull, unless it `follows_commit`.
fn carries(clause: &Clause, is_branch: impl Fn(&str) -> bool, follows_commit: bool) -> Option<usize> {
    let verb = if clause.mood == ClauseMood::Against { clause.find(CARRY) } else { clause.order(CARRY) }?;
    let rest = clause.words[verb + 1..].iter().map(String::as_str);
    let rest: Vec<_> = rest.take_while(|word| !among(word, CONDITIONS)).collect();
    let is_work =
        |words: &[&str]| words.iter().all(|word| [WORK, ARTICLES].iter().any(|class| among(word, class)));
    let Some(goal) = rest.iter().position(|word| among(word, FORGES) || is_branch(word)) else {
        return (clause.word(verb) == "ship" && (is_work(&rest) || clause.mood == ClauseMood::Against))
            .then_some(verb);
    };
    let before = rest[..goal].strip_suffix(&["the"]).unwrap_or(&rest[..goal]);
    let (&preposition, object) = before.split_last()?;
    let leads_there = match (clause.word(verb), preposition) {
        ("sync", "with") => follows_commit && !is_branch(rest[goal]),
        // "Get on main" and "get the latest on main" move nothing there.
        ("get" | "put", _) if !object.any_among(PRONOUNS) && !object.any_among("everything up") => {
            among(preposition, "to into onto") && object.len() > 1
        }
        // A release is published, and a remote that is uploaded to is a server.
        ("publish", _) if object.is_empty() => false,
        ("upload", _) if rest[goal] == "remote" => false,
        _ => among(preposition, TOWARDS),
    };
    (leads_there && is_work(object) && is_work(&rest[goal + 1..])).then_some(verb)
}

/// Whether it asks for a branch or a pull request, which is where a push is then meant to go.
fn wants_branch(clause: &Clause) -> bool {
    let Some(at) = clause.find(PULL_REQUESTS).filter(|_| clause.mood == ClauseMood::Plain) else {
        return false;
    };
    let before = &clause.words[..at];
    let is_new = before.last().is_some_and(|word| among(word, "a new feature separate"))
        || clause.order(OPEN).is_some();
    (is_new || (clause.has(PUSH) && !clause.has(BRANCHES)))
        && !clause.is_negated_before(at)
        && !before.any_among(SKIP)
}
