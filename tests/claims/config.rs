//! The `[claims]` section.

use serde_json::json;
use support::{Agent, Scene};

const CONFIG: &str = "~/.harness/config.toml";

#[test]
fn warn_only_tells_the_user_and_off_says_nothing() {
    let scene = Scene::bare();
    scene.write(CONFIG, "[claims]\nmode = 'warn'\n");
    let agent = Agent::claude(&scene);
    let answer = agent.finish("Pushed.");
    assert_eq!(answer.refusal(), None);
    insta::assert_snapshot!(answer.notice(), @r#"harness: unverified claim: "Pushed." Nothing was pushed in this session."#);
    assert_eq!(scene.stored::<String>("SELECT kind FROM incidents"), ["unproven"]);

    scene.write(CONFIG, "[claims]\nmode = 'off'\n");
    assert!(agent.finish("Pushed.").is_silent());
}

#[test]
fn a_kind_of_the_users_own_is_proved_by_its_command_or_its_tool() {
    let scene = Scene::bare();
    let kind = "phrase = 'migration applied'\ncommand = 'alembic upgrade'\ntool = 'mcp__db__migrate*'";
    scene.write(CONFIG, format!("\u{feff}[[claims.kinds]]\r\n{kind}\r\n"));
    let sent_back = |agent: &Agent| {
        agent.prompt("Go on.");
        agent.finish("Migration applied.").refusal().map(str::to_owned)
    };
    let agent = Agent::claude(&scene);
    assert!(agent.finish("Was the migration applied?").is_silent());
    agent.ran("echo alembic upgrade head; alembic history", 0, "");
    assert!(sent_back(&agent).unwrap().contains("no call of `alembic upgrade` or `mcp__db__migrate*`"));
    agent.ran("uv run alembic upgrade head", 1, "");
    assert!(sent_back(&agent).unwrap().contains("`alembic upgrade head` failed"));
    agent.ran("cd db && alembic upgrade head", 0, "");
    assert_eq!(sent_back(&agent), None);

    let agent = Agent::claude(&scene);
    agent.send("record", "PostToolUse", json!({ "tool_name": "mcp__db__migrate_up", "tool_input": {} }));
    assert_eq!(sent_back(&agent), None);
}
