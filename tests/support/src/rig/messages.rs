//! The Messages API, as much of it as Claude Code needs.

use serde_json::{Value, json};

use super::model::{Api, Step};

pub(super) const API: Api =
    Api { conversation: "messages", is_models: |item| item["role"] == "assistant", events };

fn events(step: &Step, request: &Value, id: usize) -> Vec<Value> {
    let call = |tool: &str, input: &Value| {
        let block = json!({ "type": "tool_use", "id": format!("toolu_{id}"), "name": tool, "input": {} });
        (block, json!({ "type": "input_json_delta", "partial_json": input.to_string() }), "tool_use")
    };
    let (block, delta, stop_reason) = match step {
        Step::Say(text) => {
            (json!({ "type": "text", "text": "" }), json!({ "type": "text_delta", "text": text }), "end_turn")
        }
        Step::Shell(command) => call("Bash", &json!({ "command": command })),
        Step::Overflow => call("Bash", &json!({ "command": "true" })),
        Step::Write(path, content) => call("Write", &json!({ "file_path": path, "content": content })),
        Step::Call(tool, input) => call(tool, input),
        Step::Cue(_) | Step::Await(_) => unreachable!("it is no response"),
    };
    let message = json!({
        "id": format!("msg_{id}"),
        "type": "message",
        "role": "assistant",
        "model": request["model"],
        "content": [],
        "usage": { "input_tokens": step.tokens(100), "output_tokens": 1 },
    });
    vec![
        json!({ "type": "message_start", "message": message }),
        json!({ "type": "content_block_start", "index": 0, "content_block": block }),
        json!({ "type": "content_block_delta", "index": 0, "delta": delta }),
        json!({ "type": "content_block_stop", "index": 0 }),
        json!({ "type": "message_delta", "delta": { "stop_reason": stop_reason }, "usage": { "output_tokens": 50 } }),
        json!({ "type": "message_stop" }),
    ]
}
