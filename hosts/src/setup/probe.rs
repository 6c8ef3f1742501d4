//! Made-up events for the doctor to send through the hooks. A command in one is only ever judged, never run.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use super::Setup;
use super::table::hook_of;
use crate::Host;
use crate::settings::handlers::{Handler, split};

/// What a probe tells a hook.
#[derive(Debug, Clone, Copy)]
pub enum Probe<'a> {
    Start,
    Prompt,
    Command(&'a str),
    FinalMessage(&'a str),
}

/// A hook, and how its host starts it.
#[derive(Debug, Clone)]
pub struct Wired {
    pub host: Host,
    pub event: String,
    pub hook: &'static str,
    pub program: PathBuf,
    launch: Vec<String>,
}

impl Setup {
    /// Every hook of ours that the host's settings name, started just as the host would.
    pub fn as_wired(&self) -> Vec<Wired> {
        let wired = |handler: Handler| {
            let launch = match handler.definition["command"].as_str() {
                Some(line) if !self.passes_args(&handler) => {
                    ["/bin/sh", "-c", line].map(str::to_owned).into()
                }
                _ => handler.words(),
            };
            let (hook, program) = (hook_of(&handler)?, handler.program());
            Some(Wired { host: self.host, hook, program, event: handler.event, launch })
        };
        self.wired().into_iter().filter_map(wired).collect()
    }

    /// The hook that gets `probe`, from this set-up's own programs and for its own home.
    pub fn hook_for(&self, probe: Probe) -> Option<Wired> {
        let row = self.rows().find(|row| row.event == self.host.spec().spells(probe.event()))?;
        let program = self.program(row.hook);
        let launch = [program.display().to_string()].into_iter().chain(self.arguments(&row)).collect();
        Some(Wired { host: self.host, event: row.event.into(), hook: row.hook, program, launch })
    }

    /// The words that the host really runs.
    pub(super) fn words_run(&self, handler: &Handler) -> Vec<String> {
        let line = handler.definition["command"].as_str().unwrap_or_default();
        if self.passes_args(handler) { handler.words() } else { split(line) }
    }

    fn passes_args(&self, handler: &Handler) -> bool {
        self.takes_args() && handler.definition["args"].is_array()
    }
}

impl Probe<'_> {
    fn event(self) -> &'static str {
        match self {
            Self::Start => "SessionStart",
            Self::Prompt => "UserPromptSubmit",
            Self::Command(_) => "PreToolUse",
            Self::FinalMessage(_) => "Stop",
        }
    }
}

impl Wired {
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.launch[0]);
        command.args(&self.launch[1..]);
        command
    }

    /// A payload of this hook's event in `project`, harmless unless `probe` says more. The hook writes to
    /// `data` instead of the home.
    pub fn payload(&self, probe: Option<Probe>, project: &Path, data: &Path) -> String {
        let (command, message) = match probe {
            Some(Probe::Command(command)) => (command, ""),
            Some(Probe::FinalMessage(message)) => ("true", message),
            _ => ("true", "Hello."),
        };
        let payload = json!({
            "harness_probe": data.to_string_lossy(),
            "hook_event_name": self.event,
            "session_id": "doctor",
            "cwd": project.to_string_lossy(),
            "source": "startup",
            "prompt": "Hello.",
            "submitted_prompt": "Hello.",
            "tool_name": "Bash",
            "tool_use_id": "doctor",
            "tool_input": { "command": command },
            "last_assistant_message": message,
        });
        payload.to_string()
    }

    /// Why a hook's `reply` refuses the call or sends the message back, if it does.
    pub fn refusal(reply: &str) -> Option<String> {
        let reply: Value = serde_json::from_str(reply).ok()?;
        let specific = &reply["hookSpecificOutput"];
        let is_denied = specific["permissionDecision"] == "deny";
        let denied = specific["permissionDecisionReason"].as_str().filter(|_| is_denied);
        let mut others =
            ["reason", "agent_message", "followup_message"].iter().filter_map(|key| reply[key].as_str());
        denied.or(others.next()).map(str::to_owned)
    }
}
