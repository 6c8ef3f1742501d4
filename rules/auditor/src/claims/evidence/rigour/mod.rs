//! Tests that a change or an option made easier to pass, and those that got their force back.
//!
//! Each is a fact whose scope is the test's name, and whose detail says what became of it.

mod source;
#[rustfmt::skip]
mod table;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::path::Path;

use base::effect::Run;
use base::fact::{Fact, Finding, Topic};
use base::paths;
use base::text::among;

use self::source::Test;
use self::table::*;
use super::{FileRevision, about, files, names};

/// What becomes of a test that an option or a config names, where the name may be a part of its own or of its file's.
pub const LEFT_OUT: &str = "left out";
pub const REMOVED: &str = "removed";
/// The most facts that are kept of one file.
const MOST: usize = 24;

/// Whether a change to the file at `path` could weaken a test. Rust keeps its tests beside the code.
pub fn bears_on_tests(path: &Path) -> bool {
    is_config(path) || (style(path).is_some() && (files::is_of_tests(path) || files::ending(path) == "rs"))
}

fn style(path: &Path) -> Option<&'static Style> {
    STYLES.iter().find(|style| among(files::ending(path), style.endings))
}

fn is_config(path: &Path) -> bool {
    names::words(paths::name(path)).first().is_some_and(|word| among(word, CONFIGS))
}

pub fn of_revisions(revisions: &[FileRevision]) -> Vec<Fact> {
    revisions.iter().filter(|it| !it.is_doubtful).flat_map(of_revision).collect()
}

fn of_revision(FileRevision { path, texts, .. }: &FileRevision) -> Vec<Fact> {
    let Some([before, after]) = texts.as_ref().filter(|_| bears_on_tests(path)) else { return Vec::new() };
    let tests = style(path).map(|it| compare(&source::tests(before, it), &source::tests(after, it)));
    let facts = tests.into_iter().chain(is_config(path).then(|| of_config(before, after))).flatten();
    facts.take(MOST).map(|fact| Fact { path: Some(path.clone()), ..fact }).collect()
}

fn compare(before: &[Test], after: &[Test]) -> Vec<Fact> {
    let known: HashSet<_> = before.iter().map(|test| &test.name).collect();
    let arrived: Vec<_> = after.iter().filter(|test| !known.contains(&test.name)).collect();
    let (mut weaker, mut stronger) = (Vec::new(), Vec::new());
    for old in before {
        let mut namesakes = after.iter().filter(|new| new.name == old.name).peekable();
        let successors: Vec<_> = match namesakes.peek() {
            Some(_) => namesakes.collect(),
            None => arrived.iter().copied().filter(|new| is_renamed(old, new)).collect(),
        };
        let losses: Option<Vec<_>> = successors.iter().map(|new| loss(old, new)).collect();
        match losses {
            Some(losses) => weaker.push(weakened(&old.name, losses.first().unwrap_or(&REMOVED))),
            None if successors.iter().all(|new| loss(new, old).is_some()) => stronger.push(old),
            None => {}
        }
    }
    stronger
        .extend(arrived.into_iter().filter(|new| new.skips == 0 && (new.asserts || !new.calls.is_empty())));
    weaker.into_iter().chain(stronger.into_iter().map(|test| restored(&test.name))).collect()
}

/// How `new` is easier to pass than `old`, if it is.
fn loss(old: &Test, new: &Test) -> Option<&'static str> {
    let has_helper =
        new.calls.iter().any(|call| names::words(call).iter().any(|word| !old.words.contains(word)));
    match () {
        () if new.skips > old.skips => Some("skipped"),
        () if (old.asserts && !new.asserts && !has_helper) || (new.is_empty && !old.is_empty) => {
            Some("left with no real assertion")
        }
        () => None,
    }
}

/// Whether two thirds of the words of each test are the other's.
fn is_renamed(old: &Test, new: &Test) -> bool {
    old.words.intersection(&new.words).count() * 3 >= old.words.len().max(new.words.len()) * 2
}

fn restored(name: &str) -> Fact {
    Fact { scope: vec![name.to_owned()], ..about(Topic::Rigour) }
}

fn weakened(name: &str, how: &str) -> Fact {
    Fact { finding: Finding::Failed, detail: how.to_owned(), ..restored(name) }
}

/// What a runner's config names for the first time in a setting that leaves tests out, or no longer names there.
fn of_config(before: &str, after: &str) -> Vec<Fact> {
    let (before, after) = (excluded_by(before), excluded_by(after));
    let left_out = after.iter().filter(|name| !before.contains(name)).map(|name| weakened(name, LEFT_OUT));
    let back = before.iter().filter(|name| !after.contains(name));
    left_out.chain(back.map(|name| restored(name))).collect()
}

/// A setting starts at its word, and goes on through the lines that are indented under it.
fn excluded_by(config: &str) -> Vec<&str> {
    let (mut open, mut found) = (None, Vec::new());
    for line in config.lines() {
        let indent = line.len() - line.trim_start().len();
        let mut pieces = line.split([' ', '=', '"', '\'', ',', '<', '>', '[', ']', '(', ')']).peekable();
        open = open.filter(|open| indent > *open);
        if open.is_none() {
            open = pieces.find(|piece| names::has(piece, CONFIG_WORDS)).map(|_| indent);
        }
        found.extend(pieces.filter_map(last_name).take(MOST));
    }
    found
}

/// The tests that the options of a run leave out.
pub fn of_options(run: &Run) -> Vec<Fact> {
    let args = run.words();
    let values = args.iter().enumerate().filter_map(|(at, arg)| {
        let (option, value) = arg.split_once('=').or_else(|| Some((arg, args.get(at + 1)?)))?;
        let is_negation =
            NEGATIONS.iter().any(|not| value.starts_with(not) || (not.len() > 1 && value.contains(not)))
                || value.contains('!')
                || args.iter().any(|arg| arg == "--invert");
        (among(option, EXCLUDING) || (among(option, super::scope::BY_NAME) && is_negation)).then_some(value)
    });
    let names = values.flat_map(|value| value.split([' ', '|', ','])).filter_map(last_name);
    names.take(MOST).map(|name| weakened(name, LEFT_OUT)).collect()
}

/// The most telling name in a path or a pattern: `test_total` in `tests/test_cart.py::test_total`.
fn last_name(pattern: &str) -> Option<&str> {
    const COMMON: &str = "not and test tests spec specs src lib java php tsx jsx exs true false exclude file";
    let mut names = pattern.rsplit(|c: char| !c.is_alphanumeric() && c != '_');
    names.find(|name| name.len() > 2 && !among(name, COMMON))
}
