//! Running a test where loopback is the only network.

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
         To run everything else: cargo test --workspace -- --skip real_hosts\n",
        trial.stderr.trim()
    );
    let test = thread::current().name().unwrap().to_owned();
    let mut again = inside();
    again.arg(env::current_exe().unwrap()).args(["--exact", &test]).env(HOSTS, npm::hosts());
    let Output { code, stdout, stderr } = Output::of(&mut again, "");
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
