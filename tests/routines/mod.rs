//! Routines and secrets, through the built programs. The schedulers here are stand-ins, on a scratch `PATH`.

mod cycle;
mod files;
mod loop_test;
mod prompts;
mod runs;
mod scheduler;
mod secrets;
mod sync;
mod tuning;
mod watchdog;
mod worktree;

use std::fs;
use std::os::unix::fs::PermissionsExt;

use serde_json::Value;
use support::{Output, Scene, binary};

const CRONTAB: &str = r#"case $1 in
    -l) cat "$HOME/crontab" 2>/dev/null || { echo "no crontab for you" >&2; exit 1; } ;;
    -) cat >"$HOME/crontab" ;;
esac"#;
const LOGS_ITS_CALLS: &str = r#"echo "${0##*/} $*" >>"$HOME/calls""#;

/// A home in which every scheduler's program is a stand-in.
struct Desk {
    scene: Scene,
}

impl Desk {
    fn new() -> Self {
        let desk = Self { scene: Scene::bare() };
        desk.program("crontab", CRONTAB);
        desk.program("systemctl", LOGS_ITS_CALLS);
        desk.program("launchctl", &format!("{LOGS_ITS_CALLS}; [ $1 != print ]"));
        desk
    }

    fn program(&self, name: &str, script: &str) {
        let path = format!("~/bin/{name}");
        self.scene.write(&path, format!("#!/bin/sh\n{script}\n"));
        fs::set_permissions(self.scene.path(&path), fs::Permissions::from_mode(0o755)).unwrap();
    }

    fn command(&self, args: &str) -> std::process::Command {
        let mut command = self.scene.command(binary("harness"));
        command
            .args(args.split(' '))
            .env("PATH", format!("{}:/usr/bin:/bin", self.scene.path("~/bin").display()));
        command
    }

    fn harness(&self, args: &str) -> Output {
        Output::of(&mut self.command(args), "")
    }

    fn routine(&self, name: &str, fields: &str) {
        self.scene.write(&file(name), format!("---\n{fields}\n---\n"));
    }

    /// The open items about routines.
    fn findings(&self) -> Vec<Value> {
        self.scene
            .inbox()
            .into_iter()
            .filter(|item| item["subject"].as_str().unwrap().starts_with("routine/"))
            .collect()
    }

    fn titles(&self) -> Vec<String> {
        self.findings().iter().map(|item| item["title"].as_str().unwrap().to_owned()).collect()
    }

    /// Makes the scheduler's last look at a routine years old, as a long sleep would.
    fn sleep_through(&self, name: &str) {
        self.scene.write(&format!("~/.harness/data/routines/{name}/asked"), r#""2020-01-01T00:00:00""#);
    }
}

fn file(name: &str) -> String {
    format!("~/.harness/policies/routines/{name}.md")
}
