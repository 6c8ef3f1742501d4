//! The hooks in a settings file. Both hosts nest them alike: event, then group, then handler.

use std::path::PathBuf;

use serde_json::Value;

#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Handler {
    pub event: String,
    /// The index of its group in the event, and its own in the group.
    pub position: (usize, usize),
    pub matcher: Option<String>,
    pub definition: Value,
}

pub(crate) fn handlers(settings: &Value) -> Vec<Handler> {
    let mut found = Vec::new();
    for (event, groups) in settings["hooks"].as_object().into_iter().flatten() {
        for (group_index, group) in items(groups).iter().enumerate() {
            found.extend(items(&group["hooks"]).iter().enumerate().map(|(index, definition)| Handler {
                event: event.clone(),
                position: (group_index, index),
                matcher: group["matcher"].as_str().map(str::to_owned),
                definition: definition.clone(),
            }));
        }
    }
    found
}

/// The members of an array. Anything else has none.
pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

impl Handler {
    /// The program and its arguments.
    pub fn words(&self) -> Vec<String> {
        let Some(command) = self.definition["command"].as_str() else { return Vec::new() };
        match self.definition["args"].as_array() {
            Some(args) => [command]
                .into_iter()
                .chain(args.iter().filter_map(Value::as_str))
                .map(str::to_owned)
                .collect(),
            None => shlex::split(command).unwrap_or_default(),
        }
    }

    pub fn program(&self) -> PathBuf {
        self.words().into_iter().next().unwrap_or_default().into()
    }

    /// Whether it sets `key`, such as `if` or `async`.
    pub fn is_limited_by(&self, key: &str) -> bool {
        !matches!(self.definition[key], Value::Null | Value::Bool(false))
    }

    pub fn matches_everything(&self) -> bool {
        matches!(self.matcher.as_deref(), None | Some("" | "*" | ".*"))
    }
}
