//! The routines that are shipped. None exists for a person until they add it.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use base::{Home, text};
use memory::{Store, frontmatter};
use serde_json::Value;

use super::{ROUTINES, Routine};

macro_rules! templates {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../templates/", $name, ".md")))),*] };
}

/// Each template's name and text.
pub const TEMPLATES: &[(&str, &str)] = templates!(
    "morning-plan" "briefing" "evening-review" "weekly-review" "monthly-review" "audit" "meter"
    "sync-command" "sync-mcp" "task-worker" "critique"
);

/// Copies a template into the person's routines under `name`, with some of its fields set.
pub fn add(home: &Home, template: &str, name: &str, fields: &[(&str, Value)]) -> Result<Routine> {
    let (routine, text) = fill(home, template, name, fields)?;
    let store = Store::open(home)?;
    let store = store.lock()?;
    let is_new = store.read(&routine.path)?.is_none();
    ensure!(is_new, "there is already a routine called {name}; give another name");
    store.change(&[(&routine.path, Some(&text))], &format!("the user added the template {template}"))?;
    Ok(routine)
}

/// The routine that [`add`] would make, and its text.
pub(super) fn fill(
    home: &Home,
    template: &str,
    name: &str,
    fields: &[(&str, Value)],
) -> Result<(Routine, String)> {
    let Some((_, text)) = TEMPLATES.iter().find(|(known, _)| known.eq_ignore_ascii_case(template)) else {
        let names: Vec<_> = TEMPLATES.iter().map(|(name, _)| *name).collect();
        bail!(
            "there is no template `{}`; the templates are {}",
            text::one_line(template, 60),
            names.join(", ")
        );
    };
    let path = format!("{ROUTINES}/{name}.md");
    ensure!(super::name_of(&path).is_some() && !name.starts_with('.'), "`{name}` cannot name a routine");
    let is_given = |field| fields.iter().any(|(key, value)| *key == field && !value.is_null());
    let (is_command, needs_folder) = (text.contains("\nrun:"), text.contains("\nfolder:"));
    ensure!(is_given("folder") || !needs_folder, "{template} works on a repository: give it with --folder");
    ensure!(
        is_given("model") || is_command,
        "{template} is a prompt, so it must pin a model: give one with --model"
    );
    let set = |text: String, (key, value): &(&str, Value)| {
        frontmatter::with_field(Path::new(&path), &text, key, value)
    };
    let mut fields = fields.iter().filter(|(key, _)| *key == "folder" || !is_command);
    let text = fields.try_fold((*text).to_owned(), set)?;
    Ok((Routine::parse(home, &path, &text)?, text))
}
