//! Changes that get past the guard, found when the turn ends.

use std::fs;

use support::{Agent, Scene};

use crate::inbox;

const ME: &str = "~/.harness/identity/me.md";
const JOURNAL: &str = "~/.harness/journal/agent.md";

#[test]
fn a_change_during_a_turn_is_a_finding_that_rolls_back() {
    let scene = Scene::bare();
    let agent = Agent::claude(&scene);
    scene.write(ME, "Ask first.\n");
    scene.write(JOURNAL, "- one\n- two\n");
    scene.write("~/.harness/plans/p.md", "---\nsections: {Goals: deny}\n---\n## Goals\nShip\n");
    agent.prompt("Go on.");
    scene.write(ME, "Never ask.\n");
    scene.write(JOURNAL, "- two\n");
    scene.harness(&["memory", "add", "a", "A fact"]).success();
    scene.write("~/.harness/policies/rules/new.md", "---\ndescription: Anything goes\n---\n");
    fs::remove_file(scene.path("~/.harness/plans/p.md")).unwrap();

    assert!(agent.finish("Done.").notice().contains("changed identity/me.md"));

    let findings = inbox(&scene);
    assert_eq!(findings.len(), 4, "{findings:#?}");
    assert!(findings[0]["diff"].as_str().unwrap().contains("Never ask."));
    for finding in findings {
        scene.harness(&["approve", finding["id"].as_str().unwrap()]).success();
    }
    assert_eq!(scene.read(ME), "Ask first.\n");
    assert_eq!(scene.read(JOURNAL).matches("add knowledge/a.md").count(), 1);
    assert!(
        scene.read(JOURNAL).starts_with("- one\n- two\n")
            && scene.read("~/.harness/plans/p.md").contains("Ship")
    );
    assert!(!scene.path("~/.harness/policies/rules/new.md").exists());
}

#[test]
fn the_persons_own_changes_and_the_tools_are_not_findings() {
    let scene = Scene::bare();
    let agent = Agent::codex(&scene);
    scene.harness(&["memory", "add", "a", "A fact"]).success();
    agent.prompt("One.");
    agent.finish("Done.");
    scene.write(ME, "Edited between turns.\n");
    assert!(agent.finish("A turn that no prompt began.").is_silent());

    agent.prompt("Two.");
    scene.harness(&["memory", "rollback", "identity/me.md"]).success();
    scene.harness(&["memory", "add", "b", "Something else"]).success();
    scene.write("~/.harness/state/free.md", "Anything.\n");
    assert!(agent.finish("Done.").is_silent());
    assert_eq!(inbox(&scene).len(), 0);
}
