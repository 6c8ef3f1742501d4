//! The session registry, handoffs and unknown outcomes, through the built programs.

mod collisions;
mod context;
mod handoffs;
mod operations;
mod others;
mod registry;
mod verify;

use std::fs::File;
use std::time::{Duration, SystemTime};

use serde_json::{Value, json};
use support::{Agent, Answer, Scene, assert_says};

/// One field of each element of a command's JSON listing.
fn listed(scene: &Scene, command: &str, field: &str) -> Vec<Value> {
    let listing = scene.harness(&[command, "--json"]).json();
    let rows = listing.as_array().unwrap().iter().filter(|row| row["kind"] != "stop");
    rows.map(|row| row[field].clone()).collect()
}

/// Makes every marker file under a folder of `data/` this old.
fn age(scene: &Scene, folder: &str, minutes: u64) {
    for file in scene.sh(&format!("find ~/.harness/data/{folder} -type f")).lines() {
        File::open(file).unwrap().set_modified(SystemTime::now() - Duration::from_mins(minutes)).unwrap();
    }
}

/// A scene whose housekeeping has run today, so that no hook starts it behind the test's back.
fn scene() -> Scene {
    let scene = Scene::lived_in();
    scene.write("~/.harness/data/housekeeping/began", "");
    scene
}

fn end(agent: &Agent) {
    agent.send("context", "SessionEnd", json!({}));
}

/// A command that the guard lets through, and that then ends like this.
#[track_caller]
fn run(agent: &Agent, command: &str, exit: i32, output: &str) -> Answer {
    assert_eq!(agent.bash(command).refusal(), None);
    agent.ran(command, exit, output)
}
