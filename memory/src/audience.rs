//! Whose notes a session may see: its own project's, those for everywhere, and those of projects that share with it.

use std::path::Path;

use base::{Config, Home, OrLog, Project, paths};
use ledger::Ledger;

use crate::frontmatter::Document;
use crate::note::{is_one_of, project_names, short_name};
use crate::{Store, handoffs};

#[derive(Debug, Clone, Default)]
pub enum Audience {
    /// The person, or a session where all projects share.
    #[default]
    Everyone,
    Projects {
        /// All that these projects go by.
        names: Vec<String>,
        /// What the config calls the others, which also covers one that has had no session on this machine.
        listed: Vec<String>,
    },
}

impl Audience {
    pub fn of(home: &Home, project: &Project) -> Self {
        let share = Config::load(home, None).memory.share;
        if share.iter().any(|entry| entry.eq_ignore_ascii_case("all") || entry == "*") {
            return Self::Everyone;
        }
        let expand = |entry: &String| paths::normalize(&paths::expand_home(Path::new(entry), home.user()));
        let listed: Vec<_> = share.iter().map(|entry| expand(entry).display().to_string()).collect();
        let is_listed = |names: &Vec<String>| names.iter().any(|name| is_one_of(name, &listed));
        let mut names = project_names(home, project);
        if !is_listed(&names) {
            return Self::Projects { names, listed: Vec::new() };
        }
        let mut roots = Ledger::open(home).and_then(|ledger| ledger.roots()).or_log().unwrap_or_default();
        roots.extend(share.iter().map(expand).filter(|path| path.is_absolute()));
        let others = roots.iter().map(|root| project_names(home, &Project::containing(root)));
        names.extend(others.filter(is_listed).flatten());
        Self::Projects { names, listed }
    }

    /// Whether it may see a note whose `project:` is this.
    pub fn sees(&self, project: Option<&str>) -> bool {
        let (Self::Projects { names, listed }, Some(project)) = (self, project) else { return true };
        is_one_of(project, names) || is_one_of(project, listed) || is_one_of(short_name(project), listed)
    }

    /// The same for any file of the store. A log of handoffs is its project's by its name.
    pub(crate) fn sees_file(&self, path: &str, project: Option<&str>) -> bool {
        match self {
            Self::Projects { names, .. } if path.starts_with(handoffs::FOLDER) => {
                names.iter().any(|id| handoffs::path_of(id) == path)
            }
            _ => self.sees(project),
        }
    }

    /// The same, going by the file as it is on disk.
    pub fn sees_stored(&self, store: &Store, path: &str) -> bool {
        self.sees_file(path, owner(store, path).as_deref())
    }

    /// Whether any other project shares with it.
    pub(crate) fn is_shared(&self) -> bool {
        !matches!(self, Self::Projects { listed, .. } if listed.is_empty())
    }
}

/// The `project:` of a file in the store.
pub(crate) fn owner(store: &Store, path: &str) -> Option<String> {
    let fields = Document::read(&store.file(path).ok()?).ok()?.fields.flatten("metadata");
    fields.text("project").ok()?.filter(|project| !project.is_empty()).map(str::to_owned)
}
