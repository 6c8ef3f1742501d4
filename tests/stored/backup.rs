//! `harness backup`, and its drill.

use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, thread};

use support::{Agent, Scene};

use super::{DATABASE, assert_says};

fn only_backup(scene: &Scene) -> String {
    let names: Vec<_> = fs::read_dir(scene.path("~/.harness-backups")).unwrap().flatten().collect();
    assert_eq!(names.len(), 1);
    names[0].path().display().to_string()
}

#[test]
fn a_backup_is_a_whole_home_without_snapshots_or_trash() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    agent.busy_day("walrus");
    agent.leave_notes("walrus");
    scene.harness(&["trash", ".env"]).success();
    scene.write("~/dotfiles/harness.toml", "[trash]\ndays = 3\n");
    scene.sh("ln -s ~/dotfiles/harness.toml ~/.harness/config.toml");
    let listings = || {
        ["log --all --json", "inbox --json", "memory list --json", "operations --json"]
            .map(|line| scene.harness(&line.split(' ').collect::<Vec<_>>()).success())
    };
    // A stop waits for a day at most, and is not backed up.
    let items = scene.harness(&["inbox", "--json"]).json();
    for stop in items.as_array().unwrap().iter().filter(|item| item["kind"] == "stop") {
        scene.harness(&["reject", stop["id"].as_str().unwrap()]).success();
    }
    let notes_and_rows = listings();

    let said = scene.harness(&["backup", "--drill"]).success();
    assert_says(
        &said,
        &["receipts 2", "1 note, indexed", "1 operation", "of history", "The backup is sound."],
    );

    fs::remove_dir_all(scene.path("~/.harness")).unwrap();
    fs::remove_dir_all(scene.path("~/dotfiles")).unwrap();
    scene.sh(&format!("cp -Rp {} ~/.harness", only_backup(&scene)));
    let undated = |texts: [String; 4]| {
        texts.concat().lines().filter(|line| !line.contains("modified")).collect::<String>()
    };
    assert_eq!(undated(listings()), undated(notes_and_rows));
    assert_eq!(scene.read("~/.harness/config.toml"), "[trash]\ndays = 3\n");
    for kept in ["API_KEY=real", "Remember me."] {
        assert_eq!(scene.files_holding(kept), [""; 0]);
    }
}

#[test]
fn a_backup_taken_beside_writers_passes_the_drill() {
    let scene = Scene::bare();
    let (agent, done) = (Agent::claude(&scene), AtomicBool::new(false));
    agent.ran("ls", 0, "");
    let drilled = thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                while !done.load(Ordering::Relaxed) {
                    agent.ran("cargo test", 0, &"ok\n".repeat(500));
                }
            });
        }
        let drilled = scene.harness(&["backup", "--drill"]);
        done.store(true, Ordering::Relaxed);
        drilled
    });
    assert_says(&drilled.success(), &["receipts "]);
}

#[test]
fn the_drill_fails_on_a_backup_that_is_not_whole() {
    for (harm, said) in [
        ("rm knowledge/_index.md", "knowledge/_index.md is missing"),
        ("echo x >> data/ledger.db", "data/ledger.db has changed"),
        ("rm .backup.json", "cannot read its .backup.json"),
    ] {
        let scene = Scene::bare();
        Agent::claude(&scene);
        scene.harness(&["backup"]).success();
        scene.sh(&format!("cd {}; {harm}", only_backup(&scene)));
        assert_says(&scene.harness(&["backup", "--drill"]).failure(), &["failed the drill", said]);
    }
}

#[test]
fn no_backup_is_taken_into_the_home_or_of_a_corrupt_database() {
    let scene = Scene::bare();
    scene.write(DATABASE, "not a database ".repeat(1_000));
    let inside = scene.path("~/.harness/copies");
    assert_says(&scene.harness(&["backup", inside.to_str().unwrap()]).failure(), &["a folder outside"]);
    assert_says(&scene.harness(&["backup"]).failure(), &["no backup was taken", "doctor --fix"]);
    assert_eq!(fs::read_dir(scene.path("~/.harness-backups")).unwrap().count(), 0);
}

#[test]
fn the_drill_fails_on_a_named_folder_with_no_backup() {
    let scene = Scene::bare();
    Agent::claude(&scene);
    assert_says(&scene.harness(&["backup", "--drill", "unmounted"]).failure(), &["there is no backup in"]);
    assert!(!scene.path("unmounted").exists());
}
