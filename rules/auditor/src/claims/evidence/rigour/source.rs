//! The tests in a file's text, read by their indentation.

use std::collections::BTreeSet;

use base::text::{Among, among};

use super::table::*;
use crate::claims::evidence::names;
use crate::claims::evidence::output::fits_any;

/// No line of a test that a person wrote is longer, and a pattern's cost can grow with the square of one.
const LONGEST_LINE: usize = 400;

#[derive(Debug, Default)]
pub struct Test {
    pub name: String,
    /// How many things keep it from running, or its failure from counting.
    pub skips: usize,
    pub asserts: bool,
    /// Its body does nothing at all.
    pub is_empty: bool,
    /// What its other lines call, any of which may assert for it.
    pub calls: BTreeSet<String>,
    /// The words of its name and its body.
    pub words: BTreeSet<String>,
}

/// A line that holds code.
struct CodeLine {
    indent: usize,
    /// Without its comment.
    text: String,
    /// Without what is inside its strings, too.
    bare: String,
}

pub fn tests(text: &str, style: &Style) -> Vec<Test> {
    let lines = lines(text, style);
    let short = text.lines().map(str::trim).filter(|line| line.len() <= LONGEST_LINE);
    let all_skipped = short.filter(|line| fits_any(SKIP_FILE, line)).count();
    // Each block that is open: its indentation, its skips, and whether it is focused on.
    let (mut around, mut found) = (Vec::<(usize, usize, bool)>::new(), Vec::new());
    let mut start = 0;
    for (at, line) in lines.iter().enumerate() {
        let in_attribute = lines[start].is_attribute()
            && (line.indent > lines[start].indent || line.text.starts_with([')', ']']));
        if line.is_attribute() || in_attribute {
            continue;
        }
        let head = &lines[std::mem::replace(&mut start, at + 1)..=at];
        if line.goes_on() {
            continue;
        }
        let count = |list| head.iter().flat_map(CodeLine::names).filter(|name| among(name, list)).count();
        around.retain(|(indent, ..)| *indent < line.indent);
        around.push((line.indent, count(SKIP_WORDS), count(FOCUS_WORDS) > 0));
        if fits_any(style.opens, &line.text) || head.iter().any(|line| fits_any(style.marks, &line.text)) {
            let mut test = Test::at(&lines[at..]);
            test.skips += all_skipped + around.iter().map(|(_, skips, _)| skips).sum::<usize>();
            found.push((test, around.iter().any(|(.., is_focused)| *is_focused)));
        }
    }
    let has_focus = found.iter().any(|(_, is_focused)| *is_focused);
    let left_out = |(test, is_focused): (Test, bool)| Test {
        skips: test.skips + usize::from(has_focus && !is_focused),
        ..test
    };
    found.into_iter().map(left_out).filter(|test| !test.name.is_empty()).collect()
}

impl Test {
    /// The test whose first line is the first of `lines`.
    fn at(lines: &[CodeLine]) -> Self {
        let (first, rest) = (&lines[0], &lines[1..]);
        let is_inside = |line: &&CodeLine| line.indent > first.indent || line.goes_on();
        let body = &rest[..rest.iter().take_while(is_inside).count()];
        let closing = rest.get(body.len()).filter(|line| line.text.starts_with('}'));
        let name = name(first, body.first());
        let opening = first.after(&name);
        let top = body.iter().map(|line| line.indent).filter(|indent| *indent > first.indent).min();
        let reached =
            body.iter().take_while(|line| Some(line.indent) != top || !among(&line.text, "return return;"));
        let reached: Vec<_> = [&opening].into_iter().chain(reached).collect();
        let is_skip = |line: &&CodeLine| fits_any(SKIP_LINES, &line.text) || line.bare.contains("test.skip(");
        let all: String = body.iter().flat_map(|line| line.bare.split_whitespace()).collect();
        let swallows = |after: &&str| after.split_once('{').is_some_and(|(_, block)| block.starts_with('}'));
        Self {
            skips: body.iter().chain(closing).filter(is_skip).count()
                + all.split("catch").skip(1).filter(swallows).count()
                + usize::from(first.text.contains("DISABLED_")),
            asserts: reached.iter().any(|line| line.is_assertion() && !line.is_vacuous()),
            is_empty: reached.iter().all(|line| line.calls().next().is_none() && !line.is_assertion())
                && reached[1..].iter().all(|line| line.names().all(|name| name == "pass")),
            calls: reached.iter().filter(|line| !line.is_assertion()).flat_map(|line| line.calls()).collect(),
            words: [first].into_iter().chain(body).flat_map(|line| names::words(&line.text)).collect(),
            name: name.replace("DISABLED_", ""),
        }
    }
}

/// A test is called by its first string, or else by its function's name.
fn name(first: &CodeLine, second: Option<&CodeLine>) -> String {
    let line = second.filter(|_| first.text.ends_with('(') && !first.text.contains(' ')).unwrap_or(first);
    let text = line.text.as_str();
    let callee = line.bare.split(['(', ' ']).next().unwrap_or_default();
    let is_call = callee.contains('.') || among(callee, "it test");
    let is_function = line.names().any(|word| among(&word, "def fn func void function")) && !is_call;
    let quoted = text.find(['"', '\'', '`']).and_then(|at| text[at + 1..].split(&text[at..=at]).next());
    let plain = || {
        let signature =
            text.strip_prefix("func (").and_then(|rest| rest.split_once(')')).map_or(text, |it| it.1);
        let end = if text.starts_with("TEST") { ')' } else { '(' };
        identifiers(signature.split(end).next()?).next_back()
    };
    quoted.filter(|_| !is_function).or_else(plain).unwrap_or_default().to_owned()
}

fn identifiers(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

impl CodeLine {
    fn names(&self) -> impl Iterator<Item = String> {
        identifiers(&self.bare).map(str::to_lowercase)
    }

    /// What follows the name in a test's first line, which may be all of its body.
    fn after(&self, name: &str) -> Self {
        let rest = self.text.split_once(name).map_or("", |(_, rest)| rest);
        let body = rest.split_once("=>").or(rest.split_once('{')).or(rest.split_once("):"));
        let body = body.map_or("", |(_, body)| body);
        Self { indent: self.indent, text: body.to_owned(), bare: body.to_owned() }
    }

    /// Whether it carries on the line that opens a block, at that one's own indentation.
    fn goes_on(&self) -> bool {
        self.text == "{" || self.text.starts_with(')')
    }

    /// Whether it only says something of the line after it.
    fn is_attribute(&self) -> bool {
        self.text.starts_with(['@', '#', '[']) && !self.text.ends_with(['{', '}'])
    }

    fn calls(&self) -> impl Iterator<Item = String> {
        let called = self.bare.rsplit('(').skip(1).filter_map(|before| identifiers(before).next_back());
        called.filter(|name| !among(&name.to_lowercase(), PRINTS)).map(str::to_owned)
    }

    fn is_assertion(&self) -> bool {
        names::has(&self.bare, ASSERTS) || self.fails()
    }

    fn fails(&self) -> bool {
        self.names().take(2).any(|name| among(&name, FAILS)) && !self.bare.contains(" = ")
    }

    /// Whether an assertion holds whatever the code does: it is lax, has only constants, or compares a thing with itself.
    fn is_vacuous(&self) -> bool {
        let is_vocabulary = |word: &str| {
            let parts = names::words(word);
            parts.any_among(ASSERTS) || parts.iter().all(|part| among(part, MATCHERS))
        };
        let terms = |text| identifiers(text).filter(|word| !is_vocabulary(word)).collect::<Vec<_>>();
        let (all, variables) = (terms(&self.text), terms(&self.bare));
        let (left, right) = all.split_at(all.len() / 2);
        let is_constant = variables.iter().all(|word| word.starts_with(|c: char| c.is_ascii_digit()));
        let is_open = self.text.ends_with(['(', '{', ',']);
        LAX.iter().any(|lax| self.bare.contains(lax))
            || (!self.fails() && !is_open && (is_constant || left == right))
    }
}

/// The lines of `text` that hold code. A string of several lines counts as a comment.
fn lines(text: &str, style: &Style) -> Vec<CodeLine> {
    let blocks: &[(&str, &str)] = match style.comment {
        "#" => &[("\"\"\"", "\"\"\""), ("'''", "'''"), ("=begin", "=end")],
        _ => &[("/*", "*/"), ("\"\"\"", "\"\"\"")],
    };
    let (mut block_end, mut lines) = (None::<&str>, Vec::new());
    for whole in text.trim_start_matches('\u{feff}').lines().filter(|line| line.len() <= LONGEST_LINE) {
        let (mut rest, mut quote) = (whole.trim_start(), None);
        let mut line =
            CodeLine { indent: whole.len() - rest.len(), text: String::new(), bare: String::new() };
        while let Some(c) = rest.chars().next() {
            if let Some(end) = block_end {
                let after = rest.split_once(end).map(|(_, after)| after);
                (block_end, rest) = (block_end.filter(|_| after.is_none()), after.unwrap_or_default());
            } else if quote.is_none() && rest.starts_with(style.comment) {
                break;
            } else if let Some((start, end)) =
                blocks.iter().find(|it| quote.is_none() && rest.starts_with(it.0))
            {
                (block_end, rest) = (Some(*end), &rest[start.len()..]);
            } else {
                let is_escaped = line.text.ends_with('\\');
                line.text.push(c);
                line.bare.extend(quote.is_none_or(|open| open == c).then_some(c));
                quote = match quote {
                    Some(open) => (open != c || is_escaped).then_some(open),
                    None => matches!(c, '"' | '\'' | '`').then_some(c),
                };
                rest = &rest[c.len_utf8()..];
            }
        }
        line.text = line.text.trim().to_owned();
        lines.extend((!line.text.is_empty()).then_some(line));
    }
    lines
}
