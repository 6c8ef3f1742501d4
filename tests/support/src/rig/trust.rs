//! Trusting hooks the way that Codex's own interface does when a person says yes.

use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use serde_json::{Map, Value, json};

use super::Rig;

impl Rig<'_> {
    /// Has Codex trust every hook that it lists for the project.
    pub fn trust_hooks(&self) {
        let mut command = self.command("codex");
        let mut server =
            command.arg("app-server").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut input = server.stdin.take().unwrap();
        let mut lines = BufReader::new(server.stdout.take().unwrap()).lines();
        let mut ask = |method: &str, params: Value| {
            writeln!(input, "{}", json!({ "id": method, "method": method, "params": params })).unwrap();
            let mut replies =
                lines.by_ref().map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
            let reply = replies.find(|reply| reply["id"] == method).unwrap();
            reply.get("result").unwrap_or_else(|| panic!("{reply}")).clone()
        };

        ask("initialize", json!({ "clientInfo": { "name": "rig", "version": "0" } }));
        let listed = ask("hooks/list", json!({ "cwds": [self.scene.project] }));
        let trust = |hook: &Value| {
            (hook["key"].as_str().unwrap().to_owned(), json!({ "trusted_hash": hook["currentHash"] }))
        };
        let state: Map<_, _> = listed["data"][0]["hooks"].as_array().unwrap().iter().map(trust).collect();
        assert!(!state.is_empty(), "Codex lists no hooks: {listed}");
        let edit = json!({ "keyPath": "hooks.state", "value": state, "mergeStrategy": "upsert" });
        ask("config/batchWrite", json!({ "edits": [edit] }));
        drop(input);
        server.wait().unwrap();
    }
}
