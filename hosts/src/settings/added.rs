//! The folders that the user gave a host to work in, by settings, by flags or by a command.

use std::fs;
use std::path::{Path, PathBuf};

use base::layout::Starter;
use base::{Project, files, paths};
use memchr::memmem;

use super::handlers::items;
use super::schema::lookup;
use crate::Host;
use crate::adapter::Folders;
use crate::claude::{self, LOCAL_SETTINGS};

const KEYS: [&str; 2] = ["permissions.additionalDirectories", "sandbox_workspace_write.writable_roots"];

/// A project's shared settings add none: they are whatever its author wrote.
pub(crate) fn folders(
    user: &Path,
    project: &Project,
    transcript: Option<&Path>,
    mut named: Vec<PathBuf>,
) -> Vec<PathBuf> {
    let mut files: Vec<_> = Host::all().flat_map(|host| host.settings_for(user, None)).collect();
    files.extend(own_local_settings(project));
    named.extend(transcript.into_iter().flat_map(claude::transcript::added_folders));
    for settings in files.iter().filter_map(|file| super::load(file).ok()) {
        let listed = KEYS.iter().flat_map(|key| items(lookup(&settings, key)));
        named.extend(listed.filter_map(|folder| folder.as_str().map(PathBuf::from)));
    }
    let real = |folder: PathBuf| base::spelling::real(&folder).unwrap_or_else(|_| paths::normalize(&folder));
    named.iter().map(|folder| real(project.root.join(paths::expand_home(folder, user)))).collect()
}

/// The project's local settings, unless they could have come with a clone: tracked, linked or in a submodule.
fn own_local_settings(project: &Project) -> Option<PathBuf> {
    let file = fs::canonicalize(&project.root).ok()?.join(LOCAL_SETTINGS);
    let plain = fs::canonicalize(&file).ok()? == file && !file.with_file_name(".git").exists();
    (plain && !project.git_dir().is_some_and(tracks_local_settings)).then_some(file)
}

/// Searches git's index, and the shared parts of a split one, so that no process starts.
fn tracks_local_settings(git_dir: &Path) -> bool {
    let is_index =
        |file: &PathBuf| paths::name(file) == "index" || paths::name(file).starts_with("sharedindex.");
    files::inside(git_dir).filter(is_index).filter_map(|file| fs::read(file).ok()).any(|index| {
        // Version 4 leaves out what a path shares with the one before it.
        let name = if index.get(7) == Some(&4) { "local.json" } else { LOCAL_SETTINGS };
        memmem::find(&index.to_ascii_lowercase(), name.as_bytes()).is_some()
    })
}

/// The folders that the command line of `host` names.
pub(crate) fn by_options(host: Host, process: &Starter) -> Vec<PathBuf> {
    let (option, takes) = host.spec().adds_folders;
    let most = if takes == Folders::Words { usize::MAX } else { 1 };
    let words: Vec<_> = process.words.iter().take_while(|word| *word != "--").map(String::as_str).collect();
    let mut named = Vec::new();
    for (index, word) in words.iter().enumerate() {
        named.extend(word.strip_prefix(option).and_then(|rest| rest.strip_prefix('=')));
        if *word == option {
            named.extend(words[index + 1..].iter().take_while(|word| !word.starts_with('-')).take(most));
        }
    }
    let folders = named.into_iter().flat_map(|word| word.split(|c| c == ',' && takes == Folders::Commas));
    folders.map(|folder| process.folder.join(folder)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_host_has_its_own_way_with_the_option() {
        let added = |line: &str| {
            let words: Vec<_> = line.split(' ').map(str::to_owned).collect();
            by_options(words[0].parse().unwrap(), &Starter { id: 1, words, folder: "/w".into() })
        };
        let expected = ["/a", "/w/b", "/c"].map(PathBuf::from);
        assert_eq!(added("claude --add-dir /a b -p go --add-dir=/c -- --add-dir /d"), expected);
        assert_eq!(added("codex --add-dir /a go"), expected[..1]);
        assert_eq!(added("gemini --include-directories /a,b go"), expected[..2]);
    }
}
