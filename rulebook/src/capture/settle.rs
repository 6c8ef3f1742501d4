//! What becomes of a capture's file when the person decides. Closing the item is left to the caller.

use anyhow::{Context, Result, ensure};
use ledger::inbox::Item;
use memory::store::Locked;
use rules::user::Origin;

use super::CAPTURES;
use crate::{Index, RULES, RuleFile};

/// Makes a rule of the capture as its file now stands, so that the person may edit it first. Returns its path.
pub fn merge(store: &Locked, item: &Item) -> Result<String> {
    let name = &item.subject;
    let (from, to) = (format!("{CAPTURES}/{name}.md"), format!("{RULES}/{name}.md"));
    let text =
        store.read(&from)?.with_context(|| format!("{from} is gone: put it back, or reject {}", item.id))?;
    if let Some(fault) = RuleFile::read(&store.file(&from)?, name, Origin::Person)?.fault {
        return Err(fault.into());
    }
    ensure!(store.read(&to)?.is_none(), "{to} exists by now: rename it, or reject {}", item.id);
    store.change(&[(&to, Some(&text)), (&from, None)], &format!("approved {}", item.id))?;
    Index::discard_all(store.home());
    Ok(to)
}

/// Removes a rejected capture's file. The item keeps the rule and the reason, for the next time it comes up.
pub fn withdraw(store: &Locked, item: &Item, reason: Option<&str>) -> Result<()> {
    let cause = format!("rejected {}: {}", item.id, reason.unwrap_or("no reason was given"));
    store.change(&[(&format!("{CAPTURES}/{}.md", item.subject), None)], &cause).map(drop)
}
