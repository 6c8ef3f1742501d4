//! `homes/0.1.0` was written by that release. Every later one must open it whole, so it is never written again.

use std::mem;

use base::{Config, Home};
use disk::keep::Parcel;
use serde_json::{Value, json};
use support::{Agent, Scene, with_mounts};

use super::assert_says;

const HOMES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stored/homes");

/// Git can hold neither a `.git` nor what a `.gitignore` hides, so both go by other names.
const RENAMED: [(&str, &str); 2] = [(".git", "dot-git"), (".gitignore", "dot-gitignore")];

fn column(listing: &Value, name: &str) -> Vec<String> {
    let mut values: Vec<_> =
        listing.as_array().unwrap().iter().map(|row| row[name].as_str().unwrap().to_owned()).collect();
    values.sort();
    values
}

#[test]
fn its_home_opens_whole() {
    let scene = Scene::bare();
    scene.sh(&format!("cp -R '{HOMES}/0.1.0' ~/.harness"));
    scene.sh(&RENAMED.map(|(real, kept)| format!("mv ~/.harness/{kept} ~/.harness/{real}")).join("\n"));
    let run = |line: &str| scene.harness(&line.split(' ').collect::<Vec<_>>());

    assert_says(&run("log --all").success(), &["cargo test walrus", "rm -rf notes", "make spooled"]);
    assert_eq!(
        column(&run("inbox --json").json(), "kind"),
        ["capture", "decision", "operation", "proposal", "stop"]
    );
    assert_says(&run("operations --json").success(), &["shop.test"]);
    assert_says(&run("memory search cluster").success(), &["The cluster is called walrus"]);
    assert_says(&run("memory search --all staging").success(), &["journal/handoffs/"]);
    assert_says(&run("memory history").success(), &["knowledge/cluster-first.md"]);
    assert_says(&run("rule why lint").success(), &["Mind the linter", "It fired 1 time"]);
    assert_says(&run("routine show hello").success(), &["Hello from a routine"]);
    let (home, config) = (Home::at(scene.home.clone(), scene.path("~/.harness")), Config::default());
    let kept = disk::keep::Trash { home: &home, root: &scene.project, config: &config }.entries();
    assert_says(
        &format!("{:?}", kept.iter().map(Parcel::paths).collect::<Vec<_>>()),
        &["draft.txt", "ideas.md"],
    );
    assert_says(&run("doctor").stdout, &["the config is valid", "the database is sound", "1 note loaded"]);
    let drill = run("backup --drill").success();
    assert_says(&drill, &["receipts 3", "prompts 1", "sessions 1", "of history"]);
    assert!(!drill.contains("broken"), "{drill}");

    for item in run("inbox --json")
        .json()
        .as_array()
        .unwrap()
        .iter()
        .filter(|item| item["kind"] == "capture" || item["kind"] == "proposal")
    {
        scene.harness(&["approve", item["id"].as_str().unwrap()]).success();
    }
    assert_eq!(scene.read("~/.harness/identity/team.md"), "We are three.\n");
    Agent::claude(&scene).ran("make later", 0, "");
    assert_says(&run("log --all").success(), &["make spooled", "make later"]);
}

#[test]
fn its_snapshot_restores_and_that_can_be_undone() {
    let scene = Scene::bare();
    let moved = format!("s,/home/you/work/app,{},", scene.project.display());
    scene.sh(&format!(
        "mkdir -p ~/.harness/data; cp -R '{HOMES}/0.1.0/data/snapshots' ~/.harness/data; cd ~/.harness/data/snapshots/*
        sed '{moved}' manifest.json >new; mv new manifest.json"
    ));
    scene.write("notes/ideas.md", "walrus\n");
    scene.harness(&["undo"]).success();
    assert_eq!(scene.read("notes/ideas.md"), scene.sh("cat ~/.harness/data/snapshots/*/0"));

    let redo = scene.harness(&["undo", "--json"]).json()[0]["id"].as_str().unwrap().to_owned();
    scene.harness(&["undo", &redo]).success();
    assert_eq!(scene.read("notes/ideas.md"), "walrus\n");
}

#[test]
#[ignore = "writes this release's home; run it once, when the release is made"]
fn linux_write_the_home_of_this_release() {
    // A home holds absolute paths, so it is written at /home/you and not in a scratch folder of this machine.
    with_mounts(|| {
        let mut scene = Scene::bare();
        scene.copy_programs_to("~/you/.local/bin");
        scene.sh("mkdir -p ~/you/work/app; mount --bind ~ /home");
        let scratch = (mem::replace(&mut scene.home, "/home/you".into()), scene.project.clone());
        (scene.project, scene.programs) = (scene.path("~/work/app"), scene.path("~/.local/bin"));
        fill(&scene);

        (scene.home, scene.project) = scratch;
        let kept = format!("'{HOMES}/{}'", env!("CARGO_PKG_VERSION"));
        scene.sh(&format!("umount /home; mkdir -p '{HOMES}'; test ! -e {kept}; cp -R ~/you/.harness {kept}"));
    });
}

fn fill(scene: &Scene) {
    scene.live_in();
    scene.write("~/.harness/config.toml", "[retention]\nreceipts_days = 0\n");
    scene.write("~/.harness/policies/routines/hello.md", "---\nrun: echo Hello from a routine\n---\n");
    let agent = Agent { scene, host: "claude", session: "first".into() };
    agent.start("startup");
    agent.busy_day("walrus");
    agent.leave_notes("walrus");
    agent
        .tool(
            "propose",
            json!({ "path": "identity/team.md", "content": "We are three.\n", "reason": "Asked." }),
        )
        .unwrap();
    scene.write("draft.txt", "A draft.\n");
    for command in [&["trash", "draft.txt"][..], &["routine", "run", "hello"], &["harvest"]] {
        scene.harness(command).success();
    }
    let holder = super::database(scene);
    holder
        .execute_batch(
            "PRAGMA wal_checkpoint(TRUNCATE); UPDATE sessions SET ended = started + 1; BEGIN IMMEDIATE",
        )
        .unwrap();
    agent.ran("make spooled", 0, "");
    drop(holder);

    scene.sh("cd ~/.harness; git gc -q; touch .git/refs/.keep; rm -r data/cache data/ledger.db-shm");
    scene.sh(&RENAMED.map(|(real, kept)| format!("mv ~/.harness/{real} ~/.harness/{kept}")).join("\n"));
}
