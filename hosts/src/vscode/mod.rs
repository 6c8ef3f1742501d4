//! The agent of VS Code's own. It runs the hooks of Copilot CLI, and so has no wiring to itself.

use base::text::among;
use base::tool;
use serde_json::{Value, json};

use crate::adapter::{Adapter, Spec};
use crate::reply::{self, Answer};
use crate::tools::Tool::*;
use crate::wire::Payload;
use crate::{Host, copilot};

pub(crate) struct VsCode;

impl Adapter for VsCode {
    const SPEC: Spec = Spec {
        name: "vscode",
        title: "VS Code",
        is_run: false,
        caveat: "It runs the hooks of Copilot CLI. No exit status is known, so the auditor goes by output.",
        hears_at: "SessionStart PreToolUse PostToolUse",
        // Its manual gives both spellings.
        tools: &[
            ("run_in_terminal runInTerminal runTerminalCommand", Shell("")),
            ("create_file createFile", Write("filePath path", "content")),
            ("replace_string_in_file replaceString", Edit("filePath", "oldString", "newString", "")),
            ("insert_edit_into_file", Edit("filePath", "code", "code", "")),
            ("apply_patch", Patch("input")),
            ("deleteFile", Delete("filePath path")),
            ("read_file readFile", Read("filePath")),
            ("grep_search", Grep("")),
            ("runSubagent", Delegate("prompt")),
        ],
        also_runs: &[Host::Copilot, Host::Claude],
        ..Spec::USUAL
    };

    fn wrote(payload: &Payload) -> bool {
        let name = payload.tool_name.as_deref().unwrap_or_default();
        let is_own_tool = Self::SPEC.tools[..4].iter().any(|(names, _)| among(name, names));
        is_own_tool || payload.camel_event_name.is_some() || payload.is_logged_in("GitHub.copilot-chat")
    }

    fn mend(payload: &mut Payload) -> bool {
        let name = payload.tool_name.as_ref().and_then(|name| name.strip_prefix("mcp_")?.split_once('_'));
        if let Some((server, name)) = name {
            payload.tool_name = Some(tool::of_server(server, name));
        }
        copilot::find_message(payload);
        true
    }

    fn reply(answer: &Answer) -> Value {
        let mut reply = reply::usual(&Answer { objection: None, ..*answer });
        if let Some(reason) = answer.objection {
            reply["hookSpecificOutput"] =
                json!({ "hookEventName": answer.event, "decision": "block", "reason": reason });
        }
        reply
    }
}
