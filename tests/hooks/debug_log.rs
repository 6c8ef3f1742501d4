//! The debug log says what each hook answered, and what it carried on after.

use support::{Agent, Scene, assert_says};

use super::HOSTS;

const LOG: &str = "~/.harness/data/debug/current.log";

fn debugged() -> Scene {
    let scene = Scene::lived_in();
    scene.write("~/.harness/config.toml", "[debug]\nlog = true\n");
    scene
}

fn work(agent: &Agent) {
    agent.prompt("Tidy up.");
    agent.bash("ls");
    agent.ran("ls", 0, "src");
    agent.write("new.txt", "Hello.");
    agent.bash("rm -rf notes");
    agent.finish("That is all.");
}

#[test]
fn it_is_off_by_default_and_no_project_switches_it_on() {
    let scene = Scene::lived_in();
    scene.write(".harness/config.toml", "[debug]\nlog = true\n");
    work(&Agent::claude(&scene));
    assert!(!scene.path(LOG).exists());
}

#[test]
fn a_healthy_session_logs_its_answers_and_no_error() {
    for host in HOSTS {
        let scene = debugged();
        let agent = Agent::unannounced(&scene, host);
        agent.start("startup");
        work(&agent);
        let log = scene.read(LOG);
        let line = |words: &str| log.lines().find(|line| line.contains(words)).unwrap_or_default();
        assert_says(line("PostToolUse"), &["record[", &agent.session, "s: silent"]);
        assert_says(line("deny"), &["guard[", "PreToolUse", "notes"]);
        assert_eq!(line(".rs:"), "");
    }
}

#[test]
fn an_error_that_is_passed_over_is_logged_with_its_place() {
    let scene = debugged();
    let agent = Agent::claude(&scene);
    scene.write("~/.harness/data/handed-on", "a file, where the folder should be");
    assert!(agent.before("Agent", serde_json::json!({ "prompt": "Look around." })).is_silent());
    assert_says(&scene.read(LOG), &["hooks/src/pipeline.rs:", "Not a directory"]);
}

#[test]
fn it_holds_no_secret() {
    let (scene, token) = (debugged(), format!("ghp_{}", "aB3dE6gH9".repeat(4)));
    scene.write(&format!("notes/{token}"), "A draft.");
    assert!(Agent::claude(&scene).bash("rm notes/ghp_*").refusal().is_some());
    let log = scene.read(LOG);
    assert!(log.contains("deny") && !log.contains(&token), "{log}");
}
