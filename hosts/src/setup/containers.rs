//! The objects and arrays that hold our entries in a JSON file: made when missing, and gone again afterwards.

use anyhow::{Result, ensure};
use serde_json::Value;

use super::original::Original;
use crate::settings::document::Document;

/// Makes sure of an object or array at `path`, like `empty`. One that the user left empty is remembered.
pub(super) fn ensure_container(
    document: &mut Document,
    path: &[&str],
    empty: &Value,
    original: &mut Original,
) -> Result<()> {
    let Some(found) = document.get(path) else {
        let (parent, key) = path.split_at(path.len() - 1);
        return document.append(parent, Some(key[0]), empty);
    };
    ensure!(
        std::mem::discriminant(&found) == std::mem::discriminant(empty),
        "line {}: {} must be {}",
        document.line(path)?,
        path.last().map_or_else(|| "the settings".to_owned(), |key| format!("`{key}`")),
        if empty.is_array() { "a list" } else { "an object" },
    );
    if found == *empty {
        original.empty.insert(path.join("."), document.source(path)?.to_owned());
    }
    Ok(())
}

/// Removes the value at `path`, and whatever was there only to hold it.
pub(super) fn remove_with_containers(
    document: &mut Document,
    path: &[&str],
    original: &Original,
) -> Result<()> {
    for depth in (1..=path.len()).rev() {
        let parent = &path[..depth - 1];
        if document.len(parent)? > 1 {
            return document.remove(&path[..depth]);
        }
        if let Some(source) = original.empty.get(&parent.join(".")) {
            return document.replace_source(parent, source);
        }
    }
    document.replace_source(&[], "{}")
}
