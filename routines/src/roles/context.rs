//! A project's `CONTEXT.md`: the facts that every role works from.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use base::{files, paths};
use memory::frontmatter::Document;
use memory::sections::sections;

pub(super) const NAME: &str = "CONTEXT.md";
/// It goes into every prompt that a role is bound to.
const LIMIT: usize = 64 << 10;

#[derive(Debug, Clone, PartialEq)]
pub struct Context {
    pub file: PathBuf,
    pub text: String,
}

impl Context {
    /// The file in the project's root, or else in its `.harness/`, in any letter case.
    pub fn file(root: &Path) -> Option<PathBuf> {
        let within =
            |folder| files::inside(folder).filter(|it| paths::name(it).eq_ignore_ascii_case(NAME)).min();
        [root, &root.join(".harness")].into_iter().find_map(within)
    }

    pub fn read(root: &Path) -> Result<Option<Self>> {
        let Some(file) = Self::file(root) else { return Ok(None) };
        let shown = file.display();
        ensure!(!files::leads_out(&file, root), "{shown} is a link out of the project");
        let text = Document::read(&file)?.body;
        ensure!(text.len() <= LIMIT, "{shown} is over the limit of {} KB: shorten it", LIMIT >> 10);
        Ok(Some(Self { file, text }))
    }

    /// Whether there is such a heading, with something below it.
    pub(super) fn covers(&self, heading: &str) -> bool {
        let is_filled =
            |content: &str| content.lines().any(|line| !line.trim().is_empty() && !line.starts_with('#'));
        sections(&self.text)
            .into_iter()
            .any(|section| section.is_called(heading) && is_filled(&self.text[section.content]))
    }
}
