//! Every glob: the shell's braces and wildcards, and paths as in `.gitignore`. In a shell pattern,
//! a backslash makes the next character plain.

use std::path::Path;

use base::effect::{UNKNOWN, is_known};
use regex_lite::{Regex, RegexBuilder};

/// The most words that one word's braces may make.
const BRACE_LIMIT: usize = 4_096;
const MOST_ALTERNATIVES: usize = 100;
/// Matching a path backtracks at each one.
const MOST_STARS: usize = 12;

/// Whether `text` matches `pattern`, with `*` matching any character, `/` included.
pub fn matches(pattern: &str, text: &str) -> bool {
    if !pattern.contains(['?', '[', '(', '\\']) {
        return matches_stars(pattern, text);
    }
    Matcher::new(pattern).matches(text)
}

/// The same where only `*` is special, which needs nothing compiled.
pub(crate) fn matches_stars(pattern: &str, word: &str) -> bool {
    let Some((start, rest)) = pattern.split_once('*') else { return pattern == word };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = word.strip_prefix(start).and_then(|word| word.strip_suffix(end));
    let past = |left: &'_ str| {
        middle.split('*').try_fold(left, |left, part| Some(left.split_once(part)?.1)).is_some()
    };
    inner.is_some_and(past)
}

/// A regular expression that a command gives, if all of it is known and it is of a sensible size.
pub fn regex(pattern: &str, any_case: bool) -> Option<Regex> {
    let built = RegexBuilder::new(pattern).case_insensitive(any_case).size_limit(1 << 18).build();
    built.ok().filter(|_| is_known(pattern))
}

/// Whether `text` matches one of `patterns`.
pub fn matches_any(patterns: &[String], text: &str) -> bool {
    patterns.iter().any(|pattern| matches(pattern, text))
}

/// A glob for paths, as `.gitignore` reads one, with braces too.
#[derive(Debug)]
pub struct PathGlob(Vec<glob::Pattern>);

impl PathGlob {
    /// A part with a [fault](Self::fault) matches nothing.
    pub fn new(glob: &str) -> Self {
        let mut globs = Self::alternatives(glob);
        globs.retain(|glob| glob.matches('*').count() <= MOST_STARS);
        // Web frameworks put brackets in names, as in `app/[id]/page.tsx`.
        let plain: Vec<_> =
            globs.iter().filter(|it| it.contains('[')).map(|it| it.replace('[', "[[]")).collect();
        Self(globs.iter().chain(&plain).filter_map(|glob| glob::Pattern::new(glob).ok()).collect())
    }

    /// `path` is relative to the folder that the glob is read from.
    pub fn matches(&self, path: &Path) -> bool {
        let options = glob::MatchOptions { require_literal_separator: true, ..glob::MatchOptions::new() };
        self.0.iter().any(|pattern| pattern.matches_path_with(path, options))
    }

    /// A glob without its braces, each part relative to a top. A name with no folder matches at any depth.
    pub fn alternatives(glob: &str) -> Vec<String> {
        let spell = |glob: String| {
            let depth = if glob.trim_end_matches('/').contains('/') { None } else { Some("**".to_owned()) };
            let parts = glob.split('/').filter(|part| !matches!(*part, "" | "."));
            let parts =
                parts.map(|part| if part == "**" { part.to_owned() } else { part.replace("**", "*") });
            depth.into_iter().chain(parts).collect::<Vec<_>>().join("/")
        };
        braces(glob.trim().to_owned()).into_iter().map(spell).collect()
    }

    pub fn fault(glob: &str) -> Option<String> {
        let alternatives = Self::alternatives(glob);
        if alternatives.len() > MOST_ALTERNATIVES || !alternatives.iter().all(|glob| is_known(glob)) {
            return Some(format!("the braces of `{glob}` make over {MOST_ALTERNATIVES} globs"));
        }
        if alternatives.iter().any(|glob| glob.matches('*').count() > MOST_STARS) {
            return Some(format!("`{glob}` has too many `*` to be matched quickly"));
        }
        let error = alternatives.iter().find_map(|glob| glob::Pattern::new(glob).err())?;
        Some(format!("`{glob}` is not a glob: {}", error.msg))
    }
}

/// A pattern made ready for many texts.
#[derive(Debug)]
pub(super) struct Matcher {
    alternatives: Vec<glob::Pattern>,
    negated: bool,
}

impl Matcher {
    /// The extended forms `!(a|b)` and `@(a|b)` are understood when they are the whole pattern.
    pub(super) fn new(pattern: &str) -> Self {
        let group = |open| pattern.strip_prefix(open)?.strip_suffix(')');
        let alternatives = match group("!(").or(group("@(")) {
            Some(group) => group.split('|').map(compile).collect(),
            None => vec![compile(pattern)],
        };
        Self { alternatives, negated: group("!(").is_some() }
    }

    pub(super) fn matches(&self, text: &str) -> bool {
        self.alternatives.iter().any(|pattern| pattern.matches(text)) != self.negated
    }
}

fn compile(pattern: &str) -> glob::Pattern {
    let mut spelled = String::new();
    for (c, special) in characters(pattern) {
        match c {
            '*' if special && spelled.ends_with('*') => {}
            '^' if special && spelled.ends_with('[') => spelled.push('!'),
            '*' | '?' | '[' | ']' if !special => spelled.extend(['[', c, ']']),
            _ => spelled.push(c),
        }
    }
    let plain = |_| glob::Pattern::new(&glob::Pattern::escape(&unescape(pattern)));
    glob::Pattern::new(&spelled).or_else(plain).unwrap_or_default()
}

/// Each character, and whether it keeps its special meaning.
pub(super) fn characters(pattern: &str) -> impl Iterator<Item = (char, bool)> {
    let mut chars = pattern.chars();
    std::iter::from_fn(move || match chars.next()? {
        '\\' => Some((chars.next().unwrap_or('\\'), false)),
        c => Some((c, true)),
    })
}

pub(super) fn is_wild(pattern: &str) -> bool {
    characters(pattern).any(|(c, special)| special && matches!(c, '*' | '?' | '[' | '('))
}

/// Adds `text` to `pattern`, with each of the `special` characters made plain.
pub(super) fn push_escaped(pattern: &mut String, text: &str, special: &str) {
    for c in text.chars() {
        if c == '\\' || special.contains(c) {
            pattern.push('\\');
        }
        pattern.push(c);
    }
}

/// A pattern that matches `text` alone.
pub(super) fn escape(text: &str) -> String {
    let mut pattern = String::with_capacity(text.len());
    push_escaped(&mut pattern, text, "*?[]({},~");
    pattern
}

pub(super) fn unescape(pattern: &str) -> String {
    characters(pattern).map(|(c, _)| c).collect()
}

/// Expands `{a,b}` and `{1..3}`. Past the limit, the word is unknown from its first brace on.
pub fn braces(pattern: String) -> Vec<String> {
    let Some(first) = pattern.find('{') else { return vec![pattern] };
    let too_many = vec![format!("{}{UNKNOWN}", &pattern[..first])];
    let (mut done, mut waiting, mut size) = (Vec::new(), vec![pattern], 0);
    while let Some(word) = waiting.pop() {
        let Some((open, close, items)) = brace_group(&word) else {
            done.push(word);
            continue;
        };
        size += items.len() * word.len();
        if done.len() + waiting.len() + items.len() > BRACE_LIMIT || size > BRACE_LIMIT << 10 {
            return too_many;
        }
        waiting
            .extend(items.iter().rev().map(|item| format!("{}{item}{}", &word[..open], &word[close + 1..])));
    }
    done
}

/// The outermost of the first braces that expand: where they open and close, and their items.
fn brace_group(word: &str) -> Option<(usize, usize, Vec<String>)> {
    let mut open: Vec<Vec<usize>> = Vec::new();
    let mut found = None;
    let mut bytes = word.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match (byte, open.last_mut()) {
            (b'\\', _) => drop(bytes.next()),
            (b'{', _) => open.push(vec![at]),
            (b',', Some(cuts)) => cuts.push(at),
            (b'}', Some(cuts)) => {
                cuts.push(at);
                let items: Vec<_> = cuts.windows(2).map(|cut| &word[cut[0] + 1..cut[1]]).collect();
                let items = match items[..] {
                    [only] => sequence(only),
                    _ => Some(items.into_iter().map(str::to_owned).collect()),
                };
                found = items.map(|items| (cuts[0], at, items)).or(found);
                open.pop();
                if open.is_empty() && found.is_some() {
                    break;
                }
            }
            _ => {}
        }
    }
    found
}

fn sequence(range: &str) -> Option<Vec<String>> {
    let mut bounds = range.get(..range.len().min(64))?.split("..");
    let (from, to) = (bounds.next()?, bounds.next()?);
    let step = bounds.next().map_or(Some(1), |step| step.trim_start_matches('-').parse().ok())?;
    let letter = |text: &str| text.parse::<char>().ok().filter(char::is_ascii_alphabetic).map(|c| c as i64);
    let letters = letter(from).zip(letter(to));
    let (start, end) = letters.or_else(|| from.parse::<i64>().ok().zip(to.parse().ok()))?;
    let width = if from.starts_with('0') { from.len() } else { 0 };
    let offsets = (0..=start.abs_diff(end)).step_by(usize::max(step, 1)).take(BRACE_LIMIT + 1);
    let toward = if start <= end { i64::saturating_add_unsigned } else { i64::saturating_sub_unsigned };
    let values = offsets.map(|offset| toward(start, offset));
    let spell = |value: i64| {
        if letters.is_some() { char::from(value as u8).into() } else { format!("{value:0width$}") }
    };
    Some(values.map(spell).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn braces_nest_count_and_leave_the_rest() {
        let expand = |word: &str| braces(word.to_owned()).join(" ");
        assert_eq!(expand("s/{a,b/{c,d}}"), "s/a s/b/c s/b/d");
        assert_eq!(expand("f{01..05..2}{,.bak}"), "f01 f01.bak f03 f03.bak f05 f05.bak");
        assert_eq!(expand(r"stash@{0} {} \{a,b}"), r"stash@{0} {} \{a,b}");
        assert_eq!(expand("tmp/{1..999999999}"), "tmp/\0");
        assert_eq!(expand("{-9223372036854775808..0..9223372036854775808}"), "-9223372036854775808 0");
    }

    #[test]
    fn wildcards_match_like_the_shell() {
        assert!(matches("*.[ch]", "a/b.c") && matches("[^a]**", "bc") && matches(r"a\*", "a*"));
        assert!(!matches(r"a\*?", "abc") && !matches("!(dist|*.md)", "a.md") && matches("[", "["));
    }
}
