//! The `harness memory` commands that only show.

use std::time::Duration;

use anyhow::{Context, Result};
use base::text::{count, one_line, printable};
use base::{Config, OrLog, Project};
use memory::note::{self, NoteType, name_of};
use memory::{Audience, Catalog, Page, PageFor, Placing, SearchArgs, Store};

use super::{committed, existing};
use crate::output;

/// How many of the notes that are left off the page are named without `--why`.
const NAMED: usize = 10;
/// How long searches from a terminal go by one sweep of a large store.
const SWEEP_LASTS: Duration = Duration::from_secs(10);

pub(super) fn list(store: &Store, project: Option<&str>, json: bool) {
    let Catalog { mut notes, faults, .. } = Catalog::load(store);
    let is_meant =
        |names: &Vec<String>| project.is_some_and(|it| it == "." || names[0].eq_ignore_ascii_case(it));
    let here = Project::here().ok().map(|here| note::project_names(store.home(), &here));
    let here = here.filter(is_meant).unwrap_or_default();
    notes.retain(|note| {
        project.is_none() || note.project.is_some() && (note.meets(project) || note.holds_in(&here))
    });
    faults.iter().for_each(|fault| output::aside("skipped", fault));
    let none =
        "No notes yet. Agents add them as they work, and so do `harness memory add` and `harness import`.";
    output::list(json, &notes, none, |note| {
        let (kind, pinned) = (note.kind.map(NoteType::word), note.pinned.then_some("pinned"));
        let labels = [kind, note.project.as_deref(), pinned, note.lapsed(note::today())];
        let labels =
            labels.into_iter().flatten().fold(note.updated.to_string(), |all, label| all + ", " + label);
        let name = output::strong(printable(&note.name));
        format!("{name}  {}  {}", note.description, output::faint(format!("({labels})")))
    });
}

pub(super) fn search(store: &Store, query: String, limit: Option<u32>, all: bool, json: bool) -> Result<()> {
    // A folder that is gone is in no project.
    let here = Project::here().unwrap_or_else(|_| Project::containing("/".as_ref()));
    let audience = if all { Audience::Everyone } else { Audience::of(store.home(), &here) };
    let hits = memory::search(store, &SearchArgs { query, limit }, &audience)?;
    // No prompt may come to set a sweep off. It is for the next search, so this one does not depend on it.
    hooks::upkeep::sweep_for_search(store.home(), &here, SWEEP_LASTS).or_log();
    output::show(json, &hits, |hits| output::line(hits));
    Ok(())
}

pub(super) fn page(store: &Store, name: Option<&str>, why: bool, json: bool) -> Result<()> {
    let project = Project::here()?;
    let budget = Config::load(store.home(), Some(&project.root)).memory.page_bytes();
    let page = Page::compile(store, &PageFor { project: &project, budget, loads: &|_| false });
    if let Some(name) = name {
        let (path, _) = existing(store, name)?;
        let placing = page.notes.iter().find(|placing| placing.name == name_of(&path));
        let placing =
            placing.with_context(|| format!("{path} is not a note that loads; see `harness doctor`"))?;
        output::show(json, placing, |placing| output::line(verdict(placing)));
    } else if why && !json {
        page.notes.iter().map(verdict).for_each(output::line);
    } else {
        output::show(json, &page, print_page);
    }
    Ok(())
}

fn print_page(page: &Page) {
    output::line(&page.text);
    // On standard error, so that standard output is the page and nothing else.
    let out: Vec<_> = page.notes.iter().filter(|placing| !placing.shown).collect();
    let (shown, bytes) = (count(page.notes.len() - out.len(), "note"), page.text.len());
    let (budget, left) = (page.budget, out.len());
    anstream::eprintln!("\n{shown} in {bytes} of {budget} bytes, and {left} left off. --why explains each.");
    out.iter().take(NAMED).for_each(|placing| anstream::eprintln!("{}", verdict(placing)));
}

fn verdict(placing: &Placing) -> String {
    let mark = if placing.shown { output::good("in ") } else { output::notable("out") };
    format!("{mark} {}: {}", printable(&placing.name), placing.why)
}

pub(super) fn history(store: &Store, name: Option<&str>, limit: usize, json: bool) -> Result<()> {
    let path = name.map(|name| memory::resolve_past(store, name)).transpose()?;
    let revisions = committed(store)?.history(path.as_deref(), limit)?;
    anyhow::ensure!(json || !revisions.is_empty(), "{} has no history", path.unwrap_or_default());
    output::list(json, &revisions, "", |revision| {
        let (id, at) = (output::strong(&revision.id), output::faint(output::clock(revision.at, "%F %R")));
        format!("{id} {at} {}", one_line(&revision.subject, 200))
    });
    Ok(())
}

pub(super) fn diff(store: &Store, name: Option<&str>, revision: Option<String>) -> Result<String> {
    let (store, path) = (committed(store)?, name.map(|name| memory::resolve_past(store, name)).transpose()?);
    let latest = store.history(path.as_deref(), 1)?.pop().map(|latest| latest.id);
    let revision = revision.or(latest).context("that file has no history")?;
    Ok(super::trimmed(&store.diff(&revision, path.as_deref())?))
}
