//! The `harness memory` commands that change the store. No write policy binds the person.

use anyhow::{Context, Result, ensure};
use base::text::{self, printable, quote};
use memory::note::name_of;
use memory::{Caller, Op, Store, WriteArgs, frontmatter};
use serde_json::json;

use super::{committed, existing};
use crate::output;

#[derive(Debug, clap::Args)]
pub struct Add {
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

pub(super) fn add(store: &Store, Add { name, description, kind, body, project, source }: Add) -> Result<()> {
    let path = memory::resolve(store, &name)?;
    ensure!(
        store.listed(&path).is_none(),
        "{} is already there; edit it, or choose another name",
        store.file(&path)?.display()
    );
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
    say(&memory::write(&Store::open(store.home())?, &args, &Caller { project, ..Caller::default() })?)
}

pub(super) fn flag(store: &Store, name: &str, key: &str, on: bool) -> Result<()> {
    let store = store.lock()?;
    let (path, text) = existing(&store, name)?;
    let text = frontmatter::with_field(path.as_ref(), &text, key, &json!(on.then_some(true)))?;
    let state = format!("{}{key}", if on { "" } else { "not " });
    store.change(&[(&path, Some(&text))], &format!("the user marked it {state}"))?;
    say(&format!("{} is {state}.", name_of(&path)))
}

pub(super) fn delete(store: &Store, name: &str) -> Result<()> {
    let (path, _) = existing(store, name)?;
    store.change(&path, None, "the user deleted it")?;
    say(&format!("Deleted {path}. To bring it back: harness memory undelete {}", quote(name_of(&path))))
}

pub(super) fn undelete(store: &Store, name: &str) -> Result<()> {
    let path = memory::resolve_past(store, name)?;
    store.undelete(&path)?;
    say(&format!("Brought back {path}."))
}

pub(super) fn rollback(store: &Store, name: &str, to: Option<String>) -> Result<()> {
    let (store, path) = (committed(store)?, memory::resolve_past(store, name)?);
    let previous = store.history(Some(&path), 2)?.into_iter().nth(1).map(|revision| revision.id);
    let revision = to.or(previous).with_context(|| format!("{path} has no earlier version"))?;
    let text = store.read_at(&revision, &path)?;
    if !store.change(&path, text.as_deref(), &format!("the user rolled it back to {revision}"))? {
        return say(&format!("{path} already is as it was at {revision}."));
    }
    say(&format!(
        "{path} is as it was at {revision}. To take that back: harness memory rollback {}",
        quote(name_of(&path))
    ))
}

pub(super) fn consolidate(store: &Store, json: bool) -> Result<()> {
    let items = memory::consolidate(store)?;
    if json {
        return Ok(output::json(&items)?);
    }
    items.iter().try_for_each(|item| say(&format!("{}  {}", item.id, item.content.title)))?;
    match items.len() {
        0 => say("No notes to merge, and no source is gone."),
        number => say(&format!("See `harness inbox` for {}.", text::count(number, "item"))),
    }
}

fn say(line: &str) -> Result<()> {
    Ok(output::line(printable(line))?)
}
