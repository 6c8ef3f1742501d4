//! Marker files: what a hook must know or claim without opening a database.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::{OrLog, files, text};

/// A folder of small files, made on first use. Any string can name a mark.
#[derive(Debug, Clone)]
pub struct Marks {
    folder: PathBuf,
}

impl Marks {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// A folder of marks inside this one.
    pub fn within(&self, name: &str) -> Self {
        Self::new(self.path(name))
    }

    /// A name that is not safe as a file name is replaced with its digest.
    pub fn path(&self, name: &str) -> PathBuf {
        let plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-_".contains(&byte);
        if (1..=100).contains(&name.len()) && name.bytes().all(plain) {
            self.folder.join(name)
        } else {
            self.folder.join(text::digest(name))
        }
    }

    /// Sets an empty mark. Of all the processes that try, exactly one gets `true`.
    pub fn claim(&self, name: &str) -> io::Result<bool> {
        match files::open_private(&self.path(name), File::options().write(true).create_new(true)) {
            Ok(_) => Ok(true),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Sets a mark's text. A reader sees the old text or the new, never a part.
    pub fn put(&self, name: &str, text: &str) -> io::Result<()> {
        files::replace(&self.path(name), |file| file.write_all(text.as_bytes()))
    }

    pub fn get(&self, name: &str) -> Option<String> {
        fs::read_to_string(self.path(name)).ok()
    }

    /// Sets a mark to `value`, as JSON.
    pub fn save(&self, name: &str, value: &impl Serialize) -> io::Result<()> {
        self.put(name, &serde_json::to_string(value)?)
    }

    /// What was [saved](Self::save), unless it is missing or damaged.
    pub fn load<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_str(&self.get(name)?).ok()
    }

    /// Removes a mark. Of all the processes that try, exactly one gets its text.
    pub fn take(&self, name: &str) -> Option<String> {
        let taken = self.folder.join(format!(
            "{}{}-{:?}",
            files::DRAFT,
            std::process::id(),
            std::thread::current().id()
        ));
        fs::rename(self.path(name), &taken).ok()?;
        let text = fs::read_to_string(&taken).ok();
        fs::remove_file(taken).or_log();
        text
    }

    /// Takes every mark, oldest first if they were pushed. Each reaches exactly one caller.
    pub fn take_all(&self) -> Vec<String> {
        self.names().iter().filter_map(|name| self.take(name)).collect()
    }

    /// Adds a mark under a new name that sorts after the earlier ones.
    pub fn push(&self, text: &str) -> io::Result<()> {
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        self.put(&format!("{:020}-{}", now.as_nanos(), std::process::id()), text)
    }

    /// Notes that something happened just now.
    pub fn touch(&self, name: &str) -> io::Result<()> {
        files::open_private(&self.path(name), File::options().write(true).create(true).truncate(false))?
            .set_modified(SystemTime::now())
    }

    /// When a mark was last set or touched.
    pub fn time(&self, name: &str) -> Option<SystemTime> {
        fs::metadata(self.path(name)).and_then(|metadata| metadata.modified()).ok()
    }

    /// The marks' file names, sorted.
    pub fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut names: Vec<_> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
        names.retain(|name| !name.starts_with('.'));
        names.sort();
        names
    }

    /// Removes the marks that were last set before `time`.
    pub fn remove_older_than(&self, time: SystemTime) {
        for name in self.names().iter().filter(|name| self.time(name).is_some_and(|set| set < time)) {
            fs::remove_file(self.path(name)).or_log();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn exactly_one_contender_claims_or_takes_a_mark() {
        let dir = tempfile::tempdir().unwrap();
        let marks = Marks::new(dir.path().join("marks"));
        marks.put("grant", "yes").unwrap();
        let contend = || (marks.claim("once").unwrap(), marks.take("grant"));
        let results: Vec<_> = std::thread::scope(|scope| {
            let threads: Vec<_> = (0..8).map(|_| scope.spawn(contend)).collect();
            threads.into_iter().map(|thread| thread.join().unwrap()).collect()
        });
        assert_eq!(results.iter().filter(|(claimed, _)| *claimed).count(), 1);
        assert_eq!(results.iter().filter_map(|(_, text)| text.as_deref()).collect::<Vec<_>>(), ["yes"]);
    }

    #[test]
    fn no_name_leaves_the_folder() {
        let marks = Marks::new("/data".into());
        for name in ["../../etc/passwd", "", "..", "a/b"] {
            assert_eq!(marks.path(name).parent(), Some(Path::new("/data")));
            assert_eq!(crate::paths::name(&marks.path(name)).len(), 40);
        }
    }
}
