//! Claude Code's payloads, as events.

use std::path::{Path, PathBuf};

use base::effect::{Change, Replacement};
use base::event::{Action, Batched, Call, Completion, FileOp, Moment, Prompt};
use serde_json::Value;

use super::background;
use super::transcript::REFUSALS;
use crate::rows;
use crate::settings::handlers::items;
use crate::wire::{self, Payload, response_text, text};

/// How prompts start when the host or another agent wrote them.
const WRAPPERS: &[&str] =
    &[background::NOTIFICATION, "<agent-message", "<cross-session-message", "<teammate-message"];

pub(super) fn own_moment(payload: &mut Payload) -> Option<Moment> {
    Some(match payload.hook_event_name.as_str() {
        "PostToolBatch" => {
            Moment::AfterBatch(items(&payload.tool_calls).iter().filter_map(batched).collect())
        }
        "UserPromptSubmit" => Moment::Prompt(prompt(payload.prompt.take().unwrap_or_default())),
        "ConfigChange" => Moment::ConfigChange(payload.file_path.take()),
        _ => return None,
    })
}

pub(crate) fn call(id: String, tool: String, input: Value) -> Call {
    Call { id, parent: None, action: action(&tool, &input).unwrap_or(Action::Other(input)), tool }
}

/// What `ExitWorktree` does to the work tree that the session is in, and to the branch that was made with it.
const REMOVE_WORKTREE: &str = r#"git worktree remove "$(git rev-parse --show-toplevel)""#;
const DISCARD_WORKTREE: &str = r#"tree=$(git rev-parse --show-toplevel); git worktree remove --force "$tree"; git branch -D "worktree-${tree##*/}""#;

fn action(tool: &str, input: &Value) -> Option<Action> {
    let path = |key| text(input, key).map(PathBuf::from);
    let write = |key, change| Some(Action::Files(vec![FileOp::Write { path: path(key)?, change }]));
    match tool {
        "Bash" | "Monitor" => text(input, "command").map(Action::Shell),
        "PowerShell" => {
            text(input, "command").map(|line| Action::Shell(format!("pwsh -c {}", base::text::quote(&line))))
        }
        "Write" => write("file_path", Change::Rewrite(text(input, "content"))),
        "Edit" => write("file_path", Change::Edit(replacement(input).into_iter().collect())),
        "MultiEdit" => {
            write("file_path", Change::Edit(items(&input["edits"]).iter().filter_map(replacement).collect()))
        }
        "NotebookEdit" => {
            let cell = text(input, "new_source").map(|new| Replacement { new, ..Replacement::default() });
            write("notebook_path", Change::Edit(cell.into_iter().collect()))
        }
        "ExitWorktree" if input["action"] == "remove" => {
            let line = if input["discard_changes"] == true { DISCARD_WORKTREE } else { REMOVE_WORKTREE };
            Some(Action::AsIf(line.to_owned()))
        }
        "Read" => path("file_path").map(Action::Read),
        "Grep" | "Glob" => Some(Action::Search { pattern: text(input, "pattern")?, path: path("path") }),
        "Agent" | "Task" | "CronCreate" | "ScheduleWakeup" => text(input, "prompt").map(Action::Delegate),
        "SendMessage" => Some(Action::Delegate(response_text(&input["message"]))),
        "TeamCreate" => Some(Action::Delegate(response_text(&input["description"]))),
        _ => None,
    }
}

fn replacement(edit: &Value) -> Option<Replacement> {
    Some(Replacement {
        old: text(edit, "old_string")?,
        new: text(edit, "new_string")?,
        everywhere: edit["replace_all"] == true,
    })
}

/// A call that the host reports as a success, which for a command need not mean that it exited 0.
pub(crate) fn success(call: &Call, response: &Value) -> Completion {
    match &call.action {
        Action::Shell(_) => command_result(response),
        // This is where a command in the background prints.
        Action::Read(file) if file.extension().is_some_and(|ending| ending == "output") => {
            wire::succeeded(text(&response["file"], "content").unwrap_or_default())
        }
        Action::Other(_) if let Some(output) = response["task"]["output"].as_str() => {
            wire::succeeded(format!("{output}\nexit code {}", response["task"]["exitCode"]))
        }
        // Their responses repeat the file, which has no place in a receipt.
        Action::Files(_) | Action::Read(_) => wire::succeeded(String::new()),
        _ => wire::succeeded(response_text(response)),
    }
}

fn command_result(response: &Value) -> Completion {
    let streams = ["stdout", "stderr"].map(|key| response[key].as_str().unwrap_or_default());
    let shown = || streams.into_iter().filter(|stream| !stream.is_empty()).collect::<Vec<_>>().join("\n");
    // Only the start of a long output is in the response, and a summary comes at the end.
    let saved = response["persistedOutputPath"].as_str().and_then(|file| rows::output_ends(Path::new(file)));
    let output = saved.unwrap_or_else(shown);
    let has = |key: &str| !response[key].is_null();
    let running = has("backgroundTaskId") || has("taskId");
    let completion = if running || response["interrupted"] == true || !has("stdout") {
        Completion { output, running, interrupted: response["interrupted"] == true, ..Completion::default() }
    } else {
        // Exit 1 from a line that ends in `grep`, `diff` or `test` arrives as a success with a gloss.
        Completion::exited(i32::from(has("returnCodeInterpretation") || has("exitMeaning")), output)
    };
    let changed = response["bashEditDiff"]["changedFiles"].as_array().into_iter().flatten();
    Completion { changed: changed.filter_map(Value::as_str).map(PathBuf::from).collect(), ..completion }
}

fn batched(entry: &Value) -> Option<Batched> {
    let response = entry["tool_response"].as_str().unwrap_or_default();
    Some(Batched {
        call: call(text(entry, "tool_use_id")?, text(entry, "tool_name")?, entry["tool_input"].clone()),
        refused: REFUSALS.iter().any(|refusal| response.starts_with(refusal)),
    })
}

pub(crate) fn prompt(text: String) -> Prompt {
    let generated = WRAPPERS.iter().any(|wrapper| text.trim_start().starts_with(wrapper));
    Prompt { finished: background::announced(&text), text, generated }
}

/// A command that the user typed comes with its name and its arguments in tags.
pub(super) fn typed_command(prompt: &str) -> Option<String> {
    let tagged = |tag: &str| prompt.split_once(&format!("<{tag}>"))?.1.split('<').next();
    let name = tagged("command-name").filter(|_| prompt.trim_start().starts_with("<command-"))?;
    Some(format!("{name} {}", tagged("command-args").unwrap_or_default()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_typed_command_is_its_name_and_its_arguments() {
        let tags = "<command-message>ship</command-message>\n<command-name>/git:push</command-name>\n<command-args>main</command-args>";
        assert_eq!(typed_command(tags).as_deref(), Some("/git:push main"));
        assert_eq!(typed_command(&format!("What is this? {tags}")), None);
    }
}
