//! Claude Code.

mod answers;
pub(crate) mod background;
mod headless;
mod instructions;
pub(crate) mod memory;
pub(crate) mod payload;
pub(crate) mod plan;
mod quota;
pub(crate) mod transcript;
mod usage;
mod version;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use anyhow::Result;
use base::event::Completion;
use base::fence::Fence;
use base::layout::HostProgram;
use base::{Event, Home, Project, Session, files, paths};
use serde_json::{Value, json};

use crate::adapter::{Adapter, Folders, Headless, Models, RuleFormat, Spec, Subagent};
use crate::headless::{Follower, Job, Report};
use crate::quota::{Viewer, Window};
use crate::settings::Format;
use crate::settings::managed::{self, Source};
use crate::transcript::Reader;
use crate::usage::Usage;
use crate::wire::Payload;
use crate::{Host, OwnMemory, Setup, Withheld, origin, transcripts_under};

/// Set on its commands, and by its extensions in an editor's terminal too.
pub(crate) const IN_ITS_TERMINAL: &str = "CLAUDECODE";
pub(crate) const LOCAL_SETTINGS: &str = ".claude/settings.local.json";
const MANAGED: &str =
    if cfg!(target_os = "macos") { "/Library/Application Support/ClaudeCode" } else { "/etc/claude-code" };

pub(crate) struct Claude;

impl Adapter for Claude {
    const SPEC: Spec = Spec {
        name: "claude",
        title: "Claude Code",
        program: HostProgram {
            package: "/claude-code/",
            hookless: "--bare disableAllHooks CLAUDE_CODE_SIMPLE CLAUDE_CODE_SAFE_MODE",
            switches: "config set|add|remove|rm",
            answers_with: "-p --print",
            ..HostProgram::named("claude claude-code", "claude opus sonnet")
        },
        folder: ".claude",
        moved_by: "CLAUDE_CONFIG_DIR",
        settings: &[("settings.json", Format::Claude)],
        project_settings: &[(".claude/settings.json", Format::Claude), (LOCAL_SETTINGS, Format::Claude)],
        credentials: ".credentials.json",
        instructions: "CLAUDE.md .claude/CLAUDE.md CLAUDE.local.md",
        guides: ".claude/skills .claude/commands .claude/agents",
        adds_folders: ("--add-dir", Folders::Words),
        transcripts: "projects",
        events: "SessionStart SubagentStart UserPromptSubmit PreToolUse PreSkillShellCommand PostToolUse \
                 PostToolUseFailure PostToolBatch ConfigChange Stop SubagentStop Interrupt SessionEnd",
        recent_events: "PreSkillShellCommand PostToolBatch Interrupt",
        hears_at: "SessionStart SubagentStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure",
        caps_context: true,
        starts_in_parts: true,
        needs_memo: false,
        keeps_context: true,
        takes_skills: true,
        aliases: &[("MultiEdit NotebookEdit", base::tool::EDIT), ("ExitPlanMode AskUserQuestion", "Ask")],
        wraps_prompts: &[("<command-args>", "</command-args>")],
        passes_on: &[
            "This session is being continued",
            "Implement the following plan",
            "Base directory for this skill",
            "Operation stopped by hook",
            "Stop hook feedback",
        ],
        servers: (".claude.json", Format::Claude),
        sign: "CLAUDE_CODE_CHILD_SESSION",
        signs_hooks: true,
        models: Some(Models {
            maker: "anthropic",
            prefixes: "claude",
            strong: "opus",
            cheap: "claude-haiku-5-5",
            are_priced: true,
        }),
        ..Spec::USUAL
    };
    const TAKES_ARGS: bool = true;
    const HAS_EXTRAS: bool = true;

    fn wrote(payload: &Payload) -> bool {
        payload
            .transcript_path
            .as_ref()
            .and_then(|file| file.ancestors().nth(2))
            .is_some_and(|it| it.ends_with("projects"))
    }

    fn event(payload: Payload) -> Result<Option<Event>> {
        payload::event(payload)
    }

    fn typed_command(prompt: &str) -> Option<String> {
        payload::typed_command(prompt)
    }

    /// A headless run refuses the call, so a forged variable lifts nothing.
    fn can_ask() -> bool {
        env::var_os("CLAUDE_CODE_SESSION_ATTENDED").is_some_and(|value| value == "1")
    }

    fn export(assignment: &str) -> io::Result<()> {
        let file = env::var_os("CLAUDE_ENV_FILE");
        file.map_or(Ok(()), |file| files::append_line(Path::new(&file), &format!("export {assignment}")))
    }

    fn is_outdated() -> bool {
        version::is_old()
    }

    fn managed_settings() -> Vec<Source> {
        let drop_ins =
            fs::read_dir(Path::new(MANAGED).join("managed-settings.d")).into_iter().flatten().flatten();
        let mut files: Vec<_> = drop_ins.map(|entry| entry.path()).collect();
        files.retain(|file| paths::name(file).ends_with(".json") && !paths::name(file).starts_with('.'));
        files.sort();
        files.insert(0, Path::new(MANAGED).join("managed-settings.json"));
        let mut sources = managed::in_files(files);
        if let Some((plist, set)) = managed::in_profile("com.anthropic.claudecode") {
            // A profile takes the place of the files, unless it asks to be merged with them.
            sources.retain(|_| set["managedSourcesBehavior"] == "merge");
            sources.push((plist, set));
        }
        sources
    }

    /// It ignores `mcpServers` in `settings.json` without a word.
    fn server_file(folder: &Path, user: &Path) -> PathBuf {
        if origin::is_set(Self::SPEC.moved_by) { folder } else { user }.join(Self::SPEC.servers.0)
    }

    /// Without `alwaysLoad`, the model sees the tools only after it has searched for them.
    fn server_fields() -> Value {
        json!({ "type": "stdio", "alwaysLoad": true })
    }

    fn loaded_instructions(folder: &Path, user: &Path, root: &Path) -> Vec<PathBuf> {
        instructions::loaded(folder, user, root)
    }

    fn rule_places(folder: &Path, root: &Path) -> Vec<(PathBuf, RuleFormat)> {
        use RuleFormat::{Hookify, Paths};
        vec![
            (folder.join("rules"), Paths),
            (root.join(".claude/rules"), Paths),
            (root.join(".claude"), Hookify),
        ]
    }

    fn enforces(file: &Path, user: &Path, root: &Path) -> bool {
        let enabled = |settings: Value| {
            let mut plugins = settings["enabledPlugins"].as_object()?.iter();
            plugins.find(|(name, _)| name.starts_with("hookify@"))?.1.as_bool()
        };
        paths::name(file).starts_with("hookify.") && settings(user, root).find_map(enabled) == Some(true)
    }

    fn skill_folders(folder: &Path, _user: &Path, root: &Path) -> Vec<PathBuf> {
        vec![folder.join("skills"), root.join(".claude/skills")]
    }

    fn own_memories(folder: &Path) -> Vec<OwnMemory> {
        memory::all(folder)
    }

    fn loaded_memory(user: &Path, project: &Project) -> Vec<PathBuf> {
        memory::loaded(user, project)
    }

    fn subagent_file(
        &Subagent { name, description, prompt, comment }: &Subagent,
    ) -> Option<(PathBuf, String)> {
        // A JSON string is a YAML string too.
        let text = format!(
            "---\n# {comment}\nname: {}\ndescription: {}\n---\n{prompt}",
            json!(name),
            json!(description)
        );
        Some((format!(".claude/agents/{name}.md").into(), text))
    }

    fn reader() -> Option<Reader> {
        Some(Box::new(transcript::read))
    }

    fn subagent_transcripts(path: &Path) -> Vec<PathBuf> {
        transcripts_under(&path.with_extension("").join("subagents"))
    }

    fn late_results(transcript: Option<&Path>, calls: &[String]) -> Vec<(String, Completion)> {
        background::ended(transcript, calls)
    }

    fn count(transcripts: &[PathBuf], usage: &mut Usage) {
        for file in transcripts {
            let read = usage::read(file, usage);
            usage.note(file, read);
        }
    }

    fn quota(home: &Home, viewer: Option<&Viewer>, _transcripts: &[PathBuf]) -> Vec<Window> {
        quota::windows(home, viewer)
    }

    fn prepare(job: &Job, run: &Headless, command: &mut Command) -> Result<Box<dyn Follower>> {
        if run.is_fenced {
            headless::fit_into_fence(job, run.scratch, command);
        }
        Ok(Box::new(headless::prepare(job, run.setup, run.leash, command)?))
    }

    fn fence(job: &Job, setup: &Setup) -> Option<Fence> {
        headless::fence(job, setup)
    }

    fn without_skills(withheld: Withheld, root: &Path, scratch: &Path) -> io::Result<Vec<String>> {
        let Withheld::Own(skills) = withheld else {
            // A plugin's skills cannot be switched off one by one, but a plugin of the same name takes its place.
            crate::setup::bundle(scratch, root)?;
            return Ok(vec![format!("--plugin-dir={}", scratch.display())]);
        };
        let names = skills.iter().filter_map(|file| file.parent()).map(paths::name);
        let off: Value = names.map(|name| (name, "off")).collect();
        Ok(vec!["--settings".into(), json!({ "skillOverrides": off }).to_string()])
    }

    fn settle(session: &Session, report: &mut Report) {
        headless::discount_earlier_runs(session, report);
    }
}

/// Its settings in the project at `root`, those that win first.
fn settings(user: &Path, root: &Path) -> impl Iterator<Item = Value> {
    let of_project: Vec<_> = Host::Claude.project_settings().map(|name| root.join(name)).collect();
    let files =
        of_project.into_iter().rev().chain(Host::Claude.user_settings(&Host::Claude.config_dir(user)));
    files.filter_map(|file| Format::Claude.parse(&files::read_text(&file).ok()??).ok())
}
