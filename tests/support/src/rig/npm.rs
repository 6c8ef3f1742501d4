//! The pinned hosts, installed once into the build folder.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

const PACKAGE: &str = include_str!("../../../hosts/package.json");

/// Installs the hosts unless these versions are there already, and returns a folder to put on `PATH`.
pub(super) fn install() -> PathBuf {
    crate::npm::install("hosts", PACKAGE, link_programs).join("bin")
}

/// Links the native programs, which need neither Node nor an install script.
fn link_programs(folder: &Path) {
    let bin = folder.join("bin");
    fs::create_dir(&bin).unwrap();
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
}
