//! The hooks in a settings file. An event lists groups of handlers, or in Cursor the handlers themselves.

use std::path::PathBuf;

use serde_json::Value;

pub(crate) const HOME: &str = "$HOME";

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
            let is_flat = group["command"].is_string();
            let listed = if is_flat { std::slice::from_ref(group) } else { items(&group["hooks"]) };
            found.extend(listed.iter().enumerate().map(|(index, definition)| Handler {
                event: event.clone(),
                position: (group_index, index),
                matcher: group["matcher"].as_str().map(str::to_owned),
                definition: definition.clone(),
            }));
        }
    }
    found
}

/// The words that a shell makes of a line that `install` could have written.
pub(crate) fn split(line: &str) -> Vec<String> {
    let expand = |word: String| match (word.strip_prefix(HOME), std::env::home_dir()) {
        (Some(rest), Some(home)) => format!("{}{rest}", home.display()),
        _ => word,
    };
    shlex::split(line).unwrap_or_default().into_iter().map(expand).collect()
}

/// The members of an array. Anything else has none.
pub(crate) fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

impl Handler {
    /// The program and its arguments.
    pub fn words(&self) -> Vec<String> {
        let Some(command) = self.definition["command"].as_str() else { return Vec::new() };
        let Some(args) = self.definition["args"].as_array() else { return split(command) };
        [command].into_iter().chain(args.iter().filter_map(Value::as_str)).map(str::to_owned).collect()
    }

    pub fn program(&self) -> PathBuf {
        self.words().into_iter().next().unwrap_or_default().into()
    }

    /// Whether it is a shell line with an operator in it, which a path in quotes is not.
    pub fn is_compound(&self) -> bool {
        let line = self.definition["command"].as_str().filter(|_| self.definition["args"].is_null());
        // Only outside quotes does a space in place of an operator change the number of words.
        let count =
            |with: &str| split(&line.unwrap_or_default().replace([';', '&', '|', '<', '>'], with)).len();
        count("x") != count(" x ")
    }

    /// Whether it sets `key`, such as `if` or `async`.
    pub fn is_limited_by(&self, key: &str) -> bool {
        !matches!(self.definition[key], Value::Null | Value::Bool(false))
    }

    pub fn matches_everything(&self) -> bool {
        matches!(self.matcher.as_deref(), None | Some("" | "*" | ".*"))
    }
}
