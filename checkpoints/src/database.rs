//! A database and the log beside it are one thing. Either without the other is stale or corrupt, so they are recorded
//! together and restored together.

use std::fs::File;
use std::path::{Path, PathBuf};

use rustix::process::{Flock, FlockType, fcntl_getlk};

/// What SQLite and DuckDB add to a database's name for its log.
const LOGS: [&str; 3] = ["-wal", "-journal", ".wal"];
/// SQLite's index of its log, which it makes again, and locks for as long as it has the database open.
pub(crate) const SHARED_MEMORY: &str = "-shm";

pub(crate) fn with_ending(path: &Path, ending: &str) -> PathBuf {
    let mut path = path.to_owned();
    path.as_mut_os_string().push(ending);
    path
}

/// Where the logs of `path` would be.
pub(crate) fn logs(path: &Path) -> [PathBuf; 3] {
    LOGS.map(|ending| with_ending(path, ending))
}

/// The database that `path` would be the log of, and its ending.
pub(crate) fn of_log(path: &Path) -> Option<(&Path, &'static str)> {
    LOGS.into_iter().find_map(|ending| Some((Path::new(path.to_str()?.strip_suffix(ending)?), ending)))
}

/// A program that has it open would go on writing to files that are no longer there.
pub(crate) fn is_open(path: &Path) -> bool {
    let holder = |index: File| fcntl_getlk(index, &Flock::from(FlockType::WriteLock)).ok()?;
    let index = with_ending(path, SHARED_MEMORY);
    index.is_file() && File::open(index).ok().and_then(holder).is_some()
}
