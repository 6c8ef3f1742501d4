//! Every note's metadata. It is cached, so that only the files that changed are opened.

use std::collections::HashMap;

use base::{OrLog, stored};

use crate::frontmatter::Fault;
use crate::note::Note;
use crate::policy::Policy;
use crate::store::{Class, StoreFile};
use crate::{Store, limited};

/// Another release may read a file differently.
const CACHE: &str = concat!("notes-", env!("CARGO_PKG_VERSION"));

#[derive(Debug, Default)]
pub struct Catalog {
    /// By name.
    pub notes: Vec<Note>,
    /// The files that were skipped.
    pub faults: Vec<Fault>,
    /// The paths of the files that have a write policy, or mean to.
    pub(crate) limited: Vec<String>,
}

/// A file's note, and whether it has a write policy.
type CachedNote = (Result<Note, Fault>, bool);

impl Catalog {
    pub fn load(store: &Store) -> Self {
        let files = store.list(Class::Knowledge.folder());
        let mut catalog = Self::default();
        for (file, (note, is_limited)) in read_all(store, &files) {
            catalog.limited.extend(is_limited.then(|| file.path.clone()));
            match note {
                Ok(note) => catalog.notes.push(note),
                Err(fault) => catalog.faults.push(fault),
            }
        }
        catalog.notes.sort_unstable_by(|one, other| one.name.cmp(&other.name));
        catalog.faults.sort_by(|one, other| one.file.cmp(&other.file));
        catalog.limited.sort();
        limited::keep(store, &files, &catalog.limited);
        catalog
    }
}

fn read_all<'a>(store: &Store, files: &'a [StoreFile]) -> Vec<(&'a StoreFile, CachedNote)> {
    let (cache, name) = (stored::CACHE.marks(store.home()), CACHE.replace('.', "-"));
    let cached: Option<Vec<(i64, Note, bool)>> = cache.load(&name);
    let cached =
        cached.into_iter().flatten().map(|(stamp, note, is_limited)| (stamp, (Ok(note), is_limited)));
    let (mut cached, mut grew) = (cached.collect::<HashMap<_, _>>(), false);
    let recall = |file: &'a StoreFile| {
        let reading = cached.remove(&file.stamp).unwrap_or_else(|| {
            let reading = read(store, file);
            grew |= reading.0.is_ok();
            reading
        });
        (file, reading)
    };
    let readings: Vec<_> = files.iter().filter(|file| file.is_content()).map(recall).collect();
    if grew || !cached.is_empty() {
        // A fault may pass with no change to its file, so it is never cached.
        let notes = readings
            .iter()
            .filter_map(|(file, (note, is_limited))| Some((file.stamp, note.as_ref().ok()?, is_limited)));
        // Without the cache, the next load is only slower.
        cache.save(&name, &notes.collect::<Vec<_>>()).or_log();
    }
    readings
}

fn read(store: &Store, file: &StoreFile) -> CachedNote {
    match store.document(&file.path) {
        Ok(document) => {
            let is_free = Policy::read(&file.path, &document.fields).is_ok_and(|policy| policy.is_free());
            (Note::new(file, &document), !is_free)
        }
        Err(fault) => (Err(fault), false),
    }
}
