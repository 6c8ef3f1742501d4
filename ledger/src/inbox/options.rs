//! Whether two questions in the same words offer the same choice.

use base::text::among;

/// Words that a rewording adds or drops.
const FILLERS: &str = "a an the to it them this that use using go with for now please just";
/// An option made of these would fit any question, so it does not show which one is meant.
const STOCK: &str = "yes no ok okay not don't do ahead proceed continue cancel abort stop skip wait later leave keep as \
    is nothing none neither both other something else";
/// The fewest letters of a word that can stand for a longer one, as "postgres" does for "postgresql".
const STEM: usize = 4;

/// A text without its case, spacing and punctuation.
pub(super) fn words(text: &str) -> Vec<String> {
    let words = text.split_whitespace().map(|word| word.trim_matches(|c| "?!.,;:'\"`".contains(c)));
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

/// Whether at least half of the shorter list is in the other, perhaps reworded.
pub(super) fn are_alike(ours: &[String], theirs: &[String]) -> bool {
    let mut lists = [ours, theirs].map(|list| list.iter().map(|option| gist(option)).collect::<Vec<_>>());
    if lists.iter().all(|list| !list.iter().all(|option| is_stock(option))) {
        lists.iter_mut().for_each(|list| list.retain(|option| !is_stock(option)));
    }
    lists.sort_by_key(Vec::len);
    let [fewer, more] = &lists;
    let is_kept =
        |one: &&Vec<String>| more.iter().any(|other| is_within(one, other) || is_within(other, one));
    fewer.iter().filter(is_kept).count() * 2 >= fewer.len()
}

/// Whether `answer` is one of `options`, and more than a bare yes or no.
pub(super) fn offer(options: &[String], answer: &str) -> bool {
    let answer = gist(answer);
    !is_stock(&answer) && options.iter().any(|option| gist(option) == answer)
}

fn gist(option: &str) -> Vec<String> {
    let all = words(&option.replace(['(', ')'], " "));
    let telling: Vec<_> = all.iter().filter(|word| !among(word, FILLERS)).cloned().collect();
    match (telling.is_empty(), all.is_empty()) {
        (false, _) => telling,
        (true, false) => all,
        (true, true) => vec![option.to_owned()],
    }
}

fn is_stock(option: &[String]) -> bool {
    option.iter().all(|word| among(word, STOCK))
}

fn is_within(part: &[String], whole: &[String]) -> bool {
    let extends = |long: &str, stem: &str| {
        stem.len() >= STEM
            && long.strip_prefix(stem).is_some_and(|rest| rest.chars().all(char::is_alphabetic))
    };
    part.iter()
        .all(|one| whole.iter().any(|other| extends(one, other) || extends(other, one) || one == other))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rewording_is_the_same_choice_and_other_things_are_not() {
        let list = |options: &str| options.split('|').map(str::to_owned).collect::<Vec<_>>();
        for (ours, theirs, alike) in [
            ("Postgres|SQLite", "sqlite|POSTGRES.", true),
            ("Postgres|SQLite", "Use PostgreSQL|SQLite (embedded)", true),
            ("Postgres|SQLite", "A server|SQLite", true),
            ("Postgres|SQLite", "Postgres|SQLite|MySQL|DuckDB|Oracle", true),
            ("yes|no", "Yes, rename it|No, keep the name", true),
            ("yes|no", "go ahead|no", true),
            ("A|B", "b|a", true),
            ("?|!", "!|?", true),
            ("redis|memcached", "rebase|merge", false),
            ("yes|no", "rebase|merge", false),
            ("Use redis|Use memcached", "Use rebase|Use merge", false),
            ("Delete the logs|Cancel", "Delete the table|Cancel", false),
            ("1000|2000", "10000|20000", false),
        ] {
            assert_eq!(are_alike(&list(ours), &list(theirs)), alike, "{ours} and {theirs}");
            assert_eq!(are_alike(&list(theirs), &list(ours)), alike, "{theirs} and {ours}");
        }
    }
}
