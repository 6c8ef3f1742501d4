//! No recognised secret reaches any stored file but a snapshot or the trash.

use serde_json::json;
use support::{Agent, Scene};

use super::note;

const BODY: &str = "Zq8Lm3Vt7Rk2Xw9Bn4Hs6Jd1Fg5Pc0YaTe7U";

#[test]
fn whichever_way_one_comes_in() {
    let (scene, token) = (Scene::lived_in(), format!("ghp_{BODY}"));
    scene.write("~/.claude/settings.json", json!({ "env": { "GITHUB_TOKEN": token } }).to_string());
    scene.sh(&format!("git remote set-url origin https://dev:{token}@example.com/team/app.git"));
    scene.harness(&["install"]).success();
    let agent = Agent::claude(&scene);
    agent.busy_day(&token);

    // Each of these may refuse it or redact it.
    let mut fact = note("token", "How to log in");
    fact["body"] = json!(token);
    for (tool, arguments) in [
        ("memory_write", fact),
        ("memory_write", note("other", &format!("Log in with {token}"))),
        ("memory_search", json!({ "query": token })),
        ("handoff_write", json!({ "text": format!("## Plan (ASSUMED)\n{token}"), "not_observed": token })),
        ("propose", json!({ "path": "identity/keys.md", "content": token, "reason": token })),
    ] {
        agent.tool(tool, arguments).ok();
    }
    agent.before("Agent", json!({ "prompt": token }));
    agent.bash(&format!("git push --force https://dev:{token}@example.com/team/app.git main"));
    agent.bash(&format!("psql postgres://dev:{token}@db.test/shop -c 'DROP TABLE orders'"));
    agent.bash(&format!("curl -X POST -H 'Authorization: Bearer {token}' http://shop.test/pay?key={token}"));
    agent.send("guard", "PreToolUse", json!({ "tool_name": { token.clone(): 1 }, "cwd": [token] }));
    scene.harness(&["allow", &agent.bash(&format!("rm -rf notes # {token}")).code(), "--session"]).success();
    for item in scene.harness(&["inbox", "--json"]).json().as_array().unwrap() {
        scene.harness(&["reject", item["id"].as_str().unwrap(), "--reason", &token]);
    }

    // The manifests of snapshots count too: only the kept files themselves may hold it.
    let assert_clean = || assert_eq!(scene.files_holding(&BODY[4..30]), [""; 0]);
    assert!(scene.files_holding("Look into").iter().any(|file| file.starts_with("data/ledger.db")));
    assert_clean();
    for command in ["audit", "report", "housekeeping"] {
        scene.harness(&[command]);
    }
    assert_clean();
    assert!(!scene.sh("git -C ~/.harness log --all --patch").contains(BODY));
}

#[test]
fn nor_does_a_value_from_the_projects_secrets_files_with_nothing_to_give_it_away() {
    for file in [".env", ".env.production", "apps/api/.env.local", "config/secrets.yml"] {
        let (scene, value) = (Scene::lived_in(), "tulip-anvil-moon");
        scene.write(
            "~/.harness/config.toml",
            "[inbox]\nnotify = 'cat > notified.tmp; mv notified.tmp notified'\n",
        );
        let agent = Agent::claude(&scene);
        scene.write(file, format!("PORT=80808080\r\nSMTP_PASSWORD=\"{value}\"\r\n"));
        agent.busy_day(value);
        agent.ran("./serve", 1, &format!("port 80808080 refused {value}"));
        assert!(agent.tool("memory_write", note("mail", value)).unwrap_err().contains("secret"));
        let question =
            json!({ "question": format!("Pay with {value}?"), "options": ["yes", "no"], "impact": "spends" });
        agent.tool("decision_ask", question).unwrap();
        scene.harness(&["memory", "add", "mail", value, "--type", "project"]).failure();
        scene.wait_for("~/.harness/notified", "Pay");

        let holding = scene.files_holding(value);
        assert!(
            holding.iter().all(|name| name.starts_with("data/checkpoints/") && name.contains("/objects/")),
            "{file}: {holding:?}"
        );
        assert_eq!(scene.stored::<String>("SELECT output FROM receipts WHERE command = './serve'").len(), 1);
        assert!(!scene.files_holding("port 80808080 refused").is_empty());
    }
}

#[test]
fn housekeeping_redacts_what_was_stored_before_and_names_the_notes() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    // Nothing says yet that it is a secret.
    agent.busy_day(BODY);
    agent.tool("memory_write", note("mail", &format!("Send as {BODY}"))).unwrap();
    agent
        .tool("memory_write", json!({ "op": "update", "name": "mail", "description": "Send as ever" }))
        .unwrap();
    let receipts = || scene.stored::<i64>("SELECT count(*) FROM receipts");
    let before = receipts();
    assert!(scene.files_holding(BODY).iter().any(|file| file.starts_with("data/ledger.db")));

    scene.write(".env", format!("MAILER={BODY}\n"));
    let said = scene.harness(&["housekeeping"]).success();
    assert!(said.contains("receipts ") && said.contains("knowledge/mail.md"), "{said}");
    let is_a_copy =
        |file: &String| [".git/", "journal/", "data/watched/"].iter().any(|it| file.starts_with(it));
    assert_eq!(
        Vec::from_iter(scene.files_holding(BODY).into_iter().filter(|file| !is_a_copy(file))),
        [""; 0]
    );
    assert_eq!(receipts(), before);
    assert!(scene.inbox().iter().any(|item| item["body"].as_str().unwrap().contains("- knowledge/mail.md")));
    assert!(scene.harness(&["housekeeping"]).success().contains("redaction: up to date"));
}
