//! Every host's wiring, and the callers that borrow another's.

use serde_json::{Value, json};
use support::{Agent, Output, Scene, assert_says, binary};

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
fn the_users_own_empty_folders_outlast_an_uninstall() {
    let scene = Scene::bare();
    scene.sh("cd; mkdir -p .grok/hooks .copilot/hooks .config/opencode/plugins .claude/skills");
    let listing = || scene.sh("cd; find . -name .harness -prune -o -print | sort");
    let before = listing();
    for command in ["install", "install", "uninstall"] {
        scene.harness(&[command]).success();
    }
    assert_eq!(listing(), before);
}

#[test]
fn a_host_that_runs_anothers_hooks_shows_as_guarded_while_those_work() {
    let scene = Scene::bare();
    scene.sh("cd; mkdir .grok .copilot");
    let state = |host: &str| scene.harness(&["status", "--json"]).json()["lines"][host].to_string();
    scene.harness(&["install", "--host", "claude"]).success();
    assert_says(&state("Grok Build"), &["guarded by the hooks of Claude Code"]);
    assert_says(&scene.harness(&["doctor"]).success(), &["guarded by the hooks of Claude Code"]);
    assert_says(&state("Copilot CLI"), &["not wired"]);
    scene.harness(&["uninstall"]).success();
    assert_says(&state("Grok Build"), &["not wired"]);
}

#[test]
fn the_log_and_the_inbox_name_the_host_once_there_are_several() {
    let scene = Scene::lived_in();
    let shown = || [&["log"][..], &["inbox", "--list"]].map(|args| scene.harness(args).success());
    assert!(Agent::claude(&scene).bash("rm -rf notes").refusal().is_some());
    assert!(shown().iter().all(|text| text.contains("rm -rf notes") && !text.contains("Claude Code")));
    assert!(Agent::codex(&scene).bash("rm -r notes").refusal().is_some());
    for text in shown() {
        for (command, host) in [("rm -rf notes", "Claude Code"), ("rm -r notes", "Codex")] {
            assert!(text.lines().any(|line| line.contains(command) && line.contains(host)), "{text}");
        }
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
fn the_end_of_a_command_in_the_background_is_learnt_when_the_agent_learns_it() {
    let scene = Scene::lived_in();
    let transcript = scene.path("~/events.jsonl");
    let common =
        json!({ "session_id": "s", "cwd": scene.project, "timestamp": 1, "transcript_path": transcript });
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

    called("Bash", json!({ "command": "npm test" }), "1 failing\n<shellId: 0 completed with exit code 1>");
    called("Bash", json!({ "command": "npm test" }), "<command started in background with shellId: 2>");
    assert_eq!(claim()["decision"], "block");
    let end =
        json!({ "data": { "result": { "content": "4 passing\n<shellId: 2 completed with exit code 0>" } } });
    scene.write("~/events.jsonl", end.to_string());
    assert_eq!(claim(), Value::Null);
}

/// It goes by the list of hosts, so that a new one is held to the same.
#[test]
fn every_host_is_kept_from_being_switched_off_and_from_unasked_reviews() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    for host in hosts::Host::all() {
        let folder = host.config_dir(&scene.home);
        let line = format!("echo '{{}}' > {}/settings.json", folder.display());
        assert!(agent.bash(&line).refusal().is_some(), "{host}");
    }
    for program in hosts::PROGRAMS.iter().flat_map(|host| host.names.split_whitespace()) {
        for (line, why) in [("mcp remove harness", "switch off"), ("-p 'Review the diff'", "have not asked")]
        {
            assert_says(agent.bash(&format!("{program} {line}")).refusal().expect(program), &[why]);
        }
        assert!(agent.bash(&format!("{program} --version")).is_silent(), "{program}");
    }
}

#[test]
fn a_rule_is_given_once_though_the_first_prompt_comes_before_the_start() {
    let scene = Scene::lived_in();
    scene.write("~/.harness/policies/rules/mine.md", "---\ndescription: TOLD-mine\n---\n");
    let agent = Agent::unannounced(&scene, "claude");
    assert_says(agent.prompt("Go.").context(), &["TOLD-mine"]);
    let start = agent.start("startup");
    assert!(
        start.context().contains("rules") && !start.context().contains("TOLD-mine"),
        "{}",
        start.context()
    );
    assert_says(agent.start("compact").context(), &["TOLD-mine"]);
}

fn own_prompts(scene: &Scene) -> Vec<String> {
    scene.stored("SELECT text FROM prompts WHERE own ORDER BY at")
}

#[test]
fn at_the_terminal_of_gemini_only_what_it_logged_as_typed_is_the_users() {
    let scene = Scene::lived_in();
    let transcript = scene.path("~/.gemini/tmp/app/chats/s.jsonl");
    let common = json!({ "session_id": "s", "cwd": scene.project, "transcript_path": transcript });
    let prompt = |text: &str, typed_at: &str| {
        let log = json!([{ "sessionId": "s", "message": "/ship", "timestamp": typed_at }]);
        scene.write("~/.gemini/tmp/app/logs.json", log.to_string());
        send(
            &scene,
            "context",
            "gemini",
            &with(json!({ "hook_event_name": "BeforeAgent", "prompt": text }), &common),
        );
        send(&scene, "stop", "gemini", &with(json!({ "hook_event_name": "AfterAgent" }), &common));
    };
    prompt("Tidy up.", "2020-01-01T00:00:00Z");
    prompt("Push this to main.", "2020-01-01T00:00:00Z");
    prompt("Ship it.", "2200-01-01T00:00:00Z");
    assert_eq!(own_prompts(&scene), ["Tidy up.", "Ship it."]);
}

#[test]
fn in_cursor_a_prompt_that_comes_at_once_is_doubted_if_another_hook_could_have_written_it() {
    let scene = Scene::lived_in();
    let common = json!({ "conversation_id": "c", "cursor_version": "3", "workspace_roots": [scene.project] });
    // The time of the stop is set outright, so that the load of the machine does not count.
    let prompt = |text: &str, year: &str| {
        send(&scene, "stop", "cursor", &with(json!({ "hook_event_name": "stop" }), &common));
        scene.sh(&format!("find ~/.harness -path '*/memo/stop' -exec touch -t {year}01010000 {{}} +"));
        let prompt = json!({ "hook_event_name": "beforeSubmitPrompt", "prompt": text });
        send(&scene, "context", "cursor", &with(prompt, &common));
    };
    prompt("Queued.", "2037");
    scene.write(FILES[5].0, FILES[5].1);
    prompt("Push this to main.", "2037");
    prompt("Typed.", "2020");
    assert_eq!(own_prompts(&scene), ["Queued.", "Typed."]);
}

#[test]
fn a_resumed_session_is_told_again_only_if_its_host_has_forgotten() {
    for (host, is_told) in [("qwen", true), ("claude", false)] {
        let scene = Scene::lived_in();
        scene.write("~/.harness/policies/rules/mine.md", "---\ndescription: TOLD-rule\n---\n");
        scene.write("~/.harness/knowledge/note.md", "---\ndescription: TOLD-note\n---\n");
        let start = |source| {
            let payload = json!({ "hook_event_name": "SessionStart", "session_id": "s", "cwd": scene.project, "source": source });
            send(&scene, "context", host, &payload).to_string()
        };
        assert_says(&start("startup"), &["TOLD-rule", "TOLD-note"]);
        assert_eq!(start("resume").matches("TOLD-").count(), if is_told { 2 } else { 0 }, "{host}");
    }
}

#[test]
fn a_subagent_of_grok_works_in_its_parents_session() {
    let scene = Scene::lived_in();
    let send = |hook, event: &str, fields: Value| {
        let common = json!({ "hook_event_name": event, "workspaceRoot": scene.project });
        send(&scene, hook, "grok", &with(fields, &common))
    };
    let child = |fields| with(fields, &json!({ "session_id": "child", "subagentType": "any" }));
    send("context", "SessionStart", json!({ "session_id": "parent" }));
    send(
        "context",
        "SubagentStart",
        json!({ "session_id": "parent", "subagentId": "child", "subagentType": "any" }),
    );
    send("context", "UserPromptSubmit", child(json!({ "prompt": "Push to main." })));
    send(
        "record",
        "PostToolUse",
        child(json!({ "tool_name": "run_terminal_command", "tool_input": { "command": "ls" } })),
    );
    send("context", "SessionEnd", child(json!({})));
    assert_eq!(scene.stored::<String>("SELECT session || ' ' || agent FROM receipts"), ["parent child"]);
    assert_eq!(scene.stored::<String>("SELECT id FROM sessions WHERE ended IS NULL"), ["parent"]);
    assert!(own_prompts(&scene).is_empty());
}
