//! The `harness memory` commands that change the store. No write policy binds the person. Each returns what it did.

use anyhow::{Context, Result, ensure};
use base::text::{self, printable, quote};
use ledger::inbox::Item;
use memory::note::name_of;
use memory::{Caller, Op, Store, WriteArgs, frontmatter};
use serde_json::json;

use super::{committed, existing};
use crate::output;

#[derive(Debug, clap::Args)]
pub struct NewNote {
    name: String,
    /// The fact, in one line
    description: String,
    /// user, feedback, project, reference or win
    #[arg(long = "type", default_value = "user")]
    kind: String,
    /// The detail, which search finds and the page leaves out
    #[arg(long)]
    body: Option<String>,
    /// The project that it holds in, if not everywhere
    #[arg(long)]
    project: Option<String>,
    /// The file or address where the truth lives
    #[arg(long)]
    source: Option<String>,
}

pub(super) fn add(
    store: &Store,
    NewNote { name, description, kind, body, project, source }: NewNote,
) -> Result<String> {
    let path = memory::resolve(store, &name)?;
    let file = store.file(&path)?;
    ensure!(!file.exists(), "{} is already there; edit it, or choose another name", file.display());
    let (description, kind, distinct) = (Some(description), Some(kind), Some(true));
    let cause = Some("the user added it".to_owned());
    let args = WriteArgs {
        cause,
        op: Op::Add,
        name,
        description,
        kind,
        body,
        project,
        source,
        distinct,
        ..WriteArgs::default()
    };
    let project = base::Project::here().ok().map(|project| project.id());
    memory::write(&Store::open(store.home())?, &args, &Caller { project, ..Caller::default() })
}

pub(super) fn flag(store: &Store, name: &str, key: &str, on: bool) -> Result<String> {
    let store = store.lock()?;
    let (path, text) = existing(&store, name)?;
    let text = frontmatter::with_field(path.as_ref(), &text, key, &json!(on.then_some(true)))?;
    let state = format!("{}{key}", if on { "" } else { "not " });
    store.change(&[(&path, Some(&text))], &format!("the user marked it {state}"))?;
    Ok(format!("{} is {state}.", name_of(&path)))
}

pub(super) fn delete(store: &Store, name: &str) -> Result<String> {
    let (path, _) = existing(store, name)?;
    store.change(&path, None, "the user deleted it")?;
    Ok(format!("Deleted {path}. To bring it back: harness memory undelete {}", quote(name_of(&path))))
}

pub(super) fn undelete(store: &Store, name: &str) -> Result<String> {
    let path = memory::resolve_past(store, name)?;
    store.undelete(&path)?;
    Ok(format!("Brought back {path}."))
}

pub(super) fn rollback(store: &Store, name: &str, to: Option<String>) -> Result<String> {
    let (store, path) = (committed(store)?, memory::resolve_past(store, name)?);
    let previous = store.history(Some(&path), 2)?.into_iter().nth(1).map(|revision| revision.id);
    let revision = to.or(previous).with_context(|| format!("{path} has no earlier version"))?;
    let text = store.read_at(&revision, &path)?;
    if !store.change(&path, text.as_deref(), &format!("the user rolled it back to {revision}"))? {
        return Ok(format!("{path} already is as it was at {revision}."));
    }
    let name = quote(name_of(&path));
    Ok(format!("{path} is as it was at {revision}. To take that back: harness memory rollback {name}"))
}

pub(super) fn consolidate(store: &Store, json: bool) -> Result<()> {
    let items = memory::consolidate(store)?;
    let line = |item: &Item| printable(&format!("{}  {}", item.id, item.content.title));
    output::list(json, &items, "No notes to merge, and no source is gone.", line);
    if !json && !items.is_empty() {
        say!("See `harness inbox` for {}.", text::count(items.len(), "item"));
    }
    Ok(())
}
