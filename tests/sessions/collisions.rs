//! Two sessions at one file.

use serde_json::json;
use support::{Agent, Answer};

use crate::{age, assert_says, end, scene};

#[test]
fn a_write_after_anothers_warns_once_and_goes_ahead() {
    let scene = scene();
    let (claude, codex) = (Agent::claude(&scene), Agent::codex(&scene));
    claude.prompt("Add a greeting");
    assert!(claude.write("src/main.rs", "a").is_silent() && claude.write("src/main.rs", "b").is_silent());

    assert!(codex.bash("sed -i s/a/b/ src/main.rs; rm -rf notes").refusal().is_some());
    let warning = codex.bash("cd src && sed -i s/a/b/ main.rs");
    assert_eq!(warning.refusal(), None);
    assert_says(warning.context(), &["src/main.rs", "Claude Code", "Add a greeting"]);
    assert_says(claude.write("src/main.rs", "c").context(), &["src/main.rs", "Codex"]);
    assert!(codex.write("src/main.rs", "d").is_silent() && claude.write("src/main.rs", "e").is_silent());
}

#[test]
fn a_write_counts_from_when_it_has_run() {
    let scene = scene();
    let write = json!({ "tool_name": "Write", "tool_input": { "file_path": "new.rs", "content": "a" } });
    Agent::claude(&scene).send("record", "PostToolUse", write);
    assert_says(Agent::codex(&scene).write("new.rs", "b").context(), &["new.rs was changed"]);
}

#[test]
fn old_writes_scratch_files_other_work_trees_and_a_clear_do_not_collide() {
    let scene = scene();
    let (first, second) = (Agent::claude(&scene), Agent::codex(&scene));
    first.write("README.md", "a");
    age(&scene, "written", 21);
    assert!(second.write("README.md", "b").is_silent());

    for agent in [&first, &second] {
        assert!(agent.bash("ls >/dev/null 2>/tmp/harness-test-errors; mkdir -p out").is_silent());
    }

    scene.sh("git worktree add -q ../app-2 -b two");
    first.write("src/main.rs", "a");
    let apart = json!({ "cwd": scene.path("../app-2"), "tool_name": "Bash", "tool_input": { "command": "echo >>src/main.rs" } });
    assert!(Agent::unannounced(&scene, "claude").send("guard", "PreToolUse", apart).is_silent());

    end(&first);
    assert!(Agent::claude(&scene).write("src/main.rs", "b").is_silent());
}

#[test]
fn a_shared_file_is_append_only_while_another_session_is_in_the_work_tree() {
    let scene = scene();
    scene.write(".harness/config.toml", "sessions.shared = 'TODO.md'");
    scene.write("TODO.md", "- one\r\n- two");
    scene.sh("git add TODO.md && git commit -qm List && git worktree add -q ../app-2 -b two");
    let agent = Agent::claude(&scene);
    let apart = json!({ "source": "startup", "cwd": scene.path("../app-2") });
    Agent::unannounced(&scene, "claude").send("context", "SessionStart", apart);
    assert!(agent.write("TODO.md", "- new\n").is_silent());

    let other = Agent::codex(&scene);
    let edit = |old, new| {
        agent.before("Edit", json!({ "file_path": "TODO.md", "old_string": old, "new_string": new }))
    };
    let patch = "*** Begin Patch\n*** Update File: TODO.md\n@@\n - two\n+- three\n*** End Patch";
    for passes in [
        agent.bash("date >>TODO.md"),
        agent.write("TODO.md", "- one\n- two\n- three\n"),
        edit("- two", "- two\n- three"),
        other.before("apply_patch", json!({ "command": patch })),
    ] {
        assert_eq!(passes.refusal(), None);
    }
    for stopped in [
        agent.write("TODO.md", "- new\n"),
        edit("- one", "- done"),
        agent.bash("sed -i 1d TODO.md"),
        agent.bash("mv TODO.md OLD.md"),
        agent.bash("rm TODO.md"),
    ] {
        assert_says(stopped.refusal().unwrap(), &["append-only", ">> TODO.md"]);
    }
    scene.harness(&["allow", &edit("- one", "- done").code()]).success();
    assert_eq!(edit("- one", "- done").refusal(), None);

    end(&other);
    assert_eq!(agent.write("TODO.md", "- new\n").refusal(), None);
}

#[test]
fn a_late_goodbye_from_codex_shows_whose_writes_were_its_own() {
    let scene = scene();
    let left = Agent::codex(&scene);
    left.write("README.md", "a");
    let next = Agent::codex(&scene);
    age(&scene, "written", 1);
    end(&left);
    assert!(next.write("README.md", "b").is_silent());
}

#[test]
fn a_shared_file_does_not_go_with_its_folder() {
    let scene = scene();
    scene.write(".harness/config.toml", "sessions.shared = ['TODO.md', 'docs/log']");
    for file in ["web/plans/TODO.md", "docs/log/today.md", "docs/guide/a.md", "node_modules/x/TODO.md"] {
        scene.write(file, "- one\n");
    }
    scene.sh("git add web docs && git commit -qm Lists");
    let agent = Agent::claude(&scene);
    assert_eq!(agent.bash("rm -rf web").refusal(), None);

    Agent::codex(&scene);
    for (command, file) in [
        ("rm -rf web", "web/plans/TODO.md"),
        ("git rm -r web/plans", "web/plans/TODO.md"),
        ("mv docs old", "docs/log/today.md"),
        ("harness trash docs/log", "docs/log/today.md"),
    ] {
        assert_says(agent.bash(command).refusal().unwrap(), &[file, "append-only", "with its folder"]);
    }
    assert_eq!(agent.bash("rm -rf docs/guide node_modules").refusal(), None);
}

#[test]
fn a_shared_file_is_append_only_however_it_was_saved() {
    let scene = scene();
    scene.write(".harness/config.toml", "sessions.shared = 'TODO.md'");
    let (agent, _other) = (Agent::claude(&scene), Agent::codex(&scene));
    let is_stopped = |answer: Answer| answer.refusal().is_some_and(|why| why.contains("append-only"));

    scene.write("TODO.md", "\u{feff}- one\r\n");
    assert!(!is_stopped(agent.write("TODO.md", "\u{feff}- one\r\n- two\r\n")));
    assert!(is_stopped(agent.write("TODO.md", "- one is done\n")));

    scene.write("TODO.md", b"- caf\xe9\n");
    assert!(!is_stopped(agent.bash("echo - two >>TODO.md")));
    assert!(is_stopped(agent.write("TODO.md", "- two\n")));
}
