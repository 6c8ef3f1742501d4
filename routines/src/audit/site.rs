//! All that a detector may look at. A canary makes up another, so no detector reads the environment.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use base::marks::Marks;
use base::{Home, Project, Time, paths, stored};
use chrono::{TimeDelta, Utc};
use hosts::{Host, Setup};
use ledger::Ledger;
use ledger::inbox::Quoted;
use memory::Store;
use memory::store::Class;

use super::Doctor;
use crate::roles::Context;

/// How long after its last session a project is still swept.
const RECENT: TimeDelta = TimeDelta::days(90);

pub struct Audited {
    pub home: Home,
    pub setups: Vec<Setup>,
    pub projects: Vec<Project>,
    /// The folder of our programs.
    pub programs: PathBuf,
    pub doctor: Doctor,
    pub now: Time,
}

impl Audited {
    /// The home, and one project.
    pub fn new(home: &Home, project: Project, programs: &Path, doctor: Doctor) -> Self {
        let (setups, programs) = (Setup::all(home, programs), programs.to_owned());
        Self { home: home.clone(), setups, projects: vec![project], programs, doctor, now: Utc::now() }
    }

    /// Adds the projects that were lately worked in or audited, so that the result is the same from any folder.
    pub fn with_recent_projects(mut self) -> Self {
        // A broken ledger is a finding of its own.
        let worked = Ledger::open(&self.home).and_then(|ledger| ledger.activity_since(self.now - RECENT));
        let audited = self.audited();
        audited.remove_older_than((self.now - RECENT).into());
        let mut roots: BTreeSet<_> = worked.unwrap_or_default().into_iter().map(|day| day.root).collect();
        roots.extend(audited.names().iter().filter_map(|name| audited.get(name)).map(PathBuf::from));
        roots.retain(|root| root.is_dir() && self.projects.iter().all(|project| project.root != *root));
        self.projects.extend(roots.iter().map(|root| Project::containing(root)));
        self
    }

    /// Keeps only the projects that had a session within `time`.
    pub fn worked_in(mut self, time: TimeDelta) -> anyhow::Result<Self> {
        let days = Ledger::open(&self.home)?.activity_since(self.now - time)?;
        let roots: BTreeSet<_> = days.into_iter().map(|day| day.root).filter(|root| root.is_dir()).collect();
        self.projects = roots.iter().map(|root| Project::containing(root)).collect();
        Ok(self)
    }

    /// Notes the project that the audit was run in.
    pub(super) fn remember(&self) -> io::Result<()> {
        let root = self.projects.first().map(|project| project.root.to_string_lossy());
        root.map_or(Ok(()), |root| self.audited().put(&root, &root))
    }

    fn audited(&self) -> Marks {
        stored::AUDIT.marks(&self.home).within("projects")
    }

    pub(super) fn roots(&self) -> Vec<&Path> {
        self.projects.iter().map(|project| &*project.root).collect()
    }

    pub(super) fn show(&self, path: &Path) -> String {
        paths::abbreviate(path, self.home.user())
    }

    /// `file` as the source of a finding, if it is in the store.
    pub(super) fn source(&self, file: &Path) -> Option<Quoted> {
        Some(Quoted::File { path: file.strip_prefix(self.home.root()).ok()?.to_str()?.to_owned() })
    }

    /// The Markdown of these classes of the store.
    pub(super) fn stored(&self, classes: &[Class]) -> Vec<PathBuf> {
        let store = Store::at(&self.home);
        let listed = classes.iter().flat_map(|class| store.list(class.folder()));
        listed.filter(|file| file.is_content()).map(|file| self.home.root().join(file.path)).collect()
    }
}

/// The files that tell an agent about the project at `root`.
pub(super) fn context_docs(root: &Path) -> Vec<PathBuf> {
    let instructions = Host::all().flat_map(|host| host.instructions(root));
    Context::file(root).into_iter().chain(instructions).collect()
}
