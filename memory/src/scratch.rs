//! A store for a test.

use std::ops::Deref;
use std::time::{Duration, SystemTime};

use base::{Home, files};

use crate::Store;

pub struct Scratch {
    store: Store,
    _folder: tempfile::TempDir,
}

impl Scratch {
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::open(&Home::at(folder.path().into(), folder.path().join("home"))).unwrap();
        Self { store, _folder: folder }
    }

    /// Saves a file as a person would, behind the store's back.
    pub fn put(&self, path: &str, text: &str) {
        let file = self.file(path).unwrap();
        files::create_private_dir(file.parent().unwrap()).unwrap();
        std::fs::write(file, text).unwrap();
    }

    pub fn note(&self, name: &str, fields: &str) {
        self.put(&format!("knowledge/{name}.md"), &format!("---\n{fields}\n---\n"));
    }

    pub fn text(&self, path: &str) -> String {
        self.read(path).unwrap().unwrap()
    }

    pub fn age(&self, path: &str, hours: u64) {
        let file = std::fs::File::open(self.file(path).unwrap()).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(hours * 3_600)).unwrap();
    }
}

impl Deref for Scratch {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.store
    }
}
