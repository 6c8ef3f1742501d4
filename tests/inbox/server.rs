//! What every session pays for, and the protocol's edges.

use serde_json::json;
use support::{Output, Scene, binary};

use crate::question;

#[test]
fn the_tools_stay_within_their_budget_and_each_says_when_to_use_it() {
    let [welcome, list] = Scene::bare().mcp("tools/list", json!({}));
    let (tools, bytes) = (list["result"]["tools"].as_array().unwrap(), list.to_string().len());
    assert!(tools.len() <= 8 && bytes <= 8_000, "{} tools in {bytes} bytes", tools.len());
    let instructions = welcome["result"]["instructions"].as_str().unwrap();
    assert!(instructions.len() <= 2_000, "Claude Code cuts what is longer");
    for tool in tools {
        assert!(instructions.contains(&format!("- {}: ", tool["name"].as_str().unwrap())));
        assert!(tool["description"].as_str().unwrap().len() > 20 && tool["inputSchema"]["type"] == "object");
    }
}

#[test]
fn an_unknown_tool_or_argument_is_named() {
    let scene = Scene::bare();
    let [_, reply] = scene.mcp("tools/call", json!({ "name": "approve" }));
    assert!(reply["error"]["message"].as_str().unwrap().contains("decision_ask"), "{reply}");
    let said = scene.tool("decision_ask", question("Which?", json!({ "why": "x" }))).unwrap();
    assert!(said.contains("Ignored: why.") && said.contains("context"), "{said}");
}

#[test]
fn a_broken_line_does_not_end_the_server() {
    let scene = Scene::bare();
    let input = "not json\n{\"jsonrpc\":\"2.0\",\"id\":7,\"method\":\"ping\"}\n";
    let output = Output::of(&mut scene.command(binary("harness-mcp")), input);
    assert!(output.stdout.contains("\"id\":7"), "{output:?}");
}

#[test]
fn a_broken_database_is_an_error_that_names_it() {
    let scene = Scene::bare();
    scene.write("~/.harness/data/ledger.db", "not a database, but long enough");
    assert!(scene.tool("decision_status", json!({})).unwrap_err().contains("ledger.db"));
}
