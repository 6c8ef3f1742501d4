//! Two sessions at one file.

use serde_json::{Value, json};
use support::{Agent, Answer};

use super::{assert_says, end, scene};

/// A whole call that adds a line to `file`, and what the agent is told before it runs.
fn edit(agent: &Agent, file: &str) -> String {
    let command = format!("echo // >>{file}");
    let call = json!({ "tool_use_id": "edit", "tool_name": "Bash", "tool_input": { "command": command } });
    let answer = agent.send("guard", "PreToolUse", call.clone());
    assert_eq!(answer.refusal(), None);
    agent.scene.sh(&command);
    assert!(agent.send("record", "PostToolUse", call).is_silent());
    answer.context().to_owned()
}

#[test]
fn an_edit_after_anothers_warns_once_and_the_other_hears_of_it() {
    let scene = scene();
    let (claude, codex) = (Agent::claude(&scene), Agent::codex(&scene));
    claude.prompt("Add a greeting");
    assert_eq!([edit(&claude, "src/main.rs"), edit(&claude, "src/main.rs")], ["", ""]);

    assert!(codex.bash("sed -i s/a/b/ src/main.rs; rm -rf notes").refusal().is_some());
    assert_says(&edit(&codex, "src/main.rs"), &["src/main.rs", "Claude Code", "Add a greeting"]);
    assert_says(claude.bash("ls").context(), &["src/main.rs", "Codex", "Read it again"]);
    assert_eq!([edit(&claude, "src/main.rs"), edit(&codex, "src/main.rs")], ["", ""]);
}

#[test]
fn a_file_that_several_have_changed_is_named_once() {
    let scene = scene();
    let reader = Agent::codex(&scene);
    for task in ["First task", "Second task"] {
        let writer = Agent::claude(&scene);
        writer.prompt(task);
        edit(&writer, "src/main.rs");
    }
    let warning = edit(&reader, "src/main.rs");
    assert!(warning.contains("Second task") && warning.matches("src/main.rs").count() == 1, "{warning}");
}

#[test]
fn a_scripts_edit_counts_on_both_sides() {
    let scene = scene();
    let (claude, codex) = (Agent::claude(&scene), Agent::codex(&scene));
    claude.does("./generate", "echo a >one.rs; echo a >two.rs");
    assert_says(&edit(&codex, "one.rs"), &["one.rs was changed just now"]);
    assert_says(codex.does("./format", "echo b >>two.rs").context(), &["two.rs", "changed it too"]);
    assert_says(claude.prompt("Go on").context(), &["one.rs", "two.rs", "Codex"]);
}

#[test]
fn scratch_files_other_work_trees_and_a_clear_do_not_collide() {
    let scene = scene();
    let (first, second) = (Agent::claude(&scene), Agent::codex(&scene));
    for agent in [&first, &second] {
        assert!(
            agent.does("ls >/dev/null 2>/tmp/harness-test-errors; mkdir -p out", "mkdir -p out").is_silent()
        );
    }

    scene.sh("git worktree add -q ../app-2 -b two");
    edit(&first, "src/main.rs");
    let apart = json!({ "cwd": scene.path("../app-2"), "tool_name": "Bash", "tool_input": { "command": "echo >>src/main.rs" } });
    assert!(Agent::unannounced(&scene, "claude").send("guard", "PreToolUse", apart).is_silent());

    end(&first);
    assert_eq!(edit(&Agent::claude(&scene), "src/main.rs"), "");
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
    edit(&left, "README.md");
    let next = Agent::codex(&scene);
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

/// A command that feeds `program` a diff of one hunk.
fn patching(program: &str, file: &str, lengths: &str, hunk: &str) -> String {
    format!("{program} <<'EOF'\n--- a/{file}\n+++ b/{file}\n@@ {lengths} @@\n{hunk}\nEOF")
}

#[test]
fn git_and_patches_warn_of_the_files_that_they_would_change() {
    let scene = scene();
    scene.write("lib/a.py", "a\n");
    scene.sh("git add -A && git commit -qm Start && git branch start");
    let writer = Agent::claude(&scene);
    let write = |file| writer.writes(file, "b\n");
    let warns = |command: &str, file: &str| {
        let other = Agent::codex(&scene);
        let answer = other.bash(command);
        end(&other);
        assert_eq!(answer.refusal(), None, "{command}");
        answer.context().contains(&format!("{file} was changed just now by another session (Claude Code"))
    };
    write("lib/a.py");
    write("lib/new.py");
    // While it is open, a stash of its work is stopped.
    end(&writer);
    let patch = |program| patching(program, "lib/a.py", "-1 +1", "-b\n+c");
    scene.sh(&patch("cat >fix.diff"));
    for command in
        ["git stash", "cd lib && git stash push a.py", "git apply fix.diff", "patch -p1 -i fix.diff"]
    {
        assert!(warns(command, "lib/a.py"), "{command}");
    }
    assert!(["git apply", "patch -p1", "patch -d lib"].map(patch).iter().all(|line| warns(line, "lib/a.py")));
    assert!(warns("git stash -u", "lib/new.py") && !warns("git stash", "lib/new.py"));
    for command in [
        "git stash list",
        "git stash push README.md",
        "git stash push -- . ':!lib/a.py'",
        "git commit -am Work && git stash",
        "git apply --check fix.diff",
        "patch --dry-run -p1 <fix.diff",
    ] {
        assert!(!warns(command, "lib/a.py"), "{command}");
    }

    scene.sh("git commit -qam Work");
    for command in
        ["git checkout start -- lib/a.py", "git restore --source start lib", "git reset --hard start"]
    {
        assert!(warns(command, "lib/a.py"), "{command}");
    }
    assert!(!warns("git stash", "lib/a.py") && !warns("git restore lib/a.py", "lib/a.py"));
}

#[test]
fn git_patches_and_sed_may_only_add_to_a_shared_file() {
    let scene = scene();
    scene.write(".harness/config.toml", "sessions.shared = 'TODO.md'");
    scene.write("TODO.md", "- one\n");
    scene.sh("git add -A && git commit -qm List && git branch start && echo - two >>TODO.md");
    let agent = Agent::claude(&scene);
    let is_stopped = |line: &str| agent.bash(line).refusal().is_some_and(|why| why.contains("append-only"));
    assert!(!is_stopped("git stash"));

    Agent::codex(&scene);
    assert_says(agent.bash("git stash").refusal().unwrap(), &["append-only", "':!TODO.md'"]);
    for (line, stopped) in [
        ("git stash push -- . ':!TODO.md'", false),
        ("git stash && git pull && git stash pop", false),
        (&patching("git apply", "TODO.md", "-1,2 +1,3", " - one\n - two\n+- three"), false),
        (&patching("patch TODO.md", "TODO.md", "-2 +2,2", " - two\n+- three"), false),
        (&patching("patch -p1", "TODO.md", "-1,2 +1", "-- one\n - two"), true),
        (&patching("git apply -R", "TODO.md", "-1 +1,2", " - one\n+- two"), true),
        ("sed -i '$a - x; y' TODO.md", false),
        (r"sed -i -e '$ a\' -e '- x' TODO.md", false),
        ("sed -i '$a\\\n- x\\\n- y' TODO.md", false),
        ("sed -i -e '$a - x' -e 1d TODO.md", true),
        ("sed -n -i '$a - x' TODO.md", true),
        ("sed -i '1a - x' TODO.md", true),
    ] {
        assert_eq!(is_stopped(line), stopped, "{line}");
    }
    scene.sh("git commit -qam Two");
    assert!(is_stopped("git checkout start -- TODO.md") && !is_stopped("git stash"));
}

#[test]
fn a_write_that_never_happened_is_no_collision() {
    let scene = scene();
    let agent = Agent::claude(&scene);
    let warns = |file| edit(&Agent::claude(&scene), file).contains("was changed");
    let begin = |command: &str| {
        let id = base::text::digest(command);
        let call = json!({ "tool_use_id": id, "tool_name": "Bash", "tool_input": { "command": command } });
        agent.send("guard", "PreToolUse", call.clone());
        call
    };
    let fail = |mut call: Value| {
        call["error"] = json!("Exit code 2");
        agent.send("record", "PostToolUseFailure", call);
    };

    let mut refused = begin("echo >refused.rs");
    refused["tool_response"] = json!("The user doesn't want to proceed with this tool use.");
    agent.send("record", "PostToolBatch", json!({ "tool_calls": [refused] }));
    assert!(!warns("refused.rs"));

    let half = begin("echo >done.rs; sed -i s/a/b/ missing.rs");
    scene.write("done.rs", "\n");
    fail(half);
    fail(begin("false && echo >>done.rs"));
    assert!(warns("done.rs") && !warns("missing.rs"));

    begin("echo >unheard.rs; echo >running.rs");
    assert!(Agent::claude(&scene).write("running.rs", "b").context().contains("was changed"));
    agent.finish("Over to you.");
    assert!(!warns("unheard.rs"));
}
