//! Running a test again in a process of its own: where loopback is the only network, or where it may mount.

use std::path::PathBuf;
use std::process::Command;
use std::sync::LazyLock;
use std::{env, thread};

use super::npm;
use crate::scene::LIVED_IN;
use crate::{Output, Scene, in_process, need, scratch};

/// Set only inside the namespace, to the folder that holds `claude` and `codex`.
const HOSTS: &str = "HARNESS_TEST_HOSTS";

/// Set in the other kinds of second run.
const INSIDE: &str = "HARNESS_TEST_INSIDE";

/// Bringing loopback up takes root, and Claude Code refuses to run as root, so one user namespace sits inside
/// another. The inner user has no account, and so no real home to find. The process namespace takes whatever
/// a host left running down with the test.
const ENTER: &str = r#"exec unshare --map-root-user --net --pid --fork --kill-child --mount-proc sh -ec '
    PATH=$PATH:/usr/sbin:/sbin ip link set lo up
    timeout --signal=KILL 300 unshare --map-user=61000 --map-group=61000 "$@"' sh "$@""#;

/// Runs the body of the calling test in namespaces of its own, by running the test again inside them.
pub fn offline(body: impl FnOnce()) {
    offline_after(|| (), body);
}

/// The same, once `fetch` has had the network.
pub fn offline_after(fetch: impl FnOnce(), body: impl FnOnce()) {
    if env::var_os(HOSTS).is_some() {
        return body();
    }
    if !need::REAL_HOSTS.is_lacking() {
        fetch();
        run_again(Command::new("/bin/sh").args(["-c", ENTER, "sh"]).env(HOSTS, npm::hosts()));
    }
}

/// Runs the body of the calling test as the root of a namespace whose mounts nobody else sees.
pub fn with_mounts(body: impl FnOnce()) {
    if env::var_os(INSIDE).is_some() {
        body();
    } else if !need::MOUNTS.is_lacking() {
        run_again(Command::new("unshare").args(["--map-root-user", "--mount"]).env(INSIDE, "1"));
    }
}

/// Gives `set_up` a bare scene whose `~/work` ignores letter case and may hold no symlink, and then runs `body`
/// [`in_process`](crate::in_process()) there.
pub fn on_case_blind_volume(set_up: impl FnOnce(&Scene), body: impl FnOnce(&Scene)) {
    const MOUNT: &str =
        "PATH=$PATH:/usr/sbin:/sbin; cd; rmdir work/app; truncate -s 32M image; mkfs.exfat image
        mount -o loop -t exfat-fuse image work; mkdir work/app";
    if let Some(scene) = in_process::entered() {
        return body(&scene);
    }
    let scene = Scene::bare();
    if scene.path("~/WORK").exists() {
        set_up(&scene);
        in_process::enter(&scene);
    } else if env::var_os(INSIDE).is_some() {
        scene.sh(MOUNT);
        set_up(&scene);
        in_process::enter(&scene);
        scene.sh("cd; umount --lazy work");
    } else if !need::CASE_BLIND.is_lacking() {
        // The process namespace takes the file system's daemon down with a test that fails.
        run_again(Command::new("unshare").args(["--mount-proc", "--pid", "--fork"]).env(INSIDE, "1"));
    }
}

pub(crate) fn run_again(wrapper: &mut Command) {
    LazyLock::force(&LIVED_IN);
    wrapper.env(scratch::VARIABLE, scratch::folder());
    let test = thread::current().name().unwrap().to_owned();
    let Output { code, stdout, stderr } = Output::of(
        wrapper.arg(env::current_exe().unwrap()).args(["--include-ignored", "--exact", &test]),
        "",
    );
    assert!(code == Some(0) && stdout.contains("ok. 1 passed"), "exit {code:?}\n{stdout}{stderr}");
}

/// The folder that holds the hosts. Only a test that is offline can learn it.
pub(super) fn hosts() -> PathBuf {
    env::var_os(HOSTS).expect("a `Rig` works only inside `offline`").into()
}
