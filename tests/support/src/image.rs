//! A copy of a scene's files, which is far quicker to lay down than a script is to run.

use std::fs::{self, Permissions};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use crate::{Output, Scene};

#[derive(Debug)]
pub(crate) struct Image {
    /// The home that it was taken of.
    home: PathBuf,
    /// By their paths in the home, each folder ahead of what it holds.
    nodes: Vec<(PathBuf, Node)>,
}

#[derive(Debug)]
enum Node {
    Folder,
    File(Vec<u8>, Permissions),
    Link(PathBuf),
}

impl Image {
    pub fn of(home: &Path) -> Self {
        let node = |entry: walkdir::Result<walkdir::DirEntry>| {
            let entry = entry.unwrap();
            let (path, about) = (entry.path(), entry.metadata().unwrap());
            let node = match () {
                () if about.is_dir() => Node::Folder,
                () if about.is_symlink() => Node::Link(fs::read_link(path).unwrap()),
                () => Node::File(fs::read(path).unwrap(), about.permissions()),
            };
            (path.strip_prefix(home).unwrap().to_owned(), node)
        };
        Self { home: home.to_owned(), nodes: WalkDir::new(home).into_iter().map(node).collect() }
    }

    /// Makes the scene's home hold this and nothing else. Links and git's configs then name that home.
    pub fn lay_down(&self, scene: &Scene) {
        fs::remove_dir_all(&scene.home).unwrap();
        let moved = |text: &str| text.replace(self.home.to_str().unwrap(), scene.home.to_str().unwrap());
        for (path, node) in &self.nodes {
            let path = scene.home.join(path);
            match node {
                Node::Folder => fs::create_dir(path),
                Node::Link(target) => symlink(moved(target.to_str().unwrap()), path),
                Node::File(text, _) if path.ends_with(".git/config") => {
                    fs::write(path, moved(str::from_utf8(text).unwrap()))
                }
                Node::File(bytes, mode) => {
                    fs::write(&path, bytes).and_then(|()| fs::set_permissions(&path, mode.clone()))
                }
            }
            .unwrap();
        }
        // The index holds each file's inode and times, as it does in a project that someone works in.
        if scene.path(".git").exists() {
            Output::of(scene.command("git").args(["update-index", "-q", "--refresh"]), "").success();
        }
    }
}
