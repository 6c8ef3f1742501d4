//! A session that leaves something in every part of the home.

use serde_json::json;

use crate::Agent;

impl Agent<'_> {
    /// Works for a while in a lived-in scene, with `word` in every text. Nothing is run.
    pub fn busy_day(&self, word: &str) {
        let rule = "---\ndescription: Mind the linter\nwhen: {command: [make lint]}\n---\nRead its output.\n";
        self.scene.write("~/.harness/policies/rules/lint.md", rule);
        let quote =
            format!("Always {0}a {0}b {0}c {0}d", self.session.chars().rev().take(4).collect::<String>());
        self.prompt(&format!("{quote}. Look into {word} today."));
        self.bash(&format!("make lint NAME={word}"));
        self.ran(&format!("cargo test {word}"), 1, &format!("error: {word} failed"));
        assert!(self.bash(&format!("rm -rf notes # {word}")).refusal().is_some());
        self.bash(&format!("echo {word} > notes/ideas.md"));
        self.write("src/new.rs", word);
        let post = format!("curl -sS http://shop.test/orders -d item={word}");
        let call = json!({ "tool_name": "Bash", "tool_input": { "command": post }, "tool_use_id": "post" });
        self.send("guard", "PreToolUse", call.clone());
        let mut failed = call;
        failed["error"] = json!("Exit code 52\ncurl: (52) Empty reply from server");
        self.send("record", "PostToolUseFailure", failed);

        let question = json!({
            "question": format!("Rename {word} now?"), "options": ["yes", "no"], "default": "no",
            "impact": "publishes", "expires_in": "2d",
        });
        self.tool("decision_ask", question).unwrap();
        self.tool("session_focus", json!({ "focus": format!("Fixing {word}") })).unwrap();
        self.tool("rule_capture", json!({ "rule": format!("{quote}."), "quote": quote })).unwrap();
        self.finish(&format!("All tests pass for {word}."));
    }

    /// Writes a note of this project and a handoff, both with `word` in them.
    pub fn leave_notes(&self, word: &str) {
        let note = json!({
            "op": "add", "name": format!("cluster-{}", self.session), "type": "project",
            "description": format!("The cluster is called {word}"),
            "project": self.scene.project.file_name().unwrap().to_str(),
        });
        self.tool("memory_write", note).unwrap();
        let handoff = json!({ "text": format!("## Plan (ASSUMED)\nMove {word}"), "not_observed": "Staging" });
        self.tool("handoff_write", handoff).unwrap();
        self.tool("memory_search", json!({ "query": "cluster" })).unwrap();
    }
}
