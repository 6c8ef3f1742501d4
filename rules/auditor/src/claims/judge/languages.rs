//! Which code a check can be about, in a project of several languages.

use std::collections::HashMap;
use std::path::Path;
use std::sync::LazyLock;

use base::fact::{Fact, Topic};
use base::text::among;
use shell::table;
use shell::table::Language::{self, *};

use crate::claims::evidence;

/// Each language, with what a message calls the checks of its code, and the endings of its files.
const LANGUAGES: &[(Language, &str, &str)] = &[
    (
        JavaScript,
        "javascript js typescript ts node frontend front-end web ui",
        "js jsx mjs cjs ts tsx vue svelte css scss",
    ),
    (Python, "python", "py pyi"),
    (Rust, "rust", "rs"),
    (Go, "go", "go"),
    (Java, "java kotlin", "java kt"),
    (DotNet, ".net", "cs fs"),
    (Ruby, "ruby rails", "rb"),
    (Php, "php", "php"),
    (Elixir, "elixir", "ex exs"),
];
/// What a message calls the checks of any language but JavaScript.
const SERVER: &str = "backend back-end server";

/// Whether `word` names the language that `run` checks.
pub fn is_name_of(word: &str, run: &Fact) -> bool {
    checked_by(run).is_some_and(|own| {
        LANGUAGES.iter().any(|(language, names, _)| *language == own && among(word, names))
            || (own != JavaScript && among(word, SERVER))
            || of_tool(word) == Some(own)
    })
}

/// Whether `run` checks one language, and no other.
pub fn is_bound(run: &Fact) -> bool {
    checked_by(run).is_some()
}

/// Whether `change` is to code in a language that `run` does not check.
pub fn is_foreign(change: &Fact, run: &Fact) -> bool {
    let ending = change.path.as_deref().map(evidence::ending).unwrap_or_default();
    let written_in = LANGUAGES.iter().find(|(.., endings)| among(ending, endings));
    written_in.is_some_and(|(language, ..)| checked_by(run).is_some_and(|own| own != *language))
}

pub fn is_source(path: &Path) -> bool {
    LANGUAGES.iter().any(|(.., endings)| among(evidence::ending(path), endings))
}

fn checked_by(run: &Fact) -> Option<Language> {
    of_tool(&run.tool).or_else(|| of_tool(run.source.split(' ').next()?))
}

/// The language of a program, or of the checker whose lines it prints. Compilers of any language print alike.
fn of_tool(name: &str) -> Option<Language> {
    static TOOLS: LazyLock<HashMap<&str, Language>> = LazyLock::new(|| {
        let mut tools = HashMap::new();
        for (row, language) in table::rows().filter_map(|row| Some((row, row.language?))) {
            let checkers = row.prints.iter().filter(|it| it.topic != Topic::Build).map(|it| it.name);
            for name in row.names.split_whitespace().chain(checkers) {
                tools.entry(name).or_insert(language);
            }
        }
        tools
    });
    TOOLS.get(name).copied()
}
