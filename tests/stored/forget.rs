//! `harness forget` leaves no byte behind, and takes nothing else with it.

use std::collections::BTreeSet;

use serde_json::json;
use support::{Agent, Scene};

use super::{assert_says, database};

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
    assert_eq!(scene.harness(&["inbox", "--json"]).json().as_array().unwrap().len(), 4);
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
fn a_project_that_has_had_no_session_is_found_by_what_it_left() {
    for (project, word) in [
        ("shop", "Shop"),
        ("example.com/me/shop", "shop"),
        ("/gone/shop/.git", "shop"),
        ("/gone/shop", "/gone/shop"),
    ] {
        let scene = Scene::bare();
        for (name, project) in
            [("walrus", project), ("walrus-too", "shop"), ("narwhal", "example.com/me/blog")]
        {
            scene.write(
                &format!("~/.harness/knowledge/{name}.md"),
                format!("---\ndescription: A {name}\nproject: {project}\n---\n"),
            );
        }
        scene.harness(&["forget", "--project", word]).success();
        let left = scene.harness(&["memory", "list"]).success();
        assert!(left.contains("narwhal") && !left.contains("walrus"), "{project}: {left}");
    }
}

#[test]
fn the_runs_of_a_routine_go_though_it_and_its_folder_are_gone() {
    let scene = Scene::bare();
    scene.write("~/work/shop/word", "walrus");
    scene.write("~/.harness/policies/routines/nightly.md", "---\nrun: cat word\nfolder: ~/work/shop\n---\n");
    scene.harness(&["routine", "run", "nightly"]).success();
    scene.sh("rm -r ~/work/shop ~/.harness/policies/routines/nightly.md");
    assert_ne!(outside_git(&scene, "walrus"), NONE);

    scene.harness(&["forget", "--project", "shop"]).success();

    assert_eq!(outside_git(&scene, "walrus"), NONE);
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

fn gain_remote(scene: &Scene, name: &str) {
    scene.sh(&format!("git config remote.origin.url https://example.com/me/{name}.git"));
}

#[test]
fn a_project_keeps_its_past_as_it_gains_a_repository_and_a_remote_and_is_forgotten_with_it() {
    for (word, is_gone) in [(".", false), ("app", false), ("shop", false), ("app", true)] {
        let mut scene = Scene::bare();
        let work = |id| {
            let agent = session(&scene, id);
            agent.prompt("Go on.");
            agent.ran(&format!("echo walrus {id}"), 0, "");
            agent.leave_notes(&format!("walrus {id}"));
        };
        work("first");
        scene.sh("git init -q");
        work("second");
        gain_remote(&scene, "shop");
        assert_says(session(&scene, "reader").start("startup").context(), &["Move walrus second"]);
        work("third");
        for command in [&["handoff", "--all"][..], &["log"]] {
            assert_says(
                &scene.harness(command).success(),
                &["walrus first", "walrus second", "walrus third"],
            );
        }
        if is_gone {
            std::fs::rename(&scene.project, scene.path("~/moved")).unwrap();
            scene.project = scene.path("~/work");
        }

        let said = scene.harness(&["forget", "--project", word]).success();

        assert_says(&said, &["example.com/me/shop and its 4 sessions"]);
        assert_eq!(outside_git(&scene, "walrus"), NONE, "{word}");
    }
}

#[test]
fn an_earlier_remote_goes_too_unless_another_checkout_has_it() {
    let mut scene = Scene::bare();
    scene.sh("git init -q; git init -q ../other");
    for (remote, word) in [("old", "walrus"), ("template", "narwhal")] {
        gain_remote(&scene, remote);
        session(&scene, remote).leave_notes(word);
    }
    gain_remote(&scene, "new");
    scene.project = scene.path("~/work/other");
    gain_remote(&scene, "template");
    session(&scene, "neighbour");

    let said = scene.harness(&["forget", "--project", "../app"]).success();

    assert_says(&said, &["stays, since another checkout goes by example.com/me/template"]);
    assert_eq!(outside_git(&scene, "walrus"), NONE);
    assert_says(&scene.harness(&["handoff"]).success(), &["narwhal"]);
    assert_eq!(scene.stored::<String>("SELECT id FROM sessions"), ["neighbour"]);
}

#[test]
fn its_words_go_from_the_items_that_quote_them() {
    let mut scene = Scene::bare();
    let capture = |scene: &Scene, id, word| {
        let (agent, rule) = (session(scene, id), format!("never use {word} tabs"));
        agent.prompt(&rule);
        agent.tool("rule_capture", json!({ "rule": rule, "quote": rule })).unwrap();
    };
    capture(&scene, "first", "WALRUS");
    scene.write(
        "~/.harness/knowledge/zoo.md",
        "---\ndescription: A WALRUS\nproject: app\nsource: /gone.txt\n---\n",
    );
    scene.harness(&["memory", "consolidate"]).success();
    scene.write("~/work/other/file", "");
    scene.project = scene.path("~/work/other");
    capture(&scene, "second", "NARWHAL");
    assert_eq!(scene.inbox().iter().filter(|item| item.to_string().contains("WALRUS")).count(), 3);

    scene.harness(&["forget", "--project", "app"]).success();

    assert_eq!(outside_git(&scene, "WALRUS"), NONE);
    let inbox = scene.inbox();
    assert_eq!(inbox.len(), 1);
    assert_says(inbox[0]["body"].as_str().unwrap(), &["NARWHAL", "It would be always on"]);
}

#[test]
fn the_audits_findings_about_its_notes_go_too() {
    let scene = Scene::bare();
    session(&scene, "first");
    scene.write("~/.harness/knowledge/zoo.md", "---\ndescription: Zoo\nproject: app\n---\nSee [[WALRUS]].\n");
    scene.harness(&["audit"]);
    let finding = scene.inbox().into_iter().find(|item| item.to_string().contains("WALRUS")).unwrap();
    assert_eq!(finding["sources"], json!([{ "from": "file", "path": "knowledge/zoo.md" }]));

    scene.harness(&["forget", "--project", "app"]).success();

    assert_eq!(outside_git(&scene, "WALRUS"), NONE);
}

#[test]
fn a_session_that_a_repair_lost_is_still_forgotten_or_else_its_copy_is_named() {
    let scene = Scene::bare();
    session(&scene, "0a1b2c3d-gone").ran("echo walrus", 0, "");
    super::checkpoint(&scene);
    let mut bytes = std::fs::read(scene.path(super::DATABASE)).unwrap();
    bytes[..2_048].fill(b'x');
    scene.write(super::DATABASE, bytes);
    assert_says(&scene.harness(&["doctor", "--fix"]).stdout, &["rows saved: none"]);

    scene.sh("mv ~/.harness/data/sessions ~/markers");
    assert_says(&scene.harness(&["forget", "0a1b2c"]).failure(), &["delete ~/.harness/data/corrupt/2"]);
    scene.sh("mv ~/markers ~/.harness/data/sessions");
    scene.harness(&["forget", "0a1b2c"]).success();

    assert_eq!(outside_git(&scene, "walrus"), NONE);
}
