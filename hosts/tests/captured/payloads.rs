//! Every captured payload, and the event that it becomes.

use std::fs;

use base::event::{Action, Moment};
use harness_hosts::Host;
use serde_json::json;

use crate::{captured, describe};

fn sweep(host: Host) -> String {
    let mut files: Vec<_> =
        fs::read_dir(captured(host, "payloads")).unwrap().map(|entry| entry.unwrap().path()).collect();
    files.sort();
    let lines = files.iter().map(|file| {
        let request = host.parse(&fs::read(file).unwrap()).unwrap();
        let event = request.map_or_else(|| "ignored".to_owned(), |request| describe(&request.event.moment));
        format!("{}: {event}\n", file.file_stem().unwrap().display())
    });
    lines.collect()
}

#[test]
fn claude_code() {
    insta::assert_snapshot!(sweep(Host::Claude));
}

#[test]
fn codex() {
    insta::assert_snapshot!(sweep(Host::Codex));
}

#[test]
fn half_a_character_does_not_cost_the_payload() {
    let payload = br#"{"hook_event_name": "PreToolUse", "cwd": "/", "tool_name": "Bash",
        "tool_input": {"command": "echo \ud83d\ude00 \\ud83d \ud83d"}}"#;
    let Moment::BeforeCall(call) = Host::Claude.parse(payload).unwrap().unwrap().event.moment else {
        panic!()
    };
    assert_eq!(call.action, Action::Shell("echo 😀 \\ud83d \u{fffd}".into()));
}

#[test]
fn only_the_hosts_own_words_in_a_notification_give_a_status() {
    let ends = |notes: &[String]| {
        let payload =
            json!({ "hook_event_name": "UserPromptSubmit", "cwd": "/", "prompt": notes.join("\n") });
        let request = Host::Claude.parse(payload.to_string().as_bytes()).unwrap().unwrap();
        let Moment::Prompt(prompt) = request.event.moment else { panic!() };
        prompt.finished.into_iter().map(|(id, end)| (id, end.exit)).collect::<Vec<_>>()
    };
    let note = |id: &str, summary: &str, rest: &str| {
        format!(
            "<task-notification><tool-use-id>{id}</tool-use-id><summary>{summary}</summary>{rest}</task-notification>"
        )
    };
    let passed = note("a", "Background command \"make\" completed (exit code 0)", "");
    let stopped = note("b", "Background command \"echo exit code 0\" was stopped", "");
    let quoting = note("c", "Agent \"exit code 0\" finished", &format!("<result>{passed}</result>"));

    assert_eq!(ends(&[passed.clone(), stopped]), [("a".into(), Some(0)), ("b".into(), None)]);
    assert_eq!(ends(&[quoting]), []);
    assert_eq!(ends(&["What is this?".into(), passed]), []);
}

/// Whoever it is wired for, a hook knows the caller from the payload.
#[test]
fn the_other_hosts() {
    let story = |(name, caller): (&str, Host)| {
        let file =
            concat!(env!("CARGO_MANIFEST_DIR"), "/tests/captured/others/NAME.jsonl").replace("NAME", name);
        let event = |payload: &str| match Host::Claude.parse(payload.as_bytes()).unwrap() {
            Some(request) => {
                assert_eq!(request.host, caller, "{payload}");
                format!("{name} in {}: {}\n", request.event.cwd.display(), describe(&request.event.moment))
            }
            None => format!("{name}: ignored\n"),
        };
        fs::read_to_string(file).unwrap().lines().map(event).collect::<String>()
    };
    let hosts = [
        ("gemini", Host::Gemini),
        ("qwen", Host::Qwen),
        ("copilot", Host::Copilot),
        ("grok", Host::Grok),
        ("kimi", Host::Other),
    ];
    insta::assert_snapshot!(hosts.map(story).concat());
}
