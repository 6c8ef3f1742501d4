//! The server's entry in a JSON file.

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use crate::SERVER;
use crate::settings::document::Document;
use crate::setup::containers::{ensure_container, remove_with_containers};
use crate::setup::original::Original;

pub(super) const KEY: &str = "mcpServers";

#[derive(Serialize)]
struct Server<'a> {
    command: &'a str,
    args: &'a Value,
    #[serde(flatten)]
    more: &'a Value,
}

pub(super) fn add(
    text: &str,
    command: &str,
    args: &Value,
    more: &Value,
    original: &mut Original,
) -> Result<String> {
    let mut document = Document::new(if text.trim().is_empty() { "{}\n" } else { text })?;
    ensure_container(&mut document, &[], &json!({}), original)?;
    ensure_container(&mut document, &[KEY], &json!({}), original)?;
    let entry = Server { command, args, more };
    match document.get(&[KEY, SERVER]) {
        Some(_) => document.replace(&[KEY, SERVER], &entry)?,
        None => document.append(&[KEY], Some(SERVER), &entry)?,
    }
    Ok(document.into_text())
}

pub(super) fn remove(text: &str, original: &Original) -> Result<String> {
    let mut document = Document::new(text)?;
    remove_with_containers(&mut document, &[KEY, SERVER], original)?;
    Ok(document.into_text())
}
