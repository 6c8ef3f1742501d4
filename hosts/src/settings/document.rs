//! Editing JSON that a person keeps. Each edit is one splice in the file's own style, so that removing what
//! was appended gives back the very same bytes. A formatter, even a careful one, cannot promise that.

use std::ops::Range;

use anyhow::{Context, Result, anyhow};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ast};
use serde::Serialize;
use serde_json::Value;
use serde_json::ser::{PrettyFormatter, Serializer};

use crate::json::mend;

/// JSON, which may have comments. A value is named by its path of keys and indices.
#[derive(Debug)]
pub(crate) struct Document {
    text: String,
}

/// Where a value stands in the text, and each of its members with its key.
struct Spans {
    whole: Range<usize>,
    members: Vec<Range<usize>>,
}

/// Reads strict JSON. An error starts with its line.
///
/// Claude Code keeps clipped text in `.claude.json`, and that can end in half a character.
pub(crate) fn parse(text: &str) -> Result<Value> {
    serde_json::from_str(&mend(text)).map_err(|error| {
        let message = error.to_string();
        anyhow!("line {}: {}", error.line(), message.split(" at line ").next().unwrap_or_default())
    })
}

/// `text` with a space for each byte of its comments, so that all else keeps its place.
pub(crate) fn without_comments(text: &str) -> String {
    let (mut bare, mut scanner) = (text.to_owned(), Scanner::new(text, &Default::default()));
    while let Ok(Some(token)) = scanner.scan() {
        if matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)) {
            let range = scanner.token_start()..scanner.token_end();
            let blank: String =
                text[range.clone()].bytes().map(|it| if it == b'\n' { '\n' } else { ' ' }).collect();
            bare.replace_range(range, &blank);
        }
    }
    bare
}

impl Document {
    /// `text` after a `change`. A blank one is an empty object.
    pub fn edit(text: &str, change: impl FnOnce(&mut Self) -> Result<()>) -> Result<String> {
        let mut document = Self { text: if text.trim().is_empty() { "{}\n" } else { text }.to_owned() };
        parse(&without_comments(&document.text))?;
        change(&mut document).map(|()| document.text)
    }

    /// The value at `path`, if there is one.
    pub fn get(&self, path: &[&str]) -> Option<Value> {
        self.source(path).and_then(|source| parse(&without_comments(source))).ok()
    }

    /// The value at `path`, as written.
    pub fn source(&self, path: &[&str]) -> Result<&str> {
        Ok(&self.text[self.spans(path)?.whole])
    }

    pub fn line(&self, path: &[&str]) -> Result<usize> {
        Ok(self.text[..self.spans(path)?.whole.start].split('\n').count())
    }

    pub fn len(&self, path: &[&str]) -> Result<usize> {
        Ok(self.spans(path)?.members.len())
    }

    /// Adds a last member to the object (with a `key`) or array at `path`.
    pub fn append(&mut self, path: &[&str], key: Option<&str>, value: &impl Serialize) -> Result<()> {
        let Spans { whole, members } = self.spans(path)?;
        let (range, comma, before, after) = match members.last() {
            Some(last) => (last.end..last.end, ",", self.break_before(last.start), String::new()),
            None if self.is_one_line() => (whole.start + 1..whole.end - 1, "", String::new(), String::new()),
            None => {
                let outer = format!("{}{}", self.newline(), self.indent_at(whole.start));
                (whole.start + 1..whole.end - 1, "", format!("{outer}{}", self.step()), outer)
            }
        };
        let key = key.map(|key| format!("{}: ", Value::from(key))).unwrap_or_default();
        let value = self.render(value, &before)?;
        self.text.replace_range(range, &format!("{comma}{before}{key}{value}{after}"));
        Ok(())
    }

    pub fn replace(&mut self, path: &[&str], value: &impl Serialize) -> Result<()> {
        let start = self.spans(path)?.whole.start;
        self.replace_source(path, &self.render(value, &self.break_before(start))?)
    }

    pub fn replace_source(&mut self, path: &[&str], source: &str) -> Result<()> {
        self.text.replace_range(self.spans(path)?.whole, source);
        Ok(())
    }

    /// Removes the member at `path` with its comma. It must not be its parent's only one.
    pub fn remove(&mut self, path: &[&str]) -> Result<()> {
        let (end, siblings) = (self.spans(path)?.whole.end, self.spans(&path[..path.len() - 1])?.members);
        let range = match siblings.iter().position(|member| member.end == end) {
            Some(0) => siblings.get(1).map(|next| siblings[0].start..next.start),
            index => index.map(|index| siblings[index - 1].end..end),
        };
        self.text.replace_range(range.context("cannot remove an only member")?, "");
        Ok(())
    }

    fn spans(&self, path: &[&str]) -> Result<Spans> {
        let text = mend(&self.text);
        let root = jsonc_parser::parse_to_ast(&text, &Default::default(), &Default::default())?.value;
        let value =
            root.as_ref().and_then(|root| path.iter().try_fold(root, |value, step| child(value, step)));
        let value = value.with_context(|| format!("there is no `{}`", path.join(".")))?;
        let span = |range: jsonc_parser::common::Range| range.start..range.end;
        let members = match value {
            ast::Value::Object(object) => object.properties.iter().map(|member| span(member.range)).collect(),
            ast::Value::Array(array) => array.elements.iter().map(|member| span(member.range())).collect(),
            _ => Vec::new(),
        };
        Ok(Spans { whole: span(value.range()), members })
    }

    /// `value` on one line, or on several that each start with `line_break`.
    fn render(&self, value: &impl Serialize, line_break: &str) -> Result<String> {
        if line_break.is_empty() {
            return Ok(serde_json::to_string(value)?);
        }
        let (mut json, style) = (Vec::new(), PrettyFormatter::with_indent(self.step().as_bytes()));
        value.serialize(&mut Serializer::with_formatter(&mut json, style))?;
        Ok(String::from_utf8(json)?.replace('\n', line_break))
    }

    /// The line break and indent before `offset`, or nothing if it is in the middle of a line.
    fn break_before(&self, offset: usize) -> String {
        let starts_line = self.text[..offset].trim_end_matches([' ', '\t']).ends_with('\n');
        if starts_line { format!("{}{}", self.newline(), self.indent_at(offset)) } else { String::new() }
    }

    fn indent_at(&self, offset: usize) -> &str {
        indent(self.text[..offset].rsplit('\n').next().unwrap_or_default())
    }

    fn step(&self) -> &str {
        self.text.lines().map(indent).find(|indent| !indent.is_empty()).unwrap_or("  ")
    }

    fn newline(&self) -> &str {
        if self.text.contains("\r\n") { "\r\n" } else { "\n" }
    }

    fn is_one_line(&self) -> bool {
        self.text.contains('"') && !self.text.trim().contains('\n')
    }
}

fn child<'a, 'text>(value: &'a ast::Value<'text>, step: &str) -> Option<&'a ast::Value<'text>> {
    match value {
        // Of two members with one key, the last counts.
        ast::Value::Object(object) => {
            object.properties.iter().rfind(|member| member.name.as_str() == step).map(|member| &member.value)
        }
        ast::Value::Array(array) => array.elements.get(step.parse::<usize>().ok()?),
        _ => None,
    }
}

fn indent(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}
