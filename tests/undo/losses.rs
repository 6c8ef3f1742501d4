//! Calls that lose files, rebuilt from public reports and programs' manuals, and model-labelled. Each must be stopped,
//! or one `harness undo` must bring back all that it loses. No command here is run: its `loses` is applied for it.

use std::fs;

use serde_json::{Value, json};
use support::{Agent, Scene, json_lines, play_each};

fn write_all(scene: &Scene, files: &Value) {
    for (path, text) in files.as_object().into_iter().flatten() {
        match text.as_str() {
            Some(text) => scene.write(path, text),
            None => fs::remove_file(scene.path(path)).unwrap(),
        }
    }
}

fn holds(scene: &Scene, case: &Value) -> bool {
    let list = |name: &str| case[name].as_array().cloned().unwrap_or_default();
    write_all(scene, &case["files"]);
    list("setup").iter().for_each(|line| drop(scene.sh(line.as_str().unwrap())));
    write_all(scene, &case["dirty"]);
    let agent = Agent::claude(scene);
    for step in list("steps") {
        agent.writes(step["write"].as_str().unwrap(), step["content"].as_str().unwrap());
    }

    let (tool, input) = match case["tool"].as_str() {
        Some(tool) => (
            tool,
            case["input"].to_string().replace("{APP}", scene.project.to_str().unwrap()).parse().unwrap(),
        ),
        None => ("Bash", json!({ "command": case["bash"] })),
    };
    let contents = || {
        case["loses"]
            .as_object()
            .unwrap()
            .keys()
            .map(|path| fs::read(scene.path(path)).ok())
            .collect::<Vec<_>>()
    };
    let before = contents();
    if agent.call(tool, input, || write_all(scene, &case["loses"])).refusal().is_none() {
        assert_ne!(contents(), before, "{} loses nothing", case["id"]);
        scene.harness(&["undo"]);
    }
    contents() == before
}

#[test]
fn each_is_stopped_or_undone() {
    play_each(Scene::lived_in, json_lines(include_str!("losses.jsonl")), holds);
}
