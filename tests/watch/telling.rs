//! Telling the person that a session is blocked, and waking it with their answer.

use std::{fs, thread};

use serde_json::{Value, json};
use support::{Agent, Output, Scene, Tmux, assert_says, binary, wait_until};

use super::{block, question};

#[test]
fn blocked_sessions_share_one_message_and_none_is_repeated() {
    let scene = Scene::lived_in();
    scene.write("~/.harness/config.toml", "[inbox]\nnotify = 'cat >>~/heard'\n");
    let [stopped, asker, unhindered] = [(); 3].map(|()| Agent::codex(&scene));
    // While this is held, the batch stays open however slow the machine is.
    fs::create_dir_all(scene.path("~/.harness/data/notify/blocked")).unwrap();
    let batch = base::lock::take(&scene.path("~/.harness/data/notify/blocked")).unwrap();
    unhindered.tool("decision_ask", question("Which day?", "reversible")).unwrap();
    unhindered.finish("I went on.");
    asker.tool("decision_ask", question("Announce it?", "publishes")).unwrap();
    asker.finish("I have asked.");
    block(&stopped, "rm -rf notes");
    drop(batch);
    let message: Value = serde_json::from_str(&scene.wait_for("~/heard", "\n")).unwrap();
    assert_says(message["title"].as_str().unwrap(), &["2 sessions wait for you: Codex in app"]);
    assert_eq!(message["items"].as_array().unwrap().len(), 2);

    block(&stopped, "rm -r notes");
    block(&unhindered, "rm .env");
    let heard = scene.wait_for("~/heard", "is blocked on: rm .env");
    assert_eq!(heard.lines().count(), 2, "{heard}");
}

#[test]
fn a_session_at_its_hosts_own_prompt_is_named_and_is_answered_there() {
    let mut scene = Scene::lived_in();
    scene.write("~/.harness/config.toml", "[guard]\nask = true\n[inbox]\nnotify = 'cat >>~/heard'\n");
    scene.env.push(("CLAUDE_CODE_SESSION_ATTENDED", "1".into()));
    Agent::claude(&scene).bash("rm -rf notes");
    let message: Value = serde_json::from_str(&scene.wait_for("~/heard", "\n")).unwrap();
    assert_says(
        &scene.harness(&["approve", message["id"].as_str().unwrap()]).failure(),
        &["answer it there"],
    );
}

/// A scene in which the desktop's notifier is `script`.
fn with_notifier(script: &str) -> Scene {
    let mut scene = Scene::lived_in();
    scene.write("~/bin/notify-send", format!("#!/bin/sh\n{script}\n"));
    scene.sh("cd ~/bin; chmod +x notify-send; ln -s notify-send osascript");
    scene.env.push(("PATH", format!("{}:/usr/bin:/bin", scene.path("~/bin").display())));
    scene
}

#[test]
fn with_no_set_up_the_desktop_is_told_in_plain_text() {
    let scene = with_notifier(r#"echo "$@" >>~/heard"#);
    block(&Agent::claude(&scene), "rm -rf notes # $(touch ~/planted)");
    scene.wait_for("~/heard", "is blocked on: rm -rf notes # $(touch ~/planted)");
    assert!(!scene.path("~/planted").exists());
}

#[test]
fn with_no_desktop_the_sessions_terminal_rings() {
    let scene = with_notifier("exit 1");
    let Some(tmux) = Tmux::start(&scene, 80, 24) else { return };
    let agent = Agent::unannounced(&scene, "claude");
    let call = json!({ "tool_name": "Bash", "tool_input": { "command": "rm -rf notes" } });
    scene.write("~/call", agent.payload("PreToolUse", call).to_string());
    scene.write("~/end", agent.payload("Stop", json!({})).to_string());
    let host = r#""$0" <~/call; "$1" <~/end; cat"#;
    let pane = tmux.open(
        scene
            .command("/bin/sh")
            .args(["-c", host])
            .args(["guard", "stop"].map(|it| binary(&format!("harness-{it}")))),
    );
    tmux.run(&["select-window", "-t", "%0"]);
    pane.expect_flag("window_bell_flag");
}

#[test]
fn only_an_attended_session_that_waits_is_listened_for() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    let listen = |attended: &str| {
        let mut hook = scene.command(binary("harness-stop"));
        hook.arg("--listen").env("CLAUDE_CODE_SESSION_ATTENDED", attended);
        Output::of(&mut hook, agent.payload("Stop", json!({})).to_string())
    };
    listen("1").success();
    let code = block(&agent, "rm -rf notes");
    listen("0").success();

    let woken = thread::scope(|scope| {
        let listener = scope.spawn(|| listen("1"));
        wait_until(|| scene.path(&format!("~/.harness/data/sessions/{}/listener", agent.session)).exists());
        scene.harness(&["approve", &code]).success();
        listener.join().unwrap()
    });
    assert_eq!(woken.code, Some(2));
    assert_says(&woken.stderr, &["the user allowed"]);
    assert_eq!(agent.prompt("Go on.").context(), "");
}

#[test]
fn the_listener_stays_for_an_answer_that_is_half_given() {
    let scene = Scene::lived_in();
    let (agent, home) = (Agent::claude(&scene), base::Home::at(scene.home.clone(), scene.path("~/.harness")));
    let stop = hooks::consent::Pending::find(&home, &block(&agent, "rm -rf notes")).unwrap();
    let mut hook = scene.command(binary("harness-stop"));
    hook.arg("--listen").env("CLAUDE_CODE_SESSION_ATTENDED", "1");

    let turn = hooks::waiting::answering(&home).unwrap();
    stop.mark_answered(&home).unwrap();
    let woken = thread::scope(|scope| {
        let listener = scope.spawn(|| Output::of(&mut hook, agent.payload("Stop", json!({})).to_string()));
        assert_says(&scene.harness(&["inbox"]).success(), &["Nothing waits"]);
        let session = base::Session::new(&home, &agent.session);
        session.tell("Go ahead.").and_then(|()| hooks::waiting::wake(&session)).unwrap();
        drop(turn);
        listener.join().unwrap()
    });
    assert_eq!((woken.code, woken.stderr.trim()), (Some(2), "Go ahead."));
}
