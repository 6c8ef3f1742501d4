//! The store's files that cannot be understood, or do less than they seem to. Rules are checked where they are read.

use crate::frontmatter::{Document, Fault};
use crate::policy::Policy;
use crate::store::Class;
use crate::{Catalog, Store};

const NOTE_KEYS: [&str; 7] = ["type", "pinned", "weight", "expires", "retired", "project", "source"];

/// What has no effect in the files that load.
#[derive(Debug, Default)]
pub struct Ineffective {
    /// Each leaves text open to the agent that the person meant to keep from it.
    pub faults: Vec<Fault>,
    pub warnings: Vec<Fault>,
}

/// It opens every file, which only the doctor can afford.
pub fn ineffective(store: &Store) -> Ineffective {
    let mut ineffective = Ineffective::default();
    for path in store.contents(&[Class::Knowledge, Class::Plans, Class::State]) {
        let Ok(Document { fields, body }) = store.document(&path) else { continue };
        let fields = fields.flatten("metadata");
        let policy = Policy::read(&path, &fields);
        for (title, is_fault) in policy.iter().flat_map(|policy| policy.unbound(&body)) {
            let why = format!("no heading is called `{title}`, so its write policy protects nothing");
            if is_fault { &mut ineffective.faults } else { &mut ineffective.warnings }
                .push(fields.fault("sections", why));
        }
        for meant in NOTE_KEYS.iter().filter(|_| Class::of(&path) == Some(Class::Knowledge)) {
            let ignored = |key| fields.fault(key, format!("`{key}` is ignored; did you mean `{meant}`?"));
            ineffective.warnings.extend(fields.slip_for(meant).map(ignored));
        }
    }
    ineffective
}

/// How many notes load, and what is wrong with each file that is skipped or has a faulty write policy.
pub fn check(store: &Store) -> (usize, Vec<Fault>) {
    let Catalog { notes, mut faults, limited } = Catalog::load(store);
    let fault = |path: String| store.document(&path).and_then(|it| Policy::read(&path, &it.fields)).err();
    let others = store.contents(&[Class::Identity, Class::Plans, Class::State]);
    faults.extend(others.into_iter().chain(limited).filter_map(fault));
    (notes.len(), faults)
}
