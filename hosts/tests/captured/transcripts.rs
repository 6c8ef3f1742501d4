//! Transcripts as events, and the ends of calls that only they show.

use std::path::Path;

use base::Event;
use harness_hosts::Host;
use serde_json::{Value, json};
use tempfile::NamedTempFile;

use crate::{captured, describe, describe_end};

fn story(host: Host, path: &Path) -> String {
    assert_eq!(Host::of_transcript(path).unwrap(), host);
    let line = |event: Event| {
        format!("{}{}\n", if event.agent.is_some() { "subagent: " } else { "" }, describe(&event.moment))
    };
    host.transcript(path).unwrap().map(line).collect()
}

/// A captured session, followed by its subagents.
fn session(host: Host, name: &str) -> String {
    let path = captured(host, &format!("transcripts/{name}.jsonl"));
    let subagents = host.subagent_transcripts(&path);
    [path].iter().chain(&subagents).map(|path| story(host, path)).collect()
}

fn written(rows: &[Value]) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(
        &file,
        rows.iter().map(|row| format!("{row}\r\n")).collect::<String>() + "{\"cut\": \"sho",
    )
    .unwrap();
    file
}

fn last_event(host: Host, path: &Path) -> Event {
    host.transcript(path).unwrap().last().unwrap()
}

fn late(host: Host, path: &Path, calls: &[&str]) -> Vec<String> {
    let calls: Vec<_> = calls.iter().map(|id| id.to_string()).collect();
    let ends = host.late_results(&last_event(host, path), &calls);
    ends.iter().map(|(id, end)| format!("{id} {}", describe_end(end))).collect()
}

fn user(content: Value) -> Value {
    json!({ "type": "user", "message": { "content": content } })
}

fn assistant(block: Value) -> Value {
    json!({ "type": "assistant", "message": { "content": [block], "stop_reason": null } })
}

fn said(words: &str) -> Value {
    assistant(json!({ "type": "text", "text": words }))
}

fn with(mut row: Value, key: &str, value: Value) -> Value {
    row[key] = value;
    row
}

#[test]
fn claude_code_sessions() {
    insta::assert_snapshot!(session(Host::Claude, "plain") + &session(Host::Claude, "background"));
}

#[test]
fn codex_sessions() {
    insta::assert_snapshot!(session(Host::Codex, "code-mode") + &session(Host::Codex, "plain"));
}

#[test]
fn only_the_last_words_of_a_claude_code_turn_are_final() {
    let file = written(&[
        user(json!("Go")),
        said("Cut off."),
        user(json!([{ "type": "text", "text": "[Request interrupted by user]" }])),
        with(user(json!("Summary: all tests pass.")), "isCompactSummary", json!(true)),
        with(said("Summary: all tests pass."), "agentId", json!("acompact-1")),
        json!({ "type": "user", "message": 7, "isMeta": "a row from the future" }),
        said("First."),
        said("Last."),
        with(user(json!("Stop hook feedback:\nNo.")), "isMeta", json!(true)),
        said("Corrected."),
        with(said("API Error: 500"), "isApiErrorMessage", json!(true)),
    ]);
    insta::assert_snapshot!(story(Host::Claude, file.path()), @r#"
    SessionStart(Fresh)
    prompt `Go`
    Interrupt { prompts_off: false }
    SessionStart(Compact)
    final Some("Last.")
    final Some("Corrected.") again
    "#);
}

#[test]
fn an_older_codex_rollout_is_read_from_requests_and_answers() {
    let row = |kind: &str, payload| json!({ "type": kind, "payload": payload });
    let request = |id: &str, name: &str, arguments: Value| {
        row(
            "response_item",
            json!({ "type": "function_call", "call_id": id, "name": name, "arguments": arguments.to_string() }),
        )
    };
    let answer = |id: &str, output: &str| {
        row("response_item", json!({ "type": "function_call_output", "call_id": id, "output": output }))
    };
    let file = written(&[
        row("session_meta", json!({ "id": "s", "cwd": "/app", "history_mode": "legacy" })),
        request("1", "shell", json!({ "command": ["bash", "-lc", "make lint"] })),
        answer("1", r#"{"output": "Exit code: 0", "metadata": {"exit_code": 2}}"#),
        request("2", "exec_command", json!({ "cmd": "make test" })),
        answer("2", "Process running with session ID 7\nOutput:\nProcess exited with code 0\n"),
        request("3", "write_stdin", json!({ "session_id": 7 })),
        answer("3", "Process exited with code 1\nOutput:\nno\n"),
        row("event_msg", json!({ "type": "agent_message", "message": "Summary: all tests pass." })),
        row("compacted", json!({})),
        row(
            "event_msg",
            json!({ "type": "task_complete", "last_agent_message": "Summary: all tests pass." }),
        ),
        row("event_msg", json!({ "type": "agent_message", "message": "Both fail." })),
    ]);
    insta::assert_snapshot!(story(Host::Codex, file.path()), @r#"
    SessionStart(Fresh)
    before Bash `make lint`
    after Bash: failed 2 `Exit code: 0`
    before Bash `make test`
    after Bash: failed 1 `Process exited with code 0 no`
    SessionStart(Compact)
    final Some("Both fail.")
    "#);
}

#[test]
fn background_commands_are_followed_to_their_end() {
    let path = captured(Host::Claude, "transcripts/background.jsonl");
    assert_eq!(
        late(Host::Claude, &path, &["toolu_42fcff2ac002", "toolu_42fcff2ac006", "toolu_absent"]),
        ["toolu_42fcff2ac002 succeeded 0 ``", "toolu_42fcff2ac006 failed 2 ``"]
    );
}

#[test]
fn a_task_whose_output_the_agent_fetched_has_ended() {
    let result = |id: &str, result| {
        with(user(json!([{ "type": "tool_result", "tool_use_id": id }])), "toolUseResult", result)
    };
    let file = written(&[
        assistant(json!({ "type": "tool_use", "id": "run", "name": "Bash", "input": { "command": "make" } })),
        result("run", json!({ "stdout": "", "backgroundTaskId": "b1" })),
        result("fetch", json!({ "task": { "task_id": "b1", "exitCode": 3, "output": "broken" } })),
    ]);
    assert_eq!(late(Host::Claude, file.path(), &["run"]), ["run failed 3 `broken`"]);
    assert!(story(Host::Claude, file.path()).ends_with("running ``\nafter Bash: failed 3 `broken`\n"));
}

#[test]
fn a_codex_command_that_was_never_polled_is_found() {
    let path = captured(Host::Codex, "transcripts/plain.jsonl");
    assert_eq!(late(Host::Codex, &path, &["call_2_0", "call_8_0"]), ["call_8_0 failed 5 `unpolled`"]);

    let calls = Host::Codex.unreported_calls(&last_event(Host::Codex, &path));
    assert_eq!(
        calls.iter().map(|event| describe(&event.moment)).collect::<Vec<_>>(),
        [
            "after Bash: failed 1 `1 failed`",
            "after Bash: failed 4 `start done`",
            "after Bash: failed 5 `unpolled`"
        ]
    );
}

#[test]
fn a_codex_command_that_ends_between_turns_falls_to_the_next() {
    let event = |payload| json!({ "type": "event_msg", "payload": payload });
    let ran = |line: &str| {
        let item = json!({ "type": "CommandExecution", "id": line, "command": line, "exit_code": 0, "aggregated_output": line });
        event(json!({ "type": "item_completed", "item": item }))
    };
    let [started, complete] = ["task_started", "task_complete"].map(|kind| event(json!({ "type": kind })));
    let file = written(&[started.clone(), ran("earlier"), complete, ran("between"), started, ran("now")]);

    let calls = Host::Codex.unreported_calls(&last_event(Host::Codex, file.path()));
    assert_eq!(
        calls.iter().map(|event| describe(&event.moment)).collect::<Vec<_>>(),
        ["after Bash: succeeded 0 `between`", "after Bash: succeeded 0 `now`"]
    );
}
