//! What the guard needs to know about the hosts' own files, without knowing the hosts.

use std::path::{Path, PathBuf};

pub trait HostLayout {
    /// What a host keeps at `path`, if anything.
    fn role(&self, path: &Path) -> Option<HostPath>;

    /// The folders outside the project that the user gave the host to work in.
    fn added_folders(&self) -> Vec<PathBuf>;

    /// How changing the settings file at `path` from `before` to `after` would weaken the session, as the
    /// end of a sentence: "would switch off every hook". `None` if it is harmless.
    fn weakening(&self, path: &Path, before: &str, after: &str) -> Option<String>;
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum HostPath {
    /// The user's settings, hooks and plugins, or a folder that holds them.
    UserSettings,
    /// A project's settings file.
    ProjectSettings,
    /// Plans, memory and skills, which the host expects the agent to write.
    Workspace,
    /// The host's login.
    Credentials,
}
