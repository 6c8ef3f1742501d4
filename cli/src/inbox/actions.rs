//! What approving an item does. To add a kind of action, give [`Action`] a variant and both functions an arm.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use base::{Home, files, text};
use ledger::inbox::{Action, Item, Kind, amended};
use memory::Store;
use routines::improve::adopt;
use rulebook::{Index, capture};

use crate::config_file::BOM;

/// A line for each thing that approving an open item would do.
pub(super) fn describe(item: &Item) -> Vec<String> {
    let line = |action: &Action| match action {
        Action::Replace { path, unchanged: None, .. } => format!("Approving creates {path}."),
        Action::Replace { path, .. } | Action::Amend { path, .. } => format!("Approving changes {path}."),
        Action::Remove { path, .. } => format!("Approving removes {path}."),
        Action::ReplaceStart { path, .. } => {
            format!("Approving changes {path}, and keeps what was added since.")
        }
        Action::Adopt(branch) => adopt::describe(branch),
        Action::Trash { paths } => {
            let paths = text::some_of(paths.iter().map(|path| path.display().to_string()), 9);
            format!("Approving moves {paths} to the trash.")
        }
    };
    let mut lines: Vec<_> = item.content.actions.iter().filter(|_| item.is_open()).map(line).collect();
    lines.dedup();
    lines
}

/// Carries out all of an item's actions or none, and returns a line for each.
pub(super) fn carry_out(home: &Home, item: &Item) -> Result<Vec<String>> {
    if item.kind == Kind::Capture {
        return capture::merge(&Store::open(home)?.lock()?, item);
    }
    match &item.content.actions[..] {
        [] => return Ok(Vec::new()),
        [Action::Adopt(branch)] => return Ok(vec![adopt::approve(home, item, branch)?]),
        [Action::Trash { paths }] => return Ok(vec![crate::trash::approved(home, paths)?]),
        _ => {}
    }
    let store = Store::open(home)?;
    let store = store.lock()?;
    let changed = |path: &str| {
        format!(
            "{path} has changed since {id} was filed, so nothing was done. Make the change by hand if you \
             still want it, and close the item with `harness reject {id}`.",
            id = item.id
        )
    };
    let mut edits = BTreeMap::<&str, Option<String>>::new();
    for action in &item.content.actions {
        let (path, now, new, unchanged) = match action {
            Action::Replace { path, text, unchanged } => {
                (path, store.look(path)?, Some(text.clone()), unchanged)
            }
            Action::Remove { path, unchanged } => (path, store.look(path)?, None, unchanged),
            Action::ReplaceStart { path, text, length, unchanged } => {
                let now = store.look(path)?.unwrap_or_default();
                let (start, added) = now.split_at_checked(*length).unwrap_or_default();
                (path, Some(start.to_owned()), Some(format!("{text}{added}")), unchanged)
            }
            Action::Amend { path, old, new } => {
                let file = home.root().join(path);
                let read = || files::read_text(&file).with_context(|| format!("cannot read {path}"));
                let now = edits.remove(path.as_str()).map_or_else(read, Ok)?;
                let text = now.and_then(|now| amended(now.trim_start_matches(BOM), old, new));
                let text = text.with_context(|| changed(path))?;
                let is_marked = fs::read(&file).is_ok_and(|bytes| bytes.starts_with(BOM.as_bytes()));
                edits.insert(path, Some(if is_marked { format!("{BOM}{text}") } else { text }));
                continue;
            }
            Action::Adopt(branch) => bail!("{} cannot be adopted together with other changes", branch.name),
            Action::Trash { .. } => bail!("nothing can be trashed together with other changes"),
        };
        // A file that already reads as it should is no obstacle, so an approval that was cut short can be repeated.
        ensure!(now.as_ref().map(text::digest) == *unchanged || now == new, changed(path));
        edits.insert(path, new);
    }
    let edits: Vec<_> = edits.iter().map(|(path, new)| (*path, new.as_deref())).collect();
    let (outside, inside): (Vec<_>, Vec<_>) =
        edits.iter().copied().partition(|(path, _)| Path::new(path).is_absolute());
    for (path, new) in outside {
        files::write_atomic(Path::new(path), new.unwrap_or_default())
            .with_context(|| format!("cannot write {path}"))?;
    }
    store.change(&inside, &format!("the user approved {}: {}", item.id, item.content.title))?;
    Index::discard_all(home);
    let done = |(path, new): (_, Option<_>)| format!("{} {path}.", new.map_or("Removed", |_| "Wrote"));
    Ok(edits.into_iter().map(done).collect())
}

/// Clears away whatever a rejected item had waiting.
pub(super) fn clear_away(home: &Home, item: &Item, reason: Option<&str>) -> Result<()> {
    if let [Action::Adopt(branch)] = &item.content.actions[..] {
        adopt::discard(branch);
    }
    match item.kind {
        Kind::Capture => capture::withdraw(&Store::open(home)?.lock()?, item, reason),
        _ => Ok(()),
    }
}
