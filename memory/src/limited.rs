//! Which notes have a write policy. The watch asks at every prompt, so the answer is kept between sweeps.
//!
//! Every load of the [`Catalog`] brings it up to date, and a note that is added or replaced since shows in its
//! folder's date. Only a policy that is typed into a note in place waits for the next load.

use std::collections::BTreeSet;

use base::{OrLog, Time, stored};
use serde::{Deserialize, Serialize};

use crate::store::StoreFile;
use crate::{Catalog, Store};

const MARK: &str = "limited-notes";
/// Up to this many files, a look at each is cheap enough for every prompt.
const ALWAYS_SWEPT: usize = 100;

#[derive(Debug, PartialEq, Serialize, Deserialize)]
struct LimitedNotes {
    folders: Vec<(String, Time)>,
    limited: Vec<String>,
}

impl LimitedNotes {
    fn latest(store: &Store) -> Option<Self> {
        stored::CACHE.marks(store.home()).load(MARK)
    }

    fn still_holds(&self, store: &Store) -> bool {
        self.folders.iter().all(|(folder, at)| store.listed(folder).is_some_and(|now| now.modified == *at))
    }
}

/// Their paths.
pub(crate) fn notes(store: &Store) -> Vec<String> {
    let sweep = LimitedNotes::latest(store).filter(|sweep| sweep.still_holds(store));
    sweep.map_or_else(|| Catalog::load(store).limited, |sweep| sweep.limited)
}

/// Keeps what a sweep of `files` found. If that fails, the next prompt is only slower.
pub(crate) fn keep(store: &Store, files: &[StoreFile], limited: &[String]) {
    if files.len() <= ALWAYS_SWEPT {
        return;
    }
    let folders = files.iter().flat_map(|it| it.path.match_indices('/').map(|(end, _)| &it.path[..end]));
    let folders: BTreeSet<_> = folders.collect();
    let dated = |folder| store.listed(folder).map(|folder| (folder.path, folder.modified));
    let sweep =
        LimitedNotes { folders: folders.into_iter().filter_map(dated).collect(), limited: limited.to_vec() };
    if LimitedNotes::latest(store).as_ref() != Some(&sweep) {
        stored::CACHE.marks(store.home()).save(MARK, &sweep).or_log();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scratch::Scratch;

    const DENIED: &str = "description: Mine\nwrite: deny";

    #[test]
    fn among_a_few_notes_a_policy_counts_at_once() {
        let store = Scratch::new();
        store.note("a", "description: Free");
        assert_eq!(notes(&store), [""; 0]);
        store.note("a", DENIED);
        store.note("no-description", "write: append");
        assert_eq!(notes(&store), ["knowledge/a.md", "knowledge/no-description.md"]);
    }

    #[test]
    fn many_notes_are_swept_again_only_when_a_folder_changes() {
        let store = Scratch::new();
        (0..=ALWAYS_SWEPT).for_each(|number| store.note(&format!("deep/{number}"), "description: Free"));
        store.age("knowledge/deep", 1);
        assert_eq!(notes(&store), [""; 0]);
        store.note("deep/1", DENIED);
        assert_eq!(notes(&store), [""; 0]);
        store.note("deep/new", DENIED);
        assert_eq!(notes(&store), ["knowledge/deep/1.md", "knowledge/deep/new.md"]);
    }
}
