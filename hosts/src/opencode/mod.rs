//! OpenCode. It has no hooks of this kind, so a plugin of ours starts them, and writes their payloads.

use base::event::{Call, Completion};
use base::layout::HostProgram;

use crate::adapter::{Adapter, Spec, Wiring};
use crate::settings::Format::Json;
use crate::tools::Tool::*;
use crate::wire::{self, Payload};

pub(crate) struct OpenCode;

impl Adapter for OpenCode {
    const SPEC: Spec = Spec {
        name: "opencode",
        title: "OpenCode",
        program: HostProgram {
            hookless: "--pure OPENCODE_PURE",
            ..HostProgram::named("opencode", "opencode")
        },
        folder: ".config/opencode",
        moved_by: "OPENCODE_CONFIG_DIR",
        settings: &[("harness.json", Json)],
        instructions: "AGENTS.md CLAUDE.md",
        events: "SessionStart SubagentStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure Stop SessionEnd",
        hears_at: "SessionStart SubagentStart UserPromptSubmit PostToolUse",
        tools: &[
            ("bash", Shell("workdir")),
            ("write", Write("filePath", "content")),
            ("edit", Edit("filePath", "oldString", "newString", "replaceAll")),
            ("apply_patch patch", Patch("patchText")),
            ("read", Read("filePath")),
            ("grep", Grep("path")),
            ("glob", Glob("path")),
            ("task", Delegate("prompt")),
        ],
        wiring: Wiring::Plugin("plugins/harness.ts", include_str!("plugin.ts")),
        servers: ("harness.json", Json),
        sign: "OPENCODE_PID",
        signs_hooks: true,
        ..Spec::USUAL
    };

    fn completion(call: &Call, payload: &Payload) -> Completion {
        let response = &payload.tool_response;
        let said = wire::text(response, "output").unwrap_or_else(|| wire::response_text(response));
        wire::completion(call, wire::status(&response["exit"]), said)
    }
}
