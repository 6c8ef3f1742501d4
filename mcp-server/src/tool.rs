//! What a tool is: a struct of arguments, whose fields' doc comments the model reads, and a function.

use anyhow::{Result, anyhow, ensure};
use base::text;
use rmcp::model::{self, JsonObject, ToolAnnotations};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::call::ToolCall;

/// The most that one call's arguments may hold, as JSON.
const INPUT_LIMIT: usize = 256 << 10;

pub(crate) trait Tool: DeserializeOwned + JsonSchema {
    const NAME: &str;
    /// Its description.
    const DOES: &str;
    /// When to use it: its line of the server's instructions.
    const WHEN: &str;
    const READ_ONLY: bool = false;

    /// The words for the agent. An error says how to fix the call.
    fn run(self, call: &ToolCall) -> Result<String>;
}

/// A tool, whatever its arguments.
#[derive(Debug)]
pub(crate) struct AnyTool {
    pub name: &'static str,
    pub when: &'static str,
    does: &'static str,
    read_only: bool,
    schema: fn() -> Schema,
    run: fn(&ToolCall, Value) -> Result<String>,
}

impl AnyTool {
    pub const fn of<T: Tool>() -> Self {
        Self {
            name: T::NAME,
            when: T::WHEN,
            does: T::DOES,
            read_only: T::READ_ONLY,
            schema: schema::<T>,
            run: run::<T>,
        }
    }

    pub fn definition(&self) -> model::Tool {
        let mut schema = std::mem::take((self.schema)().ensure_object());
        schema.remove("description");
        // With these hints Codex runs a tool unasked. They are true: every write is local and can be undone.
        let hints = ToolAnnotations::new().open_world(false);
        let hints = if self.read_only { hints.read_only(true) } else { hints.destructive(false) };
        model::Tool::new(self.name, self.does, schema).with_annotations(hints)
    }

    pub fn call(&self, call: &ToolCall, arguments: Option<JsonObject>) -> Result<String> {
        let mut arguments = arguments.unwrap_or_default();
        // Some models send every optional argument, as null.
        arguments.retain(|_, value| !value.is_null());
        let arguments = Value::Object(arguments);
        let small = arguments.to_string().len() <= INPUT_LIMIT;
        ensure!(small, "the arguments are over the limit of {} KB; send less", INPUT_LIMIT >> 10);
        (self.run)(call, arguments)
    }
}

fn run<T: Tool>(call: &ToolCall, arguments: Value) -> Result<String> {
    let mut ignored = Vec::new();
    let mut ignore = |name: serde_ignored::Path| ignored.push(text::one_line(&name.to_string(), 40));
    let tool: T = serde_path_to_error::deserialize(serde_ignored::Deserializer::new(arguments, &mut ignore))
        .map_err(|error| anyhow!("{}. {}", text::one_line(&error.to_string(), 300), usage::<T>()))?;
    let said = tool.run(call)?;
    let note = (!ignored.is_empty()).then(|| format!("\nIgnored: {}. {}", ignored.join(", "), usage::<T>()));
    Ok(said + &note.unwrap_or_default())
}

fn usage<T: Tool>() -> String {
    let schema = schema::<T>().to_value();
    let is_required =
        |name: &&str| schema["required"].as_array().is_some_and(|all| all.contains(&json!(name)));
    let names = schema["properties"].as_object().into_iter().flatten().map(|(name, _)| name.as_str());
    let (required, optional): (Vec<_>, Vec<_>) = names.partition(is_required);
    let lists =
        [("requires", required), ("may take", optional)].into_iter().filter(|(_, names)| !names.is_empty());
    let lists: Vec<_> = lists.map(|(verb, names)| format!("{verb} {}", names.join(", "))).collect();
    format!("{} {}.", T::NAME, lists.join("; "))
}

fn schema<T: Tool>() -> Schema {
    let settings = SchemaSettings::default().with(|settings| {
        settings.inline_subschemas = true;
        settings.meta_schema = None;
    });
    settings.with_transform(RecursiveTransform(slim)).into_generator().into_root_schema_for::<T>()
}

/// Leaves out what tells a model nothing, since every session pays for each byte.
fn slim(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.retain(|key, _| !text::among(key, "title default format"));
    if let Some(Value::String(description)) = schema.get_mut("description") {
        *description = description.replace('\n', " ");
    }
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    if let Some(Value::Array(types)) = schema.get("type")
        && let [only, null] = &types[..]
        && null == "null"
    {
        schema.insert("type".into(), only.clone());
    }
}
