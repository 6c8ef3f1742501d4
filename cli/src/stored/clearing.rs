//! Forgetting in the files under `data/`, each place in the way that [`PLACES`] gives for it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result};
use base::marks::Marks;
use base::stored::{self, Forget, PLACES, Place, remove};
use base::{Config, Home, Session, files};
use checkpoints::Checkpoints;
use memory::watch;
use walkdir::{DirEntry, WalkDir};

use super::markdown::Edits;
use super::subject::Forgotten;

/// Takes the subject out of every place, and says how many things that removed or changed.
pub(super) fn clear_all(home: &Home, subject: &Forgotten, edits: &Edits) -> Result<usize> {
    let cleared = |place: &Place| {
        clear(home, place, subject, edits)
            .with_context(|| format!("cannot clear {}", place.path(home).display()))
    };
    PLACES.iter().map(cleared).sum()
}

fn clear(home: &Home, place: &Place, subject: &Forgotten, edits: &Edits) -> Result<usize> {
    let marks = place.marks(home);
    Ok(match place.forget {
        Forget::Nothing | Forget::Rows => 0,
        Forget::All => remove([marks.folder().to_owned()])?,
        Forget::Files => remove(files_of(&marks, subject))?,
        Forget::Lines => drop_lines(&marks, subject)?,
        Forget::Folders => remove(folders_with(&marks, |bytes| subject.occurs_in(bytes)))?,
        Forget::Copies => remove(edits.all().iter().flat_map(|(path, _)| watch::copies_of(path, &marks)))?,
        Forget::Entries => {
            let taken = |id: &String| Session::new(home, id).snapshots().names();
            let ids: Vec<_> = subject.sessions.iter().flat_map(taken).collect();
            disk::keep::forget(marks.folder(), &subject.roots, &ids)?
        }
        Forget::Changes => {
            let checkpoints = Checkpoints { home, config: &Config::load(home, None) };
            let is_its = |session: &str| subject.sessions.iter().any(|id| id == session);
            checkpoints.forget(&subject.roots)? + checkpoints.tidy(&is_its)?.steps
        }
        Forget::Loops => routines::improve::forget(home, &subject.roots, &subject.projects)?,
        Forget::Runs => routines::schedule::forget_runs(home, &subject.routines(home), &subject.sessions)?,
    })
}

fn files_of(marks: &Marks, subject: &Forgotten) -> Vec<PathBuf> {
    let names: HashSet<_> =
        subject.ids.iter().filter_map(|id| Some(marks.path(id).file_name()?.to_owned())).collect();
    let is_its =
        |entry: &DirEntry| names.contains(entry.file_name()) || text_naming(entry.path(), subject).is_some();
    let entries = WalkDir::new(marks.folder()).min_depth(1).into_iter().flatten();
    entries.filter(is_its).map(DirEntry::into_path).collect()
}

/// The folders of the databases that were set aside, and have `text` anywhere in their bytes.
pub(super) fn set_aside_with(home: &Home, text: &str) -> Vec<PathBuf> {
    let has_it = |bytes: &[u8]| bytes.windows(text.len()).any(|part| part == text.as_bytes());
    folders_with(&stored::CORRUPT.marks(home), has_it)
}

fn folders_with(marks: &Marks, is_wanted: impl Fn(&[u8]) -> bool) -> Vec<PathBuf> {
    let holds = |file: DirEntry| fs::read(file.path()).is_ok_and(|bytes| is_wanted(&bytes));
    let folders = marks.names().into_iter().map(|name| marks.path(&name));
    folders.filter(|folder| WalkDir::new(folder).into_iter().flatten().any(&holds)).collect()
}

fn drop_lines(marks: &Marks, subject: &Forgotten) -> io::Result<usize> {
    let mut changed = 0;
    for entry in WalkDir::new(marks.folder()).into_iter().flatten() {
        let Some(text) = text_naming(entry.path(), subject) else { continue };
        let kept: String = text.split_inclusive('\n').filter(|line| !subject.is_named_in(line)).collect();
        files::write_atomic(entry.path(), kept)?;
        changed += 1;
    }
    Ok(changed)
}

fn text_naming(file: &Path, subject: &Forgotten) -> Option<String> {
    files::read_text(file).ok()?.filter(|text| subject.is_named_in(text))
}
