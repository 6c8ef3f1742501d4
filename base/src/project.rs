//! Which project a folder belongs to. Every hook needs that, so it is read from `.git` where that is plain.
//! What git would do in a repository is for git to say: the rules ask it through their `View`.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;
use std::{fs, io};

use anyhow::{Context, Result};

use crate::{Home, Time, files, git, paths, spelling, stored};

#[derive(Debug, Clone, Eq)]
pub struct Project {
    /// The top of the work tree, or the folder itself outside a repository.
    pub root: PathBuf,
    /// This work tree's own git directory.
    git_dir: Option<PathBuf>,
    /// Git's answer, where it had to be asked.
    remotes: OnceLock<Option<Vec<(String, String)>>>,
}

impl PartialEq for Project {
    fn eq(&self, other: &Self) -> bool {
        (&self.root, &self.git_dir) == (&other.root, &other.git_dir)
    }
}

impl Project {
    pub fn containing(folder: &Path) -> Self {
        let folder = real(folder);
        let repository = folder.ancestors().find_map(Self::repository_at);
        repository.unwrap_or(Self { root: folder, git_dir: None, remotes: OnceLock::new() })
    }

    /// The project of the folder that a command was run in.
    pub fn here() -> Result<Self> {
        Ok(Self::containing(&std::env::current_dir().context("cannot find the current folder")?))
    }

    /// The repository whose work tree starts exactly at `root`.
    pub fn repository_at(root: &Path) -> Option<Self> {
        let dot_git = root.join(".git");
        let git_dir = if fs::metadata(&dot_git).ok()?.is_dir() {
            dot_git.join("HEAD").exists().then_some(dot_git)?
        } else {
            real(&root.join(line(&dot_git)?.strip_prefix("gitdir:")?.trim()))
        };
        Some(Self { root: root.to_owned(), git_dir: Some(git_dir), remotes: OnceLock::new() })
    }

    pub fn git_dir(&self) -> Option<&Path> {
        self.git_dir.as_deref()
    }

    /// The git directory that all of the repository's work trees share.
    pub fn common_dir(&self) -> Option<PathBuf> {
        let own = self.git_dir.as_ref()?;
        Some(paths::normalize(&own.join(line(&own.join("commondir")).unwrap_or_default())))
    }

    /// The same for every clone and work tree: the normalised remote, else the common git directory, else
    /// the folder.
    pub fn id(&self) -> String {
        match self.remote() {
            Some(url) => normalize_remote(&url),
            None => self.common_dir().unwrap_or_else(|| self.root.clone()).display().to_string(),
        }
    }

    /// The ids that this checkout has had, as far as it shows them, oldest first: from before it was a repository,
    /// from before it had a remote, and today's.
    pub fn ids(&self) -> Vec<String> {
        let local = [self.main_root()].into_iter().chain(self.common_dir());
        let mut ids: Vec<_> = local.map(|path| path.display().to_string()).chain([self.id()]).collect();
        ids.dedup();
        ids
    }

    /// The same, with those that it was [seen to have](Self::remember_ids) before it moved or its remote changed.
    pub fn all_ids(&self, home: &Home) -> Vec<String> {
        let (seen, mut ids) = (self.seen_ids(home), self.ids());
        let today = ids.pop();
        ids.retain(|id| !seen.contains(id));
        ids.into_iter().chain(seen).filter(|id| Some(id) != today.as_ref()).chain(today.clone()).collect()
    }

    /// Whether what was stored under `id` is this project's.
    pub fn goes_by(&self, home: &Home, id: &str) -> bool {
        self.all_ids(home).iter().any(|own| own == id)
    }

    /// Notes today's id, so that what is stored under it is still found once it has changed. The first time,
    /// `earlier` gives those that it has had since the repository was made.
    pub fn remember_ids(
        &self,
        home: &Home,
        earlier: impl FnOnce(SystemTime) -> Vec<String>,
    ) -> io::Result<()> {
        let Some((key, made)) = self.birth() else { return Ok(()) };
        let (mut seen, id) = (self.seen_ids(home), self.id());
        if seen.last() == Some(&id) {
            return Ok(());
        }
        if seen.is_empty() {
            seen.extend(made.map(earlier).unwrap_or_default());
        }
        seen.retain(|old| *old != id);
        seen.push(id);
        stored::PROJECT_IDS.marks(home).save(&key, &seen)
    }

    fn seen_ids(&self, home: &Home) -> Vec<String> {
        self.birth().and_then(|(key, _)| stored::PROJECT_IDS.marks(home).load(&key)).unwrap_or_default()
    }

    /// What a repository keeps when it is moved, and neither a copy nor a new clone in its place has. And when it was made.
    fn birth(&self) -> Option<(String, Option<SystemTime>)> {
        let common = self.common_dir()?;
        let metadata = fs::metadata(&common).ok()?;
        let made = metadata.created().ok();
        // An inode's number is used again, so where a disk keeps no such date, the place must match too.
        let detail = made.map_or_else(|| common.display().to_string(), |made| Time::from(made).to_rfc3339());
        Some((format!("{} {detail}", metadata.ino()), made))
    }

    /// What a person calls the project: the name of its main folder.
    pub fn name(&self) -> String {
        paths::name(&self.main_root()).to_owned()
    }

    /// The root of the main work tree.
    pub fn main_root(&self) -> PathBuf {
        let common = self.common_dir().filter(|common| common.ends_with(".git"));
        common.and_then(|common| common.parent().map(Path::to_owned)).unwrap_or_else(|| self.root.clone())
    }

    /// The roots of all the repository's work trees.
    pub fn worktrees(&self) -> Vec<PathBuf> {
        let linked =
            self.common_dir().into_iter().flat_map(|common| files::inside(&common.join("worktrees")));
        let root = |git_dir: PathBuf| Some(real(git_dir.join(line(&git_dir.join("gitdir"))?).parent()?));
        linked.filter_map(root).chain([self.main_root()]).collect()
    }

    /// The folders on `PATH`, less any that this repository could have filled: its settings can set `PATH`.
    pub fn search_path(&self) -> Vec<PathBuf> {
        let path = std::env::var_os("PATH").unwrap_or_else(|| "/usr/bin:/bin".into());
        // A home folder that is kept in git holds the user's own programs.
        let is_cloned =
            self.git_dir.is_some() && std::env::home_dir().is_none_or(|home| !home.starts_with(&self.root));
        let is_its = |folder: &Path| {
            is_cloned && fs::canonicalize(folder).is_ok_and(|real| real.starts_with(&self.root))
        };
        std::env::split_paths(&path).filter(|folder| folder.is_absolute() && !is_its(folder)).collect()
    }

    /// The branch that is checked out. Git is started only where the references are in a table.
    pub fn branch(&self) -> Option<String> {
        let head = match line(&self.git_dir.as_ref()?.join("HEAD"))?.strip_prefix("ref: ")? {
            "refs/heads/.invalid" => git::head(&self.root)?,
            head => head.to_owned(),
        };
        Some(head.strip_prefix("refs/heads/")?.to_owned())
    }

    /// The address of `origin`, or else of the first remote. Git is started only where the config is not as it writes it.
    fn remote(&self) -> Option<String> {
        let file = self.common_dir()?.join("config");
        let config = files::read_text(&file).ok()??;
        let ask = || self.remotes.get_or_init(|| git::remotes(&self.root, &file)).clone();
        let remotes = plain_remotes(&config).or_else(ask)?;
        remotes.iter().find(|(name, _)| name == "origin").or(remotes.first()).map(|(_, url)| url.clone())
    }
}

/// Each remote's name and address as far as `origin`, unless an include or an unusual spelling comes first.
fn plain_remotes(config: &str) -> Option<Vec<(String, String)>> {
    let (mut remotes, mut remote) = (Vec::new(), None);
    for line in config.lines().map(str::trim).filter(|line| !line.starts_with(['#', ';'])) {
        let lower = line.to_lowercase();
        if line.starts_with('[') {
            remote = line.strip_prefix("[remote \"").and_then(|rest| rest.strip_suffix("\"]"));
            if remote.is_none() && (lower.starts_with("[remote") || lower.starts_with("[include")) {
                return None;
            }
        } else if let Some(name) = remote.filter(|_| lower.starts_with("url")) {
            let url = line.strip_prefix("url = ").filter(|url| !url.contains(['"', '\\', '#', ';']))?;
            remotes.push((name.to_owned(), url.trim().to_owned()));
            if name == "origin" {
                break;
            }
        }
    }
    Some(remotes)
}

fn real(path: &Path) -> PathBuf {
    spelling::real(path).unwrap_or_else(|_| paths::normalize(path))
}

fn line(path: &Path) -> Option<String> {
    Some(files::read_text(path).ok()??.trim().to_owned())
}

/// `host/owner/name`, whatever the scheme, user, port or suffix. A local path stays a path.
fn normalize_remote(url: &str) -> String {
    let url = url.trim_end_matches('/').trim_end_matches(".git");
    let parts = match url.split_once("://") {
        Some((_, rest)) => rest.split_once('/'),
        None => url.split_once(':'),
    };
    let Some((authority, path)) = parts else { return url.to_owned() };
    let host = authority.rsplit('@').next().and_then(|host| host.split(':').next()).unwrap_or_default();
    format!("{}/{}", host.to_lowercase(), path.trim_start_matches('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_config_that_was_edited_by_hand_names_the_same_project() {
        let dir = tempfile::tempdir().unwrap();
        assert!(git::sealed(dir.path()).unwrap().args(["init", "-q"]).status().unwrap().success());
        let plain = "[remote \"origin\"]\n\turl = https://example.com/app\n";
        fs::write(dir.path().join(".git/more"), plain).unwrap();
        for config in [
            plain,
            "[remote \"fork\"]\n\turl = https://example.com/fork\n[include]\n\tpath = more\n",
            "[Remote \"origin\"] ; ours\r\nURL=https://example.com/app\r\n",
            "[remote \"origin\"]\n\turl = \"https://example.com/app\" # was elsewhere\n",
            "[remote.origin] url = https://example.com/app\n",
        ] {
            fs::write(dir.path().join(".git/config"), config).unwrap();
            assert_eq!(Project::containing(dir.path()).id(), "example.com/app", "{config}");
        }
    }

    #[test]
    fn every_spelling_of_a_remote_is_one_project() {
        for url in [
            "git@Example.com:team/app.git",
            "https://user:token@example.com/team/app/",
            "ssh://git@example.com:2222/team/app.git",
        ] {
            assert_eq!(normalize_remote(url), "example.com/team/app");
        }
        assert_eq!(normalize_remote("file:///srv/app.git"), normalize_remote("/srv/app"));
    }
}
