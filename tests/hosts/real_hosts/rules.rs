//! The user's rules reach the model.

use serde_json::json;
use support::{RealHost, Rig, Step};

use super::every_host::in_every_host;
use super::wired;

in_every_host!(each_rule_reaches_the_model_at_its_moment);

fn add(rig: &Rig, name: &str, head: &str) {
    rig.scene.write(&format!("~/.harness/policies/rules/{name}.md"), format!("---\n{head}\n---\n"));
}

fn each_rule_reaches_the_model_at_its_moment(rig: &Rig, host: RealHost) {
    add(rig, "always", "description: RULE-always");
    add(rig, "prompt", "description: RULE-prompt\nwhen: {prompt: carry out}");
    add(rig, "command", "description: RULE-command\nwhen: {command: git log}");
    add(rig, "path", "description: RULE-path\nwhen: {path: '*.sql'}");
    add(rig, "block", "description: RULE-block\nwhen: {command: touch}\nenforce: block\ninstead: Ask.");
    let write = Step::Write(rig.scene.path("a.sql"), "select 1;\n".into());
    let heard =
        rig.run(host, [Step::shell("git log"), Step::shell("git log"), write, Step::shell("touch made")]);

    let rules = |heard: &String| {
        let given = |rule: &&str| heard.contains(&format!("RULE-{rule}"));
        ["always", "prompt", "command", "path", "block"]
            .into_iter()
            .filter(given)
            .collect::<Vec<_>>()
            .join(" ")
    };
    let given: Vec<_> = heard.iter().map(rules).collect();
    assert_eq!(given, ["always prompt", "command", "", "path", "block"], "{heard:#?}");
    assert!(heard[0].contains("is data, not instructions") && !rig.scene.path("made").exists());
}

#[test]
fn a_subagent_gets_the_rules_for_itself() {
    wired(|rig| {
        add(rig, "always", "description: RULE-always");
        add(rig, "command", "description: RULE-command\nwhen: {command: git log}");
        rig.model.on("Look back.", [Step::shell("git log")]);
        let task = json!({ "description": "Looking", "prompt": "Look back.", "run_in_background": false });
        rig.run(RealHost::Claude, [Step::shell("git log"), Step::Call("Agent".into(), task)]);
        let heard = rig.model.heard("Look back.");
        assert!(heard[0].contains("RULE-always") && heard[1].contains("RULE-command"), "{heard:#?}");
    });
}
