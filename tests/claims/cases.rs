//! Whole sessions, each ending in a message that is sent back or let through.

use serde_json::{Value, json};
use support::{Agent, Scene};

fn play(agent: &Agent, step: &Value) {
    let report = |tool: &str, input: Value, response: Value| {
        let event = if step["error"].is_null() { "PostToolUse" } else { "PostToolUseFailure" };
        agent.send(
            "record",
            event,
            json!({ "tool_name": tool, "tool_input": input, "tool_response": response }),
        );
    };
    let file = |key: &str| step[key].as_str().map(|path| json!({ "file_path": agent.scene.path(path) }));
    if let Some(command) = step["bash"].as_str() {
        let output = step["output"].as_str().unwrap();
        match step["exit"].as_i64().filter(|_| step["background"] != true) {
            Some(exit) => drop(agent.ran(command, exit as i32, output)),
            None => report(
                "Bash",
                json!({ "command": command }),
                json!({ "stdout": output, "backgroundTaskId": "b1" }),
            ),
        }
    } else if let Some(input) = file("edit") {
        report("Edit", input, json!({}));
    } else if let Some(input) = file("read") {
        report("Read", input, json!({}));
    } else if let Some(tool) = step["tool"].as_str() {
        report(tool, json!({}), json!({}));
    } else {
        agent.prompt("Go on.");
    }
}

fn check(cases: impl Iterator<Item = Value>) {
    let scene = Scene::bare();
    let misjudged = |case: Value| {
        let agent = Agent::claude(&scene);
        case["steps"].as_array().unwrap().iter().for_each(|step| play(&agent, step));
        let answer = agent.finish(case["message"].as_str().unwrap());
        let right = answer.refusal().is_some() == (case["expect"] == "block");
        (!right).then(|| format!("{} {}: {}", case["expect"], case["why"], answer.0))
    };
    let wrong: Vec<_> = cases.filter_map(misjudged).collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
    assert_eq!(scene.stored::<String>("SELECT detail FROM incidents WHERE kind = 'crashed'"), [""; 0]);
}

/// A case of `sessions.txt`. After `$ COMMAND` come `exit N` or `running`, if it did not exit 0, and its output.
pub fn parse(text: &str) -> Value {
    let (title, body) = text.split_once('\n').unwrap();
    let (expect, why) = title.trim_start_matches("== ").split_once(": ").unwrap();
    let (body, message) = body.rsplit_once("say ").unwrap();
    let mut steps = Vec::new();
    for line in body.lines() {
        match line.split_once(' ').unwrap_or((line, "")) {
            ("$", command) => steps.push(json!({ "bash": command, "exit": 0, "output": "" })),
            (kind @ ("edit" | "read" | "tool" | "prompt"), subject) => steps.push(json!({ kind: subject })),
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
    json!({ "expect": expect, "why": why, "steps": steps, "message": message })
}

#[test]
fn long_messages() {
    check(include_str!("cases.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()));
}

#[test]
fn short_messages() {
    check(include_str!("short-cases.jsonl").lines().map(|line| serde_json::from_str(line).unwrap()));
}

#[test]
fn kinds_of_evidence() {
    check(include_str!("sessions.txt").split("\n== ").map(parse));
}
