//! Codex's payloads, as events.

use std::path::PathBuf;

use anyhow::{Context, Result};
use base::event::{Action, Call, Completion, Moment, Prompt};
use base::{Event, Outcome, patch};
use serde_json::Value;

use super::rollout;
use crate::wire::{Payload, response_text, text};

/// How the prompts start that `codex exec review` writes. Nothing else in their payload tells them from typing.
const REVIEW_PROMPTS: &[&str] = &[
    "Review the current code changes (staged, ",
    "Review the code changes against the base branch '",
    "Review the code changes introduced by commit ",
];

pub(crate) fn event(mut payload: Payload) -> Result<Option<Event>> {
    let moment = match payload.hook_event_name.as_str() {
        "PreToolUse" => Moment::BeforeCall(payload_call(&mut payload)?),
        "PostToolUse" => {
            let call = payload_call(&mut payload)?;
            let completion = completion(&call, &payload);
            Moment::AfterCall(call, completion)
        }
        "UserPromptSubmit" => {
            let text = payload.prompt.take().unwrap_or_default();
            let generated = REVIEW_PROMPTS.iter().any(|opening| text.starts_with(opening));
            Moment::Prompt(Prompt { text, generated, finished: Vec::new() })
        }
        _ => match payload.common_moment() {
            Some(moment) => moment,
            None => return Ok(None),
        },
    };
    let started_in = payload.workspace_cwd.take().or_else(own_folder);
    payload.into_event(moment, started_in).map(Some)
}

fn completion(call: &Call, payload: &Payload) -> Completion {
    let shown = || response_text(&payload.tool_response);
    if !matches!(call.action, Action::Shell(_)) {
        // Only commands get here after failing.
        return Completion { outcome: Outcome::Succeeded, output: shown(), ..Completion::default() };
    }
    // The payload has no status, and only the last chunk of a long command's output.
    let recorded = rollout::ended(payload.transcript_path.as_deref(), std::slice::from_ref(&call.id)).pop();
    let end = recorded.map(|(_, end)| end).unwrap_or_default();
    if end.output.is_empty() { Completion { output: shown(), ..end } } else { end }
}

/// A command's `workdir` becomes the payload's `cwd`, but the hook itself starts in the session's folder.
/// That is believed only below the user's home, where a hook run by hand from elsewhere does not pass for it.
fn own_folder() -> Option<PathBuf> {
    let (folder, home) = (std::env::current_dir().ok()?, std::env::home_dir()?);
    folder.parent()?.starts_with(home).then_some(folder)
}

fn payload_call(payload: &mut Payload) -> Result<Call> {
    let tool = payload.tool_name.take().context("the payload has no `tool_name`")?;
    let call = call(payload.tool_use_id.take().unwrap_or_default(), tool, payload.tool_input.take());
    Ok(Call { parent: payload.parent_tool_use_id.take(), ..call })
}

pub(crate) fn call(id: String, tool: String, input: Value) -> Call {
    let action = match tool.as_str() {
        "Bash" => text(&input, "command").map(Action::Shell),
        "apply_patch" => input["command"].as_str().map(|text| Action::Files(patch::parse(text))),
        name if name.ends_with("spawn_agent") || name.ends_with("send_input") => {
            text(&input, "message").map(Action::Delegate)
        }
        _ => None,
    };
    Call { id, parent: None, tool, action: action.unwrap_or(Action::Other(input)) }
}
