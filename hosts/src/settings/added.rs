//! The folders that the user gave a host to work in, by settings, by flags or by a command.

use std::fs;
use std::path::{Path, PathBuf};

use base::text::among;
use base::{Project, paths};
use memchr::memmem;

use super::handlers::items;
use super::schema::lookup;
use crate::Host;
use crate::claude::{self, LOCAL_SETTINGS};

const KEYS: [&str; 2] = ["permissions.additionalDirectories", "sandbox_workspace_write.writable_roots"];
/// Programs that may stand between a host and its hook.
const SHELLS: &str = "sh bash zsh dash fish ksh";

/// A project's shared settings add none: they are whatever its author wrote.
pub(crate) fn folders(user: &Path, project: Option<&Project>, transcript: Option<&Path>) -> Vec<PathBuf> {
    let mut files: Vec<_> = Host::all().flat_map(|host| host.user_settings(&host.config_dir(user))).collect();
    files.extend(project.and_then(own_local_settings));
    let mut named = from_flags();
    named.extend(transcript.into_iter().flat_map(claude::transcript::added_folders));
    for settings in files.iter().filter_map(|file| super::load(file).ok()) {
        let listed = KEYS.iter().flat_map(|key| items(lookup(&settings, key)));
        named.extend(listed.filter_map(|folder| folder.as_str().map(PathBuf::from)));
    }
    let base = project.map_or(user, |project| &project.root);
    let real = |folder: PathBuf| base::spelling::real(&folder).unwrap_or_else(|_| paths::normalize(&folder));
    named.iter().map(|folder| real(base.join(paths::expand_home(folder, user)))).collect()
}

/// The project's local settings, unless they could have come with a clone: tracked, linked or in a submodule.
fn own_local_settings(project: &Project) -> Option<PathBuf> {
    let file = fs::canonicalize(&project.root).ok()?.join(LOCAL_SETTINGS);
    let plain = fs::canonicalize(&file).ok()? == file && !file.with_file_name(".git").exists();
    (plain && !project.git_dir().is_some_and(tracks_local_settings)).then_some(file)
}

/// Searches git's index, and the shared parts of a split one, so that no process starts.
fn tracks_local_settings(git_dir: &Path) -> bool {
    let entries = fs::read_dir(git_dir).into_iter().flatten().flatten().map(|entry| entry.path());
    let indices =
        entries.filter(|file| paths::name(file) == "index" || paths::name(file).starts_with("sharedindex."));
    indices.filter_map(|file| fs::read(file).ok()).any(|index| {
        // Version 4 leaves out what a path shares with the one before it.
        let name = if index.get(7) == Some(&4) { "local.json" } else { LOCAL_SETTINGS };
        memmem::find(&index.to_ascii_lowercase(), name.as_bytes()).is_some()
    })
}

/// What `--add-dir` names on the command line of the host that started this hook.
fn from_flags() -> Vec<PathBuf> {
    let parent = Process::find(std::os::unix::process::parent_id());
    let is_shell = |process: &Process| among(process.name(), SHELLS);
    let host =
        parent.and_then(|parent| if is_shell(&parent) { Process::find(parent.parent) } else { Some(parent) });
    host.map(|host| host.added()).unwrap_or_default()
}

struct Process {
    parent: u32,
    words: Vec<String>,
    /// Empty where the system does not say.
    folder: PathBuf,
}

impl Process {
    #[cfg(target_os = "linux")]
    fn find(id: u32) -> Option<Self> {
        let read = |name| fs::read_to_string(format!("/proc/{id}/{name}")).ok();
        Some(Self {
            parent: read("status")?
                .lines()
                .find_map(|line| line.strip_prefix("PPid:"))?
                .trim()
                .parse()
                .ok()?,
            words: read("cmdline")?.split_terminator('\0').map(str::to_owned).collect(),
            folder: fs::read_link(format!("/proc/{id}/cwd")).unwrap_or_default(),
        })
    }

    #[cfg(not(target_os = "linux"))]
    fn find(id: u32) -> Option<Self> {
        let mut ps = std::process::Command::new("/bin/ps");
        let line =
            ps.args(["-ww", "-o", "ppid=", "-o", "args=", "-p", &id.to_string()]).output().ok()?.stdout;
        let mut words = str::from_utf8(&line).ok()?.split_whitespace().map(str::to_owned);
        Some(Self { parent: words.next()?.parse().ok()?, words: words.collect(), folder: PathBuf::new() })
    }

    fn name(&self) -> &str {
        self.words.first().map_or("", |program| paths::name(Path::new(program)))
    }

    fn added(&self) -> Vec<PathBuf> {
        // Claude Code's flag takes every word up to the next flag, and Codex's takes one.
        let most = if self.name().starts_with("codex") { 1 } else { usize::MAX };
        let words: Vec<_> = self.words.iter().take_while(|word| *word != "--").map(String::as_str).collect();
        let mut named = Vec::new();
        for (index, word) in words.iter().enumerate() {
            named.extend(word.strip_prefix("--add-dir="));
            if *word == "--add-dir" {
                named.extend(words[index + 1..].iter().take_while(|word| !word.starts_with('-')).take(most));
            }
        }
        named.into_iter().map(|folder| self.folder.join(folder)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_host_has_its_own_way_with_the_flag() {
        let added = |line: &str| {
            let words = line.split(' ').map(str::to_owned).collect();
            Process { parent: 1, words, folder: "/w".into() }.added()
        };
        let expected = ["/a", "/w/b", "/c"].map(PathBuf::from);
        assert_eq!(added("claude --add-dir /a b -p go --add-dir=/c -- --add-dir /d"), expected);
        assert_eq!(added("/bin/codex --add-dir /a go"), expected[..1]);
    }
}
