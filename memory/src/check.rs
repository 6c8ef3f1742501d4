//! The store's files that cannot be understood. Rules are checked where they are read.

use crate::frontmatter::{Document, Fault};
use crate::policy::Policy;
use crate::store::{Class, Listed};
use crate::{Catalog, Store};

/// How many notes load, and what is wrong with each file that is skipped or has a faulty write policy.
pub fn check(store: &Store) -> (usize, Vec<Fault>) {
    let Catalog { notes, mut faults, limited } = Catalog::load(store);
    let classes = [Class::Identity, Class::Plans, Class::State];
    let files = classes.into_iter().flat_map(|class| store.list(class.folder())).filter(Listed::is_content);
    faults.extend(files.map(|file| file.path).chain(limited).filter_map(|path| {
        let (file, policy) =
            (store.home().root().join(&path), |it: Document| Policy::read(&path, &it.fields));
        Document::read(&file).and_then(policy).err()
    }));
    (notes.len(), faults)
}
