//! A file's text before a call and after it.

use std::collections::{HashSet, VecDeque};
use std::path::{Path, PathBuf};

use base::effect::{Change, Replacement};
use base::{Effect, paths};

use crate::View;
use crate::kinds::{self, Kind};
use crate::view::Node;

/// The most files that are followed through one call.
const MOST: usize = 50;
/// The most entries of removed folders that are looked at.
const MOST_WALKED: usize = 20_000;

/// Line ends are `\n`, as the hosts' edit tools take them to be, and there is no byte order mark.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Revision<'a> {
    pub path: &'a Path,
    /// Empty if there is no such file, or if it is not text.
    pub before: String,
    /// `None` if only running the call would show. A file that is gone is empty.
    pub after: Option<String>,
    /// Some of the old text is certain to go, or may.
    pub disturbs: bool,
    /// It holds something that cannot be read as text.
    opaque: bool,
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
            let text = view.read(path);
            let opaque = text.is_none() && view.size(path).is_some();
            let before = plain(&text.unwrap_or_default());
            revisions.push(Revision { path, after: Some(before.clone()), before, disturbs: false, opaque });
        }
        if let Some(revision) = revisions.iter_mut().find(|known| known.path == path) {
            revision.undergo(effect, view);
        }
    }
    revisions
}

/// The folders that `effects` delete or move.
pub fn removed_folders(effects: &[Effect], view: &dyn View) -> Vec<PathBuf> {
    let removed = effects.iter().filter_map(|effect| match effect {
        Effect::Delete { path, .. } | Effect::MoveAway { path } => Some(path),
        _ => None,
    });
    removed.filter(|path| view.is_folder(path)).cloned().collect()
}

/// The `wanted` files in `folders` that hold anything, the shallowest first. Nothing in a folder that only tools
/// write is anyone's file.
pub fn files_within(folders: Vec<PathBuf>, view: &dyn View, wanted: impl Fn(&Path) -> bool) -> Vec<PathBuf> {
    let mut folders = VecDeque::from(folders);
    let (mut files, mut left) = (Vec::new(), MOST_WALKED);
    while let Some(folder) = folders.pop_front().filter(|_| left > 0 && files.len() < MOST) {
        let name = paths::name(&folder);
        if name == ".git" || kinds::of(name) == Some(Kind::Generated) {
            continue;
        }
        for entry in view.list(&folder).into_iter().take(left) {
            left -= 1;
            match view.node(&entry) {
                Some(Node::Folder) => folders.push_back(entry),
                Some(Node::File(1..)) if wanted(&entry) => files.push(entry),
                _ => {}
            }
        }
    }
    files.truncate(MOST);
    files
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
        .map(|text| plain(&text));
        self.disturbs = match (&self.after, change) {
            _ if self.opaque => self.disturbs || !matches!(change, Some(Change::Append(_))),
            (Some(after), _) => !only_adds(&self.before, after),
            (None, Some(Change::Append(_))) => self.disturbs,
            (None, _) => !self.before.trim().is_empty(),
        };
    }
}

/// Whether every line of `before` that holds anything is in `after` too.
pub fn keeps_lines(before: &str, after: &str) -> bool {
    let [before, after] = [before, after].map(plain);
    let kept: HashSet<_> = after.lines().map(str::trim).chain([""]).collect();
    before.lines().all(|line| kept.contains(line.trim()))
}

/// Blank space at the very end may go, but a last line that was complete may not grow.
fn only_adds(before: &str, after: &str) -> bool {
    let kept = before.trim_end();
    let is_complete = !kept.is_empty() && before[kept.len()..].contains('\n');
    let grows = |added: &str| added.lines().next().is_some_and(|rest| !rest.trim().is_empty());
    after.strip_prefix(kept).is_some_and(|added| !(is_complete && grows(added)))
}

/// A patch applies to a file with no final newline, and in spite of spaces at the ends of lines.
fn loosely(change: &Change, text: String) -> Option<String> {
    let Change::Edit(edits) = change else { return None };
    let bare = |text: &str| text.lines().flat_map(|line| [line.trim_end(), "\n"]).collect::<String>();
    let loosen = |edit: &Replacement| Replacement { old: bare(&edit.old), new: bare(&edit.new), ..*edit };
    Change::Edit(edits.iter().map(loosen).collect()).apply(&bare(&text))
}

fn plain(text: &str) -> String {
    text.trim_start_matches('\u{feff}').replace("\r\n", "\n")
}
