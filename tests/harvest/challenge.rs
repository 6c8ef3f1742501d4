//! One divergent challenge, at a question and at a plan.

use base::Home;
use ledger::Ledger;
use ledger::challenge::{ChallengeTally, TrialArm};
use serde_json::json;
use support::{Agent, Scene};

use super::{CONFIG, id};

const CHALLENGE: &str = "Challenge: SQLite allows one writer. Fact: deploy.yaml runs four replicas.";

fn opted_in() -> Scene {
    let scene = Scene::bare();
    scene.write(CONFIG, "[challenge]\nenabled = true\n");
    scene
}

fn ask(scene: &Scene, number: usize, context: &str) -> String {
    let question = json!({
        "question": format!("Which database for service {number}?"),
        "options": ["Postgres", "SQLite"],
        "default": "SQLite",
        "impact": "reversible",
        "context": context,
    });
    Agent::claude(scene).tool("decision_ask", question).unwrap()
}

fn tally(scene: &Scene) -> ChallengeTally {
    Ledger::open(&Home::at(scene.home.clone(), scene.path("~/.harness"))).unwrap().challenge_tally().unwrap()
}

#[test]
fn nothing_is_asked_unless_the_person_opts_in() {
    let scene = Scene::bare();
    for number in 0..3 {
        assert!(!ask(&scene, number, "").contains("challenge"));
        assert!(Agent::claude(&scene).before("ExitPlanMode", json!({ "plan": "Do it" })).is_silent());
    }
    assert_eq!(tally(&scene), ChallengeTally::default());
}

#[test]
fn one_question_in_three_is_held_out_and_both_groups_are_counted() {
    let scene = opted_in();
    let asked: Vec<_> = (0..6).filter(|number| ask(&scene, *number, "").contains("Challenge: …")).collect();
    assert_eq!(asked.len(), 4);
    assert!(ask(&scene, asked[0], CHALLENGE).contains("will see your challenge"));
    ask(&scene, asked[0], CHALLENGE);
    ask(&scene, asked[1], "Challenge: it might be slow, with no fact given.");

    let items = scene.inbox();
    assert_eq!(items.len(), 7);
    assert!(items[asked[0]]["body"].as_str().unwrap().contains("four replicas"));
    for (number, item) in items[..6].iter().enumerate() {
        scene
            .harness(&["answer", id(item), if number == asked[0] { "Postgres" } else { "SQLite" }])
            .success();
    }
    scene.harness(&["answer", id(&items[6]), "changed"]).success();
    let asked =
        TrialArm { decisions: 4, challenged: 1, decided: 4, diverged: 1, changed: 1, ..TrialArm::default() };
    assert_eq!(
        tally(&scene),
        ChallengeTally { asked, held_out: TrialArm { decisions: 2, decided: 2, ..TrialArm::default() } }
    );
    let report = scene.harness(&["trial"]).success();
    assert!(report.contains("complied 1 of 4 times (25%)") && report.contains("held out"), "{report}");
    assert_eq!(scene.harness(&["trial", "challenge", "--json"]).json()["asked"]["changed"], 1);
}

#[test]
fn a_plan_is_sent_back_once_at_most() {
    let scene = opted_in();
    let (agent, mut additions) = (Agent::claude(&scene), [CHALLENGE, ""].into_iter());
    for _ in 0..3 {
        if agent.before("ExitPlanMode", json!({ "plan": "# Move to SQLite" })).refusal().is_some() {
            let plan = format!("# Move to SQLite\n\n{}", additions.next().unwrap());
            assert!(agent.before("ExitPlanMode", json!({ "plan": plan })).is_silent());
        }
        agent.send("record", "PostToolUse", json!({ "tool_name": "ExitPlanMode", "tool_input": {} }));
    }
    assert_eq!(super::titles(&scene.inbox()), ["Tag the challenge to the plan \"Move to SQLite\""]);
    let asked = TrialArm { decisions: 2, challenged: 1, decided: 2, ..TrialArm::default() };
    assert_eq!(
        tally(&scene),
        ChallengeTally { asked, held_out: TrialArm { decisions: 1, decided: 1, ..TrialArm::default() } }
    );
}
