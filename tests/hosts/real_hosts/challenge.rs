//! The divergent challenge reaches the model, and its answer reaches the person.

use serde_json::json;
use support::{RealHost, Rig, Step};

use super::every_host::in_every_host;
use super::wired;

const CHALLENGE: &str = "Challenge: SQLite allows one writer. Fact: deploy.yaml runs four replicas.";

in_every_host!(a_question_is_challenged);

/// Turns the challenge on, and uses up the first decision, which is held out.
fn opt_in(rig: &Rig) {
    rig.scene.write("~/.harness/config.toml", "[challenge]\nenabled = true\n");
    let first = json!({ "question": "Ship it?", "options": ["Yes", "No"], "impact": "publishes" });
    rig.scene.tool("decision_ask", first).unwrap();
}

fn a_question_is_challenged(rig: &Rig, host: RealHost) {
    opt_in(rig);
    let ask = |context| {
        let question = json!({
            "question": "Which database?",
            "options": ["Postgres", "SQLite"],
            "default": "SQLite",
            "impact": "reversible",
            "context": context,
        });
        Step::Call("mcp__harness__decision_ask".into(), question)
    };
    let heard = rig.run(host, [ask(""), ask(CHALLENGE)]).concat();
    assert!(heard.contains("one divergent challenge"), "{heard}");
    assert_eq!(rig.harness(&["trial", "challenge", "--json"]).json()["asked"]["challenged"], 1);
}

#[test]
fn a_plan_is_sent_back_for_its_challenge() {
    wired(|rig| {
        opt_in(rig);
        // With nobody to ask for permission, Claude Code would not offer the tool.
        let planning = ["--print", "--permission-mode", "plan", "--permission-prompt-tool=stdio"];
        let present = |more: &[&str]| {
            let step = Step::Call("ExitPlanMode".into(), json!({}));
            rig.drive(rig.command("claude").args(planning).args(more), [step]).concat()
        };
        // The tool shows a file, whose name the host makes up. Until that is written, there is no decision.
        let told = present(&[]);
        let file = told
            .split_whitespace()
            .find(|word| word.contains("/.claude/plans/"))
            .unwrap()
            .trim_end_matches('.');
        rig.scene.write(file, "# Move to SQLite");
        let heard = present(&["--continue"]);
        assert!(heard.contains("one divergent challenge"), "{heard}");

        rig.scene.write(file, format!("# Move to SQLite\n\n{CHALLENGE}"));
        present(&["--continue"]);
        let asked = rig.harness(&["trial", "challenge", "--json"]).json()["asked"].take();
        assert_eq!([&asked["decisions"], &asked["challenged"]], [1, 1]);
    });
}
