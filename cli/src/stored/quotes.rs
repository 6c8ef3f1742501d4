//! Forgetting in the inbox items that are not the subject's own, and yet hold its words.

use std::collections::HashSet;

use anyhow::Result;
use base::Home;
use ledger::Ledger;
use ledger::inbox::{Item, Kind, Quoted};

use super::markdown::Edits;
use super::subject::Forgotten;

/// Takes out the lines that quote the subject's own items, and returns the items that must go whole.
pub(super) fn strike(home: &Home, ledger: &Ledger, subject: &Forgotten, edits: &Edits) -> Result<Vec<Item>> {
    let (own, mut others): (Vec<_>, Vec<_>) =
        ledger.all_items()?.into_iter().partition(|item| subject.owns(item));
    let own: HashSet<_> = own.into_iter().map(|item| item.id).collect();
    for item in &mut others {
        let content = &mut item.content;
        let cites = |source: &mut Quoted| matches!(source, Quoted::Item { id, .. } if own.contains(id));
        let struck: Vec<_> = content.sources.extract_if(.., cites).collect();
        if !struck.is_empty() {
            let is_struck =
                |text: &str| struck.iter().any(|it| matches!(it, Quoted::Item { line, .. } if line == text));
            content.body =
                content.body.lines().filter(|line| !is_struck(line)).collect::<Vec<_>>().join("\n");
            ledger.replace_content(item)?;
        }
    }

    let routines = subject.routines(home);
    others.retain(|Item { kind, content, session, .. }| {
        // What another session filed is that session's.
        let is_removed = |path: &String| session.is_none() && edits.removed.contains(path);
        let is_forgotten = |source: &Quoted| match source {
            Quoted::File { path } => is_removed(path),
            Quoted::Routine { name } => routines.contains(name),
            Quoted::Item { .. } => false,
        };
        // Text that is passed on, such as a parser's error, can name a file too.
        let names = |path: &&String| content.body.contains(*path) || content.title.contains(*path);
        matches!(kind, Kind::Finding | Kind::Proposal)
            && (content.sources.iter().any(is_forgotten)
                || edits.removed.iter().filter(names).any(is_removed))
    });
    Ok(others)
}
