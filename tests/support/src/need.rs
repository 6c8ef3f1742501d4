//! What some tests need of the system. One that lacks it is named as not run, and in CI it fails.

use std::fs::OpenOptions;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::Command;
use std::sync::OnceLock;
use std::{env, thread};

/// Names a file that gets a line for each test that did not run.
const LIST: &str = "HARNESS_TEST_NOT_RUN";

#[derive(Debug)]
pub struct Need {
    what: &'static str,
    /// A script that succeeds where the need is met. It runs in an empty folder.
    probe: &'static str,
    met: OnceLock<bool>,
}

pub static MOUNTS: Need =
    Need::new("Linux with user namespaces", "unshare --map-root-user --mount mount -t tmpfs none .");
pub static REAL_HOSTS: Need = Need::new(
    "Linux with user namespaces, util-linux 2.35, `ip` and `npm`",
    "command -v npm; unshare --map-root-user --net --pid --fork --mount-proc sh -ec 'ip link set lo up; unshare --map-user=1 true'",
);
pub static STRACE: Need = Need::new("Linux with `strace`, and leave to trace", "strace -o /dev/null true");
pub static CHROMIUM: Need = Need::new("`chromium`", "command -v chromium");
pub static TMUX: Need = Need::new("`tmux`", "command -v tmux");
pub static ZSH: Need = Need::new("`zsh`", "command -v zsh");
pub static REFTABLE: Need = Need::new("git 2.45", "git init --ref-format=reftable");
pub static CASE_BLIND: Need = Need::new(
    "a volume that ignores case, or root on Linux with `exfat-fuse` and `exfatprogs`",
    "touch a; test -e A || { command -v mkfs.exfat && command -v mount.exfat-fuse && test -w /dev/fuse && losetup --find && unshare --mount true; }",
);

impl Need {
    const fn new(what: &'static str, probe: &'static str) -> Self {
        Self { what, probe, met: OnceLock::new() }
    }

    /// Whether the calling test has to return without running, which is then made known.
    pub fn is_lacking(&self) -> bool {
        if *self.met.get_or_init(|| self.probe()) {
            return false;
        }
        let line = format!("NOT RUN: {} needs {}\n", thread::current().name().unwrap(), self.what);
        assert!(env::var_os("CI").is_none(), "{line}");
        // Unlike `eprintln!`, this is shown for a test that passes.
        io::stderr().write_all(line.as_bytes()).unwrap();
        if let Some(list) = env::var_os(LIST) {
            OpenOptions::new().append(true).open(list).unwrap().write_all(line.as_bytes()).unwrap();
        }
        true
    }

    fn probe(&self) -> bool {
        let folder = tempfile::tempdir_in("/var/tmp").unwrap();
        let script = format!("PATH=$PATH:/usr/sbin:/sbin; {}", self.probe);
        let mut shell = Command::new("/bin/sh");
        shell
            .args(["-ec", &script])
            .current_dir(&folder)
            .env("HOME", folder.path())
            .output()
            .unwrap()
            .status
            .success()
    }
}

/// Where the person who runs the tests has the program `name`.
pub fn program(name: &str) -> PathBuf {
    let path = env::var_os("PATH").unwrap();
    env::split_paths(&path).map(|folder| folder.join(name)).find(|file| file.is_file()).unwrap()
}
