//! A file's text before a call and after it.

use std::path::Path;

use base::Effect;
use base::effect::{Change, Replacement};

use crate::View;

/// The most files that are followed through one call.
const MOST: usize = 50;

/// Line ends are `\n`, as the hosts' edit tools take them to be.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Revision<'a> {
    pub path: &'a Path,
    pub before: String,
    /// `None` if only running the call would show. A file that is gone is empty.
    pub after: Option<String>,
    /// Some of the old text is certain to go, or may.
    pub disturbs: bool,
}

/// The file or folder whose content an effect changes.
pub fn changed(effect: &Effect) -> Option<&Path> {
    match effect {
        Effect::Write { change: Change::Create | Change::Permissions, .. } => None,
        Effect::Write { path, .. } | Effect::Delete { path, .. } | Effect::MoveAway { path } => Some(path),
        _ => None,
    }
}

/// What `effects` make of each `wanted` file that they change. No other file is read.
pub fn revisions<'a>(
    effects: &'a [Effect],
    view: &dyn View,
    wanted: impl Fn(&Path) -> bool,
) -> Vec<Revision<'a>> {
    let mut revisions: Vec<Revision> = Vec::new();
    for (effect, path) in effects.iter().filter_map(|effect| Some((effect, changed(effect)?))) {
        if revisions.len() < MOST && revisions.iter().all(|known| known.path != path) && wanted(path) {
            let before = unix(&view.read(path).unwrap_or_default());
            revisions.push(Revision { path, after: Some(before.clone()), before, disturbs: false });
        }
        if let Some(revision) = revisions.iter_mut().find(|known| known.path == path) {
            revision.undergo(effect, view);
        }
    }
    revisions
}

impl Revision<'_> {
    fn undergo(&mut self, effect: &Effect, view: &dyn View) {
        let change = if let Effect::Write { change, .. } = effect { Some(change) } else { None };
        self.after = match change {
            None => Some(String::new()),
            Some(Change::Rewrite(text)) => text.clone(),
            Some(Change::Clobber { from }) => from.as_deref().and_then(|from| view.read(from)),
            Some(change) => self.after.take().and_then(|text| change.apply(&text).or(loosely(change, text))),
        }
        .map(|text| unix(&text));
        self.disturbs = match (&self.after, change) {
            (Some(after), _) => !after.starts_with(self.before.trim_end()),
            (None, Some(Change::Append(_))) => self.disturbs,
            (None, _) => !self.before.trim().is_empty(),
        };
    }
}

/// A patch applies to a file with no final newline, and in spite of spaces at the ends of lines.
fn loosely(change: &Change, text: String) -> Option<String> {
    let Change::Edit(edits) = change else { return None };
    let bare = |text: &str| text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect::<String>();
    let loosen = |edit: &Replacement| Replacement { old: bare(&edit.old), new: bare(&edit.new), ..*edit };
    Change::Edit(edits.iter().map(loosen).collect()).apply(&bare(&text))
}

fn unix(text: &str) -> String {
    text.replace("\r\n", "\n")
}
