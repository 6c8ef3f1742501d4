//! The Responses API, as much of it as Codex needs.

use serde_json::{Value, json};

use super::model::{Api, Step};

/// The newest model that Codex gives plain tools.
pub(super) const PLAIN_MODEL: &str = "gpt-5.5";
/// A model that calls every tool from JavaScript.
pub(super) const CODE_MODEL: &str = "gpt-6.3-astra";

pub(super) const API: Api = Api { conversation: "input", is_models, events };

fn is_models(item: &Value) -> bool {
    item["role"] == "assistant" || item["type"].as_str().is_some_and(|kind| kind.ends_with("_call"))
}

fn events(step: &Step, request: &Value, id: usize) -> Vec<Value> {
    let call = |tool: &str, input: &Value| call(tool, input, request["model"] == CODE_MODEL, id);
    let item = match step {
        Step::Say(text) => json!({
            "type": "message",
            "id": format!("msg_{id}"),
            "role": "assistant",
            "phase": "final_answer",
            "content": [{ "type": "output_text", "text": text }],
        }),
        Step::Shell(command) => call("exec_command", &json!({ "cmd": command })),
        Step::Overflow => call("exec_command", &json!({ "cmd": "true" })),
        Step::Write(path, content) => {
            let body: String = content.lines().map(|line| format!("+{line}\n")).collect();
            let patch = format!("*** Begin Patch\n*** Add File: {}\n{body}*** End Patch\n", path.display());
            call("apply_patch", &json!(patch))
        }
        Step::Call(tool, input) => call(tool, input),
        Step::Cue(_) | Step::Await(_) => unreachable!("it is no response"),
    };
    let input = step.tokens(1000);
    let usage = json!({ "input_tokens": input, "output_tokens": 50, "total_tokens": input + 50 });
    vec![
        json!({ "type": "response.created", "response": { "id": format!("resp_{id}") } }),
        json!({ "type": "response.output_item.done", "item": item }),
        json!({ "type": "response.completed", "response": { "id": format!("resp_{id}"), "usage": usage } }),
    ]
}

fn call(tool: &str, input: &Value, code_mode: bool, id: usize) -> Value {
    // The tools for subagents stay outside the script.
    let mut item = if code_mode && !tool.starts_with("collaboration__") {
        json!({ "type": "custom_tool_call", "name": "exec", "input": format!("text(await tools.{tool}({input}));") })
    } else if input.is_string() {
        json!({ "type": "custom_tool_call", "name": tool, "input": input })
    } else {
        let (namespace, name) =
            tool.rsplit_once("__").map_or((None, tool), |(server, name)| (Some(server), name));
        json!({ "type": "function_call", "namespace": namespace, "name": name, "arguments": input.to_string() })
    };
    item["call_id"] = json!(format!("call_{id}"));
    item
}
