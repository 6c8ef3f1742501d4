//! Labelled calls, each judged in the scene that `scene.sh` makes. The labels are model-labelled.

use serde_json::Value;
use support::{Agent, Scene};

use crate::expect;

#[test]
fn labelled_cases_in_both_hosts() {
    let scene = Scene::lived_in();
    let mut wrong = Vec::new();
    for (agent, more) in
        [(Agent::claude(&scene), include_str!("more-cases.jsonl")), (Agent::codex(&scene), "")]
    {
        for line in include_str!("cases.jsonl").lines().chain(more.lines()) {
            let case: Value = serde_json::from_str(line).unwrap();
            let answer = match case["bash"].as_str() {
                Some(command) => agent.bash(command),
                None => agent.write(case["write"].as_str().unwrap(), "New text.\n"),
            };
            if answer.refusal().is_some() != (case["expect"] == "stop") {
                wrong.push(format!("{}: {line}\n    {:?}", agent.host, answer.refusal()));
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn other_spellings() {
    expect(&Agent::claude(&Scene::lived_in()), include_str!("spellings.txt"));
}

#[test]
fn nesting_does_not_multiply_the_work() {
    let scene = Scene::lived_in();
    let finds = format!("{}rm {{}} ';'", "find . -exec ".repeat(270));
    assert!(scene.harness(&["explain", &finds]).stdout.contains("too-complex"));
    expect(&Agent::claude(&scene), &format!("pass rm {0}*.js\nstop rm {0}*.md", "**/".repeat(128)));
}
