//! The plugin that starts our hooks in a host that cannot do so itself. The whole file is ours.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use base::files;

use super::check::REINSTALL;
use super::{Edit, Fault, Setup};
use crate::adapter::Wiring;

/// In its first line.
const STAMP: &str = "Written by `harness install`";

/// The file, what it should hold, and what it does.
fn plugin(setup: &Setup) -> Option<(PathBuf, &'static str, Option<String>)> {
    let Wiring::Plugin(name, text) = setup.host.spec().wiring else { return None };
    let file = setup.folder.join(name);
    let found = files::read_text(&file).ok().flatten();
    Some((file, text, found))
}

pub(super) fn file(setup: &Setup) -> Option<PathBuf> {
    plugin(setup).map(|(file, ..)| file)
}

fn edit(file: PathBuf, changed: bool) -> Edit {
    Edit { part: "plugin", file, changed, distrusted: Vec::new() }
}

pub(super) fn add(setup: &Setup) -> Result<Option<Edit>> {
    let Some((file, text, found)) = plugin(setup) else { return Ok(None) };
    let shown = setup.shown(&file);
    ensure!(found.as_ref().is_none_or(|it| it.contains(STAMP)), "{shown} is not ours: give it another name");
    let changed = found.as_deref() != Some(text);
    if changed {
        files::write_atomic(&file, text).with_context(|| format!("cannot write {shown}"))?;
    }
    Ok(Some(edit(file, changed)))
}

pub(super) fn remove(setup: &Setup) -> Option<Result<Edit>> {
    let (file, _, found) = plugin(setup)?;
    let changed = found.is_some_and(|text| text.contains(STAMP));
    let removed = if changed { fs::remove_file(&file) } else { Ok(()) };
    Some(removed.with_context(|| format!("cannot remove {}", file.display())).map(|()| edit(file, changed)))
}

pub(super) fn fault(setup: &Setup) -> Option<Fault> {
    let (file, text, found) = plugin(setup)?;
    let problem = || format!("{} is missing, or is not this version's.", setup.shown(&file));
    (found.as_deref() != Some(text)).then(|| Fault::new(problem(), REINSTALL))
}
