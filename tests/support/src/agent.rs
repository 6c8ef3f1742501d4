//! A stand-in for a host: it sends payloads to the hooks, and runs nothing.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value, json};

use crate::{Output, Scene, in_process};

/// One session.
#[derive(Debug)]
pub struct Agent<'a> {
    pub scene: &'a Scene,
    /// `claude` or `codex`.
    pub host: &'static str,
    pub session: String,
}

/// A hook's reply, or `null` if it was silent.
#[derive(Debug, Clone, PartialEq)]
pub struct Answer(pub Value);

pub(crate) fn fresh_id(kind: &str) -> String {
    static NEXT: AtomicUsize = AtomicUsize::new(0);
    format!("{kind}-{}", NEXT.fetch_add(1, Ordering::Relaxed))
}

/// The tool with which `host` writes a whole file, and its input.
pub fn write_call(host: &str, path: &Path, content: &str) -> (&'static str, Value) {
    if host == "claude" {
        return ("Write", json!({ "file_path": path, "content": content }));
    }
    let body: String = content.lines().map(|line| format!("+{line}\n")).collect();
    let patch = format!("*** Begin Patch\n*** Add File: {}\n{body}*** End Patch\n", path.display());
    ("apply_patch", json!({ "command": patch }))
}

/// The event with which Claude Code reports a finished command, and its fields.
pub fn command_report(command: &str, exit: i32, output: &str) -> (&'static str, Value) {
    let mut fields = json!({ "tool_name": "Bash", "tool_input": { "command": command } });
    if exit == 0 {
        fields["tool_response"] = json!({ "stdout": output, "stderr": "", "interrupted": false });
        return ("PostToolUse", fields);
    }
    fields["error"] = json!(format!("Exit code {exit}\n{output}"));
    ("PostToolUseFailure", fields)
}

impl<'a> Agent<'a> {
    /// A session that no hook has heard of yet.
    pub fn unannounced(scene: &'a Scene, host: &'static str) -> Self {
        Self { scene, host, session: fresh_id("session") }
    }

    /// A Claude Code session that has started.
    pub fn claude(scene: &'a Scene) -> Self {
        let agent = Self::unannounced(scene, "claude");
        agent.start("startup");
        agent
    }

    /// A Codex session that has started.
    pub fn codex(scene: &'a Scene) -> Self {
        let agent = Self::unannounced(scene, "codex");
        agent.start("startup");
        agent
    }

    /// The payload of `event`, with `fields` added or replaced.
    pub fn payload(&self, event: &str, fields: Value) -> Value {
        let mut payload = json!({
            "hook_event_name": event,
            "session_id": self.session,
            "cwd": self.scene.project,
            "tool_use_id": fresh_id("call"),
        });
        payload.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        payload
    }

    /// Sends `event` to `harness-<hook>`, which must exit 0.
    #[track_caller]
    pub fn send(&self, hook: &str, event: &str, fields: Value) -> Answer {
        let payload = self.payload(event, fields).to_string();
        let reply = if self.scene.scratch.is_none() {
            in_process::reply(hook, self.host, &payload)
        } else {
            let mut command = self.scene.command(self.scene.programs.join(format!("harness-{hook}")));
            Output::of(command.args(["--host", self.host]), payload).success()
        };
        Answer(if reply.is_empty() { Value::Null } else { serde_json::from_str(&reply).unwrap() })
    }

    pub fn start(&self, source: &str) -> Answer {
        self.send("context", "SessionStart", json!({ "source": source }))
    }

    pub fn prompt(&self, text: &str) -> Answer {
        self.send("context", "UserPromptSubmit", json!({ "prompt": text }))
    }

    /// Asks the guard about any tool.
    pub fn before(&self, tool: &str, input: Value) -> Answer {
        self.send("guard", "PreToolUse", json!({ "tool_name": tool, "tool_input": input }))
    }

    /// Asks the guard about a command.
    pub fn bash(&self, command: &str) -> Answer {
        self.before("Bash", json!({ "command": command }))
    }

    /// Asks the guard about writing a whole file, with this host's tool for that.
    pub fn write(&self, path: &str, content: &str) -> Answer {
        let (tool, input) = self.file_tool(path, content);
        self.before(tool, input)
    }

    fn file_tool(&self, path: &str, content: &str) -> (&'static str, Value) {
        write_call(self.host, &self.scene.path(path), content)
    }

    /// A whole call, with `effect` between its two hooks. Returns the guard's answer if it refuses, else the recorder's.
    pub fn call(&self, tool: &str, input: Value, effect: impl FnOnce()) -> Answer {
        let mut fields = json!({ "tool_name": tool, "tool_input": input, "tool_use_id": fresh_id("call") });
        let answer = self.send("guard", "PreToolUse", fields.clone());
        if answer.refusal().is_some() {
            return answer;
        }
        effect();
        fields["tool_response"] = if self.host == "claude" { json!({ "stdout": "" }) } else { json!("") };
        self.send("record", "PostToolUse", fields)
    }

    /// A whole call of `command`, which is not run: the test's own `script` stands for what it does.
    pub fn does(&self, command: &str, script: &str) -> Answer {
        self.call("Bash", json!({ "command": command }), || drop(self.scene.sh(script)))
    }

    /// A whole call that writes a file.
    #[track_caller]
    pub fn writes(&self, path: &str, content: &str) {
        let (tool, input) = self.file_tool(path, content);
        assert_eq!(self.call(tool, input, || self.scene.write(path, content)).refusal(), None);
    }

    /// Reports a finished command the way Claude Code does.
    pub fn ran(&self, command: &str, exit: i32, output: &str) -> Answer {
        let (event, fields) = command_report(command, exit, output);
        self.send("record", event, fields)
    }

    /// Ends the turn with this message.
    pub fn finish(&self, message: &str) -> Answer {
        self.send("stop", "Stop", json!({ "last_assistant_message": message, "stop_hook_active": false }))
    }
}

impl Answer {
    pub fn is_silent(&self) -> bool {
        self.0.is_null()
    }

    /// Why the call was denied or the message sent back, if it was.
    pub fn refusal(&self) -> Option<&str> {
        let specific = &self.0["hookSpecificOutput"];
        let denied = specific["permissionDecisionReason"]
            .as_str()
            .filter(|_| specific["permissionDecision"] == "deny");
        denied.or(self.0["reason"].as_str().filter(|_| self.0["decision"] == "block"))
    }

    /// The code that a denial gives for `harness allow`.
    #[track_caller]
    pub fn code(&self) -> String {
        let (_, rest) = self.refusal().expect("the call was not denied").rsplit_once(" allow ").unwrap();
        rest.split('`').next().unwrap().to_owned()
    }

    /// What the agent is told.
    pub fn context(&self) -> &str {
        self.0["hookSpecificOutput"]["additionalContext"].as_str().unwrap_or_default()
    }

    /// What the user is told.
    pub fn notice(&self) -> &str {
        self.0["systemMessage"].as_str().unwrap_or_default()
    }
}
