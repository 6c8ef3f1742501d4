//! `harness forget` leaves no byte behind, and takes nothing else with it.

use std::collections::BTreeSet;

use serde_json::json;
use support::{Agent, Scene};

use crate::{assert_says, database};

const NONE: [&str; 0] = [];

fn session<'a>(scene: &'a Scene, id: &str) -> Agent<'a> {
    let agent = Agent { scene, host: "claude", session: id.to_owned() };
    agent.start("startup");
    agent
}

fn outside_git(scene: &Scene, text: &str) -> Vec<String> {
    scene.files_holding(text).into_iter().filter(|file| !file.starts_with(".git/")).collect()
}

#[test]
fn a_session_goes_and_its_neighbour_stays() {
    let scene = Scene::lived_in();
    session(&scene, "0a1b2c3d-gone").busy_day("walrus");
    session(&scene, "9f8e7d6c-kept").busy_day("narwhal");
    scene.harness(&["housekeeping"]).success();
    let neighbours = outside_git(&scene, "narwhal");
    assert!(outside_git(&scene, "walrus").len() > 4);

    let said = scene.harness(&["forget", "0a1b2c"]).success();

    assert_says(&said, &["Forgot the session 0a1b2c3d-gone", "git history retains", "policies/captures/"]);
    assert_eq!(outside_git(&scene, "walrus"), NONE);
    assert_eq!(outside_git(&scene, "0a1b2c3d-gone"), NONE);
    for file in neighbours.iter().filter(|file| !file.ends_with("-wal")) {
        assert!(outside_git(&scene, "narwhal").contains(file), "{file}");
    }
    assert_eq!(scene.stored::<String>("SELECT DISTINCT session FROM receipts"), ["9f8e7d6c-kept"]);
    assert_eq!(scene.harness(&["inbox", "--json"]).json().as_array().unwrap().len(), 3);
}

#[test]
fn a_project_goes_with_its_notes_and_kept_files_even_once_its_folder_is_gone() {
    let mut scene = Scene::lived_in();
    let agent = session(&scene, "first");
    agent.busy_day("walrus");
    agent.leave_notes("walrus");
    scene.write("draft.txt", "walrus");
    scene.harness(&["trash", "draft.txt"]).success();
    std::fs::rename(&scene.project, scene.path("~/moved")).unwrap();
    scene.project = scene.path("~/work/other");
    let other = session(&scene, "second");
    other.ran("ls", 0, "narwhal");
    other.leave_notes("narwhal");

    let said = scene.harness(&["forget", "--project", "app"]).success();

    assert_says(&said, &["removed knowledge/cluster-first.md", "knowledge/cluster-first.md (2 commits)"]);
    assert_eq!(outside_git(&scene, "walrus"), NONE);
    assert_says(&scene.harness(&["memory", "search", "cluster"]).success(), &["narwhal"]);
    assert_says(&scene.harness(&["handoff"]).success(), &["narwhal"]);
    assert_eq!(scene.stored::<String>("SELECT id FROM sessions"), ["second"]);
}

#[test]
fn a_word_that_could_mean_two_things_or_nothing_removes_nothing() {
    let scene = Scene::lived_in();
    session(&scene, "abcdef-1");
    session(&scene, "abcdef-2");
    assert_says(&scene.harness(&["forget", "abcdef"]).failure(), &["abcdef-1, abcdef-2"]);
    for word in ["abc", "src", "%"] {
        assert_says(&scene.harness(&["forget", word]).failure(), &["no such session or project"]);
    }
    assert_eq!(scene.stored::<String>("SELECT id FROM sessions").len(), 2);
}

#[test]
fn a_reader_that_keeps_the_bytes_alive_is_reported() {
    let scene = Scene::lived_in();
    session(&scene, "first").ran("ls", 0, "walrus");
    let reader = database(&scene);
    reader.execute_batch("BEGIN; SELECT count(*) FROM receipts").unwrap();
    assert_says(&scene.harness(&["forget", "first"]).failure(), &["bytes remain", "run again"]);
    drop(reader);
    scene.harness(&["forget", "first"]);
    assert_eq!(outside_git(&scene, "walrus"), NONE);
}

#[test]
fn the_agent_may_not_forget_or_repair() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    for command in ["harness forget --project", "harness doctor --fix"] {
        assert!(agent.bash(command).refusal().is_some(), "{command}");
    }
}

#[test]
fn a_project_takes_its_routines_runs_and_its_improvement_loops_along() {
    let scene = Scene::lived_in();
    for (name, folder, word) in [("nightly", "app/src", "walrus"), ("weekly", "other", "narwhal")] {
        scene.write(&format!("~/work/{folder}/word"), word);
        let routine = format!("---\nrun: cat word; false\nfolder: ~/work/{folder}\n---\n");
        scene.write(&format!("~/.harness/policies/routines/{name}.md"), routine);
        scene.harness(&["routine", "run", name]).failure();
        let ideas = json!([{ "title": word, "task": word, "targets": ["score"] }]);
        scene.write("~/ideas.json", ideas.to_string());
        let config = "proposer = { command = 'tee \"$HARNESS_NOTES/ideas\" < ~/ideas.json' }\n\
            coder = { command = 'true' }\n[[check]]\nname = 'score'\nrun = 'echo 1'\n";
        let file = format!("~/work/{folder}/improve.toml");
        scene.write(&file, config);
        scene.harness(&["improve", "run", "--config", scene.path(&file).to_str().unwrap()]).success();
    }
    let places = |word| {
        let files = outside_git(&scene, word);
        BTreeSet::from_iter(files.iter().map(|file| file.split(['/', '.']).nth(1).unwrap().to_owned()))
    };
    let filled = ["improve", "improve-notes", "ledger", "routines"].map(str::to_owned).into();
    assert_eq!(places("walrus"), filled);

    scene.harness(&["forget", "--project"]).success();

    assert_eq!(outside_git(&scene, "walrus"), NONE);
    assert_eq!(places("narwhal"), filled);
    assert_says(&scene.harness(&["routine", "list"]).stdout, &["nightly"]);
}

#[test]
fn a_session_takes_the_routines_run_that_it_was() {
    let scene = Scene::lived_in();
    session(&scene, "0a1b2c3d-gone");
    let run = |session: &str| json!({ "started": "2026-01-01T00:00:00Z", "cause": "schedule", "tokens": 1, "sessions": [session] });
    scene
        .write("~/.harness/data/routines/brief/runs", json!([run("kept"), run("0a1b2c3d-gone")]).to_string());
    scene.write("~/.harness/data/routines/brief/output", "walrus");

    scene.harness(&["forget", "0a1b2c3d"]).success();

    assert_eq!([outside_git(&scene, "walrus"), outside_git(&scene, "0a1b2c3d")], [NONE, NONE]);
    assert_says(&scene.read("~/.harness/data/routines/brief/runs"), &["kept"]);
}
