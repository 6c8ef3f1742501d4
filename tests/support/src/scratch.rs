//! The one folder that holds all of a run's scenes.

use std::env;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

/// Names it to a test that runs in a process of its own.
pub(crate) const VARIABLE: &str = "HARNESS_TEST_SCRATCH";

/// A scene removes itself, but what a hook has detached may write to it for some seconds more. So this waits for the
/// run to end, however it does, and then clears up.
const SWEEPER: &str = r#"read -r _; sleep 5; rm -rf "$0""#;

pub(crate) fn folder() -> &'static Path {
    static FOLDER: LazyLock<(PathBuf, Option<Child>)> = LazyLock::new(|| {
        if let Some(folder) = env::var_os(VARIABLE) {
            return (folder.into(), None);
        }
        let made = tempfile::Builder::new().prefix("harness-").tempdir_in("/var/tmp").unwrap();
        let folder = made.keep().canonicalize().unwrap();
        let mut sweeper = Command::new("/bin/sh");
        sweeper.args(["-c", SWEEPER]).arg(&folder).process_group(0);
        (
            folder,
            Some(sweeper.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap()),
        )
    });
    &FOLDER.0
}
