//! What `uninstall` cannot tell from a wired file. It is never a copy: settings can hold secrets.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use base::{Home, stored};
use serde::{Deserialize, Serialize};

/// Kept until the file is back as it was.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Original {
    /// `uninstall` has begun. That is how the guard in a running session knows the change for the person's.
    pub leaving: bool,
    pub file_missing: bool,
    pub folder_missing: bool,
    /// The text of a file that held only white space.
    pub blank: Option<String>,
    /// The file had a byte order mark that its host cannot read past.
    pub lost_mark: bool,
    /// The rule that allows the MCP server's tools is ours, not the user's.
    pub lacked_permission: bool,
    /// The file had no `version`, which its host needs.
    pub lacked_version: bool,
    /// The objects and arrays that were there but empty, as written, by dotted path.
    pub empty: BTreeMap<String, String>,
}

impl Original {
    pub fn load(home: &Home, file: &Path) -> Option<Self> {
        stored::INSTALLED.marks(home).load(&file.to_string_lossy())
    }

    pub fn is_wanted(home: &Home, file: &Path) -> bool {
        Self::load(home, file).is_some_and(|original| !original.leaving)
    }

    pub fn save(&self, home: &Home, file: &Path) -> io::Result<()> {
        stored::INSTALLED.marks(home).save(&file.to_string_lossy(), self)
    }

    pub fn forget(home: &Home, file: &Path) {
        stored::INSTALLED.marks(home).take(&file.to_string_lossy());
    }
}
