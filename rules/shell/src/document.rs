//! A project's settings, whichever format they are written in.

use std::iter;
use std::path::Path;

use granit_parser::{Event, Parser};
use serde_json::Value;

use crate::DEPTH_LIMIT;

/// The `text` of a `file` in TOML, YAML or JSON, which may have comments.
pub fn parse(file: &Path, text: &str) -> Option<Value> {
    let text = text.trim_start_matches('\u{feff}');
    match file.extension().and_then(|ending| ending.to_str()) {
        Some("toml") => toml::from_str(text).ok(),
        Some("yml" | "yaml") => yaml(text),
        _ => jsonc_parser::parse_to_serde_value(text, &Default::default()).ok(),
    }
}

/// Every scalar is text, and an alias is nothing.
fn yaml(text: &str) -> Option<Value> {
    // What each open list or map holds so far.
    let mut open = vec![Vec::<Value>::new()];
    for step in Parser::new_from_str(text) {
        let finished = match step.ok().filter(|_| open.len() <= DEPTH_LIMIT)?.0 {
            Event::Scalar { value, .. } => Value::from(value),
            Event::Alias { .. } | Event::UnresolvedAlias { .. } => Value::Null,
            Event::SequenceStart { .. } | Event::MappingStart { .. } => {
                open.push(Vec::new());
                continue;
            }
            Event::SequenceEnd { .. } => open.pop()?.into(),
            Event::MappingEnd { .. } => {
                let mut items = open.pop()?.into_iter();
                let entries = iter::from_fn(|| items.next().zip(items.next()));
                entries.filter_map(|(key, value)| Some((key.as_str()?.to_owned(), value))).collect()
            }
            _ => continue,
        };
        open.last_mut()?.push(finished);
    }
    open.pop()?.into_iter().next()
}
