//! Putting our hooks into a host's settings and taking them out. Nobody else's are moved, since Codex trusts
//! a hook by its position.

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use super::Setup;
use super::containers::{ensure_container, remove_with_containers};
use super::original::Original;
use super::table::{Row, hook_of, our_handlers};
use crate::adapter::Wiring;
use crate::settings::document::Document;
use crate::settings::handlers::{Handler, handlers};

const VERSION: &str = "version";

/// What an event lists.
#[derive(Serialize)]
#[serde(untagged)]
enum Listed {
    Group { hooks: [Definition; 1] },
    Flat(Definition),
}

#[derive(Serialize)]
pub(crate) struct Definition {
    r#type: &'static str,
    command: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    args: Option<Vec<String>>,
    timeout: u32,
    #[serde(rename = "asyncRewake", skip_serializing_if = "std::ops::Not::not")]
    wakes: bool,
}

impl Definition {
    pub fn new(row: &Row, command: String, args: Option<Vec<String>>) -> Self {
        Self { r#type: "command", command, args, timeout: row.timeout, wakes: row.listens() }
    }
}

/// Adds what is missing, mends what differs and drops what is wired twice.
pub(super) fn add(setup: &Setup, document: &mut Document, original: &mut Original) -> Result<()> {
    let is_flat = setup.host.spec().wiring == Wiring::Flat;
    if is_flat && document.get(&[VERSION]).is_none() {
        ensure_container(document, &[], &json!({}), original)?;
        document.append(&[], Some(VERSION), &1)?;
        original.lacked_version = true;
    }
    for row in setup.rows() {
        let definition = definition(setup, &row);
        let entry = if is_flat { Listed::Flat(definition) } else { Listed::Group { hooks: [definition] } };
        wire(document, &row, &entry, original)?;
    }
    let wanted = |all: &[Handler], handler: &Handler| {
        setup.rows().any(|row| all.iter().find(|wired| row.is_wired_as(wired)) == Some(handler))
    };
    unwire_all(document, original, wanted)
}

pub(super) fn remove(document: &mut Document, original: &Original) -> Result<()> {
    unwire_all(document, original, |_, _| false)?;
    // Hooks that the user has since put into a file of our making need it.
    let is_needed = original.blank.is_some() && !handlers(&document.get(&[]).unwrap_or_default()).is_empty();
    if original.lacked_version && document.get(&[VERSION]).is_some() && !is_needed {
        remove_with_containers(document, &[VERSION], original)?;
    }
    Ok(())
}

/// The events in which an edit moved one of the user's own hooks.
pub(super) fn shifted(before: &Value, after: &Value) -> Vec<String> {
    let now = handlers(after);
    let moved = handlers(before).into_iter().filter(|was| hook_of(was).is_none() && !now.contains(was));
    let mut events: Vec<_> = moved.map(|handler| handler.event).collect();
    events.dedup();
    events
}

pub(super) fn definition(setup: &Setup, row: &Row) -> Definition {
    let program = setup.program(row.hook).display().to_string();
    let args = setup.arguments(row);
    // With `args` no shell starts, but most hosts silently drop them.
    let (command, args) = if setup.takes_args() && !setup.portable {
        (program, Some(args))
    } else {
        (setup.shell_line([&program].into_iter().chain(&args)), None)
    };
    Definition::new(row, command, args)
}

fn wire(document: &mut Document, row: &Row, group: &Listed, original: &mut Original) -> Result<()> {
    let (Listed::Group { hooks: [definition] } | Listed::Flat(definition)) = group;
    let event = ["hooks", row.event];
    if let Some(wired) = wired(document).iter().find(|handler| row.is_wired_as(handler)) {
        if wired.matches_everything() && wired.definition == json!(definition) {
            return Ok(());
        }
        let index = wired.position.0.to_string();
        if is_alone(document, wired) {
            return document.replace(&["hooks", row.event, &index], group);
        }
        unwire(document, wired, original)?;
    }
    for (depth, empty) in [json!({}), json!({}), json!([])].into_iter().enumerate() {
        ensure_container(document, &event[..depth], &empty, original)?;
    }
    document.append(&event, None, group)
}

fn wired(document: &Document) -> Vec<Handler> {
    our_handlers(&document.get(&[]).unwrap_or_default())
}

fn unwire_all(
    document: &mut Document,
    original: &Original,
    wanted: impl Fn(&[Handler], &Handler) -> bool,
) -> Result<()> {
    let all = wired(document);
    // From the end, so that the positions of those still to go stay true.
    let mut unwanted = all.iter().rev().filter(|handler| !wanted(&all, handler));
    unwanted.try_for_each(|handler| unwire(document, handler, original))
}

/// Removes a handler, and whatever was there only to hold it.
fn unwire(document: &mut Document, handler: &Handler, original: &Original) -> Result<()> {
    let (group, index) = (handler.position.0.to_string(), handler.position.1.to_string());
    let path = ["hooks", &handler.event, &group, "hooks", &index];
    // A group with no handlers goes whole, matcher and all.
    let alone = is_alone(document, handler);
    remove_with_containers(document, if alone { &path[..3] } else { &path }, original)
}

/// Whether no other handler is in its group, if it has one.
fn is_alone(document: &Document, handler: &Handler) -> bool {
    document.len(&["hooks", &handler.event, &handler.position.0.to_string(), "hooks"]).unwrap_or(1) == 1
}
