//! Steps that save work, and whether a later part of the line can count on them.
//!
//! Behind `&&`, under `set -e` or inside an `if`, a part runs only once the step has worked. Past a `;`, a `|` or
//! a `||` it runs anyway, so a step that may well have failed has saved nothing.

use std::path::{Path, PathBuf};

use base::Effect;
use base::effect::{GitOp, is_known};

use super::{Done, Shell, Status};

pub(super) enum SaveStep {
    /// Something that may well fail, so that what depends on it may not run.
    Risk,
    /// A copy or a move, by where it lands.
    Copy(PathBuf),
    Git(PathBuf, GitOp),
}

impl Shell<'_> {
    /// Notes that what comes next depends on how `done` went. A program that is modelled says what it prints.
    pub(super) fn depend_on(&mut self, done: &Done) {
        if done.status == Status::Unknown && !is_known(&done.text) {
            self.relied_on.push(SaveStep::Risk);
        }
    }

    /// Notes a copy that lands at `to`, by writing `file`.
    pub(super) fn rely_on_copy(&mut self, to: &Path, file: &Path) {
        if !self.has_folder_for(file) {
            self.relied_on.push(SaveStep::Risk);
        }
        self.relied_on.push(SaveStep::Copy(to.to_owned()));
    }

    pub(super) fn has_folder_for(&self, file: &Path) -> bool {
        file.parent().is_some_and(|folder| self.tree.is_folder(folder))
    }

    /// Follows a part of the line whose status nothing looks at.
    pub(super) fn unchecked(&mut self, work: impl FnOnce(&mut Self) -> Done) -> Done {
        let first = self.relied_on.len();
        let done = work(self);
        self.distrust(first);
        done
    }

    /// The line goes on even if the steps from `first` on have failed.
    pub(super) fn distrust(&mut self, first: usize) {
        let mut doubtful = false;
        for step in self.relied_on.split_off(first) {
            match step {
                SaveStep::Risk => doubtful = true,
                SaveStep::Copy(to) if doubtful => self.tree.doubt(to),
                SaveStep::Copy(_) => {}
                SaveStep::Git(root, step) => self
                    .effects
                    .push(Effect::Git { root, op: GitOp::Unchecked { step: step.into(), doubtful } }),
            }
        }
    }

    /// Follows a part of the line that ends it on failure, so that all of it has worked for whatever comes later.
    pub(super) fn checked(&mut self, work: impl FnOnce(&mut Self) -> Done) -> Done {
        let first = self.relied_on.len();
        let done = work(self);
        self.relied_on.truncate(first);
        done
    }
}
