//! The limits of one headless run, left where the guard and the MCP server find them.
//!
//! The host's environment only carries the leash's random name, so a repository that sets variables cannot make one up.

use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;

use crate::{Home, Project, Session, files, paths, stored, tool};

/// A session's mark that names its leash.
const WORN: &str = "leash";

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Leash {
    /// What may be used: `Read`, `Grep`, `Glob`, `Edit`, `Write`, `Bash`, `Bash(git log:*)`, `WebSearch`,
    /// `WebFetch`, `mcp__server` or `mcp__server__tool`. Both hosts take these names.
    pub tools: Vec<String>,
    /// Nothing may be changed, whatever `tools` says.
    pub read_only: bool,
    /// How many times work may be handed to a subagent.
    pub fan_out: u32,
    /// The routine that the run is, which a file's `scope` may name.
    pub routine: Option<String>,
    /// Where work that waits for the person's approval has to stay.
    pub worktree: Option<Worktree>,
}

/// A worktree that was made for one run. An ordinary session may change any checkout of its repository.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Worktree {
    pub root: PathBuf,
    checkouts: Vec<PathBuf>,
}

impl Worktree {
    pub fn at(folder: &Path) -> Self {
        let project = Project::containing(folder);
        Self { checkouts: project.worktrees(), root: project.root }
    }

    /// The other checkouts of the repository.
    pub fn others(&self) -> impl Iterator<Item = PathBuf> {
        self.checkouts.iter().filter(|checkout| **checkout != self.root).cloned()
    }

    /// Whether `path` is in another checkout of the repository.
    pub fn excludes(&self, path: &Path) -> bool {
        !path.starts_with(&self.root) && self.checkouts.iter().any(|checkout| path.starts_with(checkout))
    }
}

/// A leash that holds until this is dropped.
#[derive(Debug)]
pub struct Held(NamedTempFile);

impl Held {
    pub fn name(&self) -> &str {
        paths::name(self.0.path())
    }
}

impl Leash {
    pub fn hold(&self, home: &Home) -> io::Result<Held> {
        let folder = stored::LEASHES.path(home);
        files::create_private_dir(&folder)?;
        let file = tempfile::Builder::new().prefix("run-").rand_bytes(24).tempfile_in(folder)?;
        serde_json::to_writer(&file, self)?;
        Ok(Held(file))
    }

    pub fn named(home: &Home, name: &str) -> Option<Self> {
        stored::LEASHES.marks(home).load(name)
    }

    /// Notes which leash a session is on, for the MCP server, which a host starts without our variable.
    pub fn put_on(session: &Session, name: &str) -> io::Result<()> {
        session.marks().put(WORN, name)
    }

    /// The leash that a session is on now.
    pub fn of(home: &Home, session: &Session) -> Option<Self> {
        Self::named(home, &session.marks().get(WORN)?)
    }

    pub fn lists(&self, tool: &str) -> bool {
        self.tools.iter().any(|listed| listed == tool)
    }

    pub fn may_read(&self) -> bool {
        [tool::READ, tool::GREP, tool::GLOB, tool::SHELL].iter().any(|tool| self.lists(tool))
    }

    pub fn may_edit(&self) -> bool {
        !self.read_only && (self.lists(tool::EDIT) || self.lists(tool::WRITE))
    }

    /// Whether any command at all may be run.
    pub fn may_run_anything(&self) -> bool {
        !self.read_only && self.lists(tool::SHELL)
    }

    /// What stands in each `Bash(…)`.
    pub fn commands(&self) -> impl Iterator<Item = &str> {
        self.tools.iter().filter_map(|tool| tool.strip_prefix("Bash(")?.strip_suffix(')'))
    }

    /// Whether any tool of this MCP server is listed.
    pub fn uses_server(&self, server: &str) -> bool {
        self.tools.iter().any(|tool| tool.split("__").take(2).eq(["mcp", server]))
    }

    /// Whether an MCP tool is listed, by its own name or its server's.
    pub fn lists_mcp(&self, tool: &str) -> bool {
        let is_its_server = |listed: &String| {
            tool.strip_prefix(listed.trim_end_matches("__*")).is_some_and(|rest| rest.starts_with("__"))
        };
        self.lists(tool) || self.tools.iter().any(is_its_server)
    }
}
