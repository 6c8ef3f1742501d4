//! Grok Build.

use base::event::{Action, Call, Completion};
use base::layout::HostProgram;
use base::{Outcome, tool};
use serde_json::Value;

use crate::Host;
use crate::adapter::{Adapter, Spec};
use crate::settings::Format::{Json, Toml};
use crate::tools::Tool::*;
use crate::wire::{self, Payload, text};

pub(crate) struct Grok;

impl Adapter for Grok {
    const SPEC: Spec = Spec {
        name: "grok",
        title: "Grok Build",
        program: HostProgram::named("grok", "grok"),
        folder: ".grok",
        moved_by: "GROK_HOME",
        settings: &[("hooks/harness.json", Json), ("config.toml", Toml)],
        project_settings: &[(".grok/config.toml", Toml)],
        credentials: "auth.json mcp_credentials.json",
        caveat: "Rules and memory reach the model after the first call that runs.",
        events: "SessionStart SubagentStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure Stop SessionEnd",
        hears_at: "PostToolUse",
        caps_context: true,
        longest_denial: 256,
        keeps_context: true,
        hides_parents: true,
        defers_tools: true,
        tools: &[
            ("run_terminal_command monitor", Shell("")),
            ("write", Write("file_path", "content")),
            ("search_replace", Edit("file_path", "old_string", "new_string", "replace_all")),
            ("read_file", Read("target_file")),
            ("grep", Grep("path")),
            ("spawn_subagent scheduler_create", Delegate("prompt")),
        ],
        wraps_prompts: &[("<user_query>", "</user_query>")],
        own_prompts: &["<system-reminder>"],
        also_runs: &[Host::Claude, Host::Cursor],
        servers: ("config.toml", Toml),
        sign: "GROK_AGENT",
        ..Spec::USUAL
    };

    fn wrote(payload: &Payload) -> bool {
        payload.workspace_root.is_some()
    }

    fn mend(payload: &mut Payload) -> bool {
        // A server's tool is `SERVER__TOOL`, and its input is wrapped in that of `use_tool`.
        if let Some((server, name)) = payload.tool_name.as_ref().and_then(|name| name.split_once("__")) {
            payload.tool_name = Some(tool::of_server(server, name));
            payload.tool_input =
                payload.tool_input.get_mut("tool_input").map(Value::take).unwrap_or_default();
        }
        if payload.hook_event_name == "SubagentStart" {
            payload.agent_id = payload.subagent_id.take();
        } else if payload.subagent_type.is_some() {
            payload.agent_id.clone_from(&payload.session_id);
        }
        payload.source = payload.source.take().map(|it| if it == "load" { "resume".into() } else { it });
        if payload.hook_event_name == "SessionEnd" {
            return payload.agent_id.is_none();
        }
        // One more of these comes as the program exits.
        !(payload.hook_event_name == "Stop" && payload.reason == "shutdown")
    }

    fn completion(call: &Call, payload: &Payload) -> Completion {
        let response = &payload.tool_response;
        let has = |key| !response[key].is_null();
        let outcome = |worked| if worked { Outcome::Succeeded } else { Outcome::Failed };
        match &call.action {
            Action::Shell(_) if has("task_id") => Completion { running: true, ..Completion::default() },
            Action::Shell(_) => {
                let shown = response["output_for_prompt"].as_str().unwrap_or_default();
                let output =
                    shown.split_once('\n').filter(|_| shown.starts_with("exit: ")).map_or(shown, |it| it.1);
                let status = wire::status(&response["exit_code"]).filter(|_| response["timed_out"] != true);
                wire::ended(status, output.to_owned())
            }
            Action::Files(_) => Completion { outcome: outcome(has("EditsApplied")), ..Completion::default() },
            Action::Read(_) => Completion { outcome: outcome(!has("FileNotFound")), ..Completion::default() },
            Action::Search { .. } => {
                let bytes: Vec<u8> = serde_json::from_value(response["stdout"].clone()).unwrap_or_default();
                wire::completion(call, None, String::from_utf8_lossy(&bytes).into_owned())
            }
            _ if response["type"] == "MCP" => match text(&response["output"], "OkayOutput") {
                Some(said) => wire::completion(call, None, said),
                None => wire::failed(response["output"].to_string()),
            },
            _ => wire::completion(call, None, wire::response_text(response)),
        }
    }

    fn task(payload: &Payload) -> Option<(String, Option<Completion>)> {
        let task = payload.tool_response.get("Result").unwrap_or(&payload.tool_response);
        let end = |status| Completion::exited(status, text(task, "output").unwrap_or_default());
        Some((text(task, "task_id")?, wire::status(&task["exit_code"]).map(end)))
    }
}
