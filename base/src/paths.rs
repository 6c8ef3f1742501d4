//! Path arithmetic that never touches the disk.

use std::path::{Component, Path, PathBuf};

/// Removes `.` and `..` as written, without looking at symlinks.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

/// Replaces a leading `~` with the user's home.
pub fn expand_home(path: &Path, home: &Path) -> PathBuf {
    path.strip_prefix("~").map_or_else(|_| path.to_owned(), |rest| home.join(rest))
}

/// `path` with the user's home written as `~`.
pub fn abbreviate(path: &Path, home: &Path) -> String {
    match path.strip_prefix(home) {
        Ok(rest) if rest.as_os_str().is_empty() => "~".to_owned(),
        Ok(rest) => format!("~/{}", rest.display()),
        Err(_) => path.display().to_string(),
    }
}

/// Where `path`, which is at or below `from`, would be if `from` were `to`.
pub fn rebase(path: &Path, from: &Path, to: &Path) -> PathBuf {
    to.components().chain(path.components().skip(from.components().count())).collect()
}

/// The nearest path that all of `paths` are at or below.
pub fn around<'a>(paths: impl IntoIterator<Item = &'a PathBuf>) -> &'a Path {
    let shared = |a: &'a Path, b: &'a Path| a.ancestors().find(|above| b.starts_with(above)).unwrap_or(a);
    paths.into_iter().map(PathBuf::as_path).reduce(shared).unwrap_or(Path::new("/"))
}

/// The last component, or nothing.
pub fn name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dots_cannot_climb_above_the_root() {
        assert_eq!(normalize(Path::new("/a/./b/../../../c")), Path::new("/c"));
    }

    #[test]
    fn home_round_trips() {
        let home = Path::new("/home/dev");
        for written in ["~", "~/work", "/home/developer", "~dev/x"] {
            assert_eq!(abbreviate(&expand_home(Path::new(written), home), home), written);
        }
    }
}
