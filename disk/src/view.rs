//! The disk as it is right now.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use base::spelling::Spellings;
use base::{Project, files};
use sha2::{Digest, Sha256};
use shell::View;
use shell::view::{GitConfig, GitError, Node, Process};

use crate::git::GitRunner;
use crate::{links, processes};

/// A view for judging one call: all its questions to git share one time limit.
#[derive(Debug, Default)]
pub struct Disk {
    git: GitRunner,
    spellings: Spellings,
    links: RefCell<BTreeMap<PathBuf, Vec<PathBuf>>>,
}

impl View for Disk {
    fn node(&self, path: &Path) -> Option<Node> {
        let metadata = fs::symlink_metadata(path).ok()?;
        Some(if metadata.is_file() {
            Node::File(metadata.len())
        } else if metadata.is_dir() {
            Node::Folder
        } else {
            fs::read_link(path).map_or(Node::Special, Node::Link)
        })
    }

    fn list(&self, folder: &Path) -> Vec<PathBuf> {
        let mut entries: Vec<_> = files::inside(folder).collect();
        entries.sort_by(|a, b| a.as_os_str().cmp(b.as_os_str()));
        entries
    }

    fn linked_from(&self, path: &Path) -> Vec<PathBuf> {
        self.links.borrow_mut().entry(path.to_owned()).or_insert_with(|| links::ends(path)).clone()
    }

    fn read(&self, path: &Path) -> Option<String> {
        files::read_text(path).ok().flatten()
    }

    fn sha256(&self, file: &Path) -> Option<String> {
        let mut hasher = Sha256::new();
        io::copy(&mut file.is_file().then(|| File::open(file))?.ok()?, &mut hasher).ok()?;
        Some(format!("{:x}", hasher.finalize()))
    }

    fn stored_as(&self, path: &Path) -> Option<PathBuf> {
        self.spellings.stored(path)
    }

    fn var(&self, name: &str) -> Option<String> {
        std::env::var(name).ok()
    }

    fn repository(&self, path: &Path) -> Option<Project> {
        path.ancestors().find_map(Project::repository_at)
    }

    fn processes(&self) -> Option<Vec<Process>> {
        processes::all()
    }

    fn on_port(&self, port: u16, clients: bool) -> Vec<u32> {
        processes::on_port(port, clients)
    }

    fn branch(&self, root: &Path) -> Option<String> {
        self.repository(root)?.branch()
    }

    fn git_config(&self, root: &Path) -> GitConfig {
        self.git.config(root).unwrap_or_default()
    }

    fn git_bytes(&self, root: &Path, args: &[&str]) -> Result<Vec<u8>, GitError> {
        self.git.ask(root, args)
    }
}
