//! Answers in JSON: the form that a model is asked for, and finding one among other words.

use anyhow::{Context, Result, bail};
use hosts::headless::object;
use schemars::generate::SchemaSettings;
use schemars::transform::transform_subschemas;
use schemars::{JsonSchema, Schema};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::bench::shown;

/// The schema of a `T`, in the strict form that every host takes. The comments in the code are left out.
pub fn schema<T: JsonSchema>() -> Value {
    let settings = SchemaSettings::default().with(|it| (it.inline_subschemas, it.meta_schema) = (true, None));
    settings.with_transform(strict).into_generator().into_root_schema_for::<T>().into()
}

fn strict(schema: &mut Schema) {
    transform_subschemas(&mut strict, schema);
    let keywords = schema.ensure_object();
    keywords.retain(|keyword, _| base::text::among(keyword, "type enum items properties"));
    if let Some(Value::Object(whole)) = keywords.remove("properties").map(object) {
        *keywords = whole;
    }
    debug_assert!(keywords.contains_key("type"), "an enum's variants must have no data and no comments");
}

/// The last JSON object in an answer that is a `T`.
pub fn object_in<T: DeserializeOwned>(answer: &str) -> Option<T> {
    let from = |(start, _)| T::deserialize(&mut serde_json::Deserializer::from_str(&answer[start..])).ok();
    answer.rmatch_indices('{').take(200).find_map(from)
}

/// The JSON array in an answer. Models put words and fences around it, and scripts print logs before it.
pub fn list_in<T: DeserializeOwned>(answer: &str) -> Result<Vec<T>> {
    let (mut empty, mut fault) = (None, None);
    for (start, _) in answer.match_indices('[').take(200) {
        let rest = &answer[start..];
        match Vec::<T>::deserialize(&mut serde_json::Deserializer::from_str(rest)) {
            Ok(list) if list.is_empty() => empty = Some(list),
            Ok(list) => return Ok(list),
            Err(error) if rest[1..].trim_start().starts_with('{') => fault = fault.or(Some(error)),
            Err(_) => {}
        }
    }
    let place = || format!("in `{}`", shown(answer, 200));
    match fault {
        Some(fault) => bail!("{fault}, {}", place()),
        None => empty.with_context(|| format!("there is no JSON array {}", place())),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_schema_is_strict_at_every_depth() {
        let finding = object(json!({
            "severity": { "type": "string", "enum": ["high", "medium", "low"] },
            "file": { "type": "string" },
            "line": { "type": ["integer", "null"] },
            "title": { "type": "string" },
            "evidence": { "type": "string" },
            "reproduced": { "type": "boolean" },
        }));
        assert_eq!(schema::<Vec<crate::review::Finding>>(), json!({ "type": "array", "items": finding }));
    }
}
