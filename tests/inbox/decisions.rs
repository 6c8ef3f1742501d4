//! Asking, answering and expiring.

use std::thread;

use serde_json::json;
use support::{Agent, Scene};

use super::{brief, database, open_ids, question, wait_for_expiry};

#[test]
fn the_person_sees_the_question_and_answers_from_its_options() {
    let scene = Scene::bare();
    let asked =
        question("Which database?\u{1b}[2J", json!({ "impact": "spends", "context": "One is billed." }));
    Agent::claude(&scene).tool("decision_ask", asked).unwrap();

    insta::assert_snapshot!(scene.harness(&["inbox"]).success(), @r"
    d1    decision  Which database?�[2J  urgent · app · just now

    `harness inbox ID` shows one whole, and how to settle it.
    ");
    let whole = scene.harness(&["inbox", "d1"]).success();
    for part in ["One is billed.", "2 SQLite (default)", "This spends, so it waits for you.", "filed"] {
        assert!(whole.contains(part), "{whole}");
    }
    insta::assert_snapshot!(scene.harness(&["answer", "d1", "mysql"]).failure(), @r"
    error: `harness answer d1` takes one of: Postgres, SQLite
    For words of your own, add --other.
    ");
    assert!(scene.harness(&["answer", "D1", "postgres"]).success().starts_with("d1 answered: Postgres"));
    assert!(scene.harness(&["answer", "d1", "SQLite"]).failure().contains("already answered: Postgres"));
    assert_eq!(scene.harness(&["inbox"]).success(), "Nothing waits for you.\n");
}

#[test]
fn only_a_reversible_question_takes_its_default() {
    let scene = Scene::bare();
    for impact in ["reversible", "deletes", "publishes", "spends"] {
        Agent::codex(&scene).tool("decision_ask", brief(impact, impact)).unwrap();
    }
    wait_for_expiry();
    assert_eq!(open_ids(&scene), ["d4", "d2", "d3"]);
    let status = scene.tool("decision_status", json!({})).unwrap();
    assert!(status.contains("d1 defaulted: \"reversible\" -> SQLite"), "{status}");
    assert!(scene.harness(&["inbox"]).success().contains("1 decision lately took the default"));
}

#[test]
fn a_question_that_turns_out_graver_loses_its_default() {
    let scene = Scene::bare();
    scene.tool("decision_ask", database()).unwrap();
    let again = scene.tool("decision_ask", brief("Which database?", "deletes")).unwrap();
    assert!(again.starts_with("d1 open") && again.contains("waits for the user"), "{again}");
}

#[test]
fn a_session_may_have_three_questions_open() {
    let scene = Scene::bare();
    let (busy, other) = (Agent::claude(&scene), Agent::claude(&scene));
    let ask = |agent: &Agent, text| agent.tool("decision_ask", question(text, json!({})));
    for text in ["One?", "Two?", "Three?", "three"] {
        ask(&busy, text).unwrap();
    }
    assert!(ask(&busy, "Four?").unwrap_err().contains("three open questions (d1, d2, d3)"));
    let emergency = busy.tool("decision_ask", question("Roll back?", json!({ "emergency": true })));
    assert!(emergency.unwrap_err().contains(r#"{"id": "d3", "action": "withdraw"}, and ask this again"#));
    ask(&other, "Five?").unwrap();
    busy.tool("decision_status", json!({ "id": "d2", "action": "withdraw" })).unwrap();
    ask(&busy, "Four?").unwrap();
    assert_eq!(open_ids(&scene), ["d1", "d3", "d4", "d5"]);
}

#[test]
fn a_settled_question_gets_its_outcome_back() {
    let scene = Scene::bare();
    let ask = |text| scene.tool("decision_ask", question(text, json!({}))).unwrap();
    ask("Which database?");
    ask("Use C++?");
    scene.harness(&["approve", "d1"]).success();
    scene.harness(&["reject", "d2", "s3", "is", "enough"]).success();
    assert!(ask(" which  DATABASE").starts_with("d1 answered: \"Which database?\" -> SQLite"));
    assert!(ask("Use C++?").contains("rejected the question: s3 is enough"));
    assert!(ask("Use C?").starts_with("d3 open"));
}

#[test]
fn of_people_who_answer_at_once_one_wins() {
    let scene = Scene::bare();
    let agent = Agent::claude(&scene);
    agent.tool("decision_ask", database()).unwrap();
    let answer = |value| (scene.harness(&["answer", "d1", value]).code == Some(0)).then_some(value);
    let winners: Vec<_> = thread::scope(|scope| {
        let people =
            ["Postgres", "SQLite", "Postgres", "SQLite"].map(|value| scope.spawn(move || answer(value)));
        people.into_iter().filter_map(|person| person.join().unwrap()).collect()
    });
    let [winner] = winners[..] else { panic!("{winners:?}") };
    let expected = format!("harness: decision d1, \"Which database?\"\nThe user answered: {winner}");
    assert_eq!(agent.bash("ls").context(), expected);
}

#[test]
fn a_week_old_question_is_stale_until_an_agent_confirms_it() {
    let scene = Scene::bare();
    let asker = Agent::claude(&scene);
    asker.tool("decision_ask", brief("Drop the old table?", "deletes")).unwrap();
    let db = rusqlite::Connection::open(scene.path("~/.harness/data/ledger.db")).unwrap();
    db.execute("UPDATE items SET confirmed = confirmed - 8 * 86400 * 1000000", []).unwrap();
    let state = || scene.harness(&["inbox", "--json"]).json()[0]["state"].clone();
    let start = || Agent::unannounced(&scene, "claude").start("startup");

    assert_eq!(state(), "stale");
    assert!(asker.start("compact").context().contains("Stale decision d1"));
    let greeting = start();
    assert!(
        !greeting.notice().contains("old table") && greeting.context().contains("[d1] Drop the old table?")
    );

    scene.tool("decision_status", json!({ "id": "d1", "action": "confirm" })).unwrap();
    assert_eq!(state(), "open");
    assert!(start().notice().contains("[d1] Drop the old table?"));
}

#[test]
fn a_bad_question_is_told_how_to_mend_itself() {
    let scene = Scene::bare();
    for (fields, remedy) in [
        (json!({ "default": "MySQL" }), "`default` must be one of `options`"),
        (json!({ "default": null }), "`default` must be one of `options`"),
        (json!({ "options": ["SQLite", "sqlite"] }), "all different"),
        (json!({ "options": "SQLite" }), "options: invalid type"),
        (json!({ "impact": "small" }), "expected one of `reversible`, `deletes`"),
        (json!({ "impact": null }), "missing field `impact`. decision_ask requires"),
        (json!({ "expires_in": "soon" }), "such as 90s, 4h or 2d"),
        (json!({ "expires_in": "99999999999d" }), "a year at most"),
        (json!({ "question": " " }), "`question` is empty"),
        (json!({ "context": "x ".repeat(140_000) }), "over the limit of 256 KB"),
    ] {
        let error = scene.tool("decision_ask", question("Which?", fields)).unwrap_err();
        assert!(error.contains(remedy), "{error}");
    }
    assert_eq!(open_ids(&scene), [""; 0]);
}

#[test]
fn an_outcome_is_not_reused_for_a_graver_question() {
    for settle in [&["answer", "d1", "SQLite"][..], &["reject", "d1"]] {
        let scene = Scene::bare();
        let ask =
            |impact| scene.tool("decision_ask", question("Proceed?", json!({ "impact": impact }))).unwrap();
        ask("deletes");
        scene.harness(settle).success();
        assert!(ask("reversible").starts_with("d1 answered"));
        assert!(ask("spends").starts_with("d2 open") && ask("spends").starts_with("d2 open"));
        assert!(ask("deletes").starts_with("d1 answered"));
    }
}

#[test]
fn the_same_words_with_other_options_are_another_question() {
    let scene = Scene::bare();
    let ask = |options: &[&str]| {
        let fields = json!({ "options": options, "default": options[0] });
        scene.tool("decision_ask", question("Which approach?", fields)).unwrap()
    };
    ask(&["redis", "memcached", "a file"]);
    assert!(ask(&["rebase", "merge"]).starts_with("d2 open"));
    assert!(ask(&["Memcached", "Use Redis"]).starts_with("d1 open"));
    scene.harness(&["answer", "d1", "redis"]).success();
    assert!(ask(&["merge", "rebase"]).starts_with("d2 open"));
    assert!(ask(&["Redis (managed)", "memcached"]).starts_with("d1 answered"));
    assert!(ask(&["valkey", "redis", "etcd"]).starts_with("d1 answered"));
    assert!(ask(&["tabs", "spaces"]).starts_with("d3 open"));
}
