//! Every host's wiring, and the callers that borrow another's.

use serde_json::{Value, json};
use support::{Output, Scene, assert_says, binary};

const FILES: [(&str, &str); 6] = [
    ("~/.gemini/settings.json", "{\r\n  // Mine.\r\n  \"model\": { \"name\": \"pro\" } /* still */\r\n}\r\n"),
    ("~/.qwen/settings.json", "{}"),
    ("~/.copilot/mcp-config.json", r#"{"mcpServers":{"mine":{"command":"x"}}}"#),
    ("~/.grok/config.toml", "[model.mine]\nmodel = 'x'\n"),
    ("~/.config/opencode/opencode.json", "{}"),
    ("~/.cursor/hooks.json", "{\n  \"hooks\": {\n    \"stop\": [{ \"command\": \"./mine.sh\" }]\n  }\n}\n"),
];

fn send(scene: &Scene, hook: &str, wired_for: &str, payload: &Value) -> Value {
    let mut command = scene.command(binary(&format!("harness-{hook}")));
    let said = Output::of(command.args(["--host", wired_for]), payload.to_string()).success();
    serde_json::from_str(&said).unwrap_or_default()
}

fn with(mut payload: Value, more: &Value) -> Value {
    payload.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
    payload
}

#[test]
fn each_is_wired_passes_the_doctor_and_is_left_as_it_was() {
    let scene = Scene::bare();
    FILES.iter().for_each(|(path, text)| scene.write(path, text));
    let listing = || scene.sh("cd; find . -name .harness -prune -o -print | sort");
    let before = listing();

    scene.harness(&["install"]).success();
    assert!(!scene.harness(&["install"]).success().contains("added to"));
    let report = scene.harness(&["doctor"]).success();
    assert_eq!(report.matches("answered a probe").count(), FILES.len(), "{report}");
    assert_eq!(report.matches("the MCP server offered").count(), FILES.len(), "{report}");
    let cursor: Value = scene.read("~/.cursor/hooks.json").parse().unwrap();
    assert!(cursor["version"] == 1 && cursor["hooks"]["preToolUse"][0]["command"].is_string(), "{cursor}");

    scene.harness(&["uninstall"]).success();
    FILES.iter().for_each(|(path, text)| assert_eq!(scene.read(path), *text));
    assert_eq!(listing(), before);
}

#[test]
fn a_host_that_was_never_started_is_wired_by_name_and_leaves_nothing() {
    let scene = Scene::bare();
    for host in ["gemini", "copilot", "grok", "qwen", "opencode", "cursor", "vscode"] {
        scene.harness(&["install", "--host", host]).success();
        scene.harness(&["doctor", "--host", host]).success();
        scene.harness(&["uninstall", "--host", host]).success();
        assert_eq!(scene.sh("cd; find . -name .harness -prune -o -type f -print"), "", "{host}");
    }
}

#[test]
fn cursor_is_guarded_and_audited_by_either_wiring_but_not_by_both() {
    let scene = Scene::lived_in();
    let common = json!({ "conversation_id": "c", "cursor_version": "3", "workspace_roots": [scene.project], "cwd": "" });
    let event = |fields: Value| with(fields, &common);
    let call = |name: &str, command: &str| {
        event(
            json!({ "hook_event_name": name, "tool_name": "Shell", "tool_use_id": command, "tool_input": { "command": command } }),
        )
    };
    let delete = call("preToolUse", "rm -rf notes");
    assert_eq!(send(&scene, "guard", "claude", &delete)["permission"], "deny");
    scene.harness(&["install", "--host", "cursor"]).success();
    assert_eq!(send(&scene, "guard", "claude", &delete), Value::Null);
    assert_says(
        send(&scene, "guard", "cursor", &delete)["agent_message"].as_str().unwrap(),
        &["harness trash"],
    );

    send(&scene, "context", "cursor", &event(json!({ "hook_event_name": "sessionStart" })));
    let failed = json!({ "tool_output": json!({ "exitCode": 1, "output": "1 failed" }).to_string() });
    send(&scene, "record", "cursor", &with(call("postToolUse", "npm test"), &failed));
    let said = event(json!({ "hook_event_name": "afterAgentResponse", "text": "All tests pass." }));
    assert_eq!(send(&scene, "stop", "cursor", &said), Value::Null);
    let reply = send(&scene, "stop", "cursor", &event(json!({ "hook_event_name": "stop", "loop_count": 0 })));
    assert_says(reply["followup_message"].as_str().unwrap(), &["All tests pass."]);
    assert_eq!(scene.stored::<String>("SELECT host FROM sessions"), ["cursor"]);
}

#[test]
fn vs_code_and_strangers_are_guarded_and_never_taken_for_claude_code() {
    let mut scene = Scene::lived_in();
    scene.harness(&["install", "--host", "claude"]).success();
    let is_stopped = |scene: &Scene, tool: &str, input: Value, marks: Value| {
        let call = json!({ "hook_event_name": "PreToolUse", "session_id": tool, "tool_name": tool, "tool_input": input });
        send(scene, "guard", "claude", &with(call, &marks))["hookSpecificOutput"]["permissionDecision"]
            == "deny"
    };
    let (delete, here) = (json!({ "command": "rm -rf notes" }), &scene.project);
    let vs_code = json!({ "cwd": here, "timestamp": "2026-01-01T00:00:00Z", "tool_use_id": "1" });
    assert!(is_stopped(&scene, "run_in_terminal", delete.clone(), vs_code.clone()));
    let profile = json!({ "filePath": scene.path("~/.bashrc"), "content": "x" });
    assert!(is_stopped(&scene, "create_file", profile.clone(), vs_code));
    let novel = json!({ "cwd": here, "client_type": "novel" });
    assert!(is_stopped(&scene, "terminal", delete.clone(), novel.clone()));
    assert!(is_stopped(&scene, "put_text", profile, novel.clone()));
    assert!(!is_stopped(&scene, "terminal", json!({ "command": "ls" }), novel));
    scene.env.push(("DEVIN_PROJECT_DIR", here.display().to_string()));
    assert!(is_stopped(&scene, "exec", delete, json!({})));

    let report = scene.harness(&["doctor"]).success();
    assert_says(
        &report,
        &["VS Code is guarded through", "`novel` ran the hooks", "`devin` ran", "guard never"],
    );
}

#[test]
fn the_end_of_a_command_in_the_background_is_learnt_when_the_agent_asks_after_it() {
    let scene = Scene::lived_in();
    let common = json!({ "session_id": "s", "cwd": scene.project, "timestamp": 1 });
    let called = |tool: &str, input: Value, result: &str| {
        let call = with(json!({ "tool_name": tool, "tool_input": input }), &common);
        send(&scene, "guard", "copilot", &with(json!({ "hook_event_name": "PreToolUse" }), &call));
        let after =
            json!({ "hook_event_name": "PostToolUse", "tool_result": { "text_result_for_llm": result } });
        send(&scene, "record", "copilot", &with(after, &call));
    };
    let claim = || {
        send(
            &scene,
            "context",
            "copilot",
            &with(json!({ "hook_event_name": "UserPromptSubmit", "prompt": "Test." }), &common),
        );
        let stop = json!({ "hook_event_name": "Stop", "last_assistant_message": "All tests pass." });
        send(&scene, "stop", "copilot", &with(stop, &common))
    };
    send(&scene, "context", "copilot", &with(json!({ "hook_event_name": "SessionStart" }), &common));
    called("Bash", json!({ "command": "npm test" }), "<command started in background with shellId: 1>");
    assert_eq!(claim()["decision"], "block");
    called("read_bash", json!({ "shellId": "1" }), "4 passing\n<shellId: 1 completed with exit code 0>");
    assert_eq!(claim(), Value::Null);
}
