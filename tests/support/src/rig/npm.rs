//! The pinned hosts, installed once into the build folder.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::PathBuf;
use std::process::Command;

use crate::binary;

const PACKAGE: &str = include_str!("../../../hosts/package.json");

/// Installs the hosts unless these versions are there already, and returns a folder to put on `PATH`.
pub(super) fn install() -> PathBuf {
    let folder = binary("hosts");
    let lock = File::create(folder.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    let (bin, finished) = (folder.join("bin"), folder.join("installed.json"));
    if fs::read_to_string(&finished).is_ok_and(|installed| installed == PACKAGE) {
        return bin;
    }

    fs::remove_dir_all(&folder).ok();
    fs::create_dir_all(&bin).unwrap();
    fs::write(folder.join("package.json"), PACKAGE).unwrap();
    let npm = Command::new("npm")
        .args(["install", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"])
        .current_dir(&folder)
        .output()
        .expect("THE REAL-HOST TESTS DID NOT RUN: they need `npm` to install the hosts");
    assert!(
        npm.status.success(),
        "npm could not install the hosts:\n{}",
        String::from_utf8_lossy(&npm.stderr)
    );

    // The native programs, which need neither Node nor an install script.
    let arch = std::env::consts::ARCH;
    let cpu = if arch == "aarch64" { "arm64" } else { "x64" };
    for (name, program) in [
        ("claude", format!("@anthropic-ai/claude-code-linux-{cpu}/claude")),
        ("codex", format!("@openai/codex-linux-{cpu}/vendor/{arch}-unknown-linux-musl/bin/codex")),
    ] {
        let program = folder.join("node_modules").join(program);
        assert!(program.is_file(), "npm did not install {}", program.display());
        symlink(program, bin.join(name)).unwrap();
    }
    fs::write(finished, PACKAGE).unwrap();
    bin
}
