//! The other real hosts: how each is pointed at the scripted model, and what it calls its tools.

use std::path::Path;

use serde_json::{Value, json};

use super::{Rig, Step, npm};
use crate::Output;

/// In its texts, `$URL` stands for the model's address.
#[derive(Debug)]
pub struct OtherHost {
    pub name: &'static str,
    files: &'static [(&'static str, &'static str)],
    /// Where the user may have a hook of their own for the end of a turn, and its event.
    pub stop_hook: Option<(&'static str, &'static str)>,
    env: &'static str,
    /// What comes before the prompt.
    line: &'static str,
    shell: &'static str,
    /// The tool, and its keys for the path and the text.
    write: [&'static str; 3],
    /// A call to one of our server's tools.
    server: fn(&str, &Value) -> Step,
}

pub const GEMINI: OtherHost = OtherHost {
    name: "gemini",
    files: &[(
        "~/.gemini/settings.json",
        "{\n  // It takes comments.\n  \"security\": { \"auth\": { \"selectedType\": \"gemini-api-key\" } },\n  \
         \"privacy\": { \"usageStatisticsEnabled\": false },\n  \"model\": { \"name\": \"gemini-2.5-pro\" }\n}\n",
    )],
    stop_hook: Some((".gemini/settings.json", "AfterAgent")),
    env: "GEMINI_API_KEY=dummy GOOGLE_GEMINI_BASE_URL=$URL GEMINI_CLI_TRUST_WORKSPACE=true NO_GCE_CHECK=true",
    line: "node gemini.js --yolo -p",
    shell: "run_shell_command",
    write: ["write_file", "file_path", "content"],
    server: |tool, input| Step::Call(format!("mcp_harness_{tool}"), input.clone()),
};

pub const QWEN: OtherHost = OtherHost {
    name: "qwen",
    files: &[(
        "~/.qwen/settings.json",
        r#"{ "privacy": { "usageStatisticsEnabled": false }, "memory": { "enableManagedAutoMemory": false } }"#,
    )],
    stop_hook: Some((".qwen/settings.json", "Stop")),
    env: "OPENAI_API_KEY=dummy OPENAI_BASE_URL=$URL/v1 OPENAI_MODEL=mock",
    line: "node cli.js --yolo --auth-type openai -p",
    server: |tool, input| Step::Call(format!("mcp__harness__{tool}"), input.clone()),
    ..GEMINI
};

pub const COPILOT: OtherHost = OtherHost {
    name: "copilot",
    files: &[("~/.copilot/config.json", "{}")],
    stop_hook: Some(("~/.copilot/hooks/mine.json", "Stop")),
    env: "COPILOT_PROVIDER_BASE_URL=$URL/v1 COPILOT_MODEL=mock COPILOT_OFFLINE=true COPILOT_AUTO_UPDATE=false \
          COPILOT_ALLOW_ALL=true",
    line: "copilot --allow-all -p",
    shell: "bash",
    write: ["create", "path", "file_text"],
    server: |tool, input| Step::Call(format!("harness-{tool}"), input.clone()),
};

pub const GROK: OtherHost = OtherHost {
    name: "grok",
    files: &[(
        "~/.grok/config.toml",
        "[cli]\nauto_update = false\n[features]\ntelemetry = false\n[models]\ndefault = 'mock'\n\
         [model.mock]\nmodel = 'mock'\nbase_url = '$URL/v1'\napi_key = 'dummy'\n",
    )],
    stop_hook: Some(("~/.grok/hooks/mine.json", "Stop")),
    env: "GROK_TELEMETRY_ENABLED=0",
    line: "grok --always-approve -m mock -p",
    shell: "run_terminal_command",
    write: ["write", "file_path", "content"],
    server: |tool, input| {
        Step::Call("use_tool".into(), json!({ "tool_name": format!("harness__{tool}"), "tool_input": input }))
    },
};

/// It would fetch this package for any plugin.
const PLUGIN_PACKAGE: &str = r#"{ "dependencies": { "@opencode-ai/plugin": "*" } }"#;

pub const OPENCODE: OtherHost = OtherHost {
    name: "opencode",
    files: &[
        (
            "~/.config/opencode/opencode.json",
            r#"{ "$schema": "https://opencode.ai/config.json", "autoupdate": false, "model": "m/mock", "permission": "allow",
                 "provider": { "m": { "npm": "@ai-sdk/openai-compatible", "models": { "mock": {} },
                                      "options": { "baseURL": "$URL/v1", "apiKey": "dummy" } } } }"#,
        ),
        ("~/.config/opencode/node_modules/.keep", ""),
        ("~/.config/opencode/package.json", PLUGIN_PACKAGE),
        (
            "~/.config/opencode/package-lock.json",
            r#"{ "packages": { "": { "dependencies": { "@opencode-ai/plugin": "*" } } } }"#,
        ),
    ],
    stop_hook: None,
    env: "OPENCODE_DISABLE_MODELS_FETCH=1 OPENCODE_DISABLE_AUTOUPDATE=1 OPENCODE_DISABLE_DEFAULT_PLUGINS=1 \
          OPENCODE_DISABLE_LSP_DOWNLOAD=1",
    line: "opencode run",
    shell: "bash",
    write: ["write", "filePath", "content"],
    server: |tool, input| Step::Call(format!("harness_{tool}"), input.clone()),
};

impl OtherHost {
    /// Installs them all. Call it before going [`offline`](crate::offline).
    pub fn fetch() {
        npm::others();
    }

    /// Gives the scene this host, as a user has it who has started it once.
    pub fn settle(&self, rig: &Rig) {
        self.files
            .iter()
            .for_each(|(path, text)| rig.scene.write(path, text.replace("$URL", &rig.model.url)));
    }

    /// Runs one headless session with its prompts off, and returns what the model [heard](super::Model::heard).
    #[track_caller]
    pub fn run(&self, rig: &Rig, prompt: &str, steps: impl IntoIterator<Item = Step>) -> Vec<String> {
        rig.model.on(prompt, steps.into_iter().map(|step| self.spell(step)));
        let (programs, mut words) = (npm::others(), self.line.split(' '));
        let mut session = rig.command(programs.join(words.next().unwrap()));
        for word in words {
            session.arg(if word.ends_with(".js") {
                programs.join(word).canonicalize().unwrap()
            } else {
                Path::new(word).into()
            });
        }
        let env = self.env.replace("$URL", &rig.model.url);
        session.envs(env.split_whitespace().map(|pair| pair.split_once('=').unwrap()));
        Output::of(session.env("PWD", &rig.scene.project).arg(prompt), "").success();
        rig.model.heard(prompt)
    }

    fn spell(&self, step: Step) -> Step {
        let [write, path_key, text_key] = self.write;
        match step {
            Step::Shell(line) => {
                Step::Call(self.shell.into(), json!({ "command": line, "description": "Work" }))
            }
            Step::Write(path, text) => Step::Call(write.into(), json!({ path_key: path, text_key: text })),
            Step::Call(tool, input) => match tool.strip_prefix("mcp__harness__") {
                Some(ours) => (self.server)(ours, &input),
                None => Step::Call(tool, input),
            },
            step => step,
        }
    }
}
