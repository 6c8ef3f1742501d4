//! Running a test in namespaces of its own: where loopback is the only network, or where it may mount.

use std::path::PathBuf;
use std::process::Command;
use std::{env, thread};

use super::npm;
use crate::Output;

/// Set only inside the namespace, to the folder that holds `claude` and `codex`.
const HOSTS: &str = "HARNESS_TEST_HOSTS";

/// Bringing loopback up takes root, and Claude Code refuses to run as root, so one user namespace sits inside
/// another. The inner user has no account, and so no real home to find. The process namespace takes whatever
/// a host left running down with the test.
const ENTER: &str = r#"exec unshare --map-root-user --net --pid --fork --kill-child --mount-proc sh -ec '
    PATH=$PATH:/usr/sbin:/sbin ip link set lo up
    timeout --signal=KILL 300 unshare --map-user=61000 --map-group=61000 "$@"' sh "$@""#;

/// Runs the body of the calling test in namespaces of its own, by running the test again inside them.
pub fn offline(body: impl FnOnce()) {
    if env::var_os(HOSTS).is_some() {
        return body();
    }
    let trial = Output::of(inside().arg("true"), "");
    assert!(
        trial.code == Some(0),
        "\n\nTHE REAL-HOST TESTS DID NOT RUN: {}\n\
         They need Linux, `unshare`, `ip` and leave to create user namespaces (see docs/testing.md).\n\
         To run everything else: cargo test --workspace -- --skip real_hosts --skip linux\n",
        trial.stderr.trim()
    );
    run_again(inside().env(HOSTS, npm::hosts()));
}

/// Runs the body of the calling test as the root of a namespace whose mounts nobody else sees.
pub fn with_mounts(body: impl FnOnce()) {
    const INSIDE: &str = "HARNESS_TEST_MOUNTS";
    if env::var_os(INSIDE).is_some() {
        return body();
    }
    run_again(Command::new("unshare").args(["--map-root-user", "--mount"]).env(INSIDE, "1"));
}

fn run_again(wrapper: &mut Command) {
    let test = thread::current().name().unwrap().to_owned();
    let Output { code, stdout, stderr } = Output::of(
        wrapper.arg(env::current_exe().unwrap()).args(["--include-ignored", "--exact", &test]),
        "",
    );
    assert!(code == Some(0) && stdout.contains("ok. 1 passed"), "exit {code:?}\n{stdout}{stderr}");
}

fn inside() -> Command {
    let mut command = Command::new("/bin/sh");
    command.args(["-c", ENTER, "sh"]);
    command
}

/// The folder that holds the hosts. Only a test that is offline can learn it.
pub(super) fn hosts() -> PathBuf {
    env::var_os(HOSTS).expect("a `Rig` works only inside `offline`").into()
}
