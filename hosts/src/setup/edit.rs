//! Installing and uninstalling, one settings file at a time.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use base::{OrLog, files};

use super::original::Original;
use super::{PARTS, Part, Setup, hooks, plugin_file, status_line};
use crate::settings::Format;
use crate::settings::document::{self, Document};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// What became of one file.
#[derive(Debug)]
pub struct Edit {
    /// What of ours the file holds, such as "hooks".
    pub part: &'static str,
    pub file: PathBuf,
    pub changed: bool,
    /// Events in which the user's own hooks moved, so that the host no longer trusts them.
    pub distrusted: Vec<String>,
}

/// A file as it is on disk.
#[derive(Debug, Default, PartialEq)]
struct Contents {
    marked: bool,
    /// Without the byte order mark, or `None` if there is no file.
    text: Option<String>,
}

impl Setup {
    pub fn install(&self) -> Result<Vec<Edit>> {
        for folder in self.inner_folders().filter(|folder| !folder.exists()) {
            Original::default().save(&self.home, &folder).or_log();
        }
        let mut edits: Vec<_> = PARTS.iter().map(|part| self.add(part)).collect::<Result<_>>()?;
        edits.extend(plugin_file::add(self)?);
        if edits.iter().any(|edit| edit.changed) {
            self.host.expect_hooks_from_now(&self.home).or_log();
        }
        edits.extend(self.add_skills()?);
        Ok(edits)
    }

    /// Fills a [vacant](super::StatusLine::Vacant) status line, after an install.
    pub fn add_status_line(&self) -> Result<Edit> {
        let before = Contents::read(&self.hooks_file())?;
        let text =
            Document::edit(before.text.as_deref().unwrap_or_default(), |it| status_line::add(self, it))?;
        let edit = self.apply(&PARTS[0], &before, &Contents { marked: before.marked, text: Some(text) })?;
        Ok(Edit { part: "status line", ..edit })
    }

    pub fn uninstall(&self) -> Result<Vec<Edit>> {
        // Last in, first out, so that a folder is empty when its turn comes. One broken file holds up no other.
        let mut edits = Vec::from_iter(plugin_file::remove(self));
        edits.extend(self.host.spec().takes_skills.then(|| self.remove_skills()));
        edits.extend(PARTS.iter().rev().map(|part| self.remove(part)));
        edits.into_iter().rev().collect()
    }

    fn add(&self, part: &Part) -> Result<Edit> {
        let (file, note) = ((part.file)(self), self.note_for(part));
        let before = Contents::read(&file)?;
        let text = before.text.as_deref().unwrap_or_default();
        let mut original = Original::load(&self.home, &note).unwrap_or_default();
        // A file with nothing of ours in it is the original, whatever an earlier install found.
        let is_blank = text.trim().is_empty();
        if is_blank || (part.remove)(self, text, &original).ok().is_none_or(|bare| bare == text) {
            original = Original {
                file_missing: before.text.is_none(),
                folder_missing: !self.is_present(),
                blank: is_blank.then(|| text.to_owned()),
                ..Original::default()
            };
        }
        let spec = self.host.spec();
        let format = if file == self.hooks_file() { spec.settings[0].1 } else { spec.servers.1 };
        let added = format.parse(text).and_then(|_| (part.add)(self, text, &mut original));
        let text = added.map_err(|error| refusal(&file, &error))?;
        let after =
            Contents { marked: before.marked && spec.settings[0].1 == Format::Claude, text: Some(text) };
        original.leaving = false;
        original.lost_mark |= before.marked && !after.marked;
        let saved = original.save(&self.home, &note);
        saved.with_context(|| format!("cannot write to {}", self.home.data().display()))?;
        self.apply(part, &before, &after)
    }

    fn remove(&self, part: &Part) -> Result<Edit> {
        let (file, note) = ((part.file)(self), self.note_for(part));
        let before = Contents::read(&file)?;
        let known = Original::load(&self.home, &note);
        let (was_known, mut original) = (known.is_some(), known.unwrap_or_default());
        let mut after = Contents { marked: before.marked || original.lost_mark, text: before.text.clone() };
        if let Some(text) = before.text.as_deref().filter(|text| !text.trim().is_empty()) {
            let bare = (part.remove)(self, text, &original).map_err(|error| refusal(&file, &error))?;
            after.text = match &original.blank {
                Some(blank) if matches!(bare.trim(), "" | "{}") => {
                    (!original.file_missing).then(|| blank.clone())
                }
                _ => Some(bare),
            };
        }
        // The note outlives the edit, so that a run that is killed in between can be finished. On a full disk it cannot.
        let mut mark = |leaving| {
            original.leaving = leaving;
            if was_known && original.save(&self.home, &note).is_err() && leaving {
                Original::forget(&self.home, &note);
            }
        };
        mark(true);
        let edit = self.apply(part, &before, &after).inspect_err(|_| mark(false))?;
        // A folder stays if anything else is in it, or if it was there before us. The hooks are the last to go.
        let is_ours =
            |folder: &PathBuf| original.folder_missing || Original::load(&self.home, folder).is_some();
        for folder in self.inner_folders().filter(|folder| part.name == PARTS[0].name && is_ours(folder)) {
            fs::remove_dir(&folder).ok();
            Original::forget(&self.home, &folder);
        }
        if original.folder_missing {
            fs::remove_dir(&self.folder).ok();
        }
        Original::forget(&self.home, &note);
        Ok(edit)
    }

    /// The folders in the host's own that hold a file of ours, and may hold the user's too.
    fn inner_folders(&self) -> impl Iterator<Item = PathBuf> {
        let skills = self.host.spec().takes_skills.then(|| self.bundle());
        let files = [Some(self.hooks_file()), plugin_file::file(self), skills].into_iter().flatten();
        files.filter_map(|file| file.parent().map(Path::to_owned)).filter(|folder| *folder != self.folder)
    }

    /// The name under which the original is noted. A part that shares the hooks' file finds it with them in it.
    fn note_for(&self, part: &Part) -> PathBuf {
        let file = (part.file)(self);
        if part.name != PARTS[0].name && file == self.hooks_file() { file.join(part.name) } else { file }
    }

    fn apply(&self, part: &Part, before: &Contents, after: &Contents) -> Result<Edit> {
        let (file, changed) = ((part.file)(self), before != after);
        if changed {
            after.write(&file).with_context(|| format!("cannot write {}", file.display()))?;
        }
        let [before, after] = [before, after].map(|contents| {
            document::parse(contents.text.as_deref().unwrap_or_default()).unwrap_or_default()
        });
        let distrusted =
            if self.host.spec().trusts_hooks { hooks::shifted(&before, &after) } else { Vec::new() };
        Ok(Edit { part: part.name, file, changed, distrusted })
    }
}

fn refusal(file: &Path, error: &anyhow::Error) -> anyhow::Error {
    anyhow!("{}, {error}. The file was left as it is: mend it and run this again.", file.display())
}

impl Contents {
    fn read(file: &Path) -> Result<Self> {
        let text = files::read_text(file).with_context(|| format!("cannot read {}", file.display()))?;
        Ok(Self { marked: text.is_some() && has_mark(file), text })
    }

    fn write(&self, file: &Path) -> std::io::Result<()> {
        match &self.text {
            Some(text) => {
                files::write_atomic(file, [if self.marked { BYTE_ORDER_MARK } else { "" }, text].concat())
            }
            // A link that led nowhere stays, and leads nowhere again.
            None => fs::canonicalize(file).map_or(Ok(()), fs::remove_file),
        }
    }
}

/// Whether a regular file starts with a byte order mark.
pub(super) fn has_mark(file: &Path) -> bool {
    fs::read(file).is_ok_and(|bytes| bytes.starts_with(BYTE_ORDER_MARK.as_bytes()))
}
