//! The rule in Claude Code's `settings.json` that lets the server's tools run without a prompt.

use anyhow::Result;
use serde_json::{Value, json};

use super::is_foreign;
use crate::settings::document::Document;
use crate::settings::handlers::items;
use crate::setup::check::REINSTALL;
use crate::setup::containers::{ensure_container, remove_with_containers};
use crate::setup::original::Original;
use crate::setup::{Fault, Setup};

const RULE: &str = "mcp__harness";
const LIST: [&str; 2] = ["permissions", "allow"];

fn position(settings: &Value) -> Option<usize> {
    items(&settings[LIST[0]][LIST[1]]).iter().position(|rule| rule == RULE)
}

pub(in crate::setup) fn add(setup: &Setup, document: &mut Document, original: &mut Original) -> Result<()> {
    let present = document.get(&[]).as_ref().and_then(position).is_some();
    // The rule goes by name, and must not open up somebody else's server.
    if setup.has_extras() && !present && !setup.registered().is_ok_and(|entry| is_foreign(&entry)) {
        ensure_container(document, &LIST[..1], &json!({}), original)?;
        ensure_container(document, &LIST, &json!([]), original)?;
        document.append(&LIST, None, &RULE)?;
        original.lacked_permission = true;
    }
    Ok(())
}

/// A rule that the user wrote themselves stays.
pub(in crate::setup) fn remove(document: &mut Document, original: &Original) -> Result<()> {
    if let Some(index) = document.get(&[]).as_ref().and_then(position).filter(|_| original.lacked_permission)
    {
        remove_with_containers(document, &[LIST[0], LIST[1], &index.to_string()], original)?;
    }
    Ok(())
}

pub(super) fn check(setup: &Setup) -> Option<Fault> {
    let file = setup.hooks_file();
    let settings = crate::settings::load(&file).ok()?;
    let problem = format!("{} does not allow `{RULE}`, so each call to it would prompt.", setup.shown(&file));
    (setup.has_extras() && position(&settings).is_none()).then(|| Fault::new(problem, REINSTALL))
}
