//! What becomes of a capture's file when the person decides. Closing the item is left to the caller.

use anyhow::{Context, Result, ensure};
use base::{Home, Project, paths};
use ledger::Ledger;
use ledger::inbox::{Item, Kind};
use memory::Store;
use memory::frontmatter::Document;
use memory::note::NoteType;
use memory::store::{CAPTURES, Locked};
use user_rules::Origin;

use super::{Capture, NOTES};
use crate::{Book, Index, RULES, RuleFile, Succession};

/// Makes a rule or a win of the capture as its file now stands, so that the person may edit it first. Returns a line
/// for each thing that was done.
pub fn merge(store: &Locked, item: &Item) -> Result<Vec<String>> {
    let (home, name) = (store.home(), &item.subject);
    let [from, rule, note] = [CAPTURES, RULES, NOTES].map(|folder| format!("{folder}/{name}.md"));
    let Some(text) = store.read(&from)? else {
        // An approval that was cut short has moved it already.
        let moved = [rule, note].into_iter().find(|path| store.listed(path).is_some());
        let to = moved.with_context(|| format!("{from} is gone: put it back, or reject {}", item.id))?;
        Index::discard_all(home);
        return Ok(vec![format!("Wrote {to}.")]);
    };
    let file = store.file(&from)?;
    let new = RuleFile::read(&file, name, Origin::Person)?;
    if let Some(fault) = new.fault {
        return Err(fault.into());
    }
    let is_win = Document::read(&file)?.fields.choice("type", &NoteType::WORDS)? == Some(NoteType::Win);
    let (to, cause) = (if is_win { note } else { rule }, format!("approved {}", item.id));
    ensure!(
        store.read(&to)?.is_none_or(|there| there == text),
        "{to} exists by now: rename it, or reject {}",
        item.id
    );
    if is_win {
        store.change(&[(&to, Some(&text)), (&from, None)], &cause)?;
        return Ok(vec![format!("Wrote {to}.")]);
    }
    let project = match item.payload().and_then(|capture: Capture| capture.root) {
        Some(root) => Project::containing(&root),
        None => Project::here()?,
    };
    let book = Book::read(home, Some(&project));
    Succession::of(home, &project, &book, &new).adopt(store, &text, Some(&from), &cause)
}

/// Removes a rejected capture's file. The item keeps the rule and the reason, for the next time it comes up.
pub fn withdraw(store: &Locked, item: &Item, reason: Option<&str>) -> Result<()> {
    let cause = format!("rejected {}: {}", item.id, reason.unwrap_or("no reason was given"));
    store.change(&[(&format!("{CAPTURES}/{}.md", item.subject), None)], &cause).map(drop)
}

/// Gives each capture's file an item again, if the inbox has lost it. Says how many.
pub fn refile(home: &Home) -> Result<usize> {
    let (store, ledger, mut filed) = (Store::at(home), Ledger::open(home)?, 0);
    for file in store.list(CAPTURES).iter().filter(|file| file.is_content()) {
        let name = paths::name(file.path.as_ref()).trim_end_matches(".md");
        let Ok(read) = RuleFile::read(&store.file(&file.path)?, name, Origin::Person) else { continue };
        if ledger.items_about(Kind::Capture, name)?.is_empty() {
            ledger.raise(
                &Capture::draft(&read, false, None).body(store.read(&file.path)?.unwrap_or_default()),
            )?;
            filed += 1;
        }
    }
    Ok(filed)
}
