//! Evidence that arrives late, from a subagent, or only in the transcript.

use serde_json::{Value, json};
use support::{Agent, Answer, Scene};

const TRANSCRIPT: &str = "~/.claude/projects/app/session.jsonl";

fn finish(agent: &Agent) -> Answer {
    agent.prompt("Go on.");
    let fields = json!({ "last_assistant_message": "All tests pass.", "transcript_path": agent.scene.path(TRANSCRIPT) });
    agent.send("stop", "Stop", fields)
}

fn launch(agent: &Agent) {
    let response = json!({ "stdout": "", "backgroundTaskId": "b1" });
    let input = json!({ "command": "cargo test" });
    let fields =
        json!({ "tool_name": "Bash", "tool_use_id": "slow", "tool_input": input, "tool_response": response });
    agent.send("record", "PostToolUse", fields);
}

fn notification(status: i32) -> String {
    format!(
        "<task-notification><tool-use-id>slow</tool-use-id>\
         <summary>Background command \"tests\" completed (exit code {status})</summary></task-notification>"
    )
}

fn write_transcript(scene: &Scene, rows: &[(&str, Value)]) {
    let row = |(kind, content): &(&str, Value)| {
        let row = json!({ "type": kind, "cwd": scene.project, "timestamp": "2020-01-01T00:00:00Z", "message": { "content": content } });
        format!("{row}\n")
    };
    scene.write(TRANSCRIPT, rows.iter().map(row).collect::<String>());
}

#[test]
fn a_background_run_is_unknown_until_its_end_is_announced() {
    let scene = Scene::bare();
    for (status, refusal) in [(0, None), (101, Some(true))] {
        let agent = Agent::claude(&scene);
        launch(&agent);
        assert!(finish(&agent).refusal().unwrap().contains("`cargo test` was not seen to finish"));
        agent.prompt(&notification(status));
        assert_eq!(finish(&agent).refusal().map(|why| why.contains("`cargo test` failed")), refusal);
    }
}

#[test]
fn a_late_pass_says_nothing_of_edits_made_meanwhile() {
    let scene = Scene::bare();
    let agent = Agent::claude(&scene);
    launch(&agent);
    agent.ran("sed -i s/a/b/ src/lib.rs", 0, "");
    agent.prompt(&notification(0));
    assert!(finish(&agent).refusal().unwrap().contains("lib.rs was changed after"));
}

#[test]
fn an_end_that_no_hook_heard_of_is_found_in_the_transcript() {
    let scene = Scene::bare();
    let agent = Agent::claude(&scene);
    launch(&agent);
    write_transcript(&scene, &[("user", json!(notification(0)))]);
    assert!(finish(&agent).is_silent());
}

#[test]
fn a_session_joined_late_is_filled_from_its_transcript_or_let_pass() {
    let scene = Scene::bare();
    let agent = Agent::unannounced(&scene, "claude");
    assert!(finish(&agent).is_silent());

    let call =
        json!([{ "type": "tool_use", "id": "t1", "name": "Bash", "input": { "command": "cargo test" } }]);
    let result = json!([{ "type": "tool_result", "tool_use_id": "t1", "is_error": true, "content": "Exit code 101\n" }]);
    write_transcript(&scene, &[("user", json!("Fix it.")), ("assistant", call), ("user", result)]);
    assert!(finish(&agent).refusal().unwrap().contains("`cargo test` failed"));
}

#[test]
fn a_fork_has_no_history_to_hold_against_it() {
    let scene = Scene::bare();
    let agent = Agent::unannounced(&scene, "claude");
    agent.start("fork");
    assert!(finish(&agent).is_silent());
    agent.ran("cargo test", 101, "");
    assert!(finish(&agent).refusal().is_some());
}

#[test]
fn a_subagents_calls_count_for_the_session() {
    let scene = Scene::bare();
    let agent = Agent::claude(&scene);
    let by_subagent = |command| {
        let (input, response) = (json!({ "command": command }), json!({ "stdout": "" }));
        let fields =
            json!({ "agent_id": "a1", "tool_name": "Bash", "tool_input": input, "tool_response": response });
        agent.send("record", "PostToolUse", fields);
    };
    by_subagent("ls");
    agent.send(
        "record",
        "PostToolUse",
        json!({ "tool_name": "Agent", "tool_input": { "prompt": "Test it." } }),
    );
    assert!(finish(&agent).refusal().is_some());
    by_subagent("cargo test");
    assert!(finish(&agent).is_silent());
}

#[test]
fn a_look_at_a_background_run_counts_for_what_it_shows() {
    let scene = Scene::bare();
    let read = |text| json!({ "tool_name": "Read", "tool_input": { "file_path": "/tmp/b1.output" }, "tool_response": { "file": { "content": text } } });
    let fetch = |text| json!({ "tool_name": "TaskOutput", "tool_input": {}, "tool_response": { "task": { "output": text } } });
    for (text, backed) in [
        ("running 40 tests\n", false),
        ("test result: FAILED. 39 passed; 1 failed; 0 ignored\n", false),
        ("test result: ok. 40 passed; 0 failed; 0 ignored\n", true),
    ] {
        for look in [read(text), fetch(text)] {
            let agent = Agent::claude(&scene);
            launch(&agent);
            agent.send("record", "PostToolUse", look.clone());
            assert_eq!(finish(&agent).is_silent(), backed, "{look}");
        }
    }
}

#[test]
fn an_edit_by_an_mcp_tool_makes_a_run_stale() {
    let scene = Scene::bare();
    for (tool, input, is_stale) in [
        ("mcp__filesystem__write_file", json!({ "path": "src/lib.rs" }), true),
        ("mcp__serena__replace_symbol_body", json!({ "relative_path": "src/lib.rs" }), true),
        ("mcp__filesystem__write_file", json!({ "path": "README.md" }), false),
        ("mcp__filesystem__read_file", json!({ "path": "src/lib.rs" }), false),
        ("mcp__github__create_or_update_file", json!({ "repo": "web", "path": "src/lib.rs" }), false),
    ] {
        let agent = Agent::claude(&scene);
        agent.ran("cargo test", 0, "");
        agent.send("record", "PostToolUse", json!({ "tool_name": tool, "tool_input": input }));
        assert_eq!(finish(&agent).refusal().is_some(), is_stale, "{tool} {input}");
    }
}

#[test]
fn a_subagents_failure_in_a_work_tree_of_its_own_counts_only_against_itself() {
    let scene = Scene::bare();
    let agent = Agent::claude(&scene);
    agent.ran("sed -i s/a/b/ src/lib.rs && cargo test", 0, "");
    let (cwd, input) =
        (scene.path(".claude/worktrees/a1"), json!({ "command": "sed -i s/a/b/ src/lib.rs && cargo test" }));
    let failure = json!({ "agent_id": "a1", "cwd": cwd, "tool_name": "Bash", "tool_input": input, "error": "Exit code 101\n" });
    agent.send("record", "PostToolUseFailure", failure);
    let report =
        json!({ "agent_id": "a1", "agent_type": "worker", "last_assistant_message": "All tests pass." });
    assert!(agent.send("stop", "SubagentStop", report).refusal().is_some());
    assert!(finish(&agent).is_silent());
}

#[test]
fn turns_that_ran_without_hooks_before_a_resume_are_filled_from_the_transcript() {
    let scene = Scene::bare();
    let agent = Agent::claude(&scene);
    let call =
        json!([{ "type": "tool_use", "id": "t1", "name": "Bash", "input": { "command": "cargo test" } }]);
    let result = json!([{ "type": "tool_result", "tool_use_id": "t1", "content": "ok" }]);
    write_transcript(&scene, &[("user", json!("Fix it.")), ("assistant", call), ("user", result)]);
    assert!(finish(&agent).refusal().is_some());
    agent.start("resume");
    assert!(finish(&agent).is_silent());
}

#[test]
fn a_call_whose_command_is_missing_goes_by_its_output() {
    let scene = Scene::bare();
    for (output, is_refused) in [("8 passed in 0.10s", false), ("1 failed, 7 passed in 0.10s", true)] {
        let agent = Agent::claude(&scene);
        agent.ran("", 0, output);
        assert_eq!(finish(&agent).refusal().is_some(), is_refused, "{output}");
    }
}

#[test]
fn a_file_that_was_changed_long_ago_is_still_known() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    agent.writes("src/first.rs", "fn first() {}\n");
    agent.does("sh generate.sh", "for n in $(seq 60); do echo $n > src/part$n.rs; done");
    assert_eq!(agent.finish("I created `src/first.rs`.").refusal(), None);
    assert!(agent.finish("I created `src/second.rs`.").refusal().is_some());
}
