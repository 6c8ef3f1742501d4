//! The world as the rules see it.

use std::fmt;
use std::path::{Path, PathBuf};

use base::Project;

pub use crate::git_config::GitConfig;

/// Files, variables and git, each looked at only when asked for.
pub trait View {
    /// What is at `path`. A symlink there is not followed.
    fn node(&self, path: &Path) -> Option<Node>;

    fn exists(&self, path: &Path) -> bool {
        self.node(path).is_some()
    }

    fn is_folder(&self, path: &Path) -> bool {
        self.node(path) == Some(Node::Folder)
    }

    /// The size of the file at `path`, if a file is there.
    fn size(&self, path: &Path) -> Option<u64> {
        if let Node::File(size) = self.node(path)? { Some(size) } else { None }
    }

    /// The entries of a folder, sorted.
    fn list(&self, folder: &Path) -> Vec<PathBuf>;

    /// Every place that a symlink at or below `path` leads to or through, whether or not anything is there.
    fn linked_from(&self, _path: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The text of a file.
    fn read(&self, path: &Path) -> Option<String>;

    /// The SHA-256 of a file of any size, in hexadecimal.
    fn sha256(&self, _file: &Path) -> Option<String> {
        None
    }

    /// `path` with its last name as the volume stores it, if that is another spelling.
    fn stored_as(&self, _path: &Path) -> Option<PathBuf> {
        None
    }

    /// A variable of the environment that commands start with.
    fn var(&self, name: &str) -> Option<String>;

    /// The nearest repository at or above `path`, which need not exist.
    fn repository(&self, path: &Path) -> Option<Project>;

    /// The repository whose work tree starts at exactly `root`.
    fn repository_at(&self, root: &Path) -> Option<Project> {
        self.repository(root).filter(|found| found.root == root)
    }

    /// What a read-only git command prints in `root`, a work tree or a folder of one. It runs no program that the
    /// repository names, looks into no submodule and takes no lock. Pathspecs are literal unless `args` starts with
    /// `--no-literal-pathspecs`.
    fn git_bytes(&self, root: &Path, args: &[&str]) -> Result<Vec<u8>, GitError>;

    /// The same, as text.
    fn git(&self, root: &Path, args: &[&str]) -> Result<String, GitError> {
        Ok(String::from_utf8_lossy(&self.git_bytes(root, args)?).into_owned())
    }

    /// The branch that is checked out in the work tree around `root`.
    fn branch(&self, _root: &Path) -> Option<String> {
        None
    }

    /// Git's settings at `root`, from every file and variable that it reads. There are none if git fails.
    fn git_config(&self, root: &Path) -> GitConfig {
        GitConfig::parse(&self.git_bytes(root, &GitConfig::QUESTION).unwrap_or_default())
    }

    /// The processes that run now, but for the one that asks. `None` if they cannot be listed.
    fn processes(&self) -> Option<Vec<Process>> {
        Some(Vec::new())
    }

    /// The processes that listen on a TCP port, and those that are connected to it if `clients` count.
    fn on_port(&self, _port: u16, _clients: bool) -> Vec<u32> {
        Vec::new()
    }

    /// Whether the view shows nothing, so that a file's absence from it means nothing either.
    fn is_blind(&self) -> bool {
        false
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Process {
    pub id: u32,
    pub parent: u32,
    pub group: u32,
    /// What the system calls it, which Linux cuts short.
    pub name: String,
    /// Its program and arguments, with spaces between them.
    pub line: String,
    /// Where it works. Empty if the system does not say.
    pub folder: PathBuf,
    /// The user may signal it without `sudo`.
    pub is_users: bool,
    /// How far above the asking process it is, if it is an ancestor. The parent is at 0.
    pub above: Option<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Node {
    /// With its size.
    File(u64),
    Folder,
    Link(PathBuf),
    /// A device, a socket or a FIFO.
    Special,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum GitError {
    /// Git ran and said no: this status and this first line.
    Refused(i32, String),
    /// Git could not be started, or did not answer in time.
    Unavailable(String),
}

impl fmt::Display for GitError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Refused(_, why) | Self::Unavailable(why)) = self;
        f.write_str(why)
    }
}

/// A view of nothing, for reading a command apart from the disk so that the result never changes.
#[derive(Debug, Clone, Copy)]
pub struct Blind;

impl View for Blind {
    fn node(&self, _: &Path) -> Option<Node> {
        None
    }

    fn list(&self, _: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    fn read(&self, _: &Path) -> Option<String> {
        None
    }

    fn var(&self, _: &str) -> Option<String> {
        None
    }

    fn repository(&self, _: &Path) -> Option<Project> {
        None
    }

    fn git_bytes(&self, _: &Path, _: &[&str]) -> Result<Vec<u8>, GitError> {
        Err(GitError::Unavailable("git is not asked".to_owned()))
    }

    fn is_blind(&self) -> bool {
        true
    }
}
