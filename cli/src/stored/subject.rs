//! What is to be forgotten, and how its traces are known.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use aho_corasick::AhoCorasick;
use anyhow::{Result, bail};
use base::text::{count, quote};
use base::{Home, Project, paths};
use ledger::SessionRecord;
use ledger::inbox::Item;
use memory::note;
use serde_json::json;

use super::known::{checkout_at, with_todays_ids};

/// A shorter start of a session's id is more likely a slip.
pub(super) const SHORTEST_PREFIX: usize = 6;

#[derive(Debug)]
pub(super) struct Forgotten {
    /// Sorted.
    pub sessions: Vec<String>,
    /// If a whole project is meant, its id, and then those that it had before.
    pub projects: Vec<String>,
    /// The ids that it had before, and that another checkout still goes by.
    pub shared: Vec<String>,
    /// The project's clones and work trees.
    pub roots: Vec<PathBuf>,
    /// What its notes may call it, less the names that another project goes by too.
    pub names: BTreeSet<String>,
    /// Every string that stands for it in a stored file.
    pub ids: Vec<String>,
    /// Finds any of its ids in one pass, as it is or as JSON spells it: a project can have thousands of sessions.
    finder: AhoCorasick,
}

impl Forgotten {
    fn new(mut sessions: Vec<String>, projects: Vec<String>, roots: Vec<PathBuf>) -> Result<Self> {
        sessions.sort();
        let paths = roots.iter().filter_map(|root| root.to_str()).map(str::to_owned);
        // A payload with no session id leaves an empty one, which every file would seem to hold.
        let ids: Vec<_> =
            sessions.iter().chain(&projects).cloned().chain(paths).filter(|id| !id.is_empty()).collect();
        let finder = AhoCorasick::new(ids.iter().flat_map(|id| [id.clone(), json!(id).to_string()]))?;
        Ok(Self { sessions, projects, shared: Vec::new(), roots, names: BTreeSet::new(), ids, finder })
    }

    /// The session with this id, or the only one whose id starts so.
    pub fn session(word: &str, known: &[SessionRecord]) -> Result<Option<Self>> {
        let mut ids: Vec<_> = known.iter().map(|session| session.id.clone()).collect();
        let exact = ids.iter().any(|id| id == word);
        ids.retain(|id| id == word || !exact && word.len() >= SHORTEST_PREFIX && id.starts_with(word));
        match ids.len() {
            0 => Ok(None),
            1 => Self::new(ids, Vec::new(), Vec::new()).map(Some),
            _ => bail!("{} could be any of these sessions: {}", quote(word), ids.join(", ")),
        }
    }

    /// The project in this folder, or with this id or name. Its folder may be gone by now.
    pub fn project(
        home: &Home,
        word: &str,
        known: &[SessionRecord],
        traces: &BTreeSet<String>,
    ) -> Result<Option<Self>> {
        let folder = paths::normalize(&std::path::absolute(word)?);
        // A bare word is a name, even if the current project has a folder called that.
        let is_path = word.contains('/') || word.starts_with('.');
        let here = (is_path && folder.is_dir()).then(|| Project::containing(&folder));
        let root = here.as_ref().map_or(&folder, |project| &project.root);
        let known = with_todays_ids(home, known);
        let is_meant = |(session, id): &&(&SessionRecord, String)| {
            session.root == *root
                || names(session).chain(names_by_id(id)).any(|name| name.eq_ignore_ascii_case(word))
        };
        let mut ids: Vec<_> = match &here {
            Some(here) => vec![here.id()],
            None => known.iter().filter(is_meant).map(|(_, id)| id.clone()).collect(),
        };
        // Each trace that the word could mean, with its project's id and any root.
        let traces = traces.iter().map(|trace| resolve(trace));
        let traces = traces.filter(|(id, at)| {
            let names = names_by_id(id).chain(at.iter().map(|at| paths::name(at)));
            at.as_ref() == Some(root)
                || ids.contains(id)
                || names.into_iter().any(|name| name.eq_ignore_ascii_case(word))
        });
        let traces: Vec<_> = traces.collect();
        if ids.is_empty() {
            ids.extend(traces.iter().map(|(id, _)| id.clone()));
            // A note's bare name is no project of its own beside one that is so called.
            let is_bare = |id: &String| !id.contains('/');
            if ids.iter().all(is_bare) { ids.truncate(1) } else { ids.retain(|id| !is_bare(id)) }
        }
        ids.sort();
        ids.dedup();
        if ids.len() > 1 {
            bail!("{} could be any of these projects: {}", quote(word), ids.join(", "));
        }
        let Some(id) = ids.pop() else { return Ok(None) };

        // A checkout's id also changes with its remote's address, so its folder counts too.
        let (mut own, mut others) = (Vec::new(), Vec::new());
        for (session, today) in known {
            if today == id || session.root == *root { &mut own } else { &mut others }.push(session);
        }
        let mut roots: Vec<_> = own.iter().map(|session| session.root.clone()).collect();
        roots.extend(here.iter().flat_map(Project::worktrees));
        roots.extend(traces.into_iter().filter(|(its, _)| *its == id).filter_map(|(_, root)| root));
        roots.sort();
        roots.dedup();
        let checkouts: Vec<_> =
            roots.iter().filter_map(|root| checkout_at(root)).filter(|it| it.id() == id).collect();
        let on_record = own.iter().flat_map(|session| names(session)).chain(names_by_id(&id));
        let mut called: BTreeSet<_> = on_record.map(str::to_owned).collect();
        called.extend(here.iter().chain(&checkouts).flat_map(|project| note::project_names(home, project)));
        called.extend(roots.iter().flat_map(|it| [it.display().to_string(), paths::name(it).to_owned()]));
        called.retain(|name| !others.iter().flat_map(|it| names(it)).any(|it| it.eq_ignore_ascii_case(name)));
        let sessions = own.iter().map(|session| session.id.clone()).collect();

        let recorded = own.iter().map(|session| session.project.clone());
        let mut earlier: BTreeSet<_> =
            checkouts.iter().flat_map(|it| it.all_ids(home)).chain(recorded).collect();
        earlier.remove(&id);
        let (shared, earlier): (Vec<_>, Vec<_>) =
            earlier.into_iter().partition(|earlier| others.iter().any(|other| other.project == *earlier));
        let projects = [id].into_iter().chain(earlier).collect();
        Ok(Some(Self { names: called, shared, ..Self::new(sessions, projects, roots)? }))
    }

    /// The names of the routines that work in it.
    pub fn routines(&self, home: &Home) -> Vec<String> {
        routines::schedule::working_in(home, &self.roots)
    }

    pub fn is_project(&self) -> bool {
        !self.projects.is_empty()
    }

    /// Whether `item` was filed for it.
    pub fn owns(&self, item: &Item) -> bool {
        item.session.as_ref().is_some_and(|id| self.sessions.binary_search(id).is_ok())
            || item.project.as_ref().is_some_and(|id| self.projects.contains(id))
    }

    /// Whether one of its ids is anywhere in `bytes`.
    pub fn occurs_in(&self, bytes: &[u8]) -> bool {
        self.finder.is_match(bytes)
    }

    /// Whether `text` is one of its ids, or JSON with one for a value.
    pub fn is_named_in(&self, text: &str) -> bool {
        let mut found = self.finder.find_overlapping_iter(text).map(|found| &text[found.range()]);
        found.any(|id| id == text || id.starts_with('"'))
    }

    /// Whether one of its sessions' ids stands as a word in `prose`.
    pub fn is_mentioned_in(&self, prose: &str) -> bool {
        let mut words = prose.split(|c: char| !c.is_alphanumeric() && !"-_".contains(c));
        words.any(|word| self.sessions.binary_search_by_key(&word, String::as_str).is_ok())
    }
}

/// The id that a trace stands for today, and its root if it is a path.
fn resolve(trace: &str) -> (String, Option<PathBuf>) {
    let root = trace.starts_with('/').then(|| PathBuf::from(trace.trim_end_matches("/.git")));
    let checkout = root.as_deref().and_then(checkout_at);
    (checkout.map_or_else(|| trace.to_owned(), |checkout| checkout.id()), root)
}

fn names(session: &SessionRecord) -> impl Iterator<Item = &str> {
    names_by_id(&session.project).chain(session.root.to_str()).chain([paths::name(&session.root)])
}

/// The id itself, and the last part of a remote.
fn names_by_id(id: &str) -> impl Iterator<Item = &str> {
    [id].into_iter().chain((!id.starts_with('/')).then(|| paths::name(Path::new(id))))
}

impl std::fmt::Display for Forgotten {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.projects.first() {
            Some(id) => write!(f, "the project {id} and its {}", count(self.sessions.len(), "session")),
            None => write!(f, "the session {}", self.sessions.concat()),
        }
    }
}
