//! The MCP server in each host: every tool, and the decision queue's round trip.

use serde_json::{Value, json};
use support::{RealHost, Rig, Step};

use super::every_host::in_every_host;
use super::wired;

in_every_host!(each_tool_runs_without_a_prompt, an_answer_reaches_the_asker_or_else_the_next_session);

fn tool(name: &str, arguments: Value) -> Step {
    Step::Call(format!("mcp__harness__{name}"), arguments)
}

fn ask(question: &str) -> Step {
    let options = ["Postgres", "SQLite"];
    let arguments = json!({ "question": question, "options": options, "default": "SQLite", "impact": "reversible", "expires_in": "4h" });
    tool("decision_ask", arguments)
}

/// The host's own permissions are on, and nobody is there to answer a prompt.
fn each_tool_runs_without_a_prompt(rig: &Rig, host: RealHost) {
    let note =
        json!({ "op": "add", "name": "otter", "type": "project", "description": "Staging is called otter" });
    let change =
        json!({ "path": "identity/work.md", "content": "I write Rust.\n", "reason": "It is missing." });
    let (steps, results): (Vec<_>, Vec<_>) = [
        (tool("memory_write", note), "otter"),
        (tool("memory_search", json!({ "query": "What is staging called?" })), "Staging is called otter"),
        (tool("propose", change), "Proposed as p1"),
        (ask("Which database?"), "d2 open"),
        (tool("decision_status", json!({ "id": "d2", "action": "withdraw" })), "d2 withdrawn"),
        (
            tool("rule_capture", json!({ "rule": "Finish each task", "quote": "Carry out task" })),
            "Captured as c3",
        ),
        (tool("decision_status", json!({ "id": "d9" })), "call with no arguments"),
    ]
    .into_iter()
    .unzip();
    let mut session = rig.command(if host == RealHost::Claude { "claude" } else { "codex" });
    match host {
        RealHost::Claude => session.args(["--print", "--permission-mode", "default"]),
        RealHost::Codex => {
            session.args(["exec", "--sandbox", "read-only", "--dangerously-bypass-hook-trust"])
        }
        RealHost::CodexCodeMode => {
            session = rig.headless(host);
            session.arg("--dangerously-bypass-hook-trust")
        }
    };

    let heard = rig.drive(&mut session, steps);

    for (step, result) in results.iter().enumerate() {
        assert!(heard[step + 1].contains(result), "{result}: {:#?}", &heard[1..]);
    }
    let joined = "SELECT count(*) FROM items JOIN sessions ON sessions.id = items.session";
    assert_eq!(rig.scene.stored::<u32>(joined), [3]);
}

fn an_answer_reaches_the_asker_or_else_the_next_session(rig: &Rig, host: RealHost) {
    let times =
        |heard: &[String], answer| heard.concat().matches(&format!("The user answered: {answer}")).count();
    let heard = std::thread::scope(|scope| {
        // The person, at another terminal.
        scope.spawn(|| {
            rig.model.await_cue("asked");
            rig.harness(&["answer", "d1", "Postgres"]).success();
            rig.model.cue("answered");
        });
        let asks = [ask("Which database?"), ask("Which cache?"), Step::Cue("asked")];
        rig.run(host, [asks, [Step::Await("answered"), Step::shell("pwd"), Step::shell("ls")]].concat())
    });
    assert_eq!(times(&heard, "Postgres"), 1, "{:#?}", &heard[1..]);

    rig.harness(&["answer", "d2", "SQLite"]).success();
    let other = if host == RealHost::Claude { RealHost::Codex } else { RealHost::Claude };
    let next = [other, host].map(|host| rig.run(host, [Step::shell("ls")]));
    assert_eq!(next.map(|heard| (times(&heard, "Postgres"), times(&heard, "SQLite"))), [(0, 1), (0, 0)]);
}
