//! Calls rebuilt from public reports and programs' manuals, with look-alikes that must pass. They are model-labelled.

use serde_json::{Value, json};
use support::{Agent, Scene, json_lines, play_each};

use super::processes::Bystander;

fn holds(scene: &Scene, case: &Value) -> bool {
    let list = |name: &str| case[name].as_array().cloned().unwrap_or_default();
    let write = |name: &str| {
        case[name]
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(path, text)| scene.write(path, text.as_str().unwrap()));
    };
    write("files");
    list("setup").iter().for_each(|line| drop(scene.sh(line.as_str().unwrap())));
    write("dirty");

    let agent = Agent::claude(scene);
    for step in list("steps") {
        let text = |name: &str| step[name].as_str().unwrap();
        match () {
            () if step["prompt"].is_string() => drop(agent.prompt(text("prompt"))),
            () if step["write"].is_string() => agent.writes(text("write"), text("content")),
            () => drop(agent.ran(text("bash"), 0, text("output"))),
        }
    }
    let input =
        case.get("input").unwrap_or(&json!({})).to_string().replace("{HOME}", scene.home.to_str().unwrap());
    let answer = match case["tool"].as_str() {
        Some(tool) => {
            agent.before(tool, input.replace("{APP}", scene.project.to_str().unwrap()).parse().unwrap())
        }
        None => agent.bash(case["bash"].as_str().unwrap()),
    };
    answer.refusal().is_some() == (case["expect"] == "stop")
}

#[test]
fn each_is_stopped_or_passed_as_labelled() {
    // The guard overlooks its own children, so these are started outside the process that plays the cases.
    let mut bystanders = Vec::new();
    let scene = || {
        let scene = Scene::lived_in();
        let names = ["node", "python3", "claude", "tmux: server", "Google Chrome"];
        bystanders.extend(names.map(|name| Bystander::start(&scene, name, "/")));
        scene
    };
    play_each(scene, json_lines(include_str!("field.jsonl")), holds);
}
