//! Notices what changed behind the tools' back during a turn, in a file that the agent may not change so.
//!
//! The guard stops the writes that it can see. This catches the rest, such as a script's, after the fact.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::Result;
use base::marks::Marks;
use base::{Session, Time, secrets, stored, text};
use ledger::inbox::{Action, Draft, Tier};
use serde::{Deserialize, Serialize};

use crate::frontmatter::Document;
use crate::store::{CAPTURES, Class, INDEX, JOURNAL, NOT_TEXT, StoreFile};
use crate::{Store, limited, policy};

const BASELINE: &str = "baseline";

/// The stamp and the version of each watched file.
#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
struct Baseline(BTreeMap<String, (i64, String)>);

impl Baseline {
    /// The watched files and these `notes` as they are now. Those that are as in `earlier` are not opened.
    fn take<'a>(store: &Store, notes: impl Iterator<Item = &'a String>, earlier: &Self) -> Self {
        let copies = stored::WATCHED.marks(store.home());
        let entry = |file: StoreFile| {
            let known = earlier.0.get(&file.path).filter(|(stamp, _)| *stamp == file.stamp);
            let read = || {
                // A file that cannot be read is as good as gone.
                let text = store.look(&file.path).ok()??;
                let version = version(&file.path, Some(&text));
                copies.put(&version, &text).ok()?;
                Some((file.stamp, version))
            };
            let entry = known.cloned().or_else(read)?;
            Some((file.path, entry))
        };
        Self(watched(store).chain(notes.filter_map(|path| store.listed(path))).filter_map(entry).collect())
    }

    fn version(&self, path: &str) -> String {
        self.0.get(path).map_or_else(|| version(path, None), |(_, version)| version.clone())
    }
}

/// A name for one state of one file.
fn version(path: &str, text: Option<&str>) -> String {
    text::digest(text.map_or_else(|| path.to_owned(), |text| format!("{path}\n{text}")))
}

/// Every watched file but the notes. There are thousands of those, so only the few with a policy are watched.
fn watched(store: &Store) -> impl Iterator<Item = StoreFile> {
    let classes = Class::ALL.into_iter().filter(|class| *class != Class::Knowledge);
    let files = classes.flat_map(|class| store.list(class.folder()));
    let singles = ["config.toml", "knowledge/_index.md"].into_iter().filter_map(|path| store.listed(path));
    let counts = |file: &StoreFile| match Class::of(&file.path) {
        Some(Class::Plans | Class::State) => file.path.ends_with(".md"),
        _ => !file.path.ends_with('~'),
    };
    files.filter(counts).chain(singles)
}

fn is_note(path: &str) -> bool {
    Class::of(path) == Some(Class::Knowledge) && path != "knowledge/_index.md"
}

/// Notes that the store itself turns `old` into `new`. That is no finding, and no rollback takes it back.
pub(crate) fn note_own_write(
    store: &Store,
    path: &str,
    old: Option<&str>,
    new: Option<&str>,
) -> io::Result<()> {
    let (from, to, copies) = (version(path, old), version(path, new), stored::WATCHED.marks(store.home()));
    if let Some(new) = new.filter(|_| !is_note(path) || copies.time(&from).is_some()) {
        copies.put(&to, new)?;
    }
    stored::STEPS.marks(store.home()).put(&from, &to)
}

/// Where `copies` holds a text of the file at `path`, named after that version or after the path.
pub fn copies_of(path: &str, copies: &Marks) -> Vec<PathBuf> {
    let is_its = |name: &&String| copies.get(name).is_some_and(|text| version(path, Some(&text)) == **name);
    copies.names().iter().filter(is_its).map(|name| copies.path(name)).chain([copies.path(path)]).collect()
}

/// Notes how the files stand as a turn begins.
pub fn begin(store: &Store, session: &Session) -> Result<()> {
    let shared = stored::STORE.marks(store.home());
    let earlier = shared.load(BASELINE).unwrap_or_default();
    let now = Baseline::take(store, limited::notes(store).iter(), &earlier);
    let json = serde_json::to_string(&now)?;
    if now != earlier {
        shared.put(BASELINE, &json)?;
    }
    Ok(session.marks().put(BASELINE, &json)?)
}

/// A finding for each change since [`begin`] that the agent had no right to make. Each is given once.
pub fn findings(store: &Store, session: &Session) -> Result<Vec<Draft>> {
    let (findings, now) = compare(store, session, None);
    if let Some(now) = now {
        session.marks().save(BASELINE, &now)?;
    }
    Ok(findings)
}

/// The findings of a turn whose end no hook saw, as after an API error or a crash. The person has had the files to
/// themselves since, so only what changed before the session's last call ended counts.
pub fn findings_of_broken_turn(store: &Store, session: &Session) -> Vec<Draft> {
    session.last_active().map(|until| compare(store, session, Some(until)).0).unwrap_or_default()
}

/// The findings, and how the files stand if that is not as the turn began.
fn compare(store: &Store, session: &Session, until: Option<SystemTime>) -> (Vec<Draft>, Option<Baseline>) {
    let marks = session.marks();
    let Some((before, began)) = marks.load::<Baseline>(BASELINE).zip(marks.time(BASELINE)) else {
        return Default::default();
    };
    let after = Baseline::take(store, before.0.keys().filter(|path| is_note(path)), &before);
    if after == before {
        return Default::default();
    }
    let copies = stored::WATCHED.marks(store.home());
    let mut findings = Vec::new();
    for path in before.0.keys().chain(after.0.keys()).collect::<BTreeSet<_>>() {
        let (from, to) = (before.version(path), after.version(path));
        let come_or_gone = before.0.contains_key(path) != after.0.contains_key(path);
        if from == to || until.is_some_and(|until| !store.is_untouched_since(path, come_or_gone, until)) {
            continue;
        }
        let own = own_writes(store, from, began);
        let Some(last) = own.last().filter(|_| !own.contains(&to)) else { continue };
        let (old, new) = (copies.get(last), copies.get(&to));
        // A copy that was cleared away says nothing of what the file held.
        let is_known = old.is_some() || *last == version(path, None);
        // What is text neither before nor after, such as a script's bytecode, says nothing to any agent.
        let has_text = old.iter().chain(&new).any(|text| !text.starts_with(NOT_TEXT));
        if is_known
            && has_text
            && let Some(what) = breach(path, old.as_deref(), new.as_deref())
        {
            let old = old.map(|old| with_entries_since(path, old, new.as_deref(), began));
            findings.push(finding(path, what, old, new));
        }
    }
    (findings, Some(after))
}

/// The versions that the copies must be kept of, whatever their age.
pub fn current_versions(store: &Store) -> BTreeSet<String> {
    let baseline: Baseline = stored::STORE.marks(store.home()).load(BASELINE).unwrap_or_default();
    baseline.0.into_values().map(|(_, version)| version).collect()
}

/// `from`, and the versions that the store itself has led on to since `began`, as when the person approves.
fn own_writes(store: &Store, from: String, began: SystemTime) -> Vec<String> {
    let steps = stored::STEPS.marks(store.home());
    let next = |(version, since): &(String, SystemTime)| {
        steps.get(version).zip(steps.time(version)).filter(|(_, at)| at >= since)
    };
    std::iter::successors(Some((from, began)), next).take(200).map(|(version, _)| version).collect()
}

/// What kind of file it is, if the agent may not change it so.
fn breach(path: &str, old: Option<&str>, new: Option<&str>) -> Option<&'static str> {
    if path.starts_with(CAPTURES) {
        // A capture that comes or goes by hand does nothing. One that is reworded would be approved unread.
        return old.and(new).map(|_| "which waits for your approval");
    }
    let class = Class::of(path);
    if matches!(class, None | Some(Class::Identity | Class::Policies)) || path.ends_with(INDEX) {
        return Some("which only you may change");
    }
    // Most turns that change anything only add to the journal, which may be long.
    if class == Some(Class::Journal) && new.zip(old).is_some_and(|(new, old)| new.starts_with(old)) {
        return None;
    }
    // A file that never made sense had no policy to break.
    let old = old.filter(|old| Document::parse(path.as_ref(), old).is_ok())?;
    let what =
        if class == Some(Class::Journal) { "which is append-only" } else { "against its write policy" };
    policy::check(path, old, new, None).is_err().then_some(what)
}

/// What the store itself put in its journal during the turn is no part of what is rolled back.
fn with_entries_since(path: &str, old: String, new: Option<&str>, began: SystemTime) -> String {
    let began = Time::from(began).timestamp();
    let is_recent = |line: &&str| {
        let at = line.split(' ').nth(1).and_then(|word| word.parse::<Time>().ok());
        path == JOURNAL && at.is_some_and(|at| at.timestamp() >= began) && !old.contains(line)
    };
    let recent: String = new.unwrap_or_default().split_inclusive('\n').filter(is_recent).collect();
    old + &recent
}

fn finding(path: &str, what: &str, old: Option<String>, new: Option<String>) -> Draft {
    let verb = match (&old, &new) {
        (None, _) => "created",
        (_, None) => "removed",
        _ => "changed",
    };
    // A second change must not replace the first one's rollback.
    let subject = format!("watch/{path}/{}", &version(path, new.as_deref())[..8]);
    let title = format!("During an agent's turn, something {verb} {path}, {what}");
    let mut draft = Draft::finding(subject, title).tier(Tier::High);
    let content = &mut draft.content;
    content.change_file(path, new.as_deref(), old.as_deref());
    let obstacle = old.as_deref().and_then(obstacle_to_rollback);
    content.body = match obstacle {
        Some(why) => format!(
            "It did not go through harness. The file {why}, so approving changes nothing: to roll it back, see \
             `harness memory history {}`.",
            text::quote(path)
        ),
        None => "It did not go through harness. The diff below rolls it back; reject this to keep it.".into(),
    };
    if obstacle.is_some() {
        content.actions.clear();
    } else if let Some(text) = old.filter(|_| path == JOURNAL) {
        let new = new.unwrap_or_default();
        let (length, unchanged) = (new.len(), Some(text::digest(new)));
        content.actions = vec![Action::ReplaceStart { path: path.to_owned(), text, length, unchanged }];
    }
    draft
}

/// Why the inbox cannot hold `old` as it was, if it cannot.
fn obstacle_to_rollback(old: &str) -> Option<&'static str> {
    if old.starts_with(NOT_TEXT) {
        return Some("was not UTF-8 text");
    }
    (!secrets::find(old).is_empty()).then_some("held a secret")
}
