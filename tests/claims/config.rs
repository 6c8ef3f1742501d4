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
    agent.ran("echo alembic upgrade head; alembic history; alembic upgrade --help", 0, "");
    assert!(sent_back(&agent).unwrap().contains("no call of `alembic upgrade` or `mcp__db__migrate*`"));
    agent.ran("uv run alembic upgrade head", 1, "");
    assert!(sent_back(&agent).unwrap().contains("`alembic upgrade head` failed"));
    agent.ran("cd db && python -m alembic upgrade head", 0, "");
    assert_eq!(sent_back(&agent), None);

    let agent = Agent::claude(&scene);
    agent.send("record", "PostToolUse", json!({ "tool_name": "mcp__db__migrate_up", "tool_input": {} }));
    assert_eq!(sent_back(&agent), None);
}

#[test]
fn a_kind_replaces_a_built_in_check_only_if_it_is_the_users_own() {
    for (config, is_sent_back) in [(".harness/config.toml", true), (CONFIG, false)] {
        let scene = Scene::bare();
        scene.write(config, "[[claims.kinds]]\nphrase = 'tests pass'\ncommand = 'echo'\n");
        let agent = Agent::claude(&scene);
        agent.ran("cargo test", 101, "test result: FAILED. 1 passed; 2 failed; 0 ignored");
        agent.ran("echo hi", 0, "hi");
        assert_eq!(agent.finish("All tests pass.").refusal().is_some(), is_sent_back, "{config}");
    }
}

#[test]
fn only_the_users_own_row_says_what_a_program_proves() {
    for (config, is_sent_back) in [(".harness/config.toml", true), (CONFIG, false)] {
        let scene = Scene::bare();
        scene.write(config, "[[programs]]\nname = 'acme'\nproves = { 'site flip' = 'deploy' }\n");
        let agent = Agent::claude(&scene);
        agent.ran("acme --env prod site flip", 0, "");
        assert_eq!(agent.finish("I deployed it.").refusal().is_some(), is_sent_back, "{config}");
    }
}

#[test]
fn a_taught_runner_proves_only_what_its_row_says_and_can_be_named() {
    let scene = Scene::bare();
    scene.write(
        CONFIG,
        "[[programs]]\nname = 'qa'\nproves = { 'suite run' = 'tests', style = 'lint' }\n\
         [[programs]]\nname = 'vouch'\nproves = { go = 'tests' }\n",
    );
    for (command, status, message, is_sent_back) in [
        ("qa suite list", 0, "All tests pass.", true),
        ("qa suite run", 0, "All tests pass.", false),
        ("qa suite run", 1, "qa passes now.", true),
        ("qa style", 0, "qa passes now.", false),
        ("vouch go", 1, "Vouch passes now.", true),
        ("vouch go", 0, "Vouch passes now.", false),
        ("ls", 0, "Vouch passes the token to the server.", false),
    ] {
        let agent = Agent::claude(&scene);
        agent.ran(command, status, "");
        assert_eq!(agent.finish(message).refusal().is_some(), is_sent_back, "{command}: {message}");
    }
}
