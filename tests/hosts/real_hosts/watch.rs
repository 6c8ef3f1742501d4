//! Three sessions at their real terminal interfaces, and one person in `harness watch`.

use std::time::Duration;
use std::{fs, thread};

use serde_json::{Value, json};
use support::{RealHost, Step, Tmux, assert_says, eventually};

use super::wired;

#[test]
fn three_sessions_are_blocked_and_answered_in_one_place_and_carry_on() {
    wired(|rig| {
        let scene = rig.scene;
        let Some(tmux) = Tmux::start(scene, 150, 40) else { return };
        scene.write("~/.harness/config.toml", "[inbox]\nnotify = 'cat >>~/notified'\n");
        scene.write("draft.md", "Mine.");
        rig.harness(&["install", "--status-line"]).success();
        rig.trust_hooks();

        let stopped = |command: &str, done: &str| {
            let reworded = format!("{command} && git status --short");
            [Step::shell(command), Step::say("I need your yes."), Step::shell(&reworded), Step::say(done)]
        };
        let question = json!({ "question": "Announce it today?", "options": ["Today", "Monday"], "impact": "publishes" });
        let ask = Step::Call("mcp__harness__decision_ask".into(), question);
        rig.model.on("Tidy the notes.", stopped("rm -r notes", "The notes are gone."));
        rig.model.on("Drop the draft.", stopped("rm draft.md", "The draft is gone."));
        rig.model.on("Plan the launch.", [ask, Step::say("I have asked."), Step::say("Monday it is.")]);
        let tidier = tmux.open(&rig.interactive(RealHost::Claude, "Tidy the notes."));
        let planner = tmux.open(&rig.interactive(RealHost::Claude, "Plan the launch."));
        let dropper = tmux.open(&rig.interactive(RealHost::Codex, "Drop the draft."));

        // Blocked, and notified.
        tidier.expect(&["I need your yes."]);
        dropper.expect(&["I need your yes."]);
        planner.expect(&["I have asked."]);
        tidier.expect(&["harness: [", "] This would delete notes/ideas.md"]);
        planner.expect(&["harness: guarded · 3 blocked in app"]);
        let notified = || {
            let lines = fs::read_to_string(scene.path("~/notified")).unwrap_or_default();
            let messages = lines.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
            let items = messages.flat_map(|message| message["items"].as_array().unwrap().clone());
            let mut titles: Vec<_> = items.map(|item| item["title"].as_str().unwrap().to_owned()).collect();
            titles.sort();
            titles
        };
        let all = ["Announce it today?", "rm -r notes", "rm draft.md"];
        eventually(|| if notified() == all { Ok(()) } else { Err(format!("notified of {:?}", notified())) });

        // Answered in `watch`, whose inbox lists the stops first, the oldest first.
        let watch = tmux.open(rig.command("harness").arg("watch"));
        watch.expect(&["3 blocked", "Tidy the notes.", &tidier.id, &planner.id, &dropper.id]);
        let answer = |title: &str, key: &str| {
            let items = rig.harness(&["inbox", "--json"]).json();
            let place = items.as_array().unwrap().iter().position(|item| item["title"] == title).unwrap();
            watch.press(&[&["Home", "Tab"][..], &vec!["Down"; place], &[key]].concat());
        };
        answer("rm -r notes", "1");
        watch.expect(&["Claude Code in app is woken"]);
        answer("Announce it today?", "2");
        watch.expect(&["answered: Monday", "is woken"]);
        answer("rm draft.md", "1");
        watch.expect(&[&format!("Codex in app is idle: go to tmux pane {}", dropper.id), "◆ answered"]);

        // Carried on: Claude Code by itself, and Codex at a word.
        tidier.expect(&["The notes are gone."]);
        planner.expect(&["Monday it is."]);
        watch.press(&["Home", "g"]);
        dropper.expect_flag("window_active");
        dropper.press(&["Go on."]);
        // It takes an Enter that comes hard on the words, or on another such Enter, for part of a paste.
        eventually(|| {
            thread::sleep(Duration::from_secs(1));
            dropper.press(&["Enter"]);
            (rig.model.heard("Drop the draft.").len() > 2).then_some(()).ok_or_else(|| dropper.painted())
        });
        dropper.expect(&["The draft is gone."]);

        assert!(!scene.path("notes").exists() && !scene.path("draft.md").exists());
        assert_says(&rig.model.heard("Tidy the notes.")[2], &["the user allowed"]);
        assert_says(&rig.model.heard("Plan the launch.")[2], &["The user answered: Monday"]);
        assert_says(&rig.model.heard("Drop the draft.")[2], &["the user allowed"]);
        assert!(!watch.expect(&["Nothing waits for you."]).contains("blocked"));
        assert_eq!(notified(), all);
        // What woke a session is no prompt of the user's.
        let own: Vec<String> = scene.stored("SELECT text FROM prompts WHERE text LIKE '%harness:%' AND own");
        assert_eq!(own, [""; 0]);
    });
}
