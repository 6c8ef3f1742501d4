//! The payload as the hosts send it. Fields come and go between versions, so all are optional.

use std::path::PathBuf;

use anyhow::{Context, Result};
use base::event::{Action, Call, Completion, Moment, Prompt, Start, TurnEnd};
use base::{Event, Outcome};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::{Host, rows, tools};

/// An event of our own naming: the agent has written a message, which may be the last of its turn.
pub(crate) const MESSAGE: &str = "Message";

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Payload {
    pub hook_event_name: String,
    pub session_id: Option<String>,
    pub agent_id: Option<String>,
    pub agent_type: Option<String>,
    pub cwd: Option<PathBuf>,
    pub workspace_cwd: Option<PathBuf>,
    pub transcript_path: Option<PathBuf>,
    pub agent_transcript_path: Option<PathBuf>,
    pub prompt_id: Option<String>,
    pub turn_id: Option<String>,
    pub permission_mode: Option<String>,
    pub source: Option<String>,
    #[serde(deserialize_with = "any_text")]
    pub prompt: Option<String>,
    pub file_path: Option<PathBuf>,
    pub tool_name: Option<String>,
    pub tool_use_id: Option<String>,
    pub parent_tool_use_id: Option<String>,
    pub tool_input: Value,
    pub tool_response: Value,
    pub tool_calls: Value,
    #[serde(deserialize_with = "any_text")]
    pub error: Option<String>,
    pub is_interrupt: Option<bool>,
    pub last_assistant_message: Option<String>,
    pub stop_hook_active: Option<bool>,
    /// Ours, and out of the agent's reach: it controls only `tool_input`.
    pub harness_probe: Option<PathBuf>,
    /// From a plugin of ours.
    pub harness_draft: bool,

    // Each of these is one host's or two, and its adapter says what it means.
    pub timestamp: Option<Value>,
    pub client_type: Option<String>,
    pub conversation_id: Option<String>,
    pub cursor_version: Option<IgnoredAny>,
    pub error_message: Option<String>,
    pub failure_type: Value,
    pub loop_count: Option<u32>,
    pub mcp_context: Value,
    pub parent_agent_id: Option<String>,
    pub prompt_response: Option<String>,
    pub reason: Value,
    pub submitted_prompt: Option<String>,
    pub text: Option<String>,
    pub tool_output: Value,
    pub tool_result: Value,
    pub workspace_roots: Vec<PathBuf>,
    #[serde(rename = "subagentId")]
    pub subagent_id: Option<String>,
    #[serde(rename = "subagentType")]
    pub subagent_type: Option<IgnoredAny>,
    #[serde(rename = "workspaceRoot")]
    pub workspace_root: Option<PathBuf>,
    #[serde(rename = "hookEventName")]
    pub camel_event_name: Option<String>,
    #[serde(rename = "sessionId")]
    pub camel_session_id: Option<String>,
    #[serde(rename = "lastAssistantMessage")]
    pub camel_message: Option<String>,
    #[serde(rename = "stopHookActive")]
    pub camel_again: Option<bool>,
}

fn any_text<'de, D: serde::Deserializer<'de>>(from: D) -> Result<Option<String>, D::Error> {
    Ok(Option::deserialize(from)?.as_ref().map(response_text))
}

/// Reads a payload by the host's spec, once its adapter has mended it. `None` is an event that means nothing to `harness`.
pub(crate) fn event(host: Host, mut payload: Payload) -> Result<Option<Event>> {
    if !adapter!(host, mend(&mut payload)) {
        return Ok(None);
    }
    payload.cwd = payload.cwd.take().filter(|cwd| cwd.is_absolute()).or(payload.workspace_root.clone());
    let started_in = adapter!(host, started_in(&payload));
    let Some(moment) = payload.moment(host)? else { return Ok(None) };
    Ok(Some(Event {
        at: chrono::Utc::now(),
        session: payload.session_id.or(payload.camel_session_id).unwrap_or_else(|| "unknown".to_owned()),
        agent: payload.agent_id,
        cwd: payload.cwd.or_else(|| std::env::current_dir().ok()).context("the payload has no `cwd`")?,
        started_in,
        transcript: payload.agent_transcript_path.or(payload.transcript_path),
        turn: payload.prompt_id.or(payload.turn_id),
        moment,
    }))
}

impl Payload {
    /// Whether its transcript is somewhere in a folder of this name.
    pub fn is_logged_in(&self, folder: &str) -> bool {
        self.transcript_path.iter().flatten().any(|part| part == folder)
    }

    /// The text that `pick` finds in the latest row of the transcript that has any.
    pub fn last_row(&self, pick: impl Fn(&Value) -> Option<&str>) -> Option<String> {
        rows::latest(self.transcript_path.as_deref(), &[""]).find_map(|row| pick(&row).map(str::to_owned))
    }

    fn moment(&mut self, host: Host) -> Result<Option<Moment>> {
        if let Some(moment) = adapter!(host, own_moment(self)) {
            return Ok(Some(moment));
        }
        Ok(Some(match self.hook_event_name.as_str() {
            "SessionStart" => Moment::SessionStart(match self.source.as_deref() {
                Some("clear") => Start::Clear,
                Some("resume") => Start::Resume,
                Some("fork") => Start::Fork,
                Some("compact") => Start::Compact,
                _ => Start::Fresh,
            }),
            "SubagentStart" => Moment::SubagentStart,
            "UserPromptSubmit" => {
                let text = self.prompt.take().unwrap_or_default();
                let generated = host.spec().own_prompts.iter().any(|opening| text.starts_with(opening));
                Moment::Prompt(Prompt { text, generated, finished: Vec::new() })
            }
            "PreToolUse" | "PreSkillShellCommand" => Moment::BeforeCall(self.call(host)?),
            "PostToolUse" | "PostToolUseFailure" => {
                let call = self.call(host)?;
                let completion = match self.error.take() {
                    Some(error) => failure(error, self.is_interrupt == Some(true)),
                    None => adapter!(host, completion(&call, self)),
                };
                Moment::AfterCall(call, completion)
            }
            "Stop" | "SubagentStop" | MESSAGE => {
                let message = self.last_assistant_message.take().or(self.camel_message.take());
                // Compaction ends as a subagent with an empty type, whose message is the summary.
                let compaction =
                    self.hook_event_name == "SubagentStop" && self.agent_type.as_deref() == Some("");
                let again = self.stop_hook_active.or(self.camel_again) == Some(true);
                Moment::TurnEnd(TurnEnd { message: message.filter(|_| !compaction), again })
            }
            "Interrupt" => Moment::Interrupt {
                prompts_off: self.permission_mode.as_deref() == Some("bypassPermissions"),
            },
            "SessionEnd" => Moment::SessionEnd,
            _ => return Ok(None),
        }))
    }

    /// Takes the call out, and moves `cwd` to where it runs.
    fn call(&mut self, host: Host) -> Result<Call> {
        let name = self.tool_name.take().context("the payload has no `tool_name`")?;
        let id = self.tool_use_id.take().unwrap_or_default();
        let Some((call, folder)) = tools::read(host, &name, &self.tool_input) else {
            return Ok(adapter!(host, call(id, name, self)));
        };
        if let Some((cwd, folder)) = self.cwd.as_mut().zip(folder) {
            *cwd = base::paths::normalize(&cwd.join(folder));
        }
        Ok(Call { id, ..call })
    }
}

pub(crate) fn succeeded(output: String) -> Completion {
    Completion { outcome: Outcome::Succeeded, output, ..Completion::default() }
}

pub(crate) fn failed(output: String) -> Completion {
    Completion { outcome: Outcome::Failed, output, ..Completion::default() }
}

/// A call that the host reports as failed, with this `error`.
pub(crate) fn failure(error: String, interrupted: bool) -> Completion {
    let (first, rest) = error.split_once('\n').unwrap_or((&error, ""));
    match first.strip_prefix("Exit code ").and_then(|status| status.trim().parse().ok()) {
        _ if interrupted => Completion { output: error, interrupted, ..Completion::default() },
        Some(status) => Completion::exited(status, rest.to_owned()),
        None => failed(error),
    }
}

/// A command that is no longer running. Without a status its outcome is unknown.
pub(crate) fn ended(status: Option<i32>, output: String) -> Completion {
    match status {
        Some(status) => Completion::exited(status, output),
        None => Completion { output, ..Completion::default() },
    }
}

/// A call that the host does not report as failed. For a command, only its `status` says more.
pub(crate) fn completion(call: &Call, status: Option<i32>, output: String) -> Completion {
    match call.action {
        Action::Shell(_) => ended(status, output),
        // Their responses repeat the file, which has no place in a receipt.
        Action::Files(_) | Action::Read(_) => succeeded(String::new()),
        _ => succeeded(output),
    }
}

pub(crate) fn status(number: &Value) -> Option<i32> {
    number.as_i64()?.try_into().ok()
}

/// The number that follows `label` in a host's prose.
pub(crate) fn number_after(text: &str, label: &str) -> Option<i32> {
    text.split_once(label)?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

/// A string field of a tool's input or response.
pub(crate) fn text(value: &Value, key: &str) -> Option<String> {
    value[key].as_str().map(str::to_owned)
}

/// What a tool with no format of its own answered: a string, MCP content blocks, or any other JSON.
pub(crate) fn response_text(response: &Value) -> String {
    match response {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(blocks) => {
            blocks.iter().filter_map(|block| block["text"].as_str()).collect::<Vec<_>>().join("\n")
        }
        _ => response.get("content").map_or_else(|| response.to_string(), response_text),
    }
}
