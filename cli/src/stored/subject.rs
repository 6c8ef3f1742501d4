//! What is to be forgotten, and how its traces are known.

use std::path::{Path, PathBuf};

use aho_corasick::AhoCorasick;
use anyhow::{Result, bail};
use base::text::{count, quote};
use base::{Home, Project, paths};
use ledger::SessionRecord;
use memory::note;
use serde_json::json;

/// A shorter start of a session's id is more likely a slip.
const SHORTEST_PREFIX: usize = 6;

#[derive(Debug)]
pub(super) struct Subject {
    /// Sorted.
    pub sessions: Vec<String>,
    /// The project's id, if a whole project is meant.
    pub project: Option<String>,
    /// The project's clones and work trees.
    pub roots: Vec<PathBuf>,
    /// What its notes may call it, less the names that another project goes by too.
    pub names: Vec<String>,
    /// Finds any of its ids in one pass, as it is or as JSON spells it: a project can have thousands of sessions.
    finder: AhoCorasick,
}

impl Subject {
    fn new(mut sessions: Vec<String>, project: Option<String>, roots: Vec<PathBuf>) -> Result<Self> {
        sessions.sort();
        let spellings =
            ids(&sessions, &project, &roots).flat_map(|id| [id.to_owned(), json!(id).to_string()]);
        let finder = AhoCorasick::new(spellings)?;
        Ok(Self { sessions, project, roots, names: Vec::new(), finder })
    }

    /// The session with this id, or the only one whose id starts so.
    pub fn session(word: &str, known: &[SessionRecord]) -> Result<Option<Self>> {
        let mut ids: Vec<_> = known.iter().map(|session| session.id.clone()).collect();
        let exact = ids.iter().any(|id| id == word);
        ids.retain(|id| id == word || !exact && word.len() >= SHORTEST_PREFIX && id.starts_with(word));
        match ids.len() {
            0 => Ok(None),
            1 => Self::new(ids, None, Vec::new()).map(Some),
            _ => bail!("{} could be any of these sessions: {}", quote(word), ids.join(", ")),
        }
    }

    /// The project in this folder, or with this id or name. Its folder may be gone by now.
    pub fn project(word: &str, known: &[SessionRecord]) -> Result<Option<Self>> {
        let folder = paths::normalize(&std::path::absolute(word)?);
        // A bare word is a name, even if the current project has a folder called that.
        let is_path = word.contains('/') || word.starts_with('.');
        let here = (is_path && folder.is_dir()).then(|| Project::containing(&folder));
        let root = here.as_ref().map_or(&folder, |project| &project.root);
        let is_meant =
            |session: &&SessionRecord| session.root == *root || names(session).any(|name| name == word);
        let mut ids: Vec<_> = match &here {
            Some(here) => vec![here.id()],
            None => known.iter().filter(is_meant).map(|session| session.project.clone()).collect(),
        };
        ids.sort();
        ids.dedup();
        if ids.len() > 1 {
            bail!("{} could be any of these projects: {}", quote(word), ids.join(", "));
        }
        let Some(id) = ids.pop() else { return Ok(None) };

        // A project's id changes when it gets a remote, so its folder counts too.
        let (own, others): (Vec<_>, Vec<_>) =
            known.iter().partition(|session| session.project == id || session.root == *root);
        let mut roots: Vec<_> = own.iter().map(|session| session.root.clone()).collect();
        roots.extend(here.iter().flat_map(Project::worktrees));
        roots.sort();
        roots.dedup();
        let mut own_names: Vec<_> =
            own.iter().flat_map(|session| names(session)).map(str::to_owned).collect();
        own_names.extend(here.iter().flat_map(note::project_names));
        own_names.sort();
        own_names.dedup();
        own_names.retain(|name| {
            !others.iter().flat_map(|other| names(other)).any(|other| other.eq_ignore_ascii_case(name))
        });
        let sessions = own.iter().map(|session| session.id.clone()).collect();
        Ok(Some(Self { names: own_names, ..Self::new(sessions, Some(id), roots)? }))
    }

    /// Every string that stands for it in a stored file.
    pub fn ids(&self) -> impl Iterator<Item = &str> {
        ids(&self.sessions, &self.project, &self.roots)
    }

    /// The names of the routines that work in it.
    pub fn routines(&self, home: &Home) -> Vec<String> {
        routines::schedule::working_in(home, &self.roots)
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

fn ids<'a>(
    sessions: &'a [String],
    project: &'a Option<String>,
    roots: &'a [PathBuf],
) -> impl Iterator<Item = &'a str> {
    let all = sessions
        .iter()
        .chain(project)
        .map(String::as_str)
        .chain(roots.iter().filter_map(|root| root.to_str()));
    // A payload with no session id leaves an empty one, which every file would seem to hold.
    all.filter(|id| !id.is_empty())
}

fn names(session: &SessionRecord) -> impl Iterator<Item = &str> {
    let remote = Some(paths::name(Path::new(&session.project))).filter(|_| !session.project.starts_with('/'));
    [Some(session.project.as_str()), session.root.to_str(), Some(paths::name(&session.root)), remote]
        .into_iter()
        .flatten()
}

impl std::fmt::Display for Subject {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.project {
            Some(id) => write!(f, "the project {id} and its {}", count(self.sessions.len(), "session")),
            None => write!(f, "the session {}", self.sessions.concat()),
        }
    }
}
