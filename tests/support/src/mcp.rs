//! Calls to the built MCP server, joined to a session the way each host does it.

use serde_json::{Value, json};

use crate::{Agent, Output, Scene};

/// What a tool said, or its error.
pub type ToolResult = Result<String, String>;

impl Scene {
    /// Starts a server in the project, shakes hands, and returns the replies to that and to one request.
    #[track_caller]
    pub fn mcp(&self, method: &str, params: Value) -> [Value; 2] {
        let client = json!({ "name": "test", "version": "1" });
        let hello = json!({ "protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client });
        let requests = [
            json!({ "jsonrpc": "2.0", "id": 1, "method": "initialize", "params": hello }),
            json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }),
            json!({ "jsonrpc": "2.0", "id": 2, "method": method, "params": params }),
        ];
        let input = requests.map(|request| format!("{request}\n")).concat();
        let said = Output::of(&mut self.command(self.programs.join("harness-mcp")), input).success();
        let replies: Vec<Value> = said.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
        replies.try_into().unwrap()
    }

    /// Calls a tool from no session.
    #[track_caller]
    pub fn tool(&self, name: &str, arguments: Value) -> ToolResult {
        self.tool_with(name, arguments, json!({}))
    }

    #[track_caller]
    fn tool_with(&self, name: &str, arguments: Value, meta: Value) -> ToolResult {
        let [_, reply] =
            self.mcp("tools/call", json!({ "name": name, "arguments": arguments, "_meta": meta }));
        let words =
            reply["result"]["content"][0]["text"].as_str().unwrap_or_else(|| panic!("{reply}")).to_owned();
        if reply["result"]["isError"] == true { Err(words) } else { Ok(words) }
    }
}

impl Agent<'_> {
    /// Calls a tool from this session. Any news that the guard hands over first is dropped.
    #[track_caller]
    pub fn tool(&self, name: &str, arguments: Value) -> ToolResult {
        let id = crate::agent::fresh_id("call");
        let call = json!({ "tool_name": format!("mcp__harness__{name}"), "tool_input": arguments, "tool_use_id": id });
        if let Some(refusal) = self.send("guard", "PreToolUse", call).refusal() {
            return Err(refusal.to_owned());
        }
        let meta = match self.host {
            "claude" => json!({ "claudecode/toolUseId": id }),
            _ => json!({ "sessionId": self.session }),
        };
        self.scene.tool_with(name, arguments, meta)
    }
}
