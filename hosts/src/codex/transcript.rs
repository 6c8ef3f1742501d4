//! The rows of a Codex rollout, as events. A current rollout has an item for each finished call; an older one
//! has only the model's requests and what it was told in return.

use std::collections::HashMap;

use base::effect::Change;
use base::event::{Action, Call, Completion, FileOp, Moment, Prompt, Start};
use base::paths;
use serde_json::{Value, json};

use super::rollout::{self, Row};
use crate::json;
use crate::transcript::SoFar;
use crate::wire::{self, response_text, text};

#[derive(Default)]
pub(crate) struct RolloutReader {
    /// The commands that outlived their wait, by process: the call's id and its output so far.
    running: HashMap<i32, (String, String)>,
    /// The process that each unanswered poll asks about, by the poll's id.
    polls: HashMap<String, i32>,
    /// The latest message was a summary for compaction.
    compacted: bool,
}

impl RolloutReader {
    pub fn read(&mut self, row: &[u8], so_far: &mut SoFar) -> Option<()> {
        let Row { timestamp, kind, payload } = json::decode(row).ok()?;
        so_far.now.at = timestamp.unwrap_or(so_far.now.at);
        so_far.now.turn = text(&payload, "turn_id").or(so_far.now.turn.take());
        match (kind.as_str(), payload["type"].as_str().unwrap_or_default()) {
            // A fork repeats its parent's after its own.
            ("session_meta", _) if so_far.now.started_in.is_none() => {
                (so_far.now.session, so_far.now.agent) = rollout::speaker(&payload)?;
                so_far.now.cwd = rollout::folder(&payload)?;
                so_far.start(if payload["forked_from_id"].is_null() { Start::Fresh } else { Start::Fork });
            }
            ("turn_context", _) => so_far.now.cwd = rollout::folder(&payload)?,
            ("compacted", _) => {
                self.compacted = true;
                so_far.go_on();
                so_far.tell(Moment::SessionStart(Start::Compact));
            }
            ("event_msg", "item_completed") => self.item(&payload["item"], so_far)?,
            ("event_msg", "user_message") => prompt(text(&payload, "message")?, so_far),
            ("event_msg", "agent_message") => self.say(text(&payload, "message")?, &payload, so_far),
            ("event_msg", "task_complete") => {
                if let Some(words) = text(&payload, "last_agent_message").filter(|_| !self.compacted) {
                    so_far.say(words);
                }
                so_far.end_turn();
            }
            ("event_msg", "turn_aborted") => {
                so_far.go_on();
                so_far.tell(Moment::Interrupt { prompts_off: false });
            }
            ("response_item", "function_call" | "custom_tool_call" | "local_shell_call") => {
                self.request(&payload, so_far)?;
            }
            ("response_item", "function_call_output" | "custom_tool_call_output") => {
                self.answer(text(&payload, "call_id")?, &response_text(&payload["output"]), so_far);
            }
            _ => {}
        }
        Some(())
    }

    fn say(&mut self, words: String, message: &Value, so_far: &mut SoFar) {
        self.compacted = false;
        if message["phase"] != "commentary" {
            so_far.say(words);
        }
    }

    fn item(&mut self, item: &Value, so_far: &mut SoFar) -> Option<()> {
        match item["type"].as_str()? {
            "UserMessage" => prompt(response_text(&item["content"]), so_far),
            "AgentMessage" => self.say(response_text(&item["content"]), item, so_far),
            "HookPrompt" => {
                so_far.end_turn();
                so_far.sent_back = true;
            }
            kind => {
                let (call, end) = finished_call(kind, item)?;
                let id = call.id.clone();
                // A call from inside a script has no request of its own.
                if !so_far.is_open(&id) {
                    so_far.begin_call(call, rollout::folder(item).unwrap_or_else(|| so_far.now.cwd.clone()));
                }
                self.running.retain(|_, (call, _)| *call != id);
                so_far.end_call(&id, |_| end);
            }
        }
        Some(())
    }

    fn request(&mut self, request: &Value, so_far: &mut SoFar) -> Option<()> {
        let id = text(request, "call_id")?;
        let arguments = request["arguments"].as_str().and_then(|json| json::decode(json.as_bytes()).ok());
        let input: Value = arguments.unwrap_or_else(|| request["action"].clone());
        let cwd = paths::normalize(&so_far.now.cwd.join(input["workdir"].as_str().unwrap_or_default()));
        let call = match request["name"].as_str().unwrap_or("shell") {
            "exec_command" => rollout::shell_call(id, &input["cmd"])?,
            "shell" | "shell_command" => rollout::shell_call(id, &input["command"])?,
            "apply_patch" => {
                let patch = request.get("input").unwrap_or(&input["input"]);
                super::call(id, "apply_patch".to_owned(), json!({ "command": patch }))
            }
            "write_stdin" => {
                self.polls.insert(id, wire::status(&input["session_id"])?);
                return None;
            }
            // A script is no call: those that it makes have items.
            "exec" | "wait" => {
                so_far.go_on();
                return None;
            }
            name => {
                let server = request["namespace"].as_str().filter(|space| space.starts_with("mcp__"));
                let tool = server.map_or_else(|| name.to_owned(), |server| format!("{server}__{name}"));
                super::call(id, tool, input)
            }
        };
        so_far.begin_call(call, cwd);
        Some(())
    }

    /// What the model was told, which ends a call that no item has ended.
    fn answer(&mut self, id: String, answer: &str, so_far: &mut SoFar) {
        let polled = self.polls.remove(&id).and_then(|process| self.running.remove(&process));
        let (id, mut output) = polled.unwrap_or((id, String::new()));
        let (header, chunk) = answer.split_once("Output:\n").unwrap_or((answer, ""));
        output = base::text::clip(&(output + chunk), OUTPUT_KEPT, OUTPUT_KEPT).into_owned();
        if let Some(process) = wire::number_after(header, "Process running with session ID ") {
            self.running.insert(process, (id, output));
            return;
        }
        let status = wire::number_after(header, "Process exited with code ")
            .or_else(|| wire::number_after(header, "Exit code: "));
        so_far.end_call(&id, |call| match call.action {
            Action::Shell(_) | Action::Files(_) => {
                structured(answer).or_else(|| status.map(|status| Completion::exited(status, output)))
            }
            _ if answer.starts_with("unsupported call") || answer.contains("blocked by PreToolUse hook") => {
                None
            }
            _ => Some(wire::succeeded(answer.to_owned())),
        });
    }
}

/// How many bytes are kept from each end of the output of a command that is polled over and over.
const OUTPUT_KEPT: usize = 32 << 10;

/// The oldest form of an answer.
fn structured(answer: &str) -> Option<Completion> {
    let answer: Value = json::decode(answer.as_bytes()).ok()?;
    let status = wire::status(&answer["metadata"]["exit_code"])?;
    Some(Completion::exited(status, response_text(&answer["output"])))
}

fn prompt(text: String, so_far: &mut SoFar) {
    so_far.end_turn();
    so_far.sent_back = false;
    so_far.tell(Moment::Prompt(Prompt { text, generated: so_far.now.agent.is_some(), finished: Vec::new() }));
}

/// The call in an item, and its end unless it was refused.
fn finished_call(kind: &str, item: &Value) -> Option<(Call, Option<Completion>)> {
    let id = text(item, "id")?;
    let (call, output) = match kind {
        "CommandExecution" => {
            return Some((rollout::shell_call(id, &item["command"])?, rollout::completion(item)));
        }
        "FileChange" => {
            let ops = item["changes"].as_object()?.iter().flat_map(|(path, change)| file_ops(path, change));
            let action = Action::Files(ops.collect());
            (Call { id, parent: None, tool: "apply_patch".to_owned(), action }, &item["stdout"])
        }
        "McpToolCall" => {
            let tool = format!("mcp__{}__{}", item["server"].as_str()?, item["tool"].as_str()?);
            // A call that got no answer has an error in place of a result.
            let answer = item.pointer("/error/message").unwrap_or(&item["result"]);
            (super::call(id, tool, item["arguments"].clone()), answer)
        }
        _ => return None,
    };
    let end = if item["status"] == "failed" { wire::failed } else { wire::succeeded };
    Some((call, (item["status"] != "declined").then(|| end(response_text(output)))))
}

fn file_ops(path: &str, change: &Value) -> Vec<FileOp> {
    match change["type"].as_str() {
        Some("add") => {
            vec![FileOp::Write { path: path.into(), change: Change::Rewrite(text(change, "content")) }]
        }
        Some("delete") => vec![FileOp::Delete { path: path.into() }],
        _ => {
            // The hunks of a unified diff are those of a patch.
            let hunks = change["unified_diff"].as_str().unwrap_or_default();
            let mut ops = base::patch::parse(&format!("*** Update File: {path}\n{hunks}"));
            ops.extend(text(change, "move_path").map(|to| FileOp::Move { from: path.into(), to: to.into() }));
            ops
        }
    }
}
