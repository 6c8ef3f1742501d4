//! What git says of the files in a work tree.

use std::collections::HashMap;
use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use shell::View;
use shell::view::GitError;

/// What a file holds that no commit does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct FileState {
    pub staged: bool,
    pub unstaged: bool,
    pub conflicted: bool,
    pub untracked: bool,
    pub ignored: bool,
}

impl FileState {
    pub fn is_saved(self) -> bool {
        self == Self::default()
    }

    /// From the two letters of `status --porcelain`, of which only the `counted` ones are changes.
    fn from_code(code: [u8; 2], counted: &[u8]) -> Self {
        let [staged, unstaged] = code.map(|letter| counted.contains(&letter));
        let conflicted = matches!(&code, b"AA" | [b'U', _] | [_, b'U']);
        Self { staged, unstaged, conflicted, untracked: &code == b"??", ignored: &code == b"!!" }
    }
}

/// The changes that hold something, which a deletion does not, and all that are somebody's doing.
pub(crate) const CONTENT: &[u8] = b"MAT";
pub(crate) const ANY_CHANGE: &[u8] = b"MATDU";

/// The files under `pathspecs` with a `counted` change. An untracked or ignored folder is one entry.
pub(crate) fn status(
    view: &dyn View,
    root: &Path,
    counted: &[u8],
    options: &[&str],
    pathspecs: &[String],
) -> Result<Vec<(PathBuf, FileState)>, GitError> {
    let mut args = vec!["status", "--porcelain", "-z", "--no-renames"];
    let (global, own): (Vec<&str>, Vec<&str>) =
        options.iter().partition(|option| option.ends_with("-pathspecs"));
    args.splice(..0, global);
    args.extend(own.into_iter().chain(["--"]).chain(pathspecs.iter().map(String::as_str)));
    let listed = view.git_bytes(root, &args)?;
    let entry = |entry: &[u8]| {
        let [index, tree, _, name @ ..] = entry else { return None };
        Some((listed_path(root, name), FileState::from_code([*index, *tree], counted)))
    };
    let mut entries: Vec<_> = listed.split(|byte| *byte == 0).filter_map(entry).collect();
    excuse_large_files(view, root, &mut entries);
    entries.retain(|(_, state)| !state.is_saved());
    Ok(entries)
}

/// Git is asked with its filters off, so it takes a file for changed that Git LFS holds exactly as it is.
fn excuse_large_files(view: &dyn View, root: &Path, entries: &mut [(PathBuf, FileState)]) {
    const POINTER: &str = r"^oid sha256:[0-9a-f]\{64\}$";
    if !entries.iter().any(|(_, state)| state.unstaged)
        || view.git_config(root).get("filter.lfs.clean").is_none()
    {
        return;
    }
    let grep = ["--no-literal-pathspecs", "grep", "--cached", "--no-color", "-zG", POINTER];
    let listed = view.git(root, &[&grep[..], &["--", ":(attr:filter=lfs)"]].concat()).unwrap_or_default();
    let named = listed.lines().filter_map(|line| line.split_once('\0'));
    let pointers: HashMap<_, _> =
        named.map(|(name, text)| (root.join(name), text.rsplit(':').next())).collect();
    for (path, state) in entries.iter_mut().filter(|(_, state)| state.unstaged) {
        state.unstaged = pointers.get(path).is_none_or(|id| view.sha256(path).as_deref() != *id);
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Tracked {
    File,
    /// `status` was told not to look at it. This is the id of what the index holds.
    Unwatched(String),
    Submodule,
}

/// The index's entries under `paths`.
pub(super) fn tracked(
    view: &dyn View,
    root: &Path,
    paths: &[String],
) -> Result<Vec<(PathBuf, Tracked)>, GitError> {
    let args: Vec<_> =
        ["ls-files", "-z", "-s", "-v", "--"].into_iter().chain(paths.iter().map(String::as_str)).collect();
    let entry = |entry: &[u8]| {
        let mut parts = entry.splitn(2, |byte| *byte == b'\t');
        let (mut details, path) = (str::from_utf8(parts.next()?).ok()?.split(' '), parts.next()?);
        let kind = match (details.next()?, details.next()?, details.next()?) {
            (_, "160000", _) => Tracked::Submodule,
            ("H" | "M", ..) => Tracked::File,
            (.., blob) => Tracked::Unwatched(blob.to_owned()),
        };
        Some((listed_path(root, path), kind))
    };
    Ok(view.git_bytes(root, &args)?.split(|byte| *byte == 0).filter_map(entry).collect())
}

/// The path of a name that git listed, which need not be UTF-8.
pub(crate) fn listed_path(root: &Path, name: &[u8]) -> PathBuf {
    root.join(OsStr::from_bytes(name.strip_suffix(b"/").unwrap_or(name)))
}
