//! The link by which a host loads the store's skills.

use support::{Agent, assert_says};

use super::*;

const STORED: &str = "~/.harness/policies/skills/pdf/SKILL.md";
const LINKED: &str = "~/.claude/skills/harness-skills/skills/pdf/SKILL.md";

#[test]
fn the_doctor_finds_a_lost_link_and_uninstall_takes_only_the_link() {
    let scene = installed("claude");
    scene.write(STORED, "Mine");
    scene.write("~/.claude/skills/own/SKILL.md", "Own");
    assert_eq!(scene.read(LINKED), "Mine");
    assert!(Agent::claude(&scene).write(&scene.path(LINKED).to_string_lossy(), "New").refusal().is_some());

    scene.sh(
        "ln -sfn /nowhere ~/.claude/skills/harness-skills/skills; touch ~/.harness/policies/skills/loose.md",
    );
    let faults = [
        "does not load the skills in policies/skills/",
        "Move it to ~/.harness/policies/skills/loose/SKILL.md",
    ];
    assert_says(&scene.harness(&["doctor"]).failure(), &faults);
    scene.sh("rm ~/.harness/policies/skills/loose.md");
    assert_says(&scene.harness(&["install"]).success(), &["skills added to"]);
    scene.harness(&["doctor"]).success();

    scene.harness(&["uninstall"]).success();
    assert_eq!((&*scene.sh("ls -A ~/.claude/skills"), &*scene.read(STORED)), ("own\n", "Mine"));
}

#[test]
fn a_skills_folder_that_is_a_link_is_followed_unless_it_is_the_stores() {
    let scene = Scene::bare();
    scene.write(STORED, "Mine");
    scene.sh("cd; mkdir -p .claude .codex dots/deep/skills; ln -s ../dots/deep/skills .claude/skills");
    scene.sh("ln -s ~/.harness/policies/skills ~/.codex/skills");
    scene.harness(&["install"]).success();
    assert_eq!((&*scene.read(LINKED), &*scene.sh("ls -A ~/.harness/policies/skills")), ("Mine", "pdf\n"));
    scene.harness(&["uninstall"]).success();
    assert!(scene.path("~/.claude/skills").is_dir() && scene.path("~/.codex/skills/pdf").is_dir());
}
