//! How a command that Claude Code left running came to an end.

use std::collections::HashMap;
use std::path::Path;

use base::event::Completion;
use serde_json::Value;

use crate::{rows, wire};

pub(crate) const NOTIFICATION: &str = "<task-notification>";

/// The commands whose end a prompt announces, by call id.
pub(crate) fn announced(prompt: &str) -> Vec<(String, Completion)> {
    let Some(notes) = prompt.trim_start().strip_prefix(NOTIFICATION) else { return Vec::new() };
    // A subagent's answer or a monitor's output may follow, and can say anything.
    let notes =
        ["<result>", "<event>"].iter().fold(notes, |notes, tag| notes.split(tag).next().unwrap_or(notes));
    notes.split(NOTIFICATION).filter_map(notification).collect()
}

fn notification(note: &str) -> Option<(String, Completion)> {
    let field =
        |tag| Some(note.split_once(&format!("<{tag}>"))?.1.split_once(&format!("</{tag}>"))?.0.trim());
    let (id, summary) = (field("tool-use-id")?, field("summary")?);
    // The summary quotes the command, which may itself speak of an exit code.
    let (_, ending) = summary.rsplit_once('"').unwrap_or(("", summary));
    let status = wire::number_after(ending, "exit code ");
    if status.is_none() && !summary.starts_with("Background command") {
        return None;
    }
    let output = field("output-file").and_then(|file| rows::output_ends(Path::new(file))).unwrap_or_default();
    Some((id.to_owned(), Completion { interrupted: status.is_none(), ..wire::ended(status, output) }))
}

/// The ends of `calls` that the transcript shows: in a notification, or in a task's output that the agent
/// asked for, which takes the notification's place.
pub(crate) fn ended(transcript: Option<&Path>, calls: &[String]) -> Vec<(String, Completion)> {
    let mut waiting: Vec<&String> = calls.iter().collect();
    let (mut ended, mut fetched) = (Vec::new(), HashMap::new());
    let mut rows = rows::backwards(transcript);
    while !waiting.is_empty()
        && let Some(row) = rows.next()
    {
        let wanted: Vec<_> = waiting.iter().map(|id| id.as_str()).chain(["\"exitCode\""]).collect();
        let Some(row) = rows::decode_if::<Value>(&row, &wanted) else { continue };
        let (content, result) = (&row["message"]["content"], &row["toolUseResult"]);
        fetched.extend(task_output(&result["task"]));

        let prompt =
            [content, &row["attachment"]["prompt"], &row["content"]].into_iter().find_map(Value::as_str);
        let ends = announced(prompt.unwrap_or_default()).into_iter().map(|(id, end)| (id, Some(end)));
        // Nothing about a call lies before the row that sent it to the background.
        let launch = wire::text(&content[0], "tool_use_id")
            .map(|id| (id, result["backgroundTaskId"].as_str().and_then(|task| fetched.remove(task))));
        for (id, end) in ends.chain(launch) {
            if let Some(index) = waiting.iter().position(|call| **call == id) {
                waiting.swap_remove(index);
                ended.extend(end.map(|end| (id, end)));
            }
        }
    }
    ended.reverse();
    ended
}

/// The id and the end of a finished task whose output the agent asked for.
pub(super) fn task_output(task: &Value) -> Option<(String, Completion)> {
    let status = wire::status(&task["exitCode"])?;
    Some((wire::text(task, "task_id")?, Completion::exited(status, wire::response_text(&task["output"]))))
}
