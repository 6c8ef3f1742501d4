//! Newer feedback wins.

use serde_json::json;
use support::{Agent, Scene, assert_says};

use super::{PNPM, add};

const NPM: &str = "Use npm, not pnpm";

fn scene() -> Scene {
    let scene = Scene::bare();
    add(&scene, "pnpm", &format!("{PNPM}\nenforce: block"), "");
    add(
        &scene,
        "publish",
        "description: Never run npm publish\nwhen: {command: npm publish}\nenforce: block\ninstead: Ask",
        "",
    );
    scene
}

#[test]
fn approval_retires_what_it_contradicts_and_says_so() {
    let scene = scene();
    let agent = Agent::claude(&scene);
    agent.prompt(NPM);
    agent.tool("rule_capture", json!({ "rule": NPM, "quote": NPM })).unwrap();
    assert_says(scene.inbox()[0]["body"].as_str().unwrap(), &["Approving retires the rule `pnpm`"]);
    assert!(agent.bash("npm install").refusal().is_some());

    assert_says(&scene.harness(&["approve", "c1"]).success(), &["Retired the rule `pnpm`"]);
    assert!(agent.bash("npm install").refusal().is_none());
    assert!(agent.bash("npm publish").refusal().unwrap().contains("`publish`"));
}

#[test]
fn a_rule_for_one_project_retires_the_old_one_there_alone() {
    let scene = scene();
    assert_says(&scene.harness(&["rule", "add", NPM, "--here"]).success(), &["It still holds elsewhere"]);
    assert!(Agent::claude(&scene).bash("npm install").refusal().is_none());

    scene.sh("git init -q ~/other");
    let mut elsewhere = scene.command(support::binary("harness"));
    let said = support::Output::of(elsewhere.args(["rule", "list"]).current_dir(scene.path("~/other")), "")
        .success();
    assert!(said.lines().any(|line| line.starts_with("pnpm ") && line.contains("blocks")), "{said}");
}

#[test]
fn what_was_said_later_is_not_retired_by_what_was_approved_later() {
    let scene = Scene::bare();
    let agent = Agent::claude(&scene);
    for words in ["Always use pnpm", NPM] {
        agent.prompt(words);
        agent.tool("rule_capture", json!({ "rule": words, "quote": words })).unwrap();
    }
    scene.harness(&["approve", "c2"]).success();
    assert_says(&scene.harness(&["approve", "c1"]).success(), &["You said otherwise later"]);
    assert!(!scene.harness(&["rule", "list"]).success().contains("retired"));
}

#[test]
fn a_block_that_cannot_be_retired_is_named() {
    let scene = scene();
    assert_says(
        &scene.harness(&["rule", "add", "Use npm in the legacy folder"]).success(),
        &["only a part", "memory edit pnpm"],
    );
    scene.write(".harness/rules/ours.md", format!("---\n{PNPM}\nenforce: block\n---\n"));
    assert_says(&scene.harness(&["rule", "add", NPM]).success(), &["`project/ours`", "still blocks"]);
}

/// A ban on pip waits as `c1`.
fn imported() -> Scene {
    let scene = Scene::bare();
    scene.write("AGENTS.md", "# Tools\n\n- Don't use `pip install`;\n  use `uv add`.\n");
    scene.harness(&["import"]).success();
    scene
}

#[test]
fn an_older_block_gives_way_to_a_rule_that_was_typed_since() {
    let scene = imported();
    scene.harness(&["rule", "add", "Use pip, not uv", "--here"]).success();
    assert_says(&scene.harness(&["approve", "c1"]).success(), &["You said otherwise later"]);
    let agent = Agent::unannounced(&scene, "claude");
    assert_says(agent.start("startup").context(), &["Use pip, not uv"]);
    assert!(agent.bash("pip install requests").refusal().is_none());
}

#[test]
fn the_file_that_still_says_a_retired_rule_is_named() {
    let scene = imported();
    scene.harness(&["approve", "c1"]).success();
    let said = scene.harness(&["rule", "add", "Use pip, not uv", "--here"]).success();
    assert_says(&said, &["Retired the rule", "Line 3 of AGENTS.md still says it"]);
}
