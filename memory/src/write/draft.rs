//! The text that a write would leave in its file.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::{Caller, WriteArgs};
use crate::frontmatter::{self, Document};
use crate::note::{self, DESCRIPTION_LIMIT, NoteType};
use crate::sections;

/// `old` with the body and the fields that `args` gives. What it leaves out stays as it is.
pub(super) fn draft(path: &str, old: Option<&str>, args: &WriteArgs, caller: &Caller) -> Result<String> {
    let file = Path::new(path);
    let mut text = old.unwrap_or_default().to_owned();
    if let Some(body) = args.body.as_deref().map(frontmatter::plain) {
        let (section, append) = (args.section.as_deref(), args.append.unwrap_or(false));
        let is_whole_file = section.is_none()
            && !append
            && !path.starts_with("knowledge/")
            && Document::parse(file, &body).is_ok_and(|sent| sent.fields.keys().next().is_some());
        text = if is_whole_file {
            frontmatter::ended_like(&text, &body)
        } else {
            let old = Document::parse(file, &text)?.body;
            if let Some(heading) = section.and_then(|section| sections::doubled(&old, section, &body)) {
                bail!(
                    "`body` holds the heading `{heading}`, which {path} has already. Send one section at a time."
                );
            }
            let edited = sections::edit(&old, section, &body, append);
            frontmatter::with_body(file, &text, &edited)?
        };
    }
    for (key, value) in fields(args, caller)? {
        text = frontmatter::with_field(file, &text, key, &value)?;
    }
    Ok(text)
}

/// A changed note is dated, and is no longer a copy of the file that it was imported from.
pub(super) fn dated(path: &str, text: &str) -> Result<String> {
    let text = frontmatter::with_field(path.as_ref(), text, "updated", &json!(note::today()))?;
    Ok(frontmatter::with_field(path.as_ref(), &text, "origin", &Value::Null)?)
}

/// The fields to set. An empty text or `false` clears one.
fn fields(args: &WriteArgs, caller: &Caller) -> Result<Vec<(&'static str, Value)>> {
    let line = |text: &Option<String>| Some(text.as_ref()?.split_whitespace().collect::<Vec<_>>().join(" "));
    let description = line(&args.description);
    ensure!(
        description.as_ref().is_none_or(|text| text.chars().count() <= DESCRIPTION_LIMIT),
        "`description` is over the limit of {DESCRIPTION_LIMIT} characters. Put the detail in `body`."
    );
    let kind = line(&args.kind).map(|word| word.to_lowercase());
    ensure!(
        kind.as_ref().is_none_or(|kind| NoteType::WORDS.iter().any(|(word, _)| word == kind)),
        "`type` must be user, feedback, project, reference or win."
    );
    let project = match line(&args.project) {
        Some(here) if here == "." => Some(caller.project.clone().context("Give `project` by its name.")?),
        named => named,
    };
    let expires = match line(&args.expires) {
        Some(text) if !text.is_empty() => Some(
            frontmatter::date(&text).context("`expires` must be a date such as 2027-03-01.")?.to_string(),
        ),
        cleared => cleared,
    };
    ensure!(args.weight.is_none_or(|weight| weight >= 0.0), "`weight` must be 0 or more.");
    let fields = [
        ("description", json!(description)),
        ("type", json!(kind)),
        ("project", json!(project)),
        ("source", json!(line(&args.source))),
        ("pinned", json!(args.pinned)),
        ("weight", json!(args.weight)),
        ("expires", json!(expires)),
        ("retired", json!(args.retired)),
    ];
    let given = fields.into_iter().filter(|(_, value)| !value.is_null());
    let unless_cleared = |value: Value| if value == "" || value == false { Value::Null } else { value };
    Ok(given.map(|(key, value)| (key, unless_cleared(value))).collect())
}
