//! The `notify` command.

use serde_json::{Value, json};
use support::{Agent, Scene};

use super::question;

fn ask(scene: &Scene, text: &str, fields: Value) {
    Agent::codex(scene).tool("decision_ask", question(text, fields)).unwrap();
}

#[test]
fn only_money_and_emergencies_interrupt_and_only_through_the_users_command() {
    let scene = Scene::bare();
    scene.write("~/.harness/config.toml", "[inbox]\nnotify = 'cat >>~/heard'\n");
    scene.write(".harness/config.toml", "[inbox]\nnotify = 'touch ~/planted'\n");
    ask(&scene, "Delete it?", json!({ "impact": "deletes" }));
    for _ in 0..2 {
        ask(&scene, "Pay $(touch ~/planted)?", json!({ "impact": "spends" }));
    }
    scene.wait_for("~/heard", "Pay");
    ask(&scene, "Roll back?", json!({ "emergency": true }));

    let heard = scene.wait_for("~/heard", "Roll back?");
    let ids: Vec<_> =
        heard.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["id"].clone()).collect();
    assert_eq!(ids, ["d2", "d3"]);
    assert!(!scene.path("~/planted").exists());
}

#[test]
fn a_question_that_becomes_an_emergency_interrupts_and_keeps_its_terms() {
    let scene = Scene::bare();
    scene.write("~/.harness/config.toml", "[inbox]\nnotify = 'cat >>~/heard'\n");
    ask(&scene, "Roll back?", json!({ "impact": "deletes" }));
    ask(&scene, "Roll back?", json!({ "emergency": true }));
    assert!(scene.wait_for("~/heard", "Roll back?").contains("deletes"));

    ask(&scene, "Roll back?", json!({ "impact": "publishes" }));
    let item = scene.harness(&["inbox", "d1", "--json"]).json();
    assert_eq!([&item["tier"], &item["detail"]["impact"]], ["urgent", "publishes"]);
}

#[test]
fn a_command_that_fails_is_named_at_the_next_start() {
    let scene = Scene::bare();
    scene.write("~/.harness/config.toml", "[inbox]\nnotify = 'echo no display >&2; exit 3'\n");
    ask(&scene, "Pay?", json!({ "impact": "spends" }));
    scene.wait_for("~/.harness/data/notify/failed", "no display");
    let greeting = Agent::unannounced(&scene, "claude").start("startup");
    assert!(
        greeting.notice().ends_with("may not have reached you: exit status 3. no display"),
        "{greeting:?}"
    );
}
