//! When the chores run.

use std::fs::File;
use std::time::{Duration, SystemTime};

use serde_json::json;
use support::{Agent, Scene, wait_until};

const SCRATCH: &str = "~/.harness/state/scratch/old.md";

fn age(scene: &Scene, path: &str) {
    let file = File::open(scene.path(path)).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_hours(50)).unwrap();
}

fn leave_old_scratch(scene: &Scene) {
    scene.write(SCRATCH, "Spent.\n");
    age(scene, SCRATCH);
}

/// Waits for the detached run to write its last mark.
fn await_housekeeping(scene: &Scene) {
    wait_until(|| scene.path("~/.harness/data/housekeeping/faults").exists());
    assert_eq!(scene.read("~/.harness/data/housekeeping/faults"), "");
}

#[test]
fn the_end_of_a_session_sets_it_off_once_a_day() {
    let scene = Scene::bare();
    let agent = Agent::claude(&scene);
    leave_old_scratch(&scene);
    agent.send("context", "SessionEnd", json!({}));
    await_housekeeping(&scene);
    assert!(!scene.path(SCRATCH).exists());
    assert!(scene.read("~/.harness/journal/agent.md").contains("delete state/scratch/old.md: rotation"));

    leave_old_scratch(&scene);
    assert_eq!(scene.harness(&["housekeeping", "--if-due"]).success(), "");
    assert!(scene.harness(&["housekeeping"]).success().contains("rotation: 1 file"));
}

#[test]
fn so_does_a_session_that_never_ended() {
    let scene = Scene::bare();
    let crashed = Agent::codex(&scene);
    leave_old_scratch(&scene);
    age(&scene, &format!("~/.harness/data/live/{}", crashed.session));
    Agent::claude(&scene);
    await_housekeeping(&scene);
    assert!(!scene.path(SCRATCH).exists());
}

#[test]
fn only_the_drafts_that_killed_writers_left_are_cleared() {
    let scene = Scene::bare();
    let left = [".draft-a1B2c3", "knowledge/.draft-a1B2c3", "data/spool/.draft-7-ThreadId(1)"];
    let kept = ["plans/.draft-of-mine.md", "data/improve-notes/app/.draft-a1B2c3", ".draft-recent"];
    let path = |name: &str| format!("~/.harness/{name}");
    left.iter().chain(&kept).for_each(|name| scene.write(&path(name), "Half"));
    left.iter().chain(&kept[..2]).for_each(|name| age(&scene, &path(name)));

    scene.harness(&["housekeeping"]).success();

    let exists = |name| scene.path(&path(name)).exists();
    assert_eq!((left.map(exists), kept.map(exists)), ([false; 3], [true; 3]));
}
