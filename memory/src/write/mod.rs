//! `memory_write`: the agent's one way into the store. Each refusal says what to do instead.

mod args;
mod draft;
mod target;
#[cfg(test)]
mod tests;

use anyhow::{Context, Result, bail, ensure};
use base::{OrLog, secrets, text};

pub use self::args::{Caller, Op, WriteArgs};
pub use self::target::{resolve, resolve_past};
use crate::frontmatter::Document;
use crate::note::{self, Note, name_of};
use crate::policy::{self, Policy};
use crate::store::{Class, Locked};
use crate::words::Gist;
use crate::{Catalog, Store, audience, rotation, search};

/// The most bytes that a write may leave in a file.
const FILE_LIMIT: usize = KB << 10;
const KB: usize = 256;

/// Carries out one write, and says what came of it.
pub fn write(store: &Store, args: &WriteArgs, caller: &Caller) -> Result<String> {
    screen(args)?;
    let path = resolve(store, &args.name)?;
    let class = target::writable(store, &path)?;
    let name = name_of(&path);
    if args.op == Op::Noop {
        return Ok(format!("Left {name} as it is."));
    }
    let store = store.lock()?;
    if path == rotation::TODAY {
        rotation::turn_the_day(&store)?;
    }
    let old = store.read(&path)?;
    let is_named = || args.project.is_some() && audience::owner(&store, &path) == args.project;
    ensure!(
        caller.audience.sees_stored(&store, &path) || is_named(),
        "{name} belongs to another project. Use another name."
    );
    let new = match args.op {
        Op::Delete => {
            ensure!(class != Class::Journal, "A journal is append-only, so only the person can delete it.");
            ensure!(args.section.is_none(), "To empty a section, use `update` with an empty `body`.");
            ensure!(old.is_some(), "There is no {name}. Find its name with `memory_search`.");
            None
        }
        _ if class == Class::Knowledge => Some(note_text(&store, &path, old.as_deref(), args, caller)?),
        _ => Some(file_text(&path, old.as_deref(), args, caller)?),
    };
    if let Some(new) = &new {
        ensure!(new.len() <= FILE_LIMIT, "{path} would be over the limit of {KB} KB. Start another file.");
        Policy::read(&path, &Document::parse(path.as_ref(), new)?.fields)?;
    }
    if let Some(old) = &old {
        policy::check(&path, old, new.as_deref(), caller.routine.as_deref())?;
    }
    let changed = store.change(&[(&path, new.as_deref())], &cause(args, caller))?;
    // The folder has changed, so without this load the next prompt's hook would look at every note.
    let notes = (changed && class == Class::Knowledge).then(|| seen_by(caller, &store));
    if changed && search::last_large_sweep(&store).is_some() {
        // And so would the next search, which reports any fault of the index.
        search::catch_up(&store).or_log();
    }
    let remark = notes.and_then(|notes| remark(&notes, name, args)).unwrap_or_default();
    Ok(match (old, new) {
        _ if !changed => format!("{name} already says that."),
        (None, _) => format!("Added {name}.{remark}"),
        (_, None) => {
            let quoted = text::quote(name);
            format!("Deleted {name}. The user can undo that with `harness memory undelete {quoted}`.")
        }
        _ => format!("Updated {name}.{remark}"),
    })
}

fn screen(args: &WriteArgs) -> Result<()> {
    let texts = [&args.description, &args.body, &args.project, &args.source, &args.section];
    for text in texts.into_iter().flatten().chain([&args.name]) {
        ensure!(text.len() <= FILE_LIMIT, "That is over the limit of {KB} KB. Point at it with `source`.");
        if let Some(kind) = secrets::find(text).first().map(|secret| secret.kind) {
            bail!("Nothing was written: that holds a secret ({kind}). Say where it is kept instead.");
        }
    }
    Ok(())
}

fn note_text(
    store: &Locked,
    path: &str,
    old: Option<&str>,
    args: &WriteArgs,
    caller: &Caller,
) -> Result<String> {
    let name = name_of(path);
    ensure!(
        old.is_some() || args.op == Op::Add,
        "There is no note called {name}. Find its name with `memory_search`, or use `add`."
    );
    let text = draft::draft(path, old, args, caller)?;
    if old == Some(&text) {
        return Ok(text);
    }
    ensure!(old.is_none() || args.op == Op::Update, "{name} already exists. Use `update`, or another name.");
    let described = args.description.as_ref().map(|description| !description.trim().is_empty());
    ensure!(described.unwrap_or(old.is_some()), "A note needs a `description`: the fact, in one line.");
    ensure!(
        old.is_some() || args.kind.is_some(),
        "A note needs a `type`: user, feedback, project, reference or win."
    );
    let note = Note::parse(path, &text)?;
    if old.is_none()
        && args.distinct != Some(true)
        && let Some(twin) = twin(&seen_by(caller, store), &note)
    {
        bail!(
            "Not added: the note {name} already says \"{}\". Use `update` with the name {name}. \
             If this is another fact, repeat the call with `distinct: true`.",
            twin.description,
            name = twin.name,
        );
    }
    draft::dated(path, &text)
}

fn seen_by(caller: &Caller, store: &Store) -> Vec<Note> {
    let notes = Catalog::load(store).notes.into_iter();
    notes.filter(|note| caller.audience.sees(note.project.as_deref())).collect()
}

/// The standing note that is most like `note`, if any says the same.
fn twin(notes: &[Note], note: &Note) -> Option<Note> {
    let gist = Gist::of(&note.description);
    let alike = beside(notes, note).filter_map(|(its, other)| Some((gist.likeness(&its)?, other)));
    alike.max_by(|(one, _), (other, _)| one.total_cmp(other)).map(|(_, twin)| twin.clone())
}

/// What the writer of the note `name` would not expect, now that it stands among `notes`.
fn remark(notes: &[Note], name: &str, args: &WriteArgs) -> Option<String> {
    let note = notes.iter().find(|note| note.name == name)?;
    if let Some(why) = note.lapsed(note::today()) {
        let cure = if note.retired { "`retired: false`" } else { "a later or empty `expires`" };
        let is_meant = args.retired == Some(true);
        return (!is_meant).then(|| format!(" It is {why}, so it stays off the page until it gets {cure}."));
    }
    let is_new = args.op == Op::Add && args.distinct != Some(true);
    let Note { name, description, .. } = is_new.then(|| forerunner(notes, note))??;
    Some(format!(
        " The note {name} says \"{description}\". If that is no longer true, `update` or `delete` it."
    ))
}

/// A note that `note` may have put out of date. Words cannot tell that from a second fact.
fn forerunner<'a>(notes: &'a [Note], note: &'a Note) -> Option<&'a Note> {
    let gist = Gist::of(&note.description);
    let close = beside(notes, note).filter(|(its, _)| gist.differs_in_one_word(its));
    close.map(|(_, other)| other).max_by_key(|other| other.modified)
}

/// The standing notes that hold where `note` does, each with its gist.
fn beside<'a>(notes: &'a [Note], note: &'a Note) -> impl Iterator<Item = (Gist, &'a Note)> {
    let today = note::today();
    let holds = move |other: &&Note| other.lapsed(today).is_none() && other.meets(note.project.as_deref());
    notes.iter().filter(holds).map(|other| (Gist::of(&other.description), other))
}

/// A plan, a state file or a journal. `update` makes one that is missing, since files here come and go.
fn file_text(path: &str, old: Option<&str>, args: &WriteArgs, caller: &Caller) -> Result<String> {
    args.body.as_ref().or(args.description.as_ref()).context("Give the text to write in `body`.")?;
    let has_body = !Document::parse(path.as_ref(), old.unwrap_or_default())?.body.is_empty();
    // Adding to a file that is there can only mean adding to its text.
    let append = args.append.or((has_body && args.op == Op::Add).then_some(true));
    draft::draft(path, old, &WriteArgs { append, ..args.clone() }, caller)
}

fn cause(args: &WriteArgs, caller: &Caller) -> String {
    let who = match (&caller.routine, &caller.session) {
        (Some(routine), _) => format!(" in the routine {routine}"),
        (_, Some(session)) => format!(" in session {session}"),
        _ => String::new(),
    };
    let why = args.cause.as_ref().or(args.description.as_ref());
    format!("memory_write{who}{}", why.map(|why| format!(": {why}")).unwrap_or_default())
}
