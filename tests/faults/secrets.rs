//! No recognised secret reaches any stored file but a snapshot or the trash.

use serde_json::json;
use support::{Agent, Scene};

use crate::note;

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
