//! Chat Completions and Gemini's API, as much of them as the other hosts need. A step is already in the host's terms.

use serde_json::{Value, json};

use super::model::{Api, Step};

pub(super) const CHAT: Api =
    Api { conversation: "messages", is_models: |item| item["role"] == "assistant", events: chat };
pub(super) const GEMINI: Api =
    Api { conversation: "contents", is_models: |item| item["role"] == "model", events: gemini };

fn chat(step: &Step, request: &Value, id: usize) -> Vec<Value> {
    let (message, ending) = match step {
        Step::Say(text) => (json!({ "role": "assistant", "content": text }), "stop"),
        Step::Call(name, input) => {
            let function = json!({ "name": name, "arguments": input.to_string() });
            let call =
                json!({ "index": 0, "id": format!("call_{id}"), "type": "function", "function": function });
            (json!({ "role": "assistant", "tool_calls": [call] }), "tool_calls")
        }
        step => panic!("{step:?} is not in this host's terms"),
    };
    let chunk = |choice: Value| {
        json!({
            "id": format!("chat_{id}"), "object": "chat.completion.chunk", "created": 1, "model": request["model"],
            "choices": [choice], "usage": { "prompt_tokens": 100, "completion_tokens": 5, "total_tokens": 105 },
        })
    };
    vec![
        chunk(json!({ "index": 0, "delta": message, "finish_reason": null })),
        chunk(json!({ "index": 0, "delta": {}, "finish_reason": ending })),
    ]
}

fn gemini(step: &Step, _request: &Value, _id: usize) -> Vec<Value> {
    let part = match step {
        Step::Say(text) => json!({ "text": text }),
        Step::Call(name, input) => json!({ "functionCall": { "name": name, "args": input } }),
        step => panic!("{step:?} is not in this host's terms"),
    };
    vec![json!({
        "candidates": [{ "content": { "role": "model", "parts": [part] }, "finishReason": "STOP" }],
        "usageMetadata": { "promptTokenCount": 100, "candidatesTokenCount": 5, "totalTokenCount": 105 },
    })]
}
