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
