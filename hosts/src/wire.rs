//! The payload as both hosts send it. Fields come and go between versions, so nearly all are optional.

use std::path::PathBuf;

use anyhow::{Context, Result};
use base::Event;
use base::event::{Completion, Moment, Start, TurnEnd};
use serde::Deserialize;
use serde_json::Value;

#[derive(Debug, Deserialize)]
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
    pub prompt: Option<String>,
    pub file_path: Option<PathBuf>,
    pub tool_name: Option<String>,
    pub tool_use_id: Option<String>,
    pub parent_tool_use_id: Option<String>,
    #[serde(default)]
    pub tool_input: Value,
    #[serde(default)]
    pub tool_response: Value,
    #[serde(default)]
    pub tool_calls: Value,
    pub error: Option<String>,
    pub is_interrupt: Option<bool>,
    pub last_assistant_message: Option<String>,
    pub stop_hook_active: Option<bool>,
    /// Ours, and out of the agent's reach: it controls only `tool_input`.
    pub harness_probe: Option<PathBuf>,
}

impl Payload {
    /// The moments that both hosts describe alike.
    pub fn common_moment(&mut self) -> Option<Moment> {
        Some(match self.hook_event_name.as_str() {
            "SessionStart" => Moment::SessionStart(match self.source.as_deref() {
                Some("clear") => Start::Clear,
                Some("resume") => Start::Resume,
                Some("fork") => Start::Fork,
                Some("compact") => Start::Compact,
                _ => Start::Fresh,
            }),
            "SubagentStart" => Moment::SubagentStart,
            "Stop" | "SubagentStop" => {
                // Compaction ends as a subagent with an empty type, whose message is the summary.
                let compaction =
                    self.hook_event_name == "SubagentStop" && self.agent_type.as_deref() == Some("");
                Moment::TurnEnd(TurnEnd {
                    message: self.last_assistant_message.take().filter(|_| !compaction),
                    again: self.stop_hook_active == Some(true),
                })
            }
            "Interrupt" => Moment::Interrupt {
                prompts_off: self.permission_mode.as_deref() == Some("bypassPermissions"),
            },
            "SessionEnd" => Moment::SessionEnd,
            _ => return None,
        })
    }

    pub fn into_event(self, moment: Moment, started_in: Option<PathBuf>) -> Result<Event> {
        Ok(Event {
            at: chrono::Utc::now(),
            session: self.session_id.unwrap_or_else(|| "unknown".to_owned()),
            agent: self.agent_id,
            cwd: self.cwd.or_else(|| std::env::current_dir().ok()).context("the payload has no `cwd`")?,
            started_in,
            transcript: self.agent_transcript_path.or(self.transcript_path),
            turn: self.prompt_id.or(self.turn_id),
            moment,
        })
    }
}

/// A command that is no longer running. Without a status its outcome is unknown.
pub(crate) fn ended(status: Option<i32>, output: String) -> Completion {
    match status {
        Some(status) => Completion::exited(status, output),
        None => Completion { output, ..Completion::default() },
    }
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
