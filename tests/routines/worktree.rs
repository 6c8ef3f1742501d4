//! A run that has a worktree of its own keeps to it. The commands here are only ever judged, never run.

use base::Home;
use base::leash::{Leash, Worktree};
use serde_json::json;
use support::{Agent, Output, Scene, assert_says, binary};

#[test]
fn other_checkouts_may_be_read_and_not_changed() {
    let scene = Scene::lived_in();
    scene.sh("git worktree add -q --detach ~/task; git worktree add -q --detach ~/other");
    let tree = scene.path("~/task");
    let leash = Leash { tools: vec!["Bash".into()], worktree: Some(Worktree::at(&tree)), ..Leash::default() };
    let held = leash.hold(&Home::at(scene.home.clone(), scene.path("~/.harness"))).unwrap();
    let answer = |command: &str| {
        let call = json!({ "tool_name": "Bash", "tool_input": { "command": command }, "cwd": tree });
        let payload = Agent::unannounced(&scene, "claude").payload("PreToolUse", call);
        let mut guard = scene.command(binary("harness-guard"));
        Output::of(guard.current_dir(&tree).env(hosts::DELEGATED, held.name()), payload.to_string()).success()
    };
    for command in [
        "echo x >> ~/work/app/README.md",
        "touch ../other/new",
        "mv ~/work/app/notes .",
        "cd ~/work/app && cargo fmt",
        "git -C ~/work/app switch -c mine",
        "git push origin HEAD:refs/heads/mine",
    ] {
        assert_says(&answer(command), &["in its own worktree"]);
    }
    for command in [
        "echo x >> README.md && cargo fmt && git commit -am x",
        "cp ~/work/app/README.md copy.md",
        "cd ~/work/app && git log | head",
        "git -C ~/work/app diff",
        "echo x > /tmp/scratch",
    ] {
        assert_eq!(answer(command), "", "{command}");
    }
}
