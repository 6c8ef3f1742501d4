//! Whole sessions, each ending in a message that is sent back or let through.

use std::path::Path;

use auditor::claims::{self, History};
use base::{Config, Time};
use hosts::Host;
use serde_json::{Value, json};
use support::{Agent, Scene, command_report, in_process, json_lines};

/// The hook that hears of a step, with the event and its fields as Claude Code sends them.
pub fn report(step: &Value, project: &Path) -> (&'static str, &'static str, Value) {
    let tool = |tool: &str, input: Value, response: Value| {
        let event = if step["error"].is_null() { "PostToolUse" } else { "PostToolUseFailure" };
        ("record", event, json!({ "tool_name": tool, "tool_input": input, "tool_response": response }))
    };
    let file = |key: &str| step[key].as_str().map(|path| json!({ "file_path": project.join(path) }));
    if let Some(command) = step["bash"].as_str() {
        let output = step["output"].as_str().unwrap();
        let Some(exit) = step["exit"].as_i64().filter(|_| step["background"] != true) else {
            return tool(
                "Bash",
                json!({ "command": command }),
                json!({ "stdout": output, "backgroundTaskId": "b1" }),
            );
        };
        let (event, fields) = command_report(command, exit as i32, output);
        ("record", event, fields)
    } else if let Some(input) = file("edit") {
        tool("Edit", input, json!({}))
    } else if let Some(input) = file("read") {
        tool("Read", input, json!({}))
    } else if let Some(name) = step["tool"].as_str() {
        tool(name, json!({}), json!({}))
    } else {
        ("context", "UserPromptSubmit", json!({ "prompt": step["prompt"] }))
    }
}

fn reports(case: &Value, project: &Path) -> impl Iterator<Item = (&'static str, &'static str, Value)> {
    let steps = case["steps"].as_array().unwrap().iter().map(move |step| report(step, project));
    [("context", "SessionStart", json!({ "source": "startup" }))].into_iter().chain(steps)
}

/// Whether the message is sent back. The payloads go through the host's adapter to the auditor, in this process.
pub fn is_sent_back(case: &Value) -> bool {
    let project = Path::new("/work/app");
    let (config, mut history) = (Config::default(), History::partial(project, Vec::new()));
    for ((_, name, mut payload), second) in reports(case, project).zip(0..) {
        payload["hook_event_name"] = json!(name);
        (payload["session_id"], payload["cwd"]) = (json!("session"), json!(project));
        payload["tool_use_id"] = json!(format!("call-{second}"));
        let mut event = Host::Claude.parse(payload.to_string().as_bytes()).unwrap().unwrap().event;
        event.at = Time::from_timestamp(second, 0).unwrap();
        history.observe(&event, &config, &shell::view::Blind);
    }
    !claims::check(case["message"].as_str().unwrap(), &history, &config.claims).unproven.is_empty()
}

pub fn check(cases: impl Iterator<Item = Value>, is_sent_back: impl Fn(&Value) -> bool) {
    let wrong = cases.filter(|case| is_sent_back(case) != (case["expect"] == "block"));
    let wrong: Vec<_> = wrong.map(|case| case.to_string()).collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n\n"));
}

/// A case of `sessions.txt`. After `$ COMMAND` come `exit N` or `running`, if it did not exit 0, its output, and each
/// file that it `makes` or `removes`. The lines of a file, there or after `write` or `has`, start with `|`.
pub fn parse(text: &str) -> Value {
    let (title, body) = text.split_once('\n').unwrap();
    let (expect, why) = title.trim_start_matches("== ").split_once(": ").unwrap();
    let (body, message) = body.rsplit_once("say ").unwrap();
    let (mut steps, mut files, mut lines) = (Vec::new(), json!({}), body.lines().peekable());
    while let Some(line) = lines.next() {
        let mut content = || {
            let lines = std::iter::from_fn(|| lines.next_if(|line| line.starts_with('|')));
            json!(lines.map(|line| format!("{}\n", &line[2..])).collect::<String>())
        };
        match line.split_once(' ').unwrap_or((line, "")) {
            ("$", command) => steps.push(json!({ "bash": command, "exit": 0, "output": "" })),
            (kind @ ("edit" | "read" | "tool" | "prompt" | "final"), subject) => {
                steps.push(json!({ kind: subject }))
            }
            ("has", path) => files[path] = content(),
            ("write", path) => steps.push(json!({ "write": path, "content": content() })),
            ("makes", path) => steps.last_mut().unwrap()["makes"][path] = content(),
            ("removes", path) => steps.last_mut().unwrap()["makes"][path] = Value::Null,
            ("exit", status) if let Ok(status) = status.parse::<i32>() => {
                steps.last_mut().unwrap()["exit"] = json!(status)
            }
            ("running", "") => steps.last_mut().unwrap()["exit"] = Value::Null,
            _ => {
                let output = &mut steps.last_mut().unwrap()["output"];
                *output = json!(format!("{}{line}\n", output.as_str().unwrap()));
            }
        }
    }
    json!({ "expect": expect, "why": why, "files": files, "steps": steps, "message": message })
}

#[test]
fn long_messages_through_the_whole_hooks() {
    let play = |scene: &Scene| {
        check(json_lines(include_str!("cases.jsonl")), |case| {
            let agent = Agent::unannounced(scene, "claude");
            reports(case, &scene.project)
                .for_each(|(hook, event, fields)| drop(agent.send(hook, event, fields)));
            agent.finish(case["message"].as_str().unwrap()).refusal().is_some()
        });
    };
    in_process(|| Some(Scene::bare()), play);
}

#[test]
fn short_messages() {
    check(json_lines(include_str!("short-cases.jsonl")), is_sent_back);
}

#[test]
fn kinds_of_evidence() {
    check(include_str!("sessions.txt").split("\n== ").map(parse), is_sent_back);
}
