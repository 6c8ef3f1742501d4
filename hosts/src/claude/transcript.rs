//! The rows of a Claude Code transcript, as events.

use std::path::{Path, PathBuf};

use base::Time;
use base::event::{Action, Call, Completion, Moment, Start};
use serde::Deserialize;
use serde_json::Value;

use super::{background, payload};
use crate::transcript::SoFar;
use crate::wire::{self, response_text, text};
use crate::{json, rows};

/// How the result of a call that never ran starts.
pub(super) const REFUSALS: &[&str] = &[
    "PreToolUse:",
    "Hook PreToolUse:",
    "<tool_use_error>",
    "Permission to use ",
    "Permission for this ",
    "Claude requested permissions",
    "The user doesn't want to",
];
/// What the model is told of a command that was left running.
const BACKGROUNDED: &[&str] = &["Command running in background with ID: ", "moved to the background (ID: "];
const INTERRUPTION: &str = "[Request interrupted by user";
/// How the rows start that a built-in command or a `!` command leaves. No hook hears of them.
const LOCAL: &[&str] = &["<local-command-", "<bash-input>", "<bash-stdout>"];
/// How the ids start of the subagents that the host runs for itself, whose words are no answer to anyone.
const HOUSEKEEPERS: &[&str] = &["acompact", "aprompt_suggestion"];

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Row {
    #[serde(rename = "type")]
    kind: String,
    subtype: Option<String>,
    timestamp: Option<Time>,
    session_id: Option<String>,
    agent_id: Option<String>,
    prompt_id: Option<String>,
    cwd: Option<PathBuf>,
    is_sidechain: bool,
    is_meta: bool,
    is_compact_summary: bool,
    is_api_error_message: bool,
    forked_from: Value,
    origin: Value,
    message: Value,
    attachment: Value,
    tool_use_result: Value,
    permission_decision: Value,
}

pub(crate) fn read(row: &[u8], so_far: &mut SoFar) -> Option<()> {
    let mut row: Row = json::decode(row).ok()?;
    let tell: fn(Row, &mut SoFar) = match (row.kind.as_str(), row.subtype.as_deref()) {
        ("user", _) => user,
        ("assistant", _) => assistant,
        ("attachment", _) if row.attachment["type"] == "queued_command" => queued,
        ("system", Some("stop_hook_summary" | "turn_duration")) => |_, so_far| so_far.end_turn(),
        _ => return None,
    };
    let now = &mut so_far.now;
    now.at = row.timestamp.unwrap_or(now.at);
    now.agent = row.agent_id.take().or_else(|| row.is_sidechain.then(|| "sidechain".to_owned()));
    now.turn = row.prompt_id.take().or(now.turn.take());
    if let Some(session) = row.session_id.take() {
        now.session = session;
    }
    if let Some(cwd) = row.cwd.take() {
        now.cwd = cwd;
    }
    // A transcript that opens on a summary carries on a conversation that is recorded elsewhere.
    let is_fork = row.is_compact_summary || !row.forked_from.is_null();
    so_far.start(if is_fork { Start::Fork } else { Start::Fresh });
    tell(row, so_far);
    Some(())
}

fn assistant(mut row: Row, so_far: &mut SoFar) {
    let housekeeper = so_far.now.agent.as_deref().is_some_and(|agent| starts_with_any(agent, HOUSEKEEPERS));
    if housekeeper || row.is_api_error_message || row.message["model"] == "<synthetic>" {
        return;
    }
    let goes_on = row.message["stop_reason"] == "tool_use";
    let blocks = match row.message.get_mut("content").map(Value::take) {
        Some(Value::Array(blocks)) => blocks,
        Some(Value::String(words)) => return so_far.say(words),
        _ => return,
    };
    for mut block in blocks {
        if block["type"] == "tool_use"
            && let (Some(id), Some(tool)) = (text(&block, "id"), text(&block, "name"))
        {
            so_far.begin_call(payload::call(id, tool, block["input"].take()), so_far.now.cwd.clone());
        } else if let Some(words) = text(&block, "text").filter(|_| !goes_on) {
            so_far.say(words);
        }
    }
}

fn user(row: Row, so_far: &mut SoFar) {
    let content = &row.message["content"];
    let blocks = content.as_array().into_iter().flatten();
    let results: Vec<_> = blocks.filter_map(|block| Some((block["tool_use_id"].as_str()?, block))).collect();
    for (id, block) in &results {
        if let Some(task) = text(&row.tool_use_result, "backgroundTaskId") {
            so_far.follow(id, task);
        }
        so_far.end_call(id, |call| completion(call, block, &row));
    }
    if let Some((task, end)) = background::task_output(&row.tool_use_result["task"]) {
        so_far.end_call(&task, |_| Some(end));
    }
    if !results.is_empty() {
        return;
    }
    let words = response_text(content);
    if words.starts_with(INTERRUPTION) {
        so_far.go_on();
        return so_far.tell(Moment::Interrupt { prompts_off: false });
    }
    so_far.end_turn();
    if row.is_compact_summary {
        so_far.tell(Moment::SessionStart(Start::Compact));
    } else if words.starts_with("Stop hook feedback") {
        so_far.sent_back = true;
    } else if !row.is_meta && !starts_with_any(&words, LOCAL) {
        so_far.sent_back = false;
        prompt(words, &row.origin, so_far);
    }
}

/// A prompt that arrived in the middle of a turn.
fn queued(row: Row, so_far: &mut SoFar) {
    prompt(response_text(&row.attachment["prompt"]), &row.attachment["origin"], so_far);
}

fn prompt(words: String, origin: &Value, so_far: &mut SoFar) {
    let mut prompt = payload::prompt(words);
    prompt.generated |=
        so_far.now.agent.is_some() || origin["kind"].as_str().is_some_and(|kind| kind != "human");
    so_far.tell(Moment::Prompt(prompt));
}

fn completion(call: &Call, block: &Value, row: &Row) -> Option<Completion> {
    let shown = response_text(&block["content"]);
    if block["is_error"] == true {
        let rejected = row.permission_decision["decision"].as_str().is_some_and(|answer| answer != "accept");
        let interrupted = shown.contains(INTERRUPTION);
        return (!rejected && !starts_with_any(&shown, REFUSALS)).then(|| wire::failure(shown, interrupted));
    }
    Some(match call.action {
        // A subagent's rows may hold only what the model was shown.
        Action::Shell(_) if !row.tool_use_result.is_object() => {
            let running = call.tool == "Monitor" || BACKGROUNDED.iter().any(|note| shown.contains(note));
            Completion { running, ..wire::ended((!running).then_some(0), shown) }
        }
        _ if row.tool_use_result.is_null() => payload::success(call, &block["content"]),
        _ => payload::success(call, &row.tool_use_result),
    })
}

/// The folders that the user added with `/add-dir`, of which no hook hears. A subagent has its parent's.
pub(crate) fn added_folders(transcript: &Path) -> Vec<PathBuf> {
    const ADDED: &str = " as a working directory";
    let session = transcript.ancestors().find(|folder| folder.ends_with("subagents")).and_then(Path::parent);
    let file = session.map_or(transcript.to_owned(), |session| session.with_extension("jsonl"));
    let folder = |row: Value| {
        let is_hosts = row["isSidechain"] != true && row["type"] != "assistant";
        let said = row["message"]["content"].as_str().or(row["content"].as_str()).filter(|_| is_hosts)?;
        let (bold, _) = said.strip_prefix("<local-command-stdout>Added ")?.split_once(ADDED)?;
        Some(bold.trim_start_matches("\x1b[1m").trim_end_matches("\x1b[22m").into())
    };
    rows::all(&file, &[ADDED]).into_iter().flatten().filter_map(folder).collect()
}

fn starts_with_any(text: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| text.starts_with(start))
}
