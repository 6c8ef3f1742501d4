//! Keeps the notes from silting up: proposes merges, and flags notes whose source is gone.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use anyhow::{Context, Result};
use base::{Project, paths, secrets, text};
use ledger::Ledger;
use ledger::inbox::{Draft, Item, Kind, Quoted};
use serde_json::json;

use crate::frontmatter::{self, Document};
use crate::note::{self, Note, project_names};
use crate::words::Gist;
use crate::{Catalog, Store};

/// The start of the subject of each finding about a note whose source is gone.
pub const DEAD_SOURCES: &str = "memory/source/";
/// The most of each kind that wait in the inbox at once.
const MOST_OPEN: usize = 10;
/// A word in more notes than this does not make two of them worth comparing.
const COMMON: usize = 50;

/// Brings the inbox up to date with the notes, and returns what now waits there. It changes no note.
pub fn consolidate(store: &Store) -> Result<Vec<Item>> {
    let (ledger, notes) = (Ledger::open(store.home())?, current_notes(store));
    let roots = ledger.roots()?.into_iter().filter(|root| root.is_dir());
    let projects: Vec<_> = roots.map(|root| Project::containing(&root)).collect();

    let merges = twins(&notes).into_iter().filter_map(|(kept, other)| merge(store, kept, other).ok());
    let mut open = file_a_few(&ledger, Kind::Proposal, "memory/merge/", merges)?;
    let orphans = dead_sources(store, &projects).into_iter();
    open.extend(file_a_few(&ledger, Kind::Finding, DEAD_SOURCES, orphans)?);
    Ok(open)
}

/// A finding for each note whose source is in none of `projects`, and nowhere else.
pub fn dead_sources(store: &Store, projects: &[Project]) -> Vec<Draft> {
    let projects: Vec<_> =
        projects.iter().map(|project| (project_names(store.home(), project), project.clone())).collect();
    let is_orphan = |note: &&Note| source_is_gone(note, &projects, store.home().user());
    current_notes(store).iter().filter(is_orphan).map(orphan).collect()
}

fn current_notes(store: &Store) -> Vec<Note> {
    let (mut notes, today) = (Catalog::load(store).notes, note::today());
    notes.retain(|note| note.lapsed(today).is_none());
    notes
}

/// Like [`Ledger::reconcile`], but only the first few drafts get a place, so that no sweep floods the inbox.
/// What the person has already settled takes up none of the places.
pub fn file_a_few(
    ledger: &Ledger,
    kind: Kind,
    prefix: &str,
    drafts: impl Iterator<Item = Draft>,
) -> Result<Vec<Item>> {
    let items = ledger.items_of(kind)?;
    let is_settled = |draft: &Draft| {
        items.iter().rfind(|item| item.subject == draft.subject).is_some_and(|item| !item.is_open())
    };
    let mut waiting = 0;
    let has_place = |draft: &Draft| {
        waiting += usize::from(!is_settled(draft));
        waiting <= MOST_OPEN
    };
    let raised = ledger.reconcile(kind, prefix, &drafts.take_while(has_place).collect::<Vec<_>>())?;
    Ok(raised.iter().map(|raised| raised.item().clone()).filter(Item::is_open).collect())
}

/// Pairs that say the same, the newer note first. No note is in two.
fn twins(notes: &[Note]) -> Vec<(&Note, &Note)> {
    let gists: Vec<_> = notes.iter().map(|note| Gist::of(&note.description)).collect();
    let mut holders: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, gist) in gists.iter().enumerate() {
        gist.0.iter().for_each(|word| holders.entry(word).or_default().push(index));
    }
    let mut paired = BTreeMap::new();
    for (index, (note, gist)) in notes.iter().zip(&gists).enumerate() {
        let rare =
            gist.0.iter().map(|word| &holders[word.as_str()]).filter(|holders| holders.len() <= COMMON);
        let is_twin = |other: &usize| {
            *other > index
                && !paired.contains_key(other)
                && note.project == notes[*other].project
                && gist.likeness(&gists[*other]).is_some()
        };
        if !paired.contains_key(&index)
            && let Some(other) = rare.flatten().copied().find(is_twin)
        {
            paired.insert(other, index);
        }
    }
    let newer_first = |(one, other): (usize, usize)| {
        let mut pair = [&notes[one], &notes[other]];
        pair.sort_by_key(|note| (note.updated, note.modified));
        (pair[1], pair[0])
    };
    paired.into_iter().map(newer_first).collect()
}

/// A proposal that keeps all that either note says.
fn merge(store: &Store, kept: &Note, other: &Note) -> Result<Draft> {
    let read =
        |note: &Note| store.read(&note.path)?.filter(|text| secrets::find(text).is_empty()).context("unfit");
    let (file, ours, theirs) = (Path::new(&kept.path), read(kept)?, read(other)?);
    let [our_body, their_body] =
        [&ours, &theirs].map(|text| Document::parse(file, text).map(|note| note.body));
    let Note { name, updated, description, .. } = other;
    let body = format!("{}\n\nFrom {name} ({updated}): {description}\n{}", our_body?, their_body?);
    let mut text = frontmatter::with_body(file, &ours, &body)?;
    for (key, value, is_lacking) in [
        ("pinned", json!(true), other.pinned && !kept.pinned),
        ("weight", json!(other.weight), other.weight > kept.weight),
        ("source", json!(other.source), kept.source.is_none()),
    ] {
        if is_lacking {
            text = frontmatter::with_field(file, &text, key, &value)?;
        }
    }
    let title = format!("Merge the note {} into {}", other.name, kept.name);
    let mut draft = Draft::new(Kind::Proposal, format!("memory/merge/{}+{}", kept.name, other.name), title);
    draft.content.body =
        format!("They seem to say the same:\n- {}\n- {}", kept.description, other.description);
    draft.content.change_file(&kept.path, Some(&ours), Some(&text));
    draft.content.change_file(&other.path, Some(&theirs), None);
    Ok(draft)
}

/// Only a path can be gone, and a relative one only if it is known where to look.
fn source_is_gone(note: &Note, projects: &[(Vec<String>, Project)], user: &Path) -> bool {
    let Some(path) = note.source.as_deref().and_then(path_in) else { return false };
    let path = paths::expand_home(path.as_ref(), user);
    if path.is_absolute() {
        return !path.exists();
    }
    let homes = projects.iter().filter(|(names, _)| note.holds_in(names));
    let mut places = homes.map(|(_, project)| project.root.join(&path)).peekable();
    places.peek().is_some() && !places.any(|place| place.exists())
}

/// The path in `src/a.rs:12` or `README.md#use`. An address, a ticket or a sentence has none.
fn path_in(source: &str) -> Option<&str> {
    let path = source.split([':', '#']).next()?;
    let ending = path.split('/').next()?.rsplit_once('.').map_or("", |(_, ending)| ending);
    let is_address = text::among(ending, "com org net io dev ai app internal");
    let number = source.split_once(['#', '!']).map(|(_, number)| number.parse::<u32>());
    let is_ticket = number.is_some_and(|number| number.is_ok()) && path.matches('/').count() < 2;
    (path.contains(['/', '.']) && !path.contains([' ', '*', '@']) && !is_address && !is_ticket)
        .then_some(path)
}

fn orphan(Note { name, path, description, source, .. }: &Note) -> Draft {
    let title = format!("The source of the note {name} is gone: {}", source.as_deref().unwrap_or_default());
    let retire = format!("harness memory retire {}", text::quote(name));
    let body =
        format!("It says: {description}\nIf that still holds, correct `source:` in {path}. If not: {retire}");
    Draft::finding(format!("{DEAD_SOURCES}{name}"), title)
        .body(body)
        .quoting(Quoted::File { path: path.clone() })
}
