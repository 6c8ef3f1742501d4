//! Every note's metadata. It is cached, so that only the files that changed are opened.

use std::collections::HashMap;

use crate::Store;
use crate::frontmatter::{Document, Fault};
use crate::note::Note;
use crate::store::{Class, Listed};

/// Another release may read a file differently.
const CACHE: &str = concat!("notes-", env!("CARGO_PKG_VERSION"));

#[derive(Debug, Default)]
pub struct Catalog {
    /// By name.
    pub notes: Vec<Note>,
    /// The files that were skipped.
    pub faults: Vec<Fault>,
}

impl Catalog {
    pub fn load(store: &Store) -> Self {
        let (cache, name) = (store.home().marks("cache"), CACHE.replace('.', "-"));
        let cached: Option<Vec<(i64, Note)>> =
            cache.get(&name).and_then(|json| serde_json::from_str(&json).ok());
        let mut cached: HashMap<_, _> = cached.into_iter().flatten().collect();
        let (mut notes, mut faults, mut grew) = (Vec::new(), Vec::new(), false);
        for file in store.list(Class::Knowledge.folder()).iter().filter(|file| file.is_content()) {
            let known = cached.remove(&file.stamp);
            let is_new = known.is_none();
            match known.map_or_else(|| read(store, file), Ok) {
                Ok(note) => {
                    grew |= is_new;
                    notes.push((file.stamp, note));
                }
                Err(fault) => faults.push(fault),
            }
        }
        if (grew || !cached.is_empty())
            && let Ok(json) = serde_json::to_string(&notes)
        {
            // Without the cache, the next load is only slower.
            cache.put(&name, &json).ok();
        }
        let mut notes: Vec<_> = notes.into_iter().map(|(_, note)| note).collect();
        notes.sort_unstable_by(|one, other| one.name.cmp(&other.name));
        faults.sort_by(|one: &Fault, other| one.file.cmp(&other.file));
        Self { notes, faults }
    }
}

fn read(store: &Store, file: &Listed) -> Result<Note, Fault> {
    Note::new(file, &Document::read(&store.home().root().join(&file.path))?)
}
