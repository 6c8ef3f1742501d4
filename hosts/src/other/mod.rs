//! A caller that runs another host's wiring, and that we do not know. Its tools are read by any host's name for them,
//! and else by the shape of their input.

use std::env;

use base::event::{Call, Completion};

use crate::adapter::{Adapter, Spec};
use crate::tools::Tool::*;
use crate::wire::{self, Payload};

pub(crate) struct Other;

impl Adapter for Other {
    const SPEC: Spec = Spec {
        name: "other",
        title: "Another agent",
        is_run: false,
        tools: &[
            (
                "exec Execute Shell shell bash run_command execute_command",
                Shell("cwd workdir working_directory directory"),
            ),
            ("Write Create", Write("file_path path", "content")),
            ("Edit", Edit("file_path path", "old_string old_str", "new_string new_str", "replace_all")),
            ("Read read", Read("file_path path")),
        ],
        ..Spec::USUAL
    };

    fn wrote(payload: &Payload) -> bool {
        let tool = payload.tool_name.as_deref().unwrap_or_default();
        let is_strange_shell = base::text::among(tool, Self::SPEC.tools[0].0);
        payload.timestamp.is_some() || is_strange_shell || name(payload).is_some()
    }

    fn mend(payload: &mut Payload) -> bool {
        payload.workspace_root = project_variable().map(|(_, folder)| folder.into());
        true
    }

    fn completion(call: &Call, payload: &Payload) -> Completion {
        let response =
            if payload.tool_response.is_null() { &payload.tool_output } else { &payload.tool_response };
        let said = wire::text(response, "output").unwrap_or_else(|| wire::response_text(response));
        let status = ["exit_code", "exitCode"].iter().find_map(|key| wire::status(&response[key]));
        wire::completion(call, status, said)
    }
}

/// What the caller calls itself.
pub(crate) fn name(payload: &Payload) -> Option<String> {
    payload.client_type.clone().or_else(|| Some(project_variable()?.0.to_lowercase()))
}

/// Hosts that took up Claude Code's hooks set a `NAME_PROJECT_DIR` of their own beside its.
fn project_variable() -> Option<(String, String)> {
    env::vars_os().find_map(|(name, folder)| {
        let name =
            name.to_str()?.strip_suffix("_PROJECT_DIR").filter(|name| !matches!(*name, "CLAUDE" | "CI"))?;
        Some((name.to_owned(), folder.into_string().ok()?))
    })
}
