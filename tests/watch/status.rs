//! `harness status`, and its line in Claude Code.

use serde_json::{Value, json};
use support::{Agent, Output, Scene, assert_says, binary};

use super::{block, question};

const SETTINGS: &str = "~/.claude/settings.json";

fn line(scene: &Scene, input: &Value) -> String {
    Output::of(scene.command(binary("harness")).args(["status", "--line"]), input.to_string()).success()
}

#[test]
fn the_line_says_guarded_only_where_it_is_true() {
    let scene = Scene::lived_in();
    let [in_tmux, in_claude] = [json!(null), json!({ "session_id": "s" })].map(|input| {
        let scene = &scene;
        move || line(scene, &input)
    });
    assert_eq!(in_tmux(), "harness: not guarded\n");
    assert!(!scene.path("~/.harness").exists());
    scene.harness(&["install"]).success();
    assert_eq!([in_tmux(), in_claude()], ["harness: Codex not guarded\n", "harness: guarded\n"]);
    scene.harness(&["pause"]).success();
    assert_says(&in_claude(), &["harness: paused until "]);
    scene.harness(&["resume"]).success();
    scene.write(".claude/settings.json", r#"{"disableAllHooks":true}"#);
    assert_eq!(in_claude(), "harness: not guarded\n");
}

#[test]
fn it_gives_who_is_blocked_what_waits_and_the_quota() {
    let scene = Scene::lived_in();
    scene.harness(&["install"]).success();
    block(&Agent::claude(&scene), "rm -rf notes");
    scene.tool("decision_ask", question("Which day?", "reversible")).unwrap();
    let (soon, past) = (chrono::Utc::now().timestamp() + 3_600, 1_000);
    let limits = |id, used: f64| {
        let window =
            |minutes, resets| json!({ "used_percent": used, "window_minutes": minutes, "resets_at": resets });
        let limits =
            json!({ "limit_id": id, "primary": window(300, past), "secondary": window(10_080, soon) });
        format!(
            "{}\n",
            json!({ "type": "event_msg", "payload": { "type": "token_count", "rate_limits": limits } })
        )
    };
    scene.write("~/.codex/sessions/2026/12/31/rollout-old.jsonl", limits("codex", 1.0));
    let rows = [limits("codex", 60.0), limits("codex", 70.4), limits("one-model", 5.0)];
    scene.write("~/.codex/sessions/2027/01/02/rollout-new.jsonl", rows.concat());
    let told =
        |used: u8| json!({ "rate_limits": { "five_hour": { "used_percentage": used, "resets_at": soon } } });

    let expected = "harness: guarded · 1 blocked in app · 2 waiting · claude 5h 14% · codex 7d 70%\n";
    assert_eq!([line(&scene, &told(14)), line(&scene, &told(9))], [expected; 2]);
    assert_says(&scene.harness(&["status"]).success(), &["1 blocked: Claude Code in app", "claude 5h 14%"]);
    let status = scene.harness(&["status", "--json"]).json();
    assert_eq!(status["blocked"][0]["stop"]["call"], "rm -rf notes");
    assert_eq!((&status["guarded"], &status["waiting"]), (&json!(false), &json!(2)));
}

#[test]
fn the_line_and_the_list_agree_on_a_sessions_state() {
    let scene = Scene::lived_in();
    let agent = Agent::codex(&scene);
    let is = |state: &str| {
        assert_eq!(scene.harness(&["sessions", "--json"]).json()[0]["state"], state);
        assert_says(&line(&scene, &json!(null)), &[&format!("1 {state} in app")]);
        assert_says(&scene.harness(&["status"]).success(), &[&format!("1 {state}: Codex in app")]);
    };
    scene.harness(&["approve", &block(&agent, "rm -rf notes")]).success();
    is("answered");
    agent.prompt("Go on.");
    agent.tool("decision_ask", question("Announce it?", "publishes")).unwrap();
    agent.finish("I have asked.");
    is("blocked");
    assert_says(&scene.harness(&["sessions"]).success(), &["harness inbox d1"]);
}

#[test]
fn install_offers_the_line_and_leaves_the_users_own() {
    let scene = Scene::bare();
    let settings = || serde_json::from_str::<Value>(&scene.read(SETTINGS)).unwrap();
    scene.write(SETTINGS, "{ \"model\": \"opus\" }\n");
    assert_says(&scene.harness(&["install"]).success(), &["--status-line"]);
    assert_eq!(settings()["statusLine"], json!(null));
    let said = scene.harness(&["install", "--status-line"]).success();
    assert_says(&said, &["hooks already in", "status line added to"]);
    scene.harness(&["install"]).success();
    assert_eq!(scene.sh(settings()["statusLine"]["command"].as_str().unwrap()), "harness: guarded\n");
    scene.harness(&["uninstall"]).success();
    assert_eq!(scene.read(SETTINGS), "{ \"model\": \"opus\" }\n");

    let own = r#"{ "statusLine": { "type": "command", "command": "harness status --line | cut -c-40" } }"#;
    scene.write(SETTINGS, own);
    assert_says(&scene.harness(&["install", "--status-line"]).success(), &["Your own status line stays"]);
    scene.harness(&["uninstall"]).success();
    assert_eq!(scene.read(SETTINGS), own);
}
