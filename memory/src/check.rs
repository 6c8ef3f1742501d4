//! The store's files that cannot be understood. Rules are checked where they are read.

use crate::frontmatter::{Document, Fault};
use crate::policy::Policy;
use crate::store::{Class, Listed};
use crate::{Catalog, Store};

/// How many notes load, and why each other file is skipped.
pub fn check(store: &Store) -> (usize, Vec<Fault>) {
    let Catalog { notes, mut faults } = Catalog::load(store);
    let files = [Class::Identity, Class::Plans, Class::State]
        .into_iter()
        .flat_map(|class| store.list(class.folder()));
    faults.extend(files.filter(Listed::is_content).filter_map(|file| {
        let document = Document::read(&store.home().root().join(&file.path));
        document.and_then(|document| Policy::read(&file.path, &document.fields)).err()
    }));
    (notes.len(), faults)
}
