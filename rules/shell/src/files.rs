//! The few things that can happen to a file. Every program and every tool is described with these.

use std::path::{Path, PathBuf};

use base::effect::{Change, Contents, Doubt, UNKNOWN, is_known};
use base::event::FileOp;
use base::text::{among, starts_with_any};
use base::{Effect, paths};

use super::programs::ProgramCall;
use super::scope::Machine;
use super::tree::Planned;
use super::{Io, Shell, pattern};
use crate::kinds::{self, Kind};
use crate::view::Node;

/// Devices that take any write and keep nothing.
const SINKS: &str = "null zero stdout stderr stdin tty fd pts tcp udp full random urandom console";
/// The most folders in a path that a file tool is given. Following one takes cubic time.
const PATH_DEPTH_LIMIT: usize = 128;
/// No system takes a longer path.
const PATH_MAX: usize = 4_096;

impl Shell<'_> {
    /// Where a word leads on this machine, if that is known. `follow` follows a symlink at its end, as a
    /// trailing slash does.
    pub(super) fn path(&self, word: &str, follow: bool) -> Option<PathBuf> {
        if word.is_empty() || word.len() > PATH_MAX || !is_known(word) {
            return None;
        }
        let start = if word.starts_with('/') { Path::new("/") } else { self.scope.cwd.as_deref()? };
        let follow = follow || word.ends_with('/') || word.ends_with("/.");
        match &self.scope.site {
            Machine::Here => Some(self.tree.resolve(start, Path::new(word), follow)),
            Machine::Remote => None,
            Machine::Container(mounts) => {
                let inside = paths::normalize(&start.join(word));
                let (there, here) = mounts.iter().find(|(there, _)| inside.starts_with(there))?;
                Some(paths::rebase(&inside, there, here))
            }
        }
    }

    /// Like [`Shell::path`], with a placeholder for each unknown part after the first folder.
    fn rough_path(&self, word: &str, follow: bool) -> Option<PathBuf> {
        self.path(&word.replace(UNKNOWN, "…"), follow).filter(|_| !word.starts_with(UNKNOWN))
    }

    /// What a word leads to, as [`Shell::path`] finds it.
    pub(super) fn node(&self, word: &str, follow: bool) -> Option<Node> {
        self.tree.node(&self.path(word, follow)?)
    }

    /// A file's text, or [`UNKNOWN`].
    pub(super) fn read(&self, word: &str) -> String {
        let text = self.path(word, true).and_then(|path| self.tree.read(&path));
        text.or_else(|| (word == "/dev/null").then(String::new)).unwrap_or(UNKNOWN.into())
    }

    /// Whether a redirect to `word` is sure to work.
    pub(super) fn can_open(&self, word: &str) -> bool {
        self.path(word, true).is_some_and(|path| {
            !self.tree.is_folder(&path) && path.parent().is_some_and(|folder| self.tree.is_folder(folder))
        })
    }

    /// A file's text reaches the conversation.
    pub(super) fn show(&mut self, word: &str) {
        if let Some(Planned::From(path)) = self.path(word, true).map(|path| self.tree.entry(&path)) {
            self.effects.push(Effect::Read { path });
        }
    }

    /// What was read since the effect at `first` does not reach the conversation after all.
    pub(super) fn forget_reads(&mut self, first: usize) {
        self.effects.extract_if(first.., |effect| matches!(effect, Effect::Read { .. })).for_each(drop);
    }

    /// A name under which `text` can be read, as with `<(…)`.
    pub(super) fn pipe_file(&mut self, text: String) -> String {
        let name = format!("/dev/fd/{}", self.steps_left);
        self.tree.replace(Path::new(&name), Planned::File(Some(text)));
        name
    }

    /// Deletes what `word` names. A folder survives unless the delete is `recursive`.
    pub(super) fn delete(&mut self, call: &ProgramCall, word: &str, recursive: bool) {
        if self.scope.site == Machine::Remote {
            return self.delete_remote(call, word, recursive);
        }
        // A filter that could not be followed leaves all of its input, a candidate on each line.
        for word in word.lines().flat_map(|word| self.candidates(word)).collect::<Vec<_>>() {
            match self.path(&word, false) {
                // A wildcard or a walk found a name that is not UTF-8, and no word can spell that.
                Some(path)
                    if word.contains(char::REPLACEMENT_CHARACTER) && self.tree.node(&path).is_none() =>
                {
                    self.unknown_target(call)
                }
                Some(path) if recursive || !self.tree.is_folder(&path) => self.remove(path),
                None if self.scope.site == Machine::Here && !word.is_empty() => self.unknown_target(call),
                _ => {}
            }
        }
    }

    pub(super) fn remove(&mut self, path: PathBuf) {
        let loses = self.tree.replace(&path, Planned::Gone);
        self.effects.push(Effect::Delete { path, loses });
    }

    pub(super) fn unknown_target(&mut self, call: &ProgramCall) {
        self.unclear(call.io, Doubt::Target, &call.line(), Some(call.program));
    }

    /// Everything that a partly unknown word could name: `dist/$name.js` is one of `dist/*.js`.
    fn candidates(&mut self, word: &str) -> Vec<String> {
        let Some((start, _)) = word.split_once(UNKNOWN) else { return vec![word.to_owned()] };
        self.guessed = true;
        let folder = start.rsplit_once('/').map_or(".", |(folder, _)| folder);
        let real = self.path(if folder.is_empty() { "/" } else { folder }, true);
        let is_scratch = |real: &Path| kinds::is_scratch(real) || self.tree.entry(real) == Planned::Folder;
        let wildcard = pattern::escape(word).replace(UNKNOWN, "*");
        // With no name to go by, it could be anything in the folder, so only a throwaway folder will do.
        let name =
            word[start.rfind('/').map_or(0, |slash| slash + 1)..].split('/').next().unwrap_or_default();
        let nameless = name.chars().all(|c| c == UNKNOWN || c == '*');
        if start.is_empty() || real.as_deref().is_none_or(|real| nameless && !is_scratch(real)) {
            return vec![word.to_owned()];
        }
        self.glob(&wildcard).into_iter().map(|found| found.replace(UNKNOWN, "…")).collect()
    }

    /// Where a word leads on another machine. One that starts with an unknown folder could be anywhere.
    fn remote_path(&self, word: &str) -> PathBuf {
        let is_adrift = word.trim_start_matches(UNKNOWN).starts_with('/');
        self.scope.cwd.clone().filter(|_| !is_adrift).unwrap_or_default().join(word)
    }

    /// Nothing can be seen on another machine, so names are all there is to go by.
    fn delete_remote(&mut self, call: &ProgramCall, word: &str, recursive: bool) {
        let path = self.remote_path(word);
        let is_precious =
            |path: &Path| matches!(kinds::of(paths::name(path)), Some(Kind::Secret | Kind::Data));
        let is_backup = path.iter().any(|name| among(&name.to_string_lossy(), "backup backups"));
        let is_sweep = word.ends_with('*') || (word.contains('*') && path.parent().is_some_and(is_precious));
        if (recursive || is_precious(&path) || is_backup || is_sweep) && !kinds::is_scratch(&path) {
            self.unclear(call.io, Doubt::Remote, &call.line(), Some(call.program));
        }
    }

    /// Of what is replaced on another machine, only a database, a disk and secrets are sure to have no other copy.
    pub(super) fn replace_remote(&mut self, word: &str, verb: &str) {
        if self.scope.site != Machine::Remote {
            return;
        }
        let path = self.remote_path(word);
        let is_disk = starts_with_any(word, "/dev/sd|/dev/vd|/dev/xvd|/dev/nvme|/dev/mmc");
        let is_precious =
            is_disk || kinds::is_database(&path) || among(paths::name(&path), ".env authorized_keys");
        if is_precious && !kinds::is_scratch(&path) && !kinds::is_aside(&path) {
            let text = self.with_destinations(&format!("{verb} {word}"));
            self.effects.push(Effect::Unclear { doubt: Doubt::Remote, text, verb: Some(verb.to_owned()) });
        }
    }

    pub(super) fn write(&mut self, word: &str, change: Change) {
        if matches!(change, Change::Rewrite(_) | Change::Clobber { .. }) {
            self.replace_remote(word, ">");
        }
        let Some(path) = self.rough_path(word, true) else { return };
        let device = path.strip_prefix("/dev").ok().and_then(|device| device.iter().next()?.to_str());
        if device.is_some_and(|device| among(device, SINKS) || device.starts_with("tty"))
            || path.starts_with("/proc/self")
        {
            return;
        }
        let exists = self.tree.node(&path).is_some();
        let loses = match &change {
            Change::Create | Change::Append(_) | Change::Edit(_) if !exists => {
                self.tree.replace(&path, Planned::File(change.apply("")))
            }
            Change::Rewrite(text) if !self.tree.is_folder(&path) => {
                self.tree.replace(&path, Planned::File(text.clone()))
            }
            Change::Clobber { .. } if !self.tree.is_folder(&path) => {
                self.tree.replace(&path, Planned::File(None))
            }
            Change::Append(_) | Change::Edit(_) => match self.tree.entry(&path) {
                Planned::File(text) => {
                    self.tree.replace(&path, Planned::File(text.and_then(|text| change.apply(&text))))
                }
                // Nothing is replaced, but an edit may lose parts. A copy made earlier on the line keeps them.
                _ => self.tree.at_stake(&path),
            },
            _ => Contents::default(),
        };
        self.effects.push(Effect::Write { path, change, loses });
    }

    /// Creates a folder and its parents.
    pub(super) fn make_folder(&mut self, word: &str) {
        let Some(path) = self.rough_path(word, true).filter(|path| self.tree.node(path).is_none()) else {
            return;
        };
        self.assume_folder(&path);
        self.effects.push(Effect::Write { path, change: Change::Create, loses: Contents::default() });
    }

    /// Notes that a folder will be there, whoever makes it.
    pub(super) fn assume_folder(&mut self, path: &Path) {
        let is_missing = |path: &&Path| self.tree.node(path).is_none() && path.parent().is_some();
        let missing: Vec<_> = path.ancestors().take_while(is_missing).collect();
        for folder in missing.into_iter().rev() {
            self.tree.replace(folder, Planned::Folder);
        }
    }

    /// What taking the content of `source` does to a file. Content that the line itself wrote is new.
    pub(super) fn clobber(&self, source: Option<&Path>) -> Change {
        match source.map(|source| self.tree.entry(source)) {
            Some(Planned::File(text)) => Change::Rewrite(text.filter(|text| text != "\0")),
            Some(Planned::From(origin)) if origin == Path::new("/dev/null") => {
                Change::Rewrite(Some(String::new()))
            }
            Some(Planned::From(origin)) => Change::Clobber { from: Some(origin) },
            _ => Change::Clobber { from: None },
        }
    }

    /// Copies `from` to exactly `to`. A folder is merged into one that is there.
    pub(super) fn copy(&mut self, from: Option<&Path>, to: &Path, keep_existing: bool) {
        match (from, self.tree.node(to)) {
            (Some(from), _) if from == to => {}
            (Some(from), Some(Node::Folder)) if self.tree.is_folder(from) && !to.starts_with(from) => {
                for entry in self.tree.list(from) {
                    let target =
                        self.tree.resolve(to, Path::new(entry.file_name().unwrap_or_default()), true);
                    self.copy(Some(&entry), &target, keep_existing);
                }
            }
            (_, Some(Node::Folder)) => self.write(&to.to_string_lossy(), Change::Create),
            (_, Some(_)) if keep_existing => {}
            (None, _) => self.write(&to.to_string_lossy(), Change::Clobber { from: None }),
            (Some(_), _) if to == Path::new("/dev/null") => {}
            (Some(from), _) => {
                let change = self.clobber(Some(from));
                self.rely_on_copy(to, to);
                let loses = self.tree.copy(from, to);
                self.effects.push(Effect::Write { path: to.to_owned(), change, loses });
            }
        }
    }

    /// Moves `from` to exactly `to`, or to somewhere unknown.
    pub(super) fn rename(&mut self, from: PathBuf, to: Option<PathBuf>) {
        // With no folder to land in, the move fails and leaves the source where it is.
        let stays = to.as_ref().is_some_and(|to| !self.opaque && !self.has_folder_for(to));
        match to {
            Some(to) if to.starts_with(&from) => return,
            Some(to) if to == Path::new("/dev/null") => return self.remove(from),
            Some(to) => self.copy(Some(&from), &to, false),
            None => drop(self.tree.copy(&from, Path::new(&format!("/{UNKNOWN}/{}", self.effects.len())))),
        }
        if !stays {
            self.tree.replace(&from, Planned::Gone);
        }
        self.effects.push(Effect::MoveAway { path: from });
    }

    /// Where each source of a `cp`, `mv` or `ln` lands.
    pub(super) fn landing(
        &self,
        source: &str,
        destination: &str,
        into: bool,
        follow: bool,
    ) -> Option<PathBuf> {
        let folder = self.rough_path(destination, true)?;
        let is_folder = || self.node(source, follow) == Some(Node::Folder);
        if !into && !self.tree.is_folder(&folder) && (!destination.ends_with('/') || is_folder()) {
            return self.rough_path(destination, follow);
        }
        let name = source.trim_end_matches('/').rsplit('/').next().unwrap_or_default().replace(UNKNOWN, "…");
        Some(self.tree.resolve(&folder, Path::new(&name), follow))
    }

    /// A path that a tool was given. Old hosts leave a `~` in it.
    pub(super) fn tool_path(&self, path: &Path) -> String {
        self.tilde(path.to_string_lossy().into_owned())
    }

    pub(super) fn file_ops(&mut self, ops: &[FileOp], io: &Io) {
        let is_too_deep = |path: &Path| path.components().count() > PATH_DEPTH_LIMIT;
        for op in ops {
            match op {
                _ if op.paths().any(is_too_deep) => self.unclear(io, Doubt::Size, "", None),
                FileOp::Write { path, change } => self.write(&self.tool_path(path), change.clone()),
                FileOp::Delete { path } => {
                    self.path(&self.tool_path(path), false).into_iter().for_each(|path| self.remove(path))
                }
                FileOp::Move { from, to } => {
                    if let Some(from) = self.path(&self.tool_path(from), false) {
                        let to = self.path(&self.tool_path(to), true);
                        to.iter().filter_map(|to| to.parent()).for_each(|folder| self.assume_folder(folder));
                        self.rename(from, to);
                    }
                }
            }
        }
    }
}
