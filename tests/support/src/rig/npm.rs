//! Pinned programs from npm, installed once into the build folder.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;
use std::process::Command;

use crate::binary;

const ARCH: &str = std::env::consts::ARCH;
/// What npm calls it.
const CPU: &str = if cfg!(target_arch = "aarch64") { "arm64" } else { "x64" };

/// A folder to put on `PATH`, with `claude` and `codex` in it.
pub(super) fn hosts() -> PathBuf {
    let programs = [
        format!("@anthropic-ai/claude-code-linux-{CPU}/claude"),
        format!("@openai/codex-linux-{CPU}/vendor/{ARCH}-unknown-linux-musl/bin/codex"),
    ];
    install("hosts", include_str!("../../../hosts/package.json"), &programs)
}

/// The `ccusage` program. Ask for it before going [`offline`](crate::offline).
pub fn ccusage() -> PathBuf {
    let program = format!("@ccusage/ccusage-linux-{CPU}/bin/ccusage");
    install("ccusage", include_str!("../../../meter/package.json"), &[program]).join("ccusage")
}

/// Installs `package` unless it is there already, and returns a folder of links to its native `programs`, which
/// need neither Node nor an install script.
fn install(name: &str, package: &str, programs: &[String]) -> PathBuf {
    let folder = binary(name);
    let lock = File::create(folder.with_extension("lock")).unwrap();
    lock.lock().unwrap();
    let (bin, finished) = (folder.join("bin"), folder.join("installed.json"));
    if fs::read_to_string(&finished).is_ok_and(|installed| installed == package) {
        return bin;
    }

    fs::remove_dir_all(&folder).ok();
    fs::create_dir_all(&bin).unwrap();
    fs::write(folder.join("package.json"), package).unwrap();
    let npm = Command::new("npm")
        .args(["install", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund"])
        .current_dir(&folder)
        .output()
        .expect("THE REAL-HOST TESTS DID NOT RUN: they need `npm` to install the hosts");
    assert!(npm.status.success(), "npm could not install {name}:\n{}", String::from_utf8_lossy(&npm.stderr));

    for program in programs.iter().map(|program| folder.join("node_modules").join(program)) {
        assert!(program.is_file(), "npm did not install {}", program.display());
        fs::set_permissions(&program, Permissions::from_mode(0o755)).unwrap();
        symlink(&program, bin.join(program.file_name().unwrap())).unwrap();
    }
    fs::write(finished, package).unwrap();
    bin
}
