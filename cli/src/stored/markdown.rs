//! Forgetting in the Markdown store, whose git history is not rewritten.

use std::collections::BTreeSet;

use anyhow::Result;
use ledger::Ledger;
use ledger::inbox::{Item, Kind};
use memory::store::CAPTURES;
use memory::store::{Class, JOURNAL};
use memory::{Catalog, Store, handoffs};

use super::subject::Forgotten;

/// The files that go, and those that lose lines.
#[derive(Debug, Default)]
pub(super) struct Edits {
    pub removed: BTreeSet<String>,
    pub shortened: Vec<(String, String)>,
    /// Files that name one of the sessions, and are the person's to edit.
    pub left: Vec<String>,
}

impl Edits {
    pub fn plan(store: &Store, ledger: &Ledger, subject: &Forgotten) -> Result<Self> {
        let mut edits = Self::default();
        let is_its = |name: &String| subject.names.iter().any(|own| own.eq_ignore_ascii_case(name));
        let notes =
            Catalog::load(store).notes.into_iter().filter(|note| note.project.as_ref().is_some_and(is_its));
        edits.removed.extend(notes.map(|note| note.path));
        edits.removed.extend(subject.projects.iter().map(|id| handoffs::path_of(id)));
        let waits = |item: &Item| item.kind == Kind::Capture && subject.owns(item);
        let captures = ledger.open_items()?.into_iter().filter(waits);
        edits.removed.extend(captures.map(|item| format!("{CAPTURES}/{}.md", item.subject)));
        edits.removed.retain(|path| store.listed(path).is_some());

        let is_about_it = |line: &str| {
            subject.is_mentioned_in(line) || edits.removed.iter().any(|path| line.contains(path))
        };
        for file in Class::ALL.iter().flat_map(|class| store.list(class.folder())) {
            let Ok(Some(text)) = store.read(&file.path) else { continue };
            if file.path == JOURNAL && is_about_it(&text) {
                let kept = text.split_inclusive('\n').filter(|line| !is_about_it(line));
                edits.shortened.push((file.path, kept.collect()));
            } else if !edits.removed.contains(&file.path) && subject.is_mentioned_in(&text) {
                edits.left.push(file.path);
            }
        }
        Ok(edits)
    }

    pub fn all(&self) -> Vec<(&str, Option<&str>)> {
        // The journal first, since each change adds to it.
        let shortened = self.shortened.iter().map(|(path, text)| (path.as_str(), Some(text.as_str())));
        shortened.chain(self.removed.iter().map(|path| (path.as_str(), None))).collect()
    }
}
