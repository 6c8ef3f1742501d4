//! `harness backup --drill`: restores a backup to a scratch folder, and reads it as the commands would.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, bail};
use base::text::count;
use base::{Config, Home};
use ledger::Ledger;
use ledger::operations::Operation;
use memory::Store;
use rulebook::Book;

use super::backup::{BackupManifest, MANIFEST, copy_tree, digests};
use super::tally;
use crate::scratch::Scratch;

/// A line for each thing that was read.
pub(super) fn run(home: &Home, backup: &Path) -> Result<Vec<String>> {
    let scratch = Scratch::new("drill")?;
    let root = scratch.path().join("home");
    copy_tree(backup, &root, |_| true)?;
    let manifest = compare(&root)?;
    let restored = Home::at(home.user().into(), root);
    restored.ensure_known()?;
    let (files, taken) = (count(manifest.files.len(), "file"), base::text::ago(manifest.taken));
    let summary = format!("{files}, as harness {} wrote them {taken}", manifest.release);
    Ok([vec![summary], read_ledger(&restored)?, read_markdown(&restored)?].concat())
}

fn compare(root: &Path) -> Result<BackupManifest> {
    let read = || Ok::<_, anyhow::Error>(serde_json::from_slice(&fs::read(root.join(MANIFEST))?)?);
    let manifest: BackupManifest = read().with_context(|| format!("cannot read its {MANIFEST}"))?;
    let found = digests(root)?;
    for (path, digest) in &manifest.files {
        match found.get(path) {
            None => bail!("{path} is missing"),
            Some(found) if found != digest => bail!("{path} has changed since the backup was taken"),
            Some(_) => {}
        }
    }
    Ok(manifest)
}

fn read_ledger(home: &Home) -> Result<Vec<String>> {
    let ledger = Ledger::open(home)?;
    ledger.verify()?;
    ledger.timeline(Default::default(), |_| Ok(()))?;
    ledger.all_sessions()?;
    ledger.find_own_prompt(|_| false)?;
    ledger.all_items()?.iter().try_for_each(|item| ledger.item_history(item).map(drop))?;
    Ok(vec![format!("rows: {}", tally(&ledger.rows()?)), count(Operation::all(home).len(), "operation")])
}

/// A file that the person left broken was backed up faithfully, so it is named and fails nothing.
fn read_markdown(home: &Home) -> Result<Vec<String>> {
    let (store, book) = (Store::at(home), Book::read(home, None));
    let (notes, faults) = memory::check(&store);
    memory::search::catch_up(&store)?;
    let mut lines =
        vec![format!("{}, indexed for search", count(notes, "note")), count(book.files.len(), "rule")];
    if home.root().join(".git").exists() {
        lines.push(format!("{} of history", count(store.verify_history()?, "commit")));
    }
    let config = Config::load(home, None).faults.first().map(ToString::to_string);
    let faults = faults.iter().chain(&book.faults).map(ToString::to_string).chain(config);
    let root = format!("{}/", home.root().display());
    lines.extend(faults.map(|fault| format!("broken before the backup: {}", fault.replace(&root, ""))));
    Ok(lines)
}
