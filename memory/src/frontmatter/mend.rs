//! Turns what people type into YAML, line for line, by quoting each value that is plainly text.
//!
//! `description: Use when: x`, `globs: *.ts,*.tsx` and `content: "\bTODO\b"` are all clear to a reader, and
//! all wrong to a YAML parser.

use base::text::among;

pub(super) fn mend(head: &str) -> String {
    let mut mended = String::with_capacity(head.len() * 2);
    let mut lines = head.lines().peekable();
    while let Some(line) = lines.next() {
        let TypedLine { lead, key, depth, value } = TypedLine::of(line);
        let deeper = |next: &&str| next.trim().is_empty() || indent(next) > depth;
        mended.push_str(&lead);
        match ValueForm::of(key, value) {
            ValueForm::Absent => {}
            ValueForm::Verbatim => mended.push_str(&quoted(unquoted(value))),
            ValueForm::Block => {
                mended.push_str(value);
                mended.extend(std::iter::from_fn(|| lines.next_if(deeper)).flat_map(|line| ["\n", line]));
            }
            ValueForm::Delimited => {
                let mut whole = value.to_owned();
                let continues = |next: &&str| deeper(next) || next.trim_start().starts_with([']', '}']);
                while end_of_delimited(&whole).is_none()
                    && let Some(next) = lines.next_if(continues)
                {
                    whole.extend(["\n ", &next.replace('\t', "  ")]);
                }
                mended.push_str(&delimited(&whole));
            }
            ValueForm::Plain => {
                let mut words = vec![without_comment(value)];
                let continues = |next: &&str| deeper(next) && !starts_with_field(next.trim());
                words.extend(std::iter::from_fn(|| lines.next_if(continues)).map(without_comment));
                let folded = words.len() - 1;
                words.retain(|part| !part.is_empty());
                mended.extend([quoted(&words.join(" ")), "\n".repeat(folded)]);
            }
        }
        mended.push('\n');
    }
    mended
}

struct TypedLine<'a> {
    /// The indent, dash and key.
    lead: String,
    key: &'a str,
    /// Lines indented further than this belong to the value.
    depth: usize,
    value: &'a str,
}

impl<'a> TypedLine<'a> {
    fn of(line: &'a str) -> Self {
        let (depth, text) = (indent(line), line.trim());
        let margin = " ".repeat(depth);
        if let Some(item) = text.strip_prefix("- ").map(str::trim_start) {
            return match field(item).filter(|_| starts_with_field(item)) {
                Some((key, value)) => {
                    Self { lead: format!("{margin}- {key}: "), key, depth: depth + 2, value }
                }
                None => Self { lead: format!("{margin}- "), key: "", depth, value: item },
            };
        }
        match field(text) {
            Some((key, value)) => Self { lead: format!("{margin}{key}: "), key, depth, value },
            None if depth > 0 && text != "-" => Self { lead: margin, key: "", depth: depth - 1, value: text },
            None => Self { lead: margin + text, key: "", depth, value: "" },
        }
    }
}

fn indent(line: &str) -> usize {
    let margin = line.chars().take_while(|c| [' ', '\u{a0}', '\t'].contains(c));
    margin.map(|blank| if blank == '\t' { 2 } else { 1 }).sum()
}

/// Splits `key: value`, or `key:value` if the key is one word.
pub(super) fn field(text: &str) -> Option<(&str, &str)> {
    if text.starts_with(['#', '[', '{']) {
        return None;
    }
    let from = if text.starts_with(['"', '\'']) { end_of_delimited(text)? } else { 0 };
    let colon = from + text[from..].find(':')?;
    let (key, value) = (text[..colon].trim_end(), &text[colon + 1..]);
    let spaced = value.is_empty() || value.starts_with([' ', '\t']);
    (spaced || is_word(key) && !value.starts_with("//")).then(|| (key, value.trim()))
}

fn starts_with_field(text: &str) -> bool {
    let key = text.split_once(": ").map(|(key, _)| key).or(text.strip_suffix(':'));
    key.is_some_and(is_word)
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_alphanumeric() || c == '_' || c == '-')
}

enum ValueForm {
    Absent,
    /// `|` or `>`, with the text on the lines below.
    Block,
    /// Quoted, or a list or map in brackets.
    Delimited,
    Plain,
    /// Text to the end of its line, whatever it holds.
    Verbatim,
}

impl ValueForm {
    fn of(key: &str, value: &str) -> Self {
        let ends_the_line = |end: usize| without_comment(&value[end..]).is_empty();
        let (key, end) = (key.to_ascii_lowercase(), end_of_delimited(value));
        let is_bracketed = value.starts_with('[') && end.is_some();
        let is_quoted = value.starts_with(['"', '\'']) && end.is_some_and(ends_the_line);
        match without_comment(value) {
            "|" | "|-" | "|+" | ">" | ">-" | ">+" => Self::Block,
            // hookify reads its regexes with no YAML parser.
            _ if key == "pattern" && !is_quoted && !value.is_empty() => Self::Verbatim,
            "" | "~" | "null" => Self::Absent,
            _ if is_bracketed && among(&key, "description instead") => Self::Plain,
            bare if is_bracketed && key == "content" && is_class(bare) => Self::Plain,
            _ if value.starts_with(['"', '\'', '[', '{']) && end.is_none_or(ends_the_line) => Self::Delimited,
            _ => Self::Plain,
        }
    }
}

/// A comment starts with a `#` that stands alone, so `see #12` keeps its number.
fn without_comment(value: &str) -> &str {
    let stands_alone = |at: &usize| {
        let blank = |c: Option<char>| c.is_none_or(char::is_whitespace);
        blank(value[..*at].chars().next_back()) && blank(value[at + 1..].chars().next())
    };
    value[..value.match_indices('#').map(|(at, _)| at).find(stands_alone).unwrap_or(value.len())].trim()
}

/// Whether `[…]` is a regex's class such as `[A-Z]`. A list has quotes, commas or words.
fn is_class(value: &str) -> bool {
    let has_word = value.split(|c: char| !c.is_ascii_alphabetic()).any(|letters| letters.len() > 2);
    !has_word && !value[1..].starts_with(['"', '\'']) && !value.contains(", ") && value != "[]"
}

fn unquoted(value: &str) -> &str {
    let inside = |quote| value.strip_prefix(quote)?.strip_suffix(quote);
    inside('"').or(inside('\'')).unwrap_or(value)
}

fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

/// Where the quote or bracket that `text` starts with is closed.
fn end_of_delimited(text: &str) -> Option<usize> {
    let (mut depth, mut quote, mut previous) = (0usize, None, ',');
    let mut chars = text.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        match (quote, c) {
            (Some('"'), '\\') => drop(chars.next()),
            (Some('\''), '\'') if chars.next_if(|(_, next)| *next == '\'').is_some() => {}
            (Some(open), _) if open == c => quote = None,
            (None, '"' | '\'') if "[{,:".contains(previous) => quote = Some(c),
            (None, '[' | '{') => depth += 1,
            (None, ']' | '}') => depth = depth.saturating_sub(1),
            _ => {}
        }
        if depth == 0 && quote.is_none() {
            return Some(at + c.len_utf8());
        }
        previous = if c.is_whitespace() { previous } else { c };
    }
    None
}

/// Quotes the items in brackets, and keeps the backslashes of a regex.
fn delimited(text: &str) -> String {
    let (mut mended, mut rest) = (String::new(), text);
    while let Some(c) = rest.chars().next() {
        let is_item = !c.is_whitespace() && !"\"'#[]{},:".contains(c);
        let end = match c {
            '"' | '\'' => end_of_delimited(rest).unwrap_or(rest.len()),
            '#' => rest.find('\n').unwrap_or(rest.len()),
            _ if is_item => end_of_item(rest),
            _ => c.len_utf8(),
        };
        let (token, after) = rest.split_at(end);
        mended.push_str(&match c {
            '"' => literal_backslashes(token),
            _ if is_item => quoted(token.trim_end()),
            _ => token.to_owned(),
        });
        rest = after;
    }
    mended
}

/// The end of an unquoted item in brackets. Those of `*.{ts,tsx}` are its own.
fn end_of_item(text: &str) -> usize {
    let mut depth = 0usize;
    let ends = |(at, c): &(usize, char)| {
        let outside = depth == 0;
        match c {
            '[' | '{' => depth += 1,
            ']' | '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
        *c == '\n' || outside && ("]},".contains(*c) || text[*at..].starts_with(": "))
    };
    text.char_indices().find(ends).map_or(text.len(), |(at, _)| at)
}

/// Only the escapes that people mean as escapes stay so: `\b` and `\d` belong to a regex.
fn literal_backslashes(text: &str) -> String {
    let mut mended = String::new();
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        let code = after.strip_prefix('u').and_then(|digits| digits.get(..4));
        let is_code = code.is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
        let kept = usize::from(is_code || after.starts_with(['\\', '"', 'n', 'r', 't', '/', '\n']));
        mended.extend([before, if kept == 1 { "\\" } else { "\\\\" }, &after[..kept]]);
        rest = &after[kept..];
    }
    mended + rest
}
