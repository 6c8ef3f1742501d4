//! What the home takes up.

use std::collections::BTreeMap;
use std::path::Path;

use base::{Home, files, paths};
use walkdir::WalkDir;

/// The bytes that each thing under `data/` takes up, largest first. The database's logs count as the database.
pub(crate) fn sizes(home: &Home) -> Vec<(String, u64)> {
    let mut sizes = BTreeMap::new();
    for path in files::inside(home.data()) {
        let name = paths::name(&path).trim_end_matches("-wal").trim_end_matches("-shm");
        *sizes.entry(name.to_owned()).or_default() += bytes_under(&path);
    }
    let mut sizes: Vec<(String, u64)> = sizes.into_iter().collect();
    sizes.sort_by_key(|(_, bytes)| std::cmp::Reverse(*bytes));
    sizes
}

pub(crate) fn bytes_under(path: &Path) -> u64 {
    let files = WalkDir::new(path).into_iter().flatten().filter(|entry| entry.file_type().is_file());
    files.filter_map(|file| file.metadata().ok()).map(|metadata| metadata.len()).sum()
}
