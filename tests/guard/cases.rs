//! Labelled calls, each judged in the scene that `scene.sh` makes. The labels are model-labelled.

use base::event::Moment;
use base::{Home, paths};
use hooks::Hook;
use hosts::Host;
use serde_json::{Value, json};
use support::{Agent, Scene, in_process, write_call};

use super::{expect, rows};

/// The rules by which the guard stops a session's first call. It must be called [`in_process`].
pub fn stops(host: Host, (tool, input): (&str, Value)) -> Vec<String> {
    let payload = json!({
        "hook_event_name": "PreToolUse", "session_id": "cases", "cwd": std::env::current_dir().unwrap(),
        "tool_use_id": "call", "tool_name": tool, "tool_input": input,
    });
    let event = host.parse(payload.to_string().as_bytes()).unwrap().unwrap().event;
    let Moment::BeforeCall(call) = &event.moment else { panic!("{payload} is no call") };
    let home = Home::new(None).unwrap();
    let stops = hooks::guard::judge(&Hook::new(host, &home, &event), call).verdict.stops;
    stops.into_iter().map(|stop| stop.rule).collect()
}

pub fn bash(command: &str) -> (&'static str, Value) {
    ("Bash", json!({ "command": command }))
}

pub fn play(host: Host, cases: &str) {
    let is_wrong = |line: &&str| {
        let case: Value = serde_json::from_str(line).unwrap();
        let call = case["bash"].as_str().map(bash).unwrap_or_else(|| {
            let path =
                paths::expand_home(case["write"].as_str().unwrap().as_ref(), &std::env::home_dir().unwrap());
            write_call(host.name(), &std::path::absolute(path).unwrap(), "New text.\n")
        });
        stops(host, call).is_empty() == (case["expect"] == "stop")
    };
    let wrong: Vec<_> = cases.lines().filter(is_wrong).collect();
    assert!(wrong.is_empty(), "{host}:\n{}", wrong.join("\n"));
}

/// A row's call: a command, a line for PowerShell, or the name of an MCP tool and its input.
fn call(row: &str) -> (&str, Value) {
    match row.split_once(' ') {
        Some(("PS>", line)) => ("PowerShell", json!({ "command": line })),
        Some((tool, input)) if tool.starts_with("mcp__") => (tool, input.parse().unwrap()),
        _ => bash(row),
    }
}

pub fn play_table(table: &str) {
    let mut wrong = Vec::new();
    for line in table.lines() {
        if let Some((file, text)) = line.strip_prefix("put ").and_then(|rest| rest.split_once(' ')) {
            base::files::write_atomic(&std::path::absolute(file).unwrap(), text.replace('⏎', "\n")).unwrap();
        } else {
            wrong.extend(rows(line).filter(|(stop, row)| stops(Host::Claude, call(row)).is_empty() == *stop));
        }
    }
    assert!(wrong.is_empty(), "each of these should have been stopped if true, and else passed: {wrong:#?}");
}

pub const CASES: &str = include_str!("cases.jsonl");
pub const MORE_CASES: &str = include_str!("more-cases.jsonl");

#[test]
fn labelled_cases_in_both_hosts() {
    in_process(
        || Some(Scene::lived_in()),
        |_| {
            play(Host::Claude, CASES);
            play(Host::Claude, MORE_CASES);
            play(Host::Codex, CASES);
        },
    );
}

#[test]
fn other_spellings() {
    in_process(|| Some(Scene::lived_in()), |_| play_table(include_str!("spellings.txt")));
}

#[test]
fn accidents_of_every_kind() {
    in_process(|| Some(Scene::lived_in()), |_| play_table(include_str!("accidents.txt")));
}

#[test]
fn nesting_does_not_multiply_the_work() {
    let scene = Scene::lived_in();
    let finds = format!("{}rm {{}} ';'", "find . -exec ".repeat(270));
    assert!(scene.harness(&["explain", &finds]).stdout.contains("too-complex"));
    expect(&Agent::claude(&scene), &format!("pass rm {0}*.js\nstop rm {0}*.md", "**/".repeat(128)));
}
