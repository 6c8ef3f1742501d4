//! The `[sessions]` section. Its paths are globs, read the way `.gitignore` reads them.

use serde::Deserialize;

use super::one_or_many;

#[derive(Debug, Clone, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct Sessions {
    /// Files that may only be added to while another session is live.
    #[serde(deserialize_with = "one_or_many")]
    pub shared: Vec<String>,
    /// Handoff files, besides those called `HANDOFF.md`.
    #[serde(deserialize_with = "one_or_many")]
    pub handoff_files: Vec<String>,
}

impl Sessions {
    /// A project may add files. It may not take any away with a `!`.
    pub(super) fn tighten(&mut self, project: Self) {
        let adds = |glob: &String| !glob.starts_with('!');
        self.shared.extend(project.shared.into_iter().filter(adds));
        self.handoff_files.extend(project.handoff_files.into_iter().filter(adds));
    }
}
