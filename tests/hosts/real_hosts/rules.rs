//! The user's rules reach the model.

use serde_json::json;
use support::{RealHost, Rig, Step};

use super::every_host::in_every_host;
use super::routines::Model;
use super::wired;

in_every_host!(
    each_rule_reaches_the_model_at_its_moment,
    a_subagent_gets_the_rules_and_the_identity_but_no_page,
    all_of_it_is_given_again_after_compaction,
    a_model_finds_a_rule_in_a_past_session_and_the_next_one_keeps_to_it,
);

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

/// A rule that is always on, one for `git log`, an identity and a note.
fn furnish(rig: &Rig) {
    add(rig, "always", "description: TOLD-always");
    add(rig, "command", "description: TOLD-command\nwhen: {command: git log}");
    rig.scene.write("~/.harness/identity/me.md", "TOLD-identity\n");
    rig.scene.write("~/.harness/knowledge/a.md", "---\ndescription: TOLD-note\n---\n");
}

/// Which of those each request gave the model, as often as it did.
fn told(heard: &[String]) -> Vec<String> {
    let told = |heard: &String| {
        let times = |what| vec![what; heard.matches(&format!("TOLD-{what}")).count()];
        ["always", "identity", "note", "command"].map(times).concat().join(" ")
    };
    heard.iter().map(told).collect()
}

fn a_subagent_gets_the_rules_and_the_identity_but_no_page(rig: &Rig, host: RealHost) {
    const TASK: &str = "Look back.";
    furnish(rig);
    rig.model.on(TASK, [Step::shell("git log"), Step::Cue("looked")]);
    let (tool, task) = match host {
        RealHost::Claude => ("Agent", json!({ "description": "Looking", "prompt": TASK })),
        RealHost::Codex => ("multi_agent_v1__spawn_agent", json!({ "message": TASK })),
        RealHost::CodexCodeMode => (
            "collaboration__spawn_agent",
            json!({ "task_name": "look", "message": TASK, "fork_turns": "none" }),
        ),
    };
    rig.run(host, [Step::shell("git log"), Step::Call(tool.into(), task), Step::Await("looked")]);

    let heard = rig.model.heard(TASK);
    assert_eq!(told(&heard)[..2], ["always identity", "command"], "{heard:#?}");
}

fn all_of_it_is_given_again_after_compaction(rig: &Rig, host: RealHost) {
    furnish(rig);
    let log = || Step::shell("git log");
    let heard = rig.run(host, [log(), log(), Step::Overflow, log(), log()]);
    let start = "always identity note";
    assert_eq!(told(&heard), [start, "command", "", start, "command", ""], "{:#?}", &heard[1..]);
}

fn a_model_finds_a_rule_in_a_past_session_and_the_next_one_keeps_to_it(rig: &Rig, host: RealHost) {
    const QUOTE: &str = "touch is a bad habit of yours";
    rig.scene.past_session("before", &[&format!("hm, {QUOTE}")], &[]);
    let model = Model::of(host);
    let rule = json!({
        "message": 1, "quote": QUOTE, "rule": "Do not use touch", "kind": "rule", "this_project": false,
        "when": { "command": ["touch"], "path": [] }, "instead": "Write the file",
    });
    rig.model.on("Find the standing rules", [model.answers(json!({ "rules": [rule] }))]);
    let said = rig.harness(&["harvest", "--past", "--model", model.0, "--yes"]).success();
    assert!(said.contains("Do not use touch"), "{said}");
    rig.harness(&["approve", "c1"]).success();

    let heard = rig.run(host, [Step::shell("touch made")]);
    assert!(heard[1].contains("Instead: Write the file") && !rig.scene.path("made").exists(), "{heard:#?}");
    // The host has left a transcript of the reading, whose prompt is not the user's.
    let again = rig.harness(&["harvest", "--past", "--dry-run", "--json"]).json();
    assert_eq!(again["read"], 2, "{again}");
}
