//! Looking things up in a rollout, Codex's transcript and the only place where it gives a command's status.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use base::event::{Action, Call, Completion, Moment};
use base::{Event, Time, paths};
use serde::Deserialize;
use serde_json::Value;
use walkdir::WalkDir;

use crate::wire::{self, response_text, text};
use crate::{json, rows};

#[derive(Deserialize)]
pub(crate) struct Row {
    pub timestamp: Option<Time>,
    #[serde(rename = "type")]
    pub kind: String,
    pub payload: Value,
}

impl Row {
    /// The record of a command that has ended, if this row is one.
    fn execution(&self) -> Option<&Value> {
        let item = &self.payload["item"];
        let completed = self.kind == "event_msg" && self.payload["type"] == "item_completed";
        (completed && item["type"] == "CommandExecution").then_some(item)
    }
}

/// The ends of those of `calls` that have one on record.
pub(crate) fn ended(rollout: Option<&Path>, calls: &[String]) -> Vec<(String, Completion)> {
    let mut waiting: Vec<&String> = calls.iter().filter(|id| !id.is_empty()).collect();
    let mut ended = Vec::new();
    let mut rows = rows::backwards(rollout);
    while !waiting.is_empty()
        && let Some(row) = rows.next()
    {
        let Some(row) = rows::decode_if::<Row>(&row, &waiting) else { continue };
        if let Some(item) = row.execution()
            && let Some(index) = waiting.iter().position(|id| item["id"] == **id)
        {
            let id = waiting.swap_remove(index);
            ended.extend(completion(item).map(|end| (id.clone(), end)));
        } else if row.payload["type"] == "function_call" {
            // Nothing about a call lies before the request for it.
            waiting.retain(|id| row.payload["call_id"] != **id);
        }
    }
    ended.reverse();
    ended
}

/// The commands that have ended since the last turn that reached its end. One left running then may have ended
/// before this turn began.
pub(crate) fn commands_of_turn(event: &Event) -> Vec<Event> {
    let mut before_turn = false;
    let rows = rows::latest::<Row>(event.transcript.as_deref(), &["\"CommandExecution\"", "\"task_"])
        .take_while(|row| {
            before_turn |= row.payload["type"] == "task_started";
            !(before_turn && row.payload["type"] == "task_complete")
        });
    let ends = rows.filter_map(|row| {
        let item = row.execution()?;
        Some(Event {
            at: row.timestamp.unwrap_or(event.at),
            cwd: folder(item).unwrap_or_else(|| event.cwd.clone()),
            moment: Moment::AfterCall(shell_call(text(item, "id")?, &item["command"])?, completion(item)?),
            ..event.clone()
        })
    });
    let mut ends: Vec<_> = ends.collect();
    ends.reverse();
    ends
}

/// How the command in a `CommandExecution` item ended, or `None` if it was refused.
pub(super) fn completion(item: &Value) -> Option<Completion> {
    // A command that Codex killed has -1, which is no status of its own.
    let status = wire::status(&item["exit_code"]).filter(|code| *code >= 0);
    let end = wire::ended(status, response_text(&item["aggregated_output"]));
    (item["status"] != "declined").then(|| Completion { interrupted: item["exit_code"] == -1, ..end })
}

/// The call that hooks see for a command, given as a line or as the arguments that run it.
pub(super) fn shell_call(id: String, command: &Value) -> Option<Call> {
    let words: Vec<_> = command.as_array().into_iter().flatten().filter_map(Value::as_str).collect();
    let line = match words[..] {
        [] => command.as_str()?.to_owned(),
        [_, "-c" | "-lc", line] => line.to_owned(),
        _ => shlex::try_join(words).ok()?,
    };
    Some(Call { id, parent: None, tool: "Bash".to_owned(), action: Action::Shell(line) })
}

/// Where an item's command ran, which is given as a `file:` URL or a path.
pub(super) fn folder(item: &Value) -> Option<PathBuf> {
    let cwd = item["cwd"].as_str()?;
    let Some(encoded) = cwd.strip_prefix("file://") else { return Some(cwd.into()) };
    Some(OsStr::from_bytes(&percent_encoding::percent_decode_str(encoded).collect::<Vec<_>>()).into())
}

/// The payload of its first row, the `session_meta`.
pub(super) fn meta(rollout: &Path) -> Option<Value> {
    json::decode::<Row>(&rows::forwards(rollout).ok()?.next()?).ok().map(|row| row.payload)
}

/// The session and the subagent that a `session_meta` payload describes.
pub(super) fn speaker(meta: &Value) -> Option<(String, Option<String>)> {
    let thread = text(meta, "id").or_else(|| text(meta, "session_id"))?;
    let parent = || text(&meta["source"]["subagent"]["thread_spawn"], "parent_thread_id");
    Some(match text(meta, "session_id").or_else(parent) {
        Some(session) if session != thread => (session, Some(thread)),
        _ => (thread, None),
    })
}

/// The rollouts of a session's subagents. They are filed by date like any other, so none sorts before its day.
pub(crate) fn children(rollout: &Path) -> Vec<PathBuf> {
    let speaker_of = |path: &Path| speaker(&meta(path)?);
    let (Some((session, None)), Some(day)) = (speaker_of(rollout), rollout.parent()) else {
        return Vec::new();
    };
    let top = day.ancestors().take(4).find(|folder| paths::name(folder) == "sessions").unwrap_or(day);
    let later = WalkDir::new(top).max_depth(4).sort_by_file_name().into_iter();
    let later = later.filter_entry(|entry| day.starts_with(entry.path()) || entry.path() > day);
    let files = later.flatten().map(walkdir::DirEntry::into_path);
    files
        .filter(|path| path.extension().is_some_and(|extension| extension == "jsonl"))
        .filter(|path| speaker_of(path).is_some_and(|(root, agent)| root == session && agent.is_some()))
        .collect()
}
