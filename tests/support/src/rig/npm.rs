//! Pinned programs from npm, installed once into the build folder.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Output, npm};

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

/// A folder with the other hosts' programs, and `node`.
pub(super) fn others() -> PathBuf {
    let programs = [
        format!("node-linux-{CPU}/bin/node"),
        "@google/gemini-cli/bundle/gemini.js".to_owned(),
        "@qwen-code/qwen-code/cli.js".to_owned(),
        format!("@github/copilot-linux-{CPU}/copilot"),
        format!("@xai-official/grok-linux-{CPU}/bin/grok"),
        format!("opencode-linux-{CPU}/bin/opencode"),
    ];
    install("other-hosts", include_str!("../../../hosts/others/package.json"), &programs)
}

/// The `ccusage` program. Ask for it before going [`offline`](crate::offline).
pub fn ccusage() -> PathBuf {
    let program = format!("@ccusage/ccusage-linux-{CPU}/bin/ccusage");
    install("ccusage", include_str!("../../../meter/package.json"), &[program]).join("ccusage")
}

/// Installs `package` unless it is there already, and returns a folder of links to its native `programs`, which
/// need neither Node nor an install script.
fn install(name: &str, package: &str, programs: &[String]) -> PathBuf {
    let link = |folder: &Path| {
        let bin = folder.join("bin");
        fs::create_dir(&bin).unwrap();
        for program in programs.iter().map(|program| folder.join("node_modules").join(program)) {
            if program.with_extension("br").is_file() {
                let unpack = "fs.writeFileSync(process.argv[1], zlib.brotliDecompressSync(fs.readFileSync(process.argv[1] + '.br')))";
                Output::of(Command::new("node").args(["-e", unpack]).arg(&program), "").success();
            }
            assert!(program.is_file(), "npm did not install {}", program.display());
            fs::set_permissions(&program, Permissions::from_mode(0o755)).unwrap();
            symlink(&program, bin.join(program.file_name().unwrap())).unwrap();
        }
    };
    npm::install(name, package, link).join("bin")
}
