//! A project's settings, whichever format they are written in.

use std::path::Path;

use serde_json::Value;

use crate::DEPTH_LIMIT;

/// The `text` of a `file` in TOML, YAML or JSON, which may have comments.
pub fn parse(file: &Path, text: &str) -> Option<Value> {
    let text = text.trim_start_matches('\u{feff}');
    match file.extension().and_then(|ending| ending.to_str()) {
        Some("toml") => toml::from_str(text).ok(),
        Some("yml" | "yaml") => Some(yaml(text)),
        _ => jsonc_parser::parse_to_serde_value(text, &Default::default()).ok(),
    }
}

/// A line's indent, and the rest of it.
type Indented<'a> = (usize, &'a str);

/// Only the plain YAML that lists of tasks and of packages are written in: nested keys, lists and blocks of text.
fn yaml(text: &str) -> Value {
    let lines = text.lines().map(|line| (line.len() - line.trim_start().len(), line.trim()));
    block(&lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')).collect::<Vec<_>>(), 0)
}

fn block(mut lines: &[Indented], depth: usize) -> Value {
    let (mut items, mut fields) = (Vec::new(), serde_json::Map::new());
    while let [(indent, line), rest @ ..] = lines
        && depth < DEPTH_LIMIT
    {
        let item = line.strip_prefix("- ").map(str::trim_start);
        // A list may be level with its key.
        let is_below = |(at, next): &&Indented| {
            at > indent || (at == indent && item.is_none() && next.starts_with("- "))
        };
        let (below, after) = rest.split_at(rest.iter().take_while(is_below).count());
        match (item, entry(item.unwrap_or(line))) {
            (Some(item), Some(_)) => {
                let first = (indent + line.len() - item.len(), item);
                items.push(block(&[&[first], below].concat(), depth + 1));
            }
            (Some(item), None) => items.push(value(item, below, depth)),
            (None, entry) => {
                fields.extend(entry.map(|(key, text)| (unquoted(key), value(text, below, depth))))
            }
        }
        lines = after;
    }
    if items.is_empty() { fields.into() } else { items.into() }
}

fn entry(line: &str) -> Option<(&str, &str)> {
    let (key, text) = line.split_once(": ").or_else(|| Some((line.strip_suffix(':')?, "")))?;
    (!key.contains(' ')).then_some((key, text.trim()))
}

fn value(text: &str, below: &[Indented], depth: usize) -> Value {
    let joined = |glue| below.iter().map(|(_, line)| *line).collect::<Vec<_>>().join(glue).into();
    match text.chars().next() {
        None | Some('#') => block(below, depth + 1),
        Some('|') => joined("\n"),
        Some('>') => joined(" "),
        Some('[') if text.ends_with(']') => {
            text[1..text.len() - 1].split(',').map(str::trim).map(unquoted).collect()
        }
        _ => unquoted(text).into(),
    }
}

fn unquoted(text: &str) -> String {
    let text = text.split(" #").next().unwrap_or_default().trim_end();
    let inside = |quote| text.strip_prefix(quote)?.strip_suffix(quote);
    let single = || inside('\'').map(|text| text.replace("''", "'"));
    inside('"').map(|text| text.replace("\\\"", "\"")).or_else(single).unwrap_or_else(|| text.to_owned())
}
