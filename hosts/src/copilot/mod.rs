//! GitHub Copilot CLI, in the dialect that it speaks to hooks which are wired under Claude Code's names for events.

use std::path::Path;

use base::event::{Action, Call, Completion};
use base::layout::HostProgram;
use base::tool;
use serde_json::{Value, json};

use crate::adapter::{Adapter, Spec};
use crate::memo::wait_while;
use crate::objection::LastStop;
use crate::reply::{self, Answer};
use crate::settings::Format::{Commented, Json};
use crate::tools::Tool::*;
use crate::wire::{self, Payload};
use crate::{Host, rows};

pub(crate) struct Copilot;

impl Adapter for Copilot {
    const SPEC: Spec = Spec {
        name: "copilot",
        title: "Copilot CLI",
        program: HostProgram {
            has_namesake: true,
            package: "@github/copilot",
            hookless: "disableAllHooks",
            ..HostProgram::named("copilot", "copilot")
        },
        folder: ".copilot",
        moved_by: "COPILOT_HOME",
        settings: &[("hooks/harness.json", Json), ("settings.json", Commented)],
        project_settings: &[
            (".github/copilot/settings.json", Commented),
            (".github/copilot/settings.local.json", Commented),
        ],
        instructions: ".github/copilot-instructions.md copilot-instructions.md AGENTS.md",
        tools: &[
            ("Bash bash", Shell("")),
            ("Write create", Write("path", "file_text")),
            ("Edit edit", Edit("path", "old_str", "new_str", "")),
            ("Edit apply_patch", Patch("input")),
            ("Read view", Read("path")),
            ("Grep grep rg", Grep("paths path")),
            ("Glob glob", Glob("paths path")),
            ("Agent task write_agent", Delegate("prompt message")),
        ],
        own_prompts: &["<system_notification>"],
        also_runs: &[Host::Claude],
        borrows_only_in_projects: true,
        servers: ("mcp-config.json", Json),
        server_fields: r#"{"type": "local", "tools": ["*"]}"#,
        sign: "COPILOT_AGENT_SESSION_ID",
        ..Spec::USUAL
    };

    fn wrote(payload: &Payload) -> bool {
        let transcript = payload.transcript_path.as_ref();
        payload.timestamp.is_some()
            && payload.tool_use_id.is_none()
            && payload.client_type.is_none()
            && transcript.is_none_or(|file| file.ends_with("events.jsonl"))
    }

    fn mend(payload: &mut Payload) -> bool {
        payload.session_id = payload.parent_agent_id.take().or(payload.session_id.take());
        // A server's tool is `SERVER-TOOL`, and either may have dashes of its own.
        let name = payload.tool_name.as_deref().unwrap_or_default();
        let parts = name.rsplit_once('-').filter(|(_, tool)| tool.contains('_')).or(name.split_once('-'));
        if let Some((server, name)) = parts {
            payload.tool_name = Some(tool::of_server(server, name));
        }
        await_transcript(payload);
        find_message(payload);
        true
    }

    fn completion(call: &Call, payload: &Payload) -> Completion {
        let said = result(payload);
        match (&call.action, shell(said)) {
            (Action::Shell(_), Some((_, Some(end)))) => end,
            (Action::Shell(_), started) => {
                Completion { running: started.is_some(), ..wire::ended(None, said.into()) }
            }
            _ => wire::completion(call, None, said.to_owned()),
        }
    }

    fn task(payload: &Payload) -> Option<(String, Option<Completion>)> {
        shell(result(payload))
    }

    /// It reads the output for the agent, with no hook.
    fn ended_task(transcript: Option<&Path>, task: &str) -> Option<Completion> {
        let rows = rows::latest::<Value>(transcript, &["shellId: "]);
        let mut results = rows.filter_map(|row| shell(row["data"]["result"]["content"].as_str()?));
        results.find(|(id, _)| id == task)?.1
    }

    /// Its transcript has what the hooks answered, once it has been written.
    fn hands_back(prompt: &str, stop: &LastStop) -> Option<bool> {
        let last = || {
            let mut rows = rows::latest::<Value>(Some(&stop.transcript), &["agentStop"]);
            rows.find(|row| row["data"]["hookType"] == "agentStop")
        };
        wait_while(|| last().is_some_and(|row| row["type"] == "hook.start"));
        let end = last().filter(|row| row["type"] == "hook.end")?;
        let reason = end["data"]["output"]["reason"].as_str().unwrap_or_default().trim();
        Some(!reason.is_empty() && prompt.contains(reason))
    }

    fn reply(answer: &Answer) -> Value {
        let mut reply = reply::usual(&Answer { context: None, ..*answer });
        reply["additionalContext"] = json!(answer.context);
        reply
    }
}

/// It writes its transcript about every 100 ms, so when a turn ends, the last message there may be an earlier one.
fn await_transcript(payload: &Payload) {
    let now =
        payload.timestamp.as_ref().and_then(Value::as_str).filter(|_| payload.hook_event_name == "Stop");
    let (Some(now), Some(_)) = (now, &payload.transcript_path) else { return };
    wait_while(|| payload.last_row(|row| row["timestamp"].as_str()).as_deref() < Some(now));
}

/// The end of a turn comes without the message, which is in the transcript. VS Code writes the same.
pub(crate) fn find_message(payload: &mut Payload) {
    if payload.hook_event_name == "Stop" && payload.last_assistant_message.is_none() {
        payload.last_assistant_message = payload
            .last_row(|row| row["data"]["content"].as_str().filter(|_| row["type"] == "assistant.message"));
    }
}

fn result(payload: &Payload) -> &str {
    payload.tool_result["text_result_for_llm"].as_str().unwrap_or_default()
}

/// What the last line of a command's result says: its shell, and its end if it has come.
fn shell(said: &str) -> Option<(String, Option<Completion>)> {
    let (output, last) = said.trim_end().rsplit_once('\n').unwrap_or(("", said));
    let id = last.strip_prefix('<')?.split_once("shellId: ")?.1.split([' ', '>']).next()?.to_owned();
    Some((id, wire::number_after(last, "exit code ").map(|status| Completion::exited(status, output.into()))))
}
