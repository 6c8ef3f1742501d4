//! Codex, whose payloads have no exit status and which tells no hook of a command that it never polled.

use serde_json::{Value, json};
use support::{Agent, Answer, Scene};

const ROLLOUT: &str = "~/.codex/sessions/2026/03/01/rollout-1.jsonl";

/// Writes a rollout in which `make test` has ended with `status`, having printed nothing.
fn record_end(scene: &Scene, status: i32) {
    let item = json!({ "type": "CommandExecution", "id": "c1", "command": ["bash", "-lc", "make test"], "exit_code": status });
    let row = json!({ "type": "event_msg", "payload": { "type": "item_completed", "item": item } });
    scene.write(ROLLOUT, format!("{row}\n"));
}

fn send(agent: &Agent, hook: &str, event: &str, mut fields: Value) -> Answer {
    fields["transcript_path"] = json!(agent.scene.path(ROLLOUT));
    agent.send(hook, event, fields)
}

fn report(agent: &Agent) {
    let input = json!({ "command": "make test" });
    let fields =
        json!({ "tool_name": "Bash", "tool_use_id": "c1", "tool_input": input, "tool_response": "" });
    send(agent, "record", "PostToolUse", fields);
}

fn refusal(agent: &Agent) -> Option<String> {
    agent.prompt("Go on.");
    let answer = send(agent, "stop", "Stop", json!({ "last_assistant_message": "All tests pass." }));
    answer.refusal().map(|reason| reason.lines().nth(3).unwrap().to_owned())
}

#[test]
fn the_status_comes_from_the_rollout_whether_or_not_a_hook_was_told() {
    let scene = Scene::bare();
    for (status, expected) in [(0, None), (2, Some("`make test` failed."))] {
        record_end(&scene, status);
        let (polled, unpolled) = (Agent::codex(&scene), Agent::codex(&scene));
        report(&polled);
        assert_eq!(refusal(&polled).as_deref(), expected);
        assert_eq!(refusal(&unpolled).as_deref(), expected);
    }
}

#[test]
fn a_run_with_no_status_is_unknown_until_the_rollout_has_one() {
    let scene = Scene::bare();
    let agent = Agent::codex(&scene);
    report(&agent);
    assert_eq!(refusal(&agent).as_deref(), Some("`make test` was not seen to finish."));
    record_end(&scene, 0);
    assert_eq!(refusal(&agent), None);
}
