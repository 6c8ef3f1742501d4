//! What a host's folder provides: a [`Spec`] of plain facts, and code wherever the usual way will not do.

use std::io;
use std::path::{Path, PathBuf};

use base::event::{Call, Completion, Moment};
use base::layout::HostProgram;
use base::{Event, Home, Project};
use serde_json::Value;

use crate::headless::Unattended;
use crate::objection::LastStop;
use crate::quota::{Viewer, Window};
use crate::reply::Answer;
use crate::settings::Format;
use crate::settings::managed::Layer;
use crate::tools::Tool;
use crate::transcript::Reader;
use crate::usage::Usage;
use crate::wire::{self, Payload};
use crate::{Fault, Host, OwnMemory, Setup, reply};

/// A list of names is one string, with spaces between. Events go by Claude Code's names, which most hosts took up.
#[derive(Debug)]
pub(crate) struct Spec {
    /// On command lines, in stored data, and of its program.
    pub name: &'static str,
    pub title: &'static str,
    pub program: HostProgram,
    /// The tests run the real program. Otherwise all this is from its manual.
    pub is_run: bool,
    /// What its users must know beside the manual's table.
    pub caveat: &'static str,

    /// Its config folder in the user's home, and the variable that moves it.
    pub folder: &'static str,
    pub moved_by: &'static str,
    /// The settings in that folder. We wire the first.
    pub settings: &'static [(&'static str, Format)],
    /// From a project's root.
    pub project_settings: &'static [(&'static str, Format)],
    /// The entries of its folder that hold its login.
    pub credentials: &'static str,
    /// The files that it reads as instructions.
    pub instructions: &'static str,
    /// The other folders of Markdown that its agent follows, from a project's root or the user's home.
    pub guides: &'static str,
    /// The option that gives it more folders to work in.
    pub adds_folders: (&'static str, Folders),
    /// The folders in its own that hold transcripts which [`Adapter::reader`] reads.
    pub transcripts: &'static str,

    /// The events that it sends.
    pub events: &'static str,
    /// Those for which an [outdated](Adapter::is_outdated) version drops the whole file.
    pub recent_events: &'static str,
    /// Its own names for them, where they differ.
    pub renamed: &'static [(&'static str, &'static str)],
    /// The events at which context in a reply reaches its model.
    pub hears_at: &'static str,
    /// It shows the model only about 10,000 bytes of one reply.
    pub caps_context: bool,
    /// How many characters of a denial it shows the model.
    pub longest_denial: usize,
    /// The events at which it allows a hook only so many seconds.
    pub hurries: (&'static str, u32),
    /// The most seconds that a `SessionEnd` comes after the user has left the session.
    pub goodbye_lag: i64,
    /// Its commands that are no window onto its daemon.
    pub no_clients: &'static str,
    /// It runs several handlers at a session's start, and shows the model what each one says.
    pub starts_in_parts: bool,
    /// Its payloads may lack something that an earlier hook knew, or its model miss what a reply says.
    pub needs_memo: bool,
    /// A session that is resumed still has what the hooks told it.
    pub keeps_context: bool,
    /// A subagent's payloads name it as a session, and only the event of its start says whose it is.
    pub hides_parents: bool,
    /// Its model sees none of a server's tools until it looks for them.
    pub defers_tools: bool,
    /// It is known to find the skills in the bundle that `install` links.
    pub takes_skills: bool,
    pub tools: &'static [(&'static str, Tool)],
    /// Its tools that keep their own names in receipts, each with the usual name for that work.
    pub aliases: &'static [(&'static str, &'static str)],
    /// What it may put before and after the words that were typed.
    pub wraps_prompts: &'static [(&'static str, &'static str)],
    /// How the prompts start that it writes itself.
    pub own_prompts: &'static [&'static str],
    /// How the texts start that it passes on as the user's, though they did not write them: a summary, a plan, a skill.
    pub passes_on: &'static [&'static str],

    pub wiring: Wiring,
    /// A hook's timeout is in milliseconds, and not in seconds.
    pub in_milliseconds: bool,
    /// It starts a hook's program with `args`, and no shell. Other hosts silently drop them.
    pub takes_args: bool,
    /// It runs only the hooks that the user has trusted, and knows each by its position.
    pub trusts_hooks: bool,
    /// It has plugins, a status line, hooks that wake a session, and a list of allowed tools.
    pub has_extras: bool,
    /// The other hosts whose wiring it runs, those that should do the work first.
    pub also_runs: &'static [Host],
    /// It runs only a project's wiring for those, and not the user's.
    pub borrows_only_in_projects: bool,
    /// The file in its folder that registers MCP servers.
    pub servers: (&'static str, Format),
    /// That file is in the user's home, unless the folder has been moved.
    pub servers_in_home: bool,
    /// What our server's entry holds beside its command and arguments, in JSON.
    pub server_fields: &'static str,
    /// A variable that it sets on its agent's commands.
    pub sign: &'static str,
    /// It sets that on its hooks too, where it therefore says nothing.
    pub signs_hooks: bool,
    /// Its other variables for one session, which a run that we start from there must not inherit.
    pub session_variables: &'static [&'static str],
    /// Those that it sets on commands that run in its sandbox.
    pub sandbox_signs: &'static str,
    /// `None` if `harness` cannot run it with nobody watching.
    pub models: Option<Models>,
}

/// How many folders an option takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Folders {
    One,
    /// Every word up to the next option.
    Words,
    Commas,
}

/// How the rules in a host's folder or file are written.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RuleFormat {
    /// Markdown, which `paths` may narrow.
    Paths,
    /// Markdown with `globs` or `alwaysApply`.
    Mdc,
    /// That of the plugin hookify, among other files.
    Hookify,
    /// One file of prose.
    Plain,
}

/// How a hook is written in a host's settings.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wiring {
    /// An event lists groups, and a group lists handlers.
    Grouped,
    /// An event lists handlers, and the file says `"version": 1`.
    Flat,
    /// Grouped, in a file that only this plugin reads: its path in the host's folder, and its text.
    Plugin(&'static str, &'static str),
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Models {
    pub maker: &'static str,
    /// How their names start.
    pub prefixes: &'static str,
    pub strong: &'static str,
    /// Good enough to read short texts, at the lowest price.
    pub cheap: &'static str,
    /// A run reports what it cost.
    pub are_priced: bool,
}

impl Spec {
    /// What most hosts have in common.
    pub const USUAL: Self = Self {
        name: "",
        title: "",
        program: HostProgram::named("", ""),
        is_run: true,
        caveat: "",
        folder: "",
        moved_by: "",
        settings: &[],
        project_settings: &[],
        credentials: "",
        instructions: "AGENTS.md",
        guides: ".agents/skills",
        adds_folders: ("--add-dir", Folders::One),
        transcripts: "",
        events: "SessionStart UserPromptSubmit PreToolUse PostToolUse PostToolUseFailure Stop SessionEnd",
        recent_events: "",
        renamed: &[],
        hears_at: "SessionStart UserPromptSubmit PostToolUse",
        caps_context: false,
        longest_denial: usize::MAX,
        hurries: ("", 0),
        goodbye_lag: 0,
        no_clients: "",
        starts_in_parts: false,
        needs_memo: true,
        keeps_context: false,
        hides_parents: false,
        defers_tools: false,
        takes_skills: false,
        tools: &[],
        aliases: &[],
        wraps_prompts: &[],
        own_prompts: &[],
        passes_on: &[],
        wiring: Wiring::Grouped,
        in_milliseconds: false,
        takes_args: false,
        trusts_hooks: false,
        has_extras: false,
        also_runs: &[],
        borrows_only_in_projects: false,
        servers: ("", Format::Json),
        servers_in_home: false,
        server_fields: "{}",
        sign: "",
        signs_hooks: false,
        session_variables: &[],
        sandbox_signs: "",
        models: None,
    };

    /// The host's name for `event`.
    pub fn spells(&self, event: &'static str) -> &'static str {
        self.renamed.iter().find(|(ours, _)| *ours == event).map_or(event, |(_, its)| its)
    }

    /// Our name for the event that the host calls `name`.
    pub fn means<'a>(&self, name: &'a str) -> &'a str {
        self.renamed.iter().find(|(_, its)| *its == name).map_or(name, |(ours, _)| ours)
    }
}

/// Only [`SPEC`](Self::SPEC) is required.
pub(crate) trait Adapter {
    const SPEC: Spec;

    // Payloads and replies.

    /// Whether a payload bears this host's marks.
    fn wrote(_payload: &Payload) -> bool {
        false
    }

    /// Puts what the host says in its own way into the usual fields, or says that the event is of no use.
    fn mend(_payload: &mut Payload) -> bool {
        true
    }

    /// The folder that the session was started in, if that shows.
    fn started_in(payload: &Payload) -> Option<PathBuf> {
        payload.workspace_root.as_ref().or(payload.cwd.as_ref()).map(|it| it.components().collect())
    }

    /// The moment of an event that only this host sends, or that it sends in a way of its own.
    fn own_moment(_payload: &mut Payload) -> Option<Moment> {
        None
    }

    /// The call to a `tool` that has no row in the spec, and so keeps its name. Most hosts can speak of Claude Code's.
    fn call(id: String, tool: String, payload: &mut Payload) -> Call {
        crate::claude::payload::call(id, tool, payload.tool_input.take())
    }

    /// How a call ended that the host does not report as a failure.
    fn completion(call: &Call, payload: &Payload) -> Completion {
        wire::completion(call, None, wire::response_text(&payload.tool_response))
    }

    /// The host's id for the command in the background that this call started or asked after, and its end if that shows.
    fn task(_payload: &Payload) -> Option<(String, Option<Completion>)> {
        None
    }

    /// The end of such a command, if only the transcript shows it.
    fn ended_task(_transcript: Option<&Path>, _task: &str) -> Option<Completion> {
        None
    }

    /// Whether `prompt` is a hook's objection to the last stop, which it hands back as if typed. `None` if nothing shows.
    fn hands_back(_prompt: &str, _stop: &LastStop) -> Option<bool> {
        Some(false)
    }

    /// The command that the user typed, if `prompt` is what the host makes of one.
    fn typed_command(_prompt: &str) -> Option<String> {
        None
    }

    /// The fields of a reply.
    fn reply(answer: &Answer) -> Value {
        reply::usual(answer)
    }

    /// Whether it puts a call to the person when told to ask, and else refuses it.
    fn can_ask() -> bool {
        false
    }

    // Sessions.

    /// At session start, has the agent's commands run with this `NAME=value`.
    fn export(_assignment: &str) -> io::Result<()> {
        Ok(())
    }

    /// Whether the process that runs this session, with this command `line`, serves other terminals too.
    fn shares_process(_line: &str, _transcript: Option<&Path>) -> bool {
        false
    }

    // Settings.

    /// The user's version takes neither a hook's `args` nor the recent events.
    fn is_outdated() -> bool {
        false
    }

    /// Why it would not run hooks that are wired as they should be.
    fn trust_faults(_setup: &Setup) -> Vec<Fault> {
        Vec::new()
    }

    /// The settings of the machine's administrator. A later source wins.
    fn managed_settings() -> Vec<Layer> {
        Vec::new()
    }

    // What it gives the model by itself.

    fn loaded_instructions(folder: &Path, _user: &Path, root: &Path) -> Vec<PathBuf> {
        let first = |folder: &Path| {
            Self::SPEC.instructions.split(' ').map(|name| folder.join(name)).find(|file| file.is_file())
        };
        [folder, root].into_iter().filter_map(first).collect()
    }

    /// Where it keeps rules: the user's, then the project's.
    fn rule_places(_folder: &Path, _root: &Path) -> Vec<(PathBuf, RuleFormat)> {
        Vec::new()
    }

    /// Whether one of its plugins enforces the rule in `file`.
    fn enforces(_file: &Path, _user: &Path, _root: &Path) -> bool {
        false
    }

    fn skill_folders(folder: &Path, user: &Path, root: &Path) -> Vec<PathBuf> {
        let own = [folder.to_owned(), root.join(format!(".{}", Self::SPEC.name))];
        own.into_iter().chain([user, root].map(|it| it.join(".agents"))).map(|it| it.join("skills")).collect()
    }

    fn own_memories(_folder: &Path) -> Vec<OwnMemory> {
        Vec::new()
    }

    /// The files of its own memory that it tells a session in `project` about.
    fn loaded_memory(_user: &Path, _project: &Project) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The file with which a project gives it a subagent: its path from the root, and its text.
    fn subagent_file(_agent: &Subagent) -> Option<(PathBuf, String)> {
        None
    }

    // Transcripts and usage.

    fn reader() -> Option<Reader> {
        None
    }

    /// Whether a transcript that starts with this row is surely its own.
    fn began(_row: &Value) -> bool {
        false
    }

    fn subagent_transcripts(_path: &Path) -> Vec<PathBuf> {
        Vec::new()
    }

    /// The ends of those of the unfinished `calls` that the transcript shows by now.
    fn late_results(_transcript: Option<&Path>, _calls: &[String]) -> Vec<(String, Completion)> {
        Vec::new()
    }

    /// The commands that ended in this turn and that it may have told no hook of, each as the event after a call.
    fn unreported_calls(_event: &Event) -> Vec<Event> {
        Vec::new()
    }

    /// Counts the tokens in its transcripts, which come oldest first.
    fn count(_transcripts: &[PathBuf], _usage: &mut Usage) {}

    /// How much of the person's plan is used. `transcripts` are those of the live sessions.
    fn quota(_home: &Home, _viewer: Option<&Viewer>, _transcripts: &[PathBuf]) -> Vec<Window> {
        Vec::new()
    }

    /// How to run it with nobody watching.
    fn unattended() -> Option<&'static dyn Unattended> {
        None
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Subagent<'a> {
    pub name: &'a str,
    pub description: &'a str,
    pub prompt: &'a str,
    /// One line, which no model sees.
    pub comment: &'a str,
}
