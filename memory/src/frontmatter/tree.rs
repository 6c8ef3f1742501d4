//! YAML as a tree of texts that remember their lines.

use granit_parser::{Event, Parser};

const DEPTH_LIMIT: usize = 8;

#[derive(Debug, Clone)]
pub(super) enum YamlValue {
    Text(String),
    List(Vec<YamlValue>),
    Map(Vec<YamlField>),
}

#[derive(Debug, Clone)]
pub(super) struct YamlField {
    pub key: String,
    pub line: usize,
    pub value: YamlValue,
}

/// A line, and what is wrong with it.
type LineFault = (usize, String);

/// Keys are the same whatever their case, and whether their words are joined by `_`, `-` or nothing.
pub(super) fn same_key(a: &str, b: &str) -> bool {
    fn letters(key: &str) -> impl Iterator<Item = char> {
        key.chars().filter(|c| !"_- ".contains(*c)).flat_map(char::to_lowercase)
    }
    letters(a).eq(letters(b))
}

/// The entries of `yaml`, which has `offset` lines above it in its file.
pub(super) fn parse(yaml: &str, offset: usize) -> Result<Vec<YamlField>, LineFault> {
    // Each open list or map, with the line that it starts on and what it holds so far.
    let mut open: Vec<(usize, Vec<(usize, YamlValue)>)> = vec![(offset, Vec::new())];
    for step in Parser::new_from_str(yaml) {
        let (event, span) = step.map_err(|error| {
            let line = error.marker().line().min(yaml.lines().count());
            (offset + line, format!("expected `name: value` ({})", error.info()))
        })?;
        let line = offset + span.start.line();
        let finished = match event {
            Event::Scalar { .. } if span.is_empty() => (line, YamlValue::Text(String::new())),
            Event::Scalar { value, .. } => (line, YamlValue::Text(value.into_owned())),
            Event::SequenceStart { .. } | Event::MappingStart { .. } if open.len() > DEPTH_LIMIT => {
                return Err((line, format!("nested more than {DEPTH_LIMIT} deep")));
            }
            Event::SequenceStart { .. } | Event::MappingStart { .. } => {
                open.push((line, Vec::new()));
                continue;
            }
            Event::SequenceEnd { .. } => {
                let (line, items) = open.pop().unwrap_or_default();
                (line, YamlValue::List(items.into_iter().map(|(_, item)| item).collect()))
            }
            Event::MappingEnd { .. } => {
                let (line, items) = open.pop().unwrap_or_default();
                (line, YamlValue::Map(pair_up(items)?))
            }
            _ => continue,
        };
        if let Some((_, items)) = open.last_mut() {
            items.push(finished);
        }
    }
    match open.pop().and_then(|(_, mut top)| top.pop()) {
        None => Ok(Vec::new()),
        Some((_, YamlValue::Map(entries))) => Ok(entries),
        Some((line, _)) => Err((line, "expected `name: value`".into())),
    }
}

fn pair_up(items: Vec<(usize, YamlValue)>) -> Result<Vec<YamlField>, LineFault> {
    let mut entries: Vec<YamlField> = Vec::new();
    let mut items = items.into_iter();
    while let (Some((line, key)), Some((_, value))) = (items.next(), items.next()) {
        let YamlValue::Text(key) = key else { return Err((line, "expected `name: value`".into())) };
        if let Some(first) = entries.iter().find(|entry| same_key(&entry.key, &key)) {
            return Err((line, format!("`{key}` is already set on line {}; keep one of them", first.line)));
        }
        entries.push(YamlField { key, line, value });
    }
    Ok(entries)
}
