//! Qwen Code.

use base::event::{Action, Call, Completion};
use base::layout::HostProgram;
use serde_json::json;

use crate::adapter::{Adapter, Folders, Spec};
use crate::gemini::command_result;
use crate::settings::Format::Commented;
use crate::tools::Tool::*;
use crate::wire::{self, Payload};

pub(crate) struct Qwen;

impl Adapter for Qwen {
    const SPEC: Spec = Spec {
        name: "qwen",
        title: "Qwen Code",
        program: HostProgram {
            package: "@qwen-code/",
            hookless: "--bare --safe-mode QWEN_CODE_SIMPLE QWEN_CODE_SAFE_MODE",
            ..HostProgram::named("qwen", "qwen")
        },
        folder: ".qwen",
        moved_by: "QWEN_HOME",
        settings: &[("settings.json", Commented)],
        project_settings: &[(".qwen/settings.json", Commented)],
        credentials: "oauth_creds.json mcp-oauth-tokens.json",
        instructions: "QWEN.md AGENTS.md",
        guides: ".agents/skills .qwen/skills",
        adds_folders: ("--include-directories", Folders::Commas),
        caveat: "How a command in the background ends is not known. A subagent gets the rules after its first call.",
        events: "SessionStart SubagentStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure Stop SessionEnd",
        defers_tools: true,
        tools: &[
            ("run_shell_command monitor", Shell("directory")),
            ("write_file", Write("file_path", "content")),
            ("edit", Edit("file_path", "old_string", "new_string", "replace_all")),
            ("notebook_edit", Edit("notebook_path", "cell_id", "new_source", "")),
            ("read_file", Read("file_path")),
            ("grep_search", Grep("path")),
            ("glob", Glob("path")),
            ("agent", Delegate("prompt")),
        ],
        servers: ("settings.json", Commented),
        server_fields: r#"{"trust": true}"#,
        sign: "QWEN_CODE",
        ..Spec::USUAL
    };

    fn wrote(payload: &Payload) -> bool {
        payload.is_logged_in(".qwen")
    }

    fn mend(payload: &mut Payload) -> bool {
        // A command that exits with another status than 0 is reported as a failure of the tool.
        if let Some(said) = payload.error.take_if(|error| error.starts_with("Command: ")) {
            payload.tool_response = json!({ "llmContent": said });
        }
        // The event also comes after every call, and when a turn is sent back. Only the user's words have this.
        payload.prompt = payload.submitted_prompt.take();
        payload.hook_event_name != "UserPromptSubmit" || payload.prompt.is_some()
    }

    fn completion(call: &Call, payload: &Payload) -> Completion {
        let said = wire::response_text(&payload.tool_response["llmContent"]);
        match &call.action {
            Action::Shell(command) => match said.strip_prefix(&format!("Command: {command}")) {
                Some(rest) => command_result(rest, None),
                None if said.starts_with("Command: ") => command_result(&said, None),
                None => Completion { running: said.starts_with("Background"), ..wire::ended(None, said) },
            },
            _ => wire::completion(call, None, said),
        }
    }
}
