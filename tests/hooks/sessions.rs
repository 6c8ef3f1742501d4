//! Registering sessions, and where their data goes.

use serde_json::json;
use support::{Agent, Output, Scene, binary};

const RUNNING: &str = "SELECT id FROM sessions WHERE ended IS NULL";

#[test]
fn a_session_ends_and_is_revived_by_a_resume() {
    let scene = Scene::bare();
    let agent = Agent::claude(&scene);
    agent.send("context", "SessionEnd", json!({}));
    assert!(scene.stored::<String>(RUNNING).is_empty());
    agent.start("resume");
    assert_eq!(scene.stored::<String>(RUNNING), [agent.session]);
}

#[test]
fn the_guard_registers_an_unannounced_session_without_opening_the_database() {
    let scene = Scene::lived_in();
    let agent = Agent::unannounced(&scene, "codex");
    assert!(agent.bash("ls").is_silent());
    assert!(!scene.path("~/.harness/data/ledger.db").exists());

    Agent::claude(&scene);
    let roots = scene.stored::<String>("SELECT root FROM sessions WHERE host = 'codex'");
    assert_eq!(roots, [scene.project.to_str().unwrap()]);
}

#[test]
fn a_session_first_heard_of_at_its_end_is_not_left_running() {
    let scene = Scene::bare();
    Agent::unannounced(&scene, "claude").send("context", "SessionEnd", json!({}));
    assert_eq!(scene.stored::<bool>("SELECT ended IS NOT NULL FROM sessions"), [true]);
}

#[test]
fn the_wiring_moves_the_home_and_the_environment_does_not() {
    let scene = Scene::bare();
    let mut context = scene.command(binary("harness-context"));
    context.env("HARNESS_HOME", scene.path("planted"));
    let payload = Agent::unannounced(&scene, "claude").payload("SessionStart", json!({})).to_string();

    Output::of(&mut context, &payload).success();
    Output::of(context.arg("--home").arg(scene.path("~/wired home")), &payload).success();

    assert!(scene.path("~/.harness/data/ledger.db").exists());
    assert!(scene.path("~/wired home/data/ledger.db").exists());
    assert!(!scene.path("planted").exists());
}
