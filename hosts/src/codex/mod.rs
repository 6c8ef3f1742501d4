//! Codex.

mod headless;
pub(crate) mod payload;
mod quota;
pub(crate) mod rollout;
mod transcript;
mod trust;
mod usage;

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;
use base::event::Completion;
use base::layout::HostProgram;
use base::{Event, Home};
use serde_json::{Value, json};

use crate::adapter::{Adapter, Headless, Models, Spec, Subagent};
use crate::headless::{Follower, Job};
use crate::quota::{Viewer, Window};
use crate::settings::Format::{CodexConfig, CodexHooks};
use crate::settings::managed::{self, Source};
use crate::transcript::Reader;
use crate::usage::Usage;
use crate::wire::Payload;
use crate::{Fault, Setup, Withheld, json, rows};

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
        starts_in_parts: true,
        needs_memo: false,
        keeps_context: true,
        defers_tools: true,
        takes_skills: true,
        aliases: &[("apply_patch", base::tool::WRITE)],
        wraps_prompts: &[("## My request for Codex:", "\0")],
        servers: ("config.toml", CodexConfig),
        sign: "CODEX_THREAD_ID",
        models: Some(Models {
            maker: "openai",
            prefixes: "gpt codex o3 o4",
            strong: "gpt-5.5",
            cheap: "gpt-6-luna",
            are_priced: false,
        }),
        ..Spec::USUAL
    };
    /// It unloads a thread after a minute.
    const GOODBYE_LAG: i64 = 90;
    const TRUSTS_HOOKS: bool = true;

    fn event(payload: Payload) -> Result<Option<Event>> {
        payload::event(payload)
    }

    fn shares_process(line: &str, transcript: Option<&Path>) -> bool {
        let meta = || json::decode::<rollout::Row>(&rows::forwards(transcript?).ok()?.next()?).ok();
        // Every client of its app server goes by this name.
        line.split(' ').nth(1) == Some("app-server")
            || meta().is_some_and(|it| it.payload["source"] == "vscode")
    }

    fn longest(event: &str) -> u32 {
        if matches!(event, "SessionEnd" | "Interrupt") { 3 } else { u32::MAX }
    }

    fn trust_faults(setup: &Setup) -> Vec<Fault> {
        trust::faults(setup)
    }

    /// Its defaults and then its requirements, each from a file and then from a profile.
    fn managed_settings() -> Vec<Source> {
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

    fn server_fields() -> Value {
        json!({ "default_tools_approval_mode": "approve" })
    }

    fn subagent_file(
        &Subagent { name, description, prompt, comment }: &Subagent,
    ) -> Option<(PathBuf, String)> {
        let fields = [("name", name), ("description", description), ("developer_instructions", prompt)];
        let lines = fields.map(|(key, text)| format!("{key} = {}\n", toml::Value::from(text)));
        Some((format!(".codex/agents/{name}.toml").into(), format!("# {comment}\n{}", lines.concat())))
    }

    fn reader() -> Option<Reader> {
        let mut reader = transcript::Reader::default();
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

    fn without_skills(withheld: Withheld, _root: &Path, _scratch: &Path) -> std::io::Result<Vec<String>> {
        let (Withheld::Stored(skills) | Withheld::Own(skills)) = withheld else { return Ok(Vec::new()) };
        let off = |file: &PathBuf| {
            format!("{{path={},enabled=false}}", toml::Value::from(&*file.to_string_lossy()))
        };
        Ok(vec![
            "-c".into(),
            format!("skills.config=[{}]", skills.iter().map(off).collect::<Vec<_>>().join(",")),
        ])
    }

    fn prepare(job: &Job, run: &Headless, command: &mut Command) -> Result<Box<dyn Follower>> {
        Ok(Box::new(headless::prepare(job, run.setup, run.scratch, command)?))
    }
}
