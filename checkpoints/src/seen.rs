//! What a look has just found, for a hook that has no time to read the whole record.

use std::path::PathBuf;
use std::rc::Rc;

use base::Time;
use disk::Disk;
use shell::View;

use crate::MB;
use crate::call::OpenCall;
use crate::record::Placed;
use crate::step::{Blame, FileChange};
use crate::tree::WorkTree;
use crate::version::Version;

/// What one call has changed since the last look.
#[derive(Debug, Default)]
pub struct SeenChanges {
    /// The host's id of the call.
    pub call: String,
    pub changes: Vec<Placed>,
    /// The files that it was foreseen to change, and that the look would have seen a change to.
    pub watched: Vec<PathBuf>,
    /// The look ran out of time, so it may have missed some.
    pub is_partial: bool,
}

impl SeenChanges {
    /// Adds what `call` did to one work tree to what is known of it in `all`.
    pub(crate) fn add(all: &mut Vec<Self>, tree: &mut WorkTree, call: &OpenCall, changes: Vec<FileChange>) {
        let at = all.iter().position(|seen| seen.call == call.label.call).unwrap_or_else(|| {
            all.push(Self { call: call.label.call.clone(), ..Self::default() });
            all.len() - 1
        });
        let (seen, shelf) = (&mut all[at], Rc::new(tree.shelf.clone()));
        let changes = changes.into_iter().filter(|it| it.how().is_some() && it.blame != Blame::Doubtful);
        seen.changes.extend(changes.map(|change| Placed::new(change, &shelf, Time::default())));
        let is_indexed = |path: &PathBuf| {
            let item = path.strip_prefix(&shelf.root).ok().and_then(|inside| tree.index.item(inside));
            item.is_some_and(|item| !item.version.is_folder())
        };
        seen.watched.extend(call.named.iter().map(|name| name.0.clone()).filter(is_indexed));
        seen.is_partial |= tree.scan.is_unfinished || tree.scan.overflows;
    }
}

impl Placed {
    /// What the content is known by before and after. No file is the empty text.
    pub fn identities(&self) -> [String; 2] {
        self.versions().map(|version| version.map(Version::identity).unwrap_or_default())
    }

    /// The text before and after, unless one is big, binary or not kept. No file is the empty text.
    pub fn texts(&self) -> Option<[String; 2]> {
        let [before, after] = self.versions().map(|version| match version {
            Some(version) if version.len > 0 => self.text(version),
            _ => Some(String::new()),
        });
        Some([before?, after?])
    }

    fn versions(&self) -> [Option<&Version>; 2] {
        [self.change.before.as_ref(), self.change.after.as_ref()]
    }

    fn text(&self, version: &Version) -> Option<String> {
        if version.saved().is_some() {
            return self.shelf.objects().text(version);
        }
        let question = ["cat-file", "blob", version.id().filter(|_| version.len <= MB)?];
        String::from_utf8(Disk::default().git_bytes(&self.shelf.root, &question).ok()?).ok()
    }
}
