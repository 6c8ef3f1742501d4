//! What the hooks of a scene have stored.

use std::collections::BTreeMap;
use std::fs;

use rusqlite::Connection;
use rusqlite::types::FromSql;
use serde_json::Value;
use walkdir::WalkDir;

use crate::Scene;

impl Scene {
    /// The bytes of each file under `folder`, by its path there.
    pub fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let folder = self.path(folder);
        let files = WalkDir::new(&folder).into_iter().flatten().filter(|entry| entry.file_type().is_file());
        let name =
            |file: &walkdir::DirEntry| file.path().strip_prefix(&folder).unwrap().display().to_string();
        files.filter_map(|file| Some((name(&file), fs::read(file.path()).ok()?))).collect()
    }

    /// The files of the harness home that have `text` anywhere in their bytes.
    pub fn files_holding(&self, text: &str) -> Vec<String> {
        let files = self.files("~/.harness").into_iter();
        files
            .filter(|(_, bytes)| String::from_utf8_lossy(bytes).contains(text))
            .map(|(name, _)| name)
            .collect()
    }

    /// The open items, as `harness inbox --json` gives them.
    #[track_caller]
    pub fn inbox(&self) -> Vec<Value> {
        serde_json::from_value(self.harness(&["inbox", "--json"]).json()).unwrap()
    }

    /// The first column of a query on the ledger, after a reader has taken in whatever was set aside.
    #[track_caller]
    pub fn stored<T: FromSql>(&self, query: &str) -> Vec<T> {
        self.harness(&["log"]).success();
        let db = Connection::open(self.path("~/.harness/data/ledger.db")).unwrap();
        let mut query = db.prepare(query).unwrap();
        query.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
    }
}
