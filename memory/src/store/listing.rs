//! Which files the store holds, and whether they changed, without opening any.

use std::collections::BTreeSet;
use std::fs::{self, Metadata};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io;
use std::os::unix::fs::{DirEntryExt, MetadataExt};
use std::path::Path;
use std::time::{Duration, SystemTime};

use base::Time;

use super::{Class, INDEX, Store};

/// Files are dated by a coarse clock, so one this young could change again and keep its stamp.
pub(crate) const SETTLING: Duration = Duration::from_millis(20);

#[derive(Debug, Clone)]
pub struct StoreFile {
    pub path: String,
    /// Differs once the file has changed.
    pub stamp: i64,
    pub modified: Time,
}

/// A name in a folder and the file that it leads to, which the folder tells with no look at the file. It differs once
/// the file has been renamed or, as a rule, replaced.
pub(crate) type FileKey = i64;

impl StoreFile {
    fn new(path: String, metadata: &Metadata, now: SystemTime) -> Self {
        let modified = metadata.modified().unwrap_or(now);
        let state = (&path, modified, metadata.ctime(), metadata.ctime_nsec(), metadata.len());
        let is_settling = modified > now - SETTLING && modified < now + SETTLING;
        let stamp = if is_settling { digest((state, now)) } else { digest(state) };
        Self { path, stamp, modified: modified.into() }
    }

    /// Whether it is Markdown, other than a class's index.
    pub fn is_content(&self) -> bool {
        let (_, name) = self.path.rsplit_once('/').unwrap_or_default();
        name != INDEX && name.rsplit_once('.').is_some_and(|(_, ending)| ending.eq_ignore_ascii_case("md"))
    }
}

fn digest(value: impl Hash) -> i64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value).cast_signed()
}

impl Store {
    /// The files in a folder and below it, in no order. Hidden files and links to folders are left out.
    pub fn list(&self, folder: &str) -> Vec<StoreFile> {
        self.list_some(folder, |_| true).into_iter().map(|(_, file)| file).collect()
    }

    /// The paths of the Markdown files of these classes but their indexes.
    pub(crate) fn contents(&self, classes: &[Class]) -> BTreeSet<String> {
        let files = classes.iter().flat_map(|class| self.list(class.folder()));
        files.filter(StoreFile::is_content).map(|file| file.path).collect()
    }

    /// As [`Self::list`], but it looks only at the files whose entry is `wanted`.
    pub(crate) fn list_some(
        &self,
        folder: &str,
        mut wanted: impl FnMut(FileKey) -> bool,
    ) -> Vec<(FileKey, StoreFile)> {
        let now = SystemTime::now();
        let (mut files, mut folders) = (Vec::new(), vec![folder.to_owned()]);
        while let Some(folder) = folders.pop() {
            for entry in fs::read_dir(self.home.root().join(&folder)).into_iter().flatten().flatten() {
                let name = entry.file_name();
                let Some(name) = name.to_str().filter(|name| !name.starts_with('.')) else { continue };
                let path = [&folder, "/", name].concat();
                let key = digest((&path, entry.ino()));
                let metadata = match entry.file_type() {
                    Ok(kind) if kind.is_dir() => {
                        folders.push(path);
                        continue;
                    }
                    _ if !wanted(key) => continue,
                    Ok(kind) if kind.is_symlink() => fs::metadata(entry.path()),
                    _ => entry.metadata(),
                };
                let file = metadata.ok().filter(Metadata::is_file);
                files.extend(file.map(|file| (key, StoreFile::new(path, &file, now))));
            }
        }
        files
    }

    /// Whether the file at `path` is known to have been as it is now since `time`, whatever date it was given. That
    /// it has `come_or_gone` may show only in a folder above it.
    pub(crate) fn is_untouched_since(&self, path: &str, come_or_gone: bool, time: SystemTime) -> bool {
        let is_earlier = |metadata: io::Result<Metadata>| {
            let changed =
                metadata.ok().and_then(|it| Time::from_timestamp(it.ctime(), it.ctime_nsec() as u32));
            changed.is_some_and(|changed| changed <= Time::from(time))
        };
        let steps = Path::new(path).ancestors().take(if come_or_gone { usize::MAX } else { 1 });
        steps.map(|step| self.home.root().join(step)).all(|step| {
            let own = fs::symlink_metadata(&step);
            (come_or_gone && own.is_err()) || (is_earlier(own) && is_earlier(fs::metadata(&step)))
        })
    }

    /// One file or folder, if it is there.
    pub fn listed(&self, path: &str) -> Option<StoreFile> {
        let metadata = fs::metadata(self.home.root().join(path)).ok()?;
        Some(StoreFile::new(path.to_owned(), &metadata, SystemTime::now()))
    }
}
