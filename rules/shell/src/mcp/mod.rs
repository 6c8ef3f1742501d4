//! A call to an MCP tool, told as a run so that the same checks read it: the program is the tool's name, and
//! each text in its input is an argument, `FIELD=TEXT`.

mod tools;

use base::effect::{Place, Run};
use base::event::{Action, Call};
use base::text::{Among, among};
use serde_json::Value;

pub use self::tools::{PATHS, action};

const PREFIX: &str = base::tool::MCP;

pub fn run(call: &Call) -> Option<Run> {
    let Action::Other(input) = &call.action else { return None };
    call.tool.starts_with(PREFIX).then(|| {
        let mut args = Vec::new();
        flatten("", input, &mut args);
        Run { written: String::new(), place: Place::Elsewhere, ..crate::table::run(&call.tool, args) }
    })
}

fn flatten(field: &str, value: &Value, args: &mut Vec<String>) {
    match value {
        Value::String(text) => args.push(format!("{field}={text}")),
        Value::Number(_) | Value::Bool(_) => args.push(format!("{field}={value}")),
        Value::Array(items) => items.iter().for_each(|item| flatten(field, item, args)),
        Value::Object(fields) => fields.iter().for_each(|(field, value)| flatten(field, value, args)),
        Value::Null => {}
    }
}

/// Whether `run` is an MCP call whose server's or tool's name has one of `words`.
pub fn is_named(run: &Run, words: &str) -> bool {
    run.program.strip_prefix(PREFIX).is_some_and(|name| has_word(name, words))
}

/// Whether a name, in camel case or with separators, has one of `words`.
pub fn has_word(name: &str, words: &str) -> bool {
    words_of(name).any_among(words)
}

/// The words of such a name, in lower case.
pub fn words_of(name: &str) -> Vec<String> {
    words_by(name, |c| c.is_ascii_alphabetic())
}

/// The same, where a word is made of these `letters`.
pub fn words_by(name: &str, letters: fn(char) -> bool) -> Vec<String> {
    let mut spaced = String::new();
    for c in name.chars() {
        if c.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push(' ');
        }
        spaced.push(if letters(c) { c } else { ' ' });
    }
    spaced.to_lowercase().split_whitespace().map(str::to_owned).collect()
}

/// The tool's own name, if `run` is an MCP call.
pub fn tool(run: &Run) -> Option<&str> {
    run.program.strip_prefix(PREFIX)?.rsplit("__").next()
}

/// The name of its server.
pub fn server(run: &Run) -> Option<&str> {
    run.program.strip_prefix(PREFIX)?.split("__").next()
}

/// The texts of its fields with one of these `names`.
pub fn values<'a>(run: &'a Run, names: &str) -> impl Iterator<Item = &'a str> {
    fields(run).filter(move |(field, _)| among(field, names)).map(|(_, text)| text)
}

/// Each field of such a call, with its text.
pub fn fields(run: &Run) -> impl Iterator<Item = (&str, &str)> {
    run.args.iter().filter_map(|arg| arg.split_once('='))
}
