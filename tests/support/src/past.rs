//! Sessions from before `harness` was installed.

use std::fs;

use serde_json::{Value, json};

use crate::Scene;

impl Scene {
    /// Leaves Claude Code's transcript of a session in the project, a day after the last that was left: its `prompts`,
    /// and then its shell `commands`.
    pub fn past_session(&self, id: &str, prompts: &[&str], commands: &[&str]) {
        const FOLDER: &str = "~/.claude/projects/app";
        let day = 1 + fs::read_dir(self.path(FOLDER)).map_or(0, Iterator::count);
        let prompts = prompts.iter().map(|prompt| ("user", json!(prompt)));
        let calls = commands.iter().enumerate().map(|(number, command)| {
            let call = json!({ "type": "tool_use", "id": format!("{id}-{number}"), "name": "Bash", "input": { "command": command } });
            ("assistant", json!([call]))
        });
        let row = |(second, (role, content)): (usize, (&str, Value))| {
            let (at, message) =
                (format!("2026-01-{day:02}T10:00:{second:02}Z"), json!({ "role": role, "content": content }));
            format!(
                "{}\n",
                json!({ "type": role, "sessionId": id, "cwd": self.path(""), "timestamp": at, "message": message })
            )
        };
        self.write(
            &format!("{FOLDER}/{id}.jsonl"),
            String::from_iter(prompts.chain(calls).enumerate().map(row)),
        );
    }
}
