//! Where a call happens: everything that a verdict depends on besides the effects.

use std::path::{Path, PathBuf};

use base::layout::HostLayout;
pub use base::session::Before;
use base::text::{one_line, quote, some_of};
use base::{Fallback, Project, config, paths};

use shell::View;

const TEMP_FOLDERS: &str =
    "/tmp /var/tmp /dev/shm /var/folders /private/tmp /private/var/tmp /private/var/folders";

/// Its paths are absolute, with symlinks resolved.
#[derive(Clone)]
pub struct Situation<'a> {
    pub view: &'a dyn View,
    pub hosts: &'a dyn HostLayout,
    pub session: &'a dyn Authorship,
    pub config: &'a config::Guard,
    pub project: &'a Project,
    /// Where the call starts, and so where a fallback would be typed.
    pub cwd: PathBuf,
    /// The user's home folder.
    pub user: PathBuf,
    /// The harness home.
    pub harness_home: PathBuf,
    /// The folder that holds our programs.
    pub harness_bin: PathBuf,
    /// How to run `harness` from a shell that may not have it on its `PATH`.
    pub harness: String,
}

/// Whose work the files are, by the record of changes, and whose the processes.
pub trait Authorship {
    /// What the session found at `path` before it changed it, if every change since has been its own.
    fn found(&self, path: &Path) -> Option<Before>;

    /// Whether a process carries the session's mark, as all that its commands start do.
    fn started(&self, process: u32) -> bool;

    /// Whether an earlier call of the session's started or made something under this name.
    fn gave_name(&self, name: &str) -> bool;
}

impl Situation<'_> {
    /// Whether `path` is scratch space in a temp folder. A project or a home that lives in one is not.
    pub fn is_temporary(&self, path: &Path) -> bool {
        // A repository can set the variable, so it counts only when it names something like a temp folder.
        let named = |folder: &PathBuf| folder.file_name().is_some_and(shell::kinds::is_temp_folder);
        let own = self.view.var("TMPDIR").map(PathBuf::from).filter(named);
        let mut folders = TEMP_FOLDERS.split(' ').map(Path::new).chain(own.as_deref());
        let Some(folder) = folders.rfind(|folder| path.starts_with(folder)) else { return false };
        [&self.user, &self.project.root, &self.harness_home].into_iter().all(|kept| {
            let lives_there = kept.starts_with(folder);
            !(kept.starts_with(path) || (lives_there && path.starts_with(kept)))
        })
    }

    /// Whether `path` is a temp folder itself, which holds other programs' files and sockets.
    pub fn is_temp_root(&self, path: &Path) -> bool {
        TEMP_FOLDERS.split(' ').any(|folder| path == Path::new(folder))
    }

    /// A path as a sentence would name it.
    pub fn show(&self, path: &Path) -> String {
        match path.strip_prefix(&self.project.root) {
            Ok(inside) if !inside.as_os_str().is_empty() => inside.display().to_string(),
            _ => paths::abbreviate(path, &self.user),
        }
    }

    /// The first few of `paths`, and how many more there are.
    pub fn show_some(&self, paths: &[impl AsRef<Path>]) -> String {
        some_of(paths.iter().map(|path| one_line(&self.show(path.as_ref()), 200)), 3)
    }

    /// A git command with these `words` for the work tree at `root`, as it is typed where the call starts.
    pub fn git_command(&self, root: &Path, words: &str) -> String {
        match self.cwd == root {
            true => format!("git {words}"),
            false => format!("git -C {} {words}", quote(&root.to_string_lossy())),
        }
    }

    /// Offers the trash for `paths`, after these words.
    pub fn offer_trash(&self, before: &str, paths: &[impl AsRef<Path>]) -> Fallback {
        let trash: Vec<_> = paths.iter().map(|path| path.as_ref().to_owned()).collect();
        let arguments: Vec<_> = trash.iter().map(|path| self.argument(path)).collect();
        let command = format!("{} trash {}", self.harness, arguments.join(" "));
        Fallback { trash, ..Fallback::command(before, command, ".") }
    }

    /// Offers the trash, between these words, for paths that the agent is to fill in.
    pub fn mention_trash(&self, before: &str, after: &str) -> Fallback {
        Fallback::command(before, format!("{} trash", self.harness), after)
    }

    /// A path as an argument that works where the call starts.
    pub fn argument(&self, path: &Path) -> String {
        let near = path.strip_prefix(&self.cwd).ok().map(Path::to_string_lossy);
        let near = near.filter(|near| !near.is_empty() && !near.starts_with('-'));
        quote(&near.unwrap_or(path.to_string_lossy()))
    }
}
