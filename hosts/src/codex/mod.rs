//! Codex.

mod headless;
mod quota;
mod rollout;
mod transcript;
mod trust;
mod usage;

use std::path::{Path, PathBuf};
use std::{env, slice};

use base::event::{Action, Call, Completion};
use base::layout::HostProgram;
use base::{Event, Home, patch};
use serde_json::Value;

use crate::adapter::{Adapter, Models, Spec, Subagent};
use crate::headless::Unattended;
use crate::quota::{Viewer, Window};
use crate::settings::Format::{CodexConfig, CodexHooks};
use crate::settings::managed::{self, Layer};
use crate::transcript::Reader;
use crate::usage::Usage;
use crate::wire::{self, Payload, text};
use crate::{Fault, Setup};

pub(crate) struct Codex;

impl Adapter for Codex {
    const SPEC: Spec = Spec {
        name: "codex",
        title: "Codex",
        program: HostProgram {
            hookless: "hooks=false",
            switches: ".. disable .. hooks|codex_hooks, --disable .. hooks|codex_hooks, \
                       --disable=hooks|--disable=codex_hooks",
            ..HostProgram::named("codex", "codex gpt chatgpt openai")
        },
        folder: ".codex",
        moved_by: "CODEX_HOME",
        settings: &[("hooks.json", CodexHooks), ("config.toml", CodexConfig)],
        project_settings: &[(".codex/hooks.json", CodexHooks), (".codex/config.toml", CodexConfig)],
        credentials: "auth.json",
        instructions: "AGENTS.override.md AGENTS.md",
        guides: ".agents/skills .codex/skills",
        transcripts: "sessions archived_sessions",
        events: "SessionStart SubagentStart UserPromptSubmit PreToolUse PostToolUse Stop SubagentStop Interrupt SessionEnd",
        hears_at: "SessionStart SubagentStart UserPromptSubmit PreToolUse PostToolUse",
        caps_context: true,
        hurries: ("SessionEnd Interrupt", 3),
        // It unloads a thread after a minute.
        goodbye_lag: 90,
        no_clients: "app-server exec e review mcp mcp-server sandbox login",
        starts_in_parts: true,
        needs_memo: false,
        keeps_context: true,
        defers_tools: true,
        takes_skills: true,
        aliases: &[("apply_patch", base::tool::WRITE)],
        wraps_prompts: &[("## My request for Codex:", "\0")],
        // `codex exec review` writes these. Nothing else in their payload tells them from typing.
        own_prompts: &[
            "Review the current code changes (staged, ",
            "Review the code changes against the base branch '",
            "Review the code changes introduced by commit ",
        ],
        trusts_hooks: true,
        servers: ("config.toml", CodexConfig),
        server_fields: r#"{"default_tools_approval_mode": "approve"}"#,
        sign: "CODEX_THREAD_ID",
        session_variables: &["CODEX_SESSION_ID"],
        sandbox_signs: "CODEX_SANDBOX CODEX_SANDBOX_NETWORK_DISABLED",
        models: Some(Models {
            maker: "openai",
            prefixes: "gpt codex o3 o4",
            strong: "gpt-5.5",
            cheap: "gpt-6-luna",
            are_priced: false,
        }),
        ..Spec::USUAL
    };

    /// A command's `workdir` becomes the payload's `cwd`, but the hook itself starts in the session's folder.
    /// That is believed only below the user's home, where a hook run by hand from elsewhere does not pass for it.
    fn started_in(payload: &Payload) -> Option<PathBuf> {
        payload.workspace_cwd.clone().or_else(|| {
            let (folder, home) = (env::current_dir().ok()?, env::home_dir()?);
            folder.parent()?.starts_with(home).then_some(folder)
        })
    }

    fn call(id: String, tool: String, payload: &mut Payload) -> Call {
        Call { parent: payload.parent_tool_use_id.take(), ..call(id, tool, payload.tool_input.take()) }
    }

    fn completion(call: &Call, payload: &Payload) -> Completion {
        let shown = || wire::response_text(&payload.tool_response);
        if !matches!(call.action, Action::Shell(_)) {
            // Only commands get here after failing.
            return wire::succeeded(shown());
        }
        // The payload has no status, and only the last chunk of a long command's output.
        let recorded = rollout::ended(payload.transcript_path.as_deref(), slice::from_ref(&call.id)).pop();
        let end = recorded.map(|(_, end)| end).unwrap_or_default();
        if end.output.is_empty() { Completion { output: shown(), ..end } } else { end }
    }

    fn shares_process(line: &str, transcript: Option<&Path>) -> bool {
        // Every client of its app server goes by this name.
        line.split(' ').nth(1) == Some("app-server")
            || transcript.and_then(rollout::meta).is_some_and(|it| it["source"] == "vscode")
    }

    fn trust_faults(setup: &Setup) -> Vec<Fault> {
        trust::faults(setup)
    }

    /// Its defaults and then its requirements, each from a file and then from a profile.
    fn managed_settings() -> Vec<Layer> {
        let profile = managed::in_profile("com.openai.codex");
        let layer = |(file, key)| {
            let in_profile = profile.as_ref().and_then(|profile| managed::encoded_toml(profile, key));
            managed::in_files([Path::new("/etc/codex").join(file)]).into_iter().chain(in_profile)
        };
        [("managed_config.toml", "config_toml_base64"), ("requirements.toml", "requirements_toml_base64")]
            .into_iter()
            .flat_map(layer)
            .collect()
    }

    fn subagent_file(agent: &Subagent) -> Option<(PathBuf, String)> {
        let Subagent { name, description, prompt, comment } = *agent;
        let fields = [("name", name), ("description", description), ("developer_instructions", prompt)];
        let lines = fields.map(|(key, text)| format!("{key} = {}\n", toml::Value::from(text)));
        Some((format!(".codex/agents/{name}.toml").into(), format!("# {comment}\n{}", lines.concat())))
    }

    fn reader() -> Option<Reader> {
        let mut reader = transcript::RolloutReader::default();
        Some(Box::new(move |row, so_far| reader.read(row, so_far)))
    }

    fn began(row: &Value) -> bool {
        row["payload"].is_object()
    }

    fn subagent_transcripts(path: &Path) -> Vec<PathBuf> {
        rollout::children(path)
    }

    fn late_results(transcript: Option<&Path>, calls: &[String]) -> Vec<(String, Completion)> {
        rollout::ended(transcript, calls)
    }

    /// It reports only those that the agent waited for, and does not note which they were.
    fn unreported_calls(event: &Event) -> Vec<Event> {
        rollout::commands_of_turn(event)
    }

    fn count(transcripts: &[PathBuf], usage: &mut Usage) {
        let mut rollouts = usage::Rollouts::default();
        for file in transcripts {
            usage.note(file, rollouts.read(file));
        }
        rollouts.add_to(usage);
    }

    fn quota(home: &Home, _viewer: Option<&Viewer>, transcripts: &[PathBuf]) -> Vec<Window> {
        quota::windows(home, transcripts.to_vec())
    }

    fn unattended() -> Option<&'static dyn Unattended> {
        Some(&Self)
    }
}

fn call(id: String, tool: String, input: Value) -> Call {
    let action = match tool.as_str() {
        "Bash" => text(&input, "command").map(Action::Shell),
        "apply_patch" => input["command"].as_str().map(|text| Action::Files(patch::parse(text))),
        name if name.ends_with("spawn_agent") || name.ends_with("send_input") => {
            text(&input, "message").map(Action::Delegate)
        }
        _ => None,
    };
    Call { id, parent: None, tool, action: action.unwrap_or(Action::Other(input)) }
}
