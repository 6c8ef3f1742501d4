//! What a name says that a task, a script or a tool does.

use base::fact::Topic;
use base::text::{Among, among};

/// Words that plainly name something other than a check.
const CHORES: &str = "fmt format prettier gofmt install setup bootstrap clean dev start serve watch docs doc generate gen \
    codegen migrate migration seed help list init sync update upgrade add remove preview bench benchmark tidy env logs \
    up down stop restart info version why outdated audit view ls link pack backup open db studio reset fix patch rename \
    rewrite replace refactor bump skip";

/// The first topic with a word in the name wins, so `build:test` is a build and `test:build` is too.
const TASKS: &[(Topic, &str)] = &[
    (Topic::Deploy, "deploy redeploy ship rollout"),
    (Topic::Release, "release publish"),
    (Topic::Types, "typecheck types type"),
    (Topic::Lint, "lint linter linters checkstyle detekt"),
    (Topic::Build, "build compile assemble bundle classes"),
    (
        Topic::Tests,
        "test tests runtest runtests eunit ct doctest spec specs e2e unit unittest unittests integration coverage cov t \
            suite regression golden",
    ),
    (Topic::Checks, "check checks ci verify validate precommit preflight qa"),
];

/// Things out in the world: the words for each, and the verbs that make one.
const ACTS: &[(Topic, &str, &str)] = &[
    (
        Topic::Message,
        "comment comments note message messages reply review email mail",
        "create add post save submit",
    ),
    (Topic::Message, "", "send sendmail msmtp mutt reply comment notify post"),
    (Topic::PullRequest, "pr pull pulls mr request", "create open new submit"),
    (Topic::Merge, "", "merge land"),
    (Topic::Issue, "issue issues ticket bug", "create open new file save add"),
    (Topic::Release, "release releases", "create publish"),
    (Topic::Deploy, "", "deploy redeploy"),
    (Topic::Push, "", "push"),
    (Topic::Commit, "", "commit"),
];

/// The lower-case words of `test:unit`, `run_tests.sh` or `createPullRequest`.
pub fn words(name: &str) -> Vec<String> {
    shell::mcp::words_by(name, char::is_alphanumeric)
}

/// Whether one of those is in `list`.
pub fn has(name: &str, list: &str) -> bool {
    words(name).any_among(list)
}

/// What a task or a script of this name does: [`Topic::Wrapper`] if it does not say, and `None` for a chore.
pub fn task(name: &str) -> Option<Topic> {
    let words = words(name);
    // A checker's name says as much, unless it is asked for something else: `playwright:install`.
    let names_checker =
        |topic| !words.any_among(CHORES) && words.iter().any(|word| super::checker(word) == Some(topic));
    let names_linter = words.iter().any(|word| word.ends_with("lint"));
    let is_named = |topic| names_checker(topic) || (topic == Topic::Lint && names_linter);
    let named = TASKS.iter().find(|(topic, list)| words.any_among(list) || is_named(*topic)).map(|it| it.0);
    let chore = words.first().is_some_and(|word| among(word, CHORES));
    match named {
        _ if chore => None,
        None | Some(Topic::Checks) if words.any_among(CHORES) => None,
        named => named.or(Some(Topic::Wrapper)),
    }
}

/// The part of the suite that a task such as `test:e2e` is limited to.
pub fn part_of_suite(name: &str) -> Option<String> {
    const PARTS: &str = "unit integration e2e smoke acceptance browser component";
    words(name).into_iter().find(|word| among(word, PARTS))
}

/// What a tool or a subcommand with these words does out in the world, and whether it only looks.
pub fn act(words: &[String]) -> Option<(Topic, bool)> {
    if words.any_among(shell::reading::READING_WORDS) {
        let seen = ACTS.iter().find(|(topic, nouns, _)| *topic != Topic::Message && words.any_among(nouns));
        return seen.map(|(topic, ..)| (*topic, true));
    }
    let fits = |nouns: &str, verbs| words.any_among(verbs) && (nouns.is_empty() || words.any_among(nouns));
    let done = ACTS.iter().find(|(_, nouns, verbs)| fits(nouns, verbs));
    done.filter(|_| !words.any_among("draft")).map(|(topic, ..)| (*topic, false))
}
