//! Listing what can be undone.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use base::Time;
use base::text::{count, one_line, some_of};
use checkpoints::{How, Purpose};
use disk::keep::{self, ParcelKind};
use guard::Situation;
use serde::Serialize;

use super::Undoable;
use crate::output;

/// How many entries the plain listing shows.
const LISTED: usize = 50;

#[derive(Debug, Serialize)]
struct UndoListing<'a> {
    id: &'a str,
    kind: ParcelKind,
    at: Time,
    paths: Vec<Cow<'a, str>>,
    changes: Vec<ChangedFile>,
    bytes: u64,
    cause: &'a str,
    undone: bool,
}

/// What a call did to one file.
#[derive(Debug, Serialize)]
pub(crate) struct ChangedFile {
    #[serde(serialize_with = "lossily")]
    pub path: PathBuf,
    pub how: How,
}

fn lossily<S: serde::Serializer>(path: &Path, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&path.display())
}

impl ChangedFile {
    pub fn all<'a>(files: impl IntoIterator<Item = (How, &'a Path)>) -> Vec<Self> {
        files.into_iter().map(|(how, path)| Self { path: path.to_owned(), how }).collect()
    }
}

impl<'a> UndoListing<'a> {
    fn of(undoable: &Undoable<'a>) -> Self {
        let (id, kind, files, bytes, cause, undone) = match *undoable {
            Undoable::Call(call) => {
                let kind = if call.label.purpose == Purpose::Undo {
                    ParcelKind::Replaced
                } else {
                    ParcelKind::Snapshot
                };
                (&*call.label.id, kind, call.files(), call.bytes(), &call.label.cause, call.is_undone())
            }
            Undoable::Parcel(parcel) => {
                let manifest = &parcel.manifest;
                let how = if manifest.kind == ParcelKind::Trashed { How::Removed } else { How::Changed };
                let files = parcel.paths().into_iter().map(|path| (how, path)).collect();
                (parcel.id(), manifest.kind, files, parcel.bytes(), &manifest.cause, manifest.undone)
            }
        };
        let paths = files.iter().map(|(_, path)| path.to_string_lossy()).collect();
        Self { id, kind, at: undoable.at(), paths, changes: ChangedFile::all(files), bytes, cause, undone }
    }
}

pub(super) fn print(all: &[Undoable], json: bool, situation: &Situation) {
    let listed: Vec<_> =
        all.iter().map(UndoListing::of).filter(|listed| !listed.changes.is_empty()).collect();
    if json {
        return output::json(&listed);
    }
    if listed.is_empty() {
        return say!("Nothing is kept for this project.");
    }
    for UndoListing { id, kind, at, changes, bytes, cause, undone, .. } in listed.iter().take(LISTED) {
        let (what, detail) = match kind {
            ParcelKind::Trashed => {
                let paths: Vec<_> = changes.iter().map(|changed| &changed.path).collect();
                (situation.show_some(&paths), format!("{}, trashed", keep::size(*bytes)))
            }
            _ => (summary(changes, |path| situation.show(path)), format!("by {}", one_line(cause, 60))),
        };
        let (id, when) = (output::strong(format!("{id:<8}")), output::ago(*at));
        let detail = output::faint(detail + if *undone { ", undone" } else { "" });
        say!("{id}  {when:<14}  {what}  {detail}");
    }
    if listed.len() > LISTED {
        say!("`--json` lists {} before these.", count(listed.len() - LISTED, "more call"));
    }
}

/// Changes in a few words, such as "removed a and b; created c".
pub(crate) fn summary(changes: &[ChangedFile], show: impl Fn(&Path) -> String) -> String {
    let alike = changes.chunk_by(|one, other| one.how == other.how);
    let phrase = |some: &[ChangedFile]| {
        format!("{} {}", some[0].how, some_of(some.iter().map(|it| one_line(&show(&it.path), 80)), 3))
    };
    alike.map(phrase).collect::<Vec<_>>().join("; ")
}
