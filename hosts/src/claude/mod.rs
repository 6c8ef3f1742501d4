//! Claude Code.

pub(crate) mod asking;
mod background;
mod headless;
mod instructions;
pub(crate) mod memory;
pub(crate) mod payload;
pub(crate) mod plugin;
mod quota;
pub(crate) mod transcript;
mod usage;
mod version;

use std::path::{Path, PathBuf};
use std::{env, io};

use base::event::{Call, Completion, Moment};
use base::layout::HostProgram;
use base::{Home, Project, files, paths};
use serde_json::{Value, json};

use crate::adapter::{Adapter, Folders, Models, RuleFormat, Spec, Subagent};
use crate::headless::Unattended;
use crate::lifetime::WORK_TREE;
use crate::quota::{Viewer, Window};
use crate::settings::Format;
use crate::settings::managed::{self, Layer};
use crate::transcript::Reader;
use crate::usage::Usage;
use crate::wire::{self, Payload};
use crate::{Host, OwnMemory, transcripts_under};

/// Set on its commands, and by its extensions in an editor's terminal too.
pub(crate) const IN_ITS_TERMINAL: &str = "CLAUDECODE";
pub(crate) const SESSION_ID: &str = "CLAUDE_CODE_SESSION_ID";
pub(crate) const PROJECT_FOLDER: &str = "CLAUDE_PROJECT_DIR";
const ENV_FILE: &str = "CLAUDE_ENV_FILE";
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
        aliases: &[
            ("MultiEdit NotebookEdit", base::tool::EDIT),
            ("ExitPlanMode AskUserQuestion", "Ask"),
            ("EnterWorktree ExitWorktree", WORK_TREE),
        ],
        wraps_prompts: &[("<command-args>", "</command-args>")],
        passes_on: &[
            "This session is being continued",
            "Implement the following plan",
            "Base directory for this skill",
            "Operation stopped by hook",
            "Stop hook feedback",
        ],
        servers: (".claude.json", Format::Claude),
        takes_args: true,
        has_extras: true,
        // It ignores `mcpServers` in `settings.json` without a word.
        servers_in_home: true,
        // Without `alwaysLoad`, the model sees the tools only after it has searched for them.
        server_fields: r#"{"type": "stdio", "alwaysLoad": true}"#,
        sign: "CLAUDE_CODE_CHILD_SESSION",
        signs_hooks: true,
        session_variables: &[IN_ITS_TERMINAL, SESSION_ID, PROJECT_FOLDER, ENV_FILE],
        sandbox_signs: "SANDBOX_RUNTIME",
        models: Some(Models {
            maker: "anthropic",
            prefixes: "claude",
            strong: "opus",
            cheap: "claude-haiku-5-5",
            are_priced: true,
        }),
        ..Spec::USUAL
    };

    fn wrote(payload: &Payload) -> bool {
        let top = payload.transcript_path.as_ref().and_then(|file| file.ancestors().nth(2));
        top.is_some_and(|it| it.ends_with(Self::SPEC.transcripts))
    }

    /// Its `cwd` follows the agent. A variable would say, but a repository can set a hook's environment.
    fn started_in(_payload: &Payload) -> Option<PathBuf> {
        None
    }

    fn own_moment(payload: &mut Payload) -> Option<Moment> {
        payload::own_moment(payload)
    }

    fn completion(call: &Call, payload: &Payload) -> Completion {
        match payload.hook_event_name.as_str() {
            "PostToolUse" => payload::success(call, &payload.tool_response),
            _ => wire::failure(String::new(), payload.is_interrupt == Some(true)),
        }
    }

    fn typed_command(prompt: &str) -> Option<String> {
        payload::typed_command(prompt)
    }

    /// A headless run refuses the call, so a forged variable lifts nothing.
    fn can_ask() -> bool {
        env::var_os("CLAUDE_CODE_SESSION_ATTENDED").is_some_and(|value| value == "1")
    }

    fn export(assignment: &str) -> io::Result<()> {
        let file = env::var_os(ENV_FILE);
        file.map_or(Ok(()), |file| files::append_line(Path::new(&file), &format!("export {assignment}")))
    }

    fn is_outdated() -> bool {
        version::is_old()
    }

    fn managed_settings() -> Vec<Layer> {
        let mut files: Vec<_> = files::inside(&Path::new(MANAGED).join("managed-settings.d")).collect();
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

    fn subagent_file(agent: &Subagent) -> Option<(PathBuf, String)> {
        // A JSON string is a YAML string too.
        let head = format!(
            "# {}\nname: {}\ndescription: {}",
            agent.comment,
            json!(agent.name),
            json!(agent.description)
        );
        Some((
            format!(".claude/agents/{}.md", agent.name).into(),
            format!("---\n{head}\n---\n{}", agent.prompt),
        ))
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

    fn unattended() -> Option<&'static dyn Unattended> {
        Some(&Self)
    }
}

/// Its settings in the project at `root`, those that win first.
fn settings(user: &Path, root: &Path) -> impl Iterator<Item = Value> {
    let files = Host::Claude.settings_for(user, [root]).into_iter().rev();
    files.filter_map(|file| Format::Claude.parse(&files::read_text(&file).ok()??).ok())
}
