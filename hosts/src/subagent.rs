//! The file with which a project gives a host a subagent of its own.

use std::path::PathBuf;

use serde_json::json;

use crate::Host;

impl Host {
    /// The file's path from the project's root, and its text. `comment` is one line, which no model sees.
    pub fn subagent_file(
        self,
        name: &str,
        description: &str,
        prompt: &str,
        comment: &str,
    ) -> (PathBuf, String) {
        match self {
            // A JSON string is a YAML string too.
            Self::Claude => (
                format!(".claude/agents/{name}.md").into(),
                format!(
                    "---\n# {comment}\nname: {}\ndescription: {}\n---\n{prompt}",
                    json!(name),
                    json!(description)
                ),
            ),
            Self::Codex => {
                let fields =
                    [("name", name), ("description", description), ("developer_instructions", prompt)];
                let lines = fields.map(|(key, text)| format!("{key} = {}\n", toml::Value::from(text)));
                (format!(".codex/agents/{name}.toml").into(), format!("# {comment}\n{}", lines.concat()))
            }
        }
    }
}
