//! Cursor.

use std::path::{Path, PathBuf};

use base::event::{Action, Call, Completion};
use base::layout::HostProgram;
use base::tool;
use serde_json::{Value, json};

use crate::Host;
use crate::adapter::{Adapter, RuleFormat, Spec, Wiring};
use crate::caller::UNNAMED;
use crate::objection::LastStop;
use crate::reply::Answer;
use crate::settings::Format::Json;
use crate::tools::Tool::*;
use crate::wire::{self, Payload, text};

pub(crate) struct Cursor;

impl Adapter for Cursor {
    const SPEC: Spec = Spec {
        name: "cursor",
        title: "Cursor",
        program: HostProgram { package: "/cursor-agent/", ..HostProgram::named("cursor-agent", "cursor") },
        is_run: false,
        folder: ".cursor",
        settings: &[("hooks.json", Json)],
        project_settings: &[(".cursor/hooks.json", Json)],
        instructions: "AGENTS.md .cursorrules",
        events: "SessionStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure Message Stop SessionEnd",
        renamed: &[
            ("SessionStart", "sessionStart"),
            ("UserPromptSubmit", "beforeSubmitPrompt"),
            ("PreToolUse", "preToolUse"),
            ("PostToolUse", "postToolUse"),
            ("PostToolUseFailure", "postToolUseFailure"),
            (wire::MESSAGE, "afterAgentResponse"),
            ("Stop", "stop"),
            ("SessionEnd", "sessionEnd"),
        ],
        hears_at: "SessionStart PostToolUse",
        tools: &[
            ("Shell", Shell("working_directory cwd")),
            ("Write", Write("file_path path", "content contents")),
            ("Write StrReplace", Edit("file_path path", "old_string", "new_string", "replace_all")),
            ("Delete", Delete("file_path path")),
            ("Read", Read("file_path path")),
            ("Grep", Grep("file_path path")),
            ("Task", Delegate("prompt")),
        ],
        wiring: Wiring::Flat,
        also_runs: &[Host::Claude],
        servers: ("mcp.json", Json),
        ..Spec::USUAL
    };

    fn wrote(payload: &Payload) -> bool {
        payload.cursor_version.is_some() || !payload.workspace_roots.is_empty()
    }

    fn mend(payload: &mut Payload) -> bool {
        payload.session_id = payload.conversation_id.take().or(payload.session_id.take());
        payload.workspace_root = payload.workspace_roots.first().cloned();
        payload.last_assistant_message = payload.text.take().or(payload.last_assistant_message.take());
        payload.stop_hook_active = payload.loop_count.map(|count| count > 0);
        payload.error = payload.error_message.take();
        if let Some(name) = payload.tool_name.as_ref().and_then(|name| name.strip_prefix("MCP:")) {
            payload.tool_name = Some(tool::of_server(UNNAMED, name));
        }
        payload.failure_type != "permission_denied"
    }

    fn completion(call: &Call, payload: &Payload) -> Completion {
        let said = wire::response_text(&payload.tool_output);
        let fields: Value = serde_json::from_str(&said).unwrap_or_else(|_| payload.tool_output.clone());
        let streams: Vec<_> =
            ["output", "stdout", "stderr"].iter().filter_map(|key| text(&fields, key)).collect();
        match &call.action {
            Action::Shell(_) if !streams.is_empty() || fields["exitCode"].is_number() => {
                wire::ended(wire::status(&fields["exitCode"]), streams.join("\n"))
            }
            _ => wire::completion(call, None, said),
        }
    }

    fn hands_back(_prompt: &str, _stop: &LastStop) -> Option<bool> {
        None
    }

    fn rule_places(_folder: &Path, root: &Path) -> Vec<(PathBuf, RuleFormat)> {
        vec![(root.join(".cursor/rules"), RuleFormat::Mdc), (root.join(".cursorrules"), RuleFormat::Plain)]
    }

    fn reply(answer: &Answer) -> Value {
        json!({
            "permission": answer.denial.map(|_| "deny"),
            "agent_message": answer.denial,
            "user_message": answer.denial,
            "followup_message": answer.objection,
            "additional_context": answer.context,
        })
    }
}
