//! The record's unit: what one look found that one call had changed in one work tree. A step is never rewritten.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::call::CallLabel;
use crate::name::{StoredPath, under};
use crate::version::Version;

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(crate) struct Step {
    #[serde(flatten)]
    pub label: CallLabel,
    /// The commit that was checked out when the call began.
    pub head: Option<String>,
    pub changes: Vec<FileChange>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FileChange {
    /// From the work tree's root, or absolute if it lies outside.
    pub path: StoredPath,
    pub before: Option<Version>,
    pub after: Option<Version>,
    pub blame: Blame,
    /// It is the log of a database, and goes with that one's change.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_log: bool,
    /// The identity of the work in `before` that was neither committed nor the session's own.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) others: Option<String>,
}

/// How sure it is that the call made a change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Blame {
    Sure,
    /// Another session's call was running too, or this one was out of the foreground and the person may have.
    Likely,
    /// It runs on in the background, as a server does, so the person is the likelier.
    Doubtful,
}

/// What a change did to a file, in a word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum How {
    Removed,
    Emptied,
    Changed,
    Created,
}

impl FileChange {
    pub(crate) fn place(&self, root: &Path) -> PathBuf {
        under(root, &self.path)
    }

    pub fn has_vanished(&self) -> bool {
        matches!(self.how(), Some(How::Removed | How::Emptied))
    }

    pub fn how(&self) -> Option<How> {
        How::of(self.before.as_ref(), self.after.as_ref()).filter(|_| !self.is_log)
    }
}

impl How {
    /// `None` if no file was involved, but at most a folder.
    pub(crate) fn of(before: Option<&Version>, after: Option<&Version>) -> Option<Self> {
        match [before, after].map(|version| version.filter(|it| !it.is_folder())) {
            [None, None] => None,
            [None, Some(_)] => Some(Self::Created),
            [Some(_), None] => Some(Self::Removed),
            [Some(before), Some(after)] if before.len > 0 && after.len == 0 => Some(Self::Emptied),
            [Some(_), Some(_)] => Some(Self::Changed),
        }
    }
}
