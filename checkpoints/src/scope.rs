//! Which names in a work tree are watched: all but what tools can make again.

use std::path::{Path, PathBuf};

use base::paths;
use base::text::among;
use shell::kinds::{self, Kind};

use crate::database;
use crate::index::{FolderRole, Watch};
use crate::repository::GitRepo;

/// Folders that belong to programs, when the project is the user's home or above it.
const IN_THE_HOME: &str = "Library snap go";
/// How many levels below the top of ignored output are looked at.
const OUTPUT_DEPTH: u8 = 1;

pub(crate) struct WatchScope<'a> {
    pub root: &'a Path,
    pub repository: Option<&'a GitRepo>,
    /// The user's home folder, and ours.
    pub user: PathBuf,
    pub ours: PathBuf,
    pub rebuildable: &'a [String],
}

/// A name to be judged.
pub(crate) struct Newcomer {
    /// From the root.
    pub path: PathBuf,
    pub is_folder: bool,
    /// The role of the folder that it is in.
    pub within: FolderRole,
}

impl WatchScope<'_> {
    /// How each is watched. A name alone does not say whether `build/` is output or scripts, so git is asked of those.
    pub fn judge(&self, newcomers: &[Newcomer]) -> Vec<Watch> {
        let glances: Vec<_> = newcomers.iter().map(|newcomer| self.glance(newcomer)).collect();
        let doubtful = || {
            newcomers.iter().zip(&glances).filter_map(|(newcomer, glance)| Some((newcomer, glance.err()?)))
        };
        let asked: Vec<_> = doubtful().map(|(newcomer, _)| newcomer.path.as_path()).collect();
        let ignored = self.repository.map(|repository| repository.ignored(&asked)).unwrap_or_default();
        let generated = doubtful().filter(|(it, kind)| it.is_folder && *kind == Kind::Generated);
        let unignored: Vec<_> =
            generated.map(|(it, _)| &*it.path).filter(|it| !ignored.contains(*it)).collect();
        let tracked = self.repository.map(|repository| repository.tracking(&unignored)).unwrap_or_default();
        let settle = |(it, glance): (&Newcomer, _)| match (glance, it.is_folder, ignored.contains(&it.path)) {
            (Ok(watch), ..) => watch,
            (Err(Kind::Output), true, true) => Watch::Skim(OUTPUT_DEPTH),
            (_, _, true) => Watch::No,
            (Err(Kind::Generated), true, _) if !tracked.contains(&it.path) => Watch::No,
            (Err(Kind::Generated), false, _) if self.repository.is_none() => Watch::No,
            _ => Watch::Yes,
        };
        newcomers.iter().zip(glances).map(settle).collect()
    }

    /// What the name alone says, or the kind of thing that it may be.
    fn glance(&self, Newcomer { path, is_folder, within }: &Newcomer) -> Result<Watch, Kind> {
        let name = paths::name(path);
        let is_ours = (name == ".git" && *is_folder) || disk::keep::is_ours(name);
        if is_ours
            || (!is_folder && name.ends_with(database::SHARED_MEMORY))
            || kinds::is_listed(self.rebuildable, path)
            || (*is_folder && self.is_for_programs(&self.root.join(path)))
        {
            return Ok(Watch::No);
        }
        match (kinds::of(name), within) {
            (Some(Kind::Generated), FolderRole::Output(_)) => Ok(Watch::No),
            (_, FolderRole::Output(left)) if *is_folder => {
                Ok(left.checked_sub(1).map_or(Watch::No, Watch::Skim))
            }
            (Some(Kind::Secret | Kind::Data), _) => Ok(Watch::Yes),
            (_, FolderRole::Output(_)) => Ok(if kinds::is_document(name) { Watch::Yes } else { Watch::No }),
            (Some(kind), _) => Err(kind),
            (None, _) => Ok(Watch::Yes),
        }
    }

    /// Programs write there all the time, and none of it is a call's doing. People edit `/etc`.
    fn is_for_programs(&self, folder: &Path) -> bool {
        let name = paths::name(folder);
        folder == self.ours
            || (folder.parent() == Some(&self.user) && (name.starts_with('.') || among(name, IN_THE_HOME)))
            || folder.to_str().is_some_and(|path| path != "/etc" && among(path, kinds::SYSTEM))
    }
}
