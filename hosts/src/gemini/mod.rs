//! Gemini CLI.

use base::event::{Action, Call, Completion};
use base::layout::HostProgram;
use base::text::among;
use base::{Time, files, tool};
use serde_json::{Value, json};

use crate::adapter::{Adapter, Folders, Spec};
use crate::objection::LastStop;
use crate::reply::{self, Answer};
use crate::settings::Format::Commented;
use crate::tools::Tool::*;
use crate::wire::{self, Payload};

pub(crate) struct Gemini;

impl Adapter for Gemini {
    const SPEC: Spec = Spec {
        name: "gemini",
        title: "Gemini CLI",
        program: HostProgram { package: "@google/gemini-cli/", ..HostProgram::named("gemini", "gemini") },
        folder: ".gemini",
        settings: &[("settings.json", Commented)],
        project_settings: &[(".gemini/settings.json", Commented)],
        credentials: "oauth_creds.json mcp-oauth-tokens.json",
        instructions: "GEMINI.md",
        guides: ".agents/skills .gemini/skills",
        adds_folders: ("--include-directories", Folders::Commas),
        events: "SessionStart UserPromptSubmit PreToolUse PostToolUse Stop SessionEnd",
        renamed: &[
            ("UserPromptSubmit", "BeforeAgent"),
            ("PreToolUse", "BeforeTool"),
            ("PostToolUse", "AfterTool"),
            ("Stop", "AfterAgent"),
        ],
        tools: &[
            ("run_shell_command", Shell("dir_path")),
            ("write_file", Write("file_path", "content")),
            ("replace", Edit("file_path", "old_string", "new_string", "allow_multiple")),
            ("read_file", Read("file_path")),
            ("grep_search", Grep("dir_path")),
            ("glob", Glob("dir_path")),
            ("invoke_agent", Delegate("prompt")),
        ],
        caveat: "How a command in the background ends is not known. A subagent is not told from its parent, and gets no standing rules.",
        in_milliseconds: true,
        servers: ("settings.json", Commented),
        server_fields: r#"{"trust": true}"#,
        sign: "GEMINI_CLI",
        ..Spec::USUAL
    };

    fn wrote(payload: &Payload) -> bool {
        Self::SPEC.means(&payload.hook_event_name) != payload.hook_event_name
            || payload.is_logged_in(".gemini")
    }

    fn mend(payload: &mut Payload) -> bool {
        let server = |key| payload.mcp_context[key].as_str();
        if let Some((server, name)) = server("server_name").zip(server("tool_name")) {
            payload.tool_name = Some(tool::of_server(server, name));
        }
        // In a headless run, what the hooks said at the start comes before the prompt.
        if let Some((_, typed)) = payload.prompt.as_ref().and_then(|it| it.rsplit_once("</hook_context>")) {
            payload.prompt = Some(typed.trim_start().to_owned());
        }
        // This is all that the agent said in the turn, even before it was sent back.
        if let Some(all) = payload.prompt_response.take() {
            let last = payload.last_row(|row| row["content"].as_str().filter(|_| row["type"] == "gemini"));
            let last = last.filter(|last| !last.is_empty() && all.trim_end().ends_with(last.trim_end()));
            payload.last_assistant_message = last.or(Some(all));
        }
        true
    }

    fn completion(call: &Call, payload: &Payload) -> Completion {
        let said = wire::response_text(&payload.tool_response["llmContent"]);
        let said =
            said.trim_start_matches("<untrusted_context>\n").trim_end_matches("\n</untrusted_context>");
        match &call.action {
            Action::Shell(_) if said.starts_with("Output: ") => command_result(said, Some(0)),
            _ if !payload.tool_response["error"].is_null() => wire::failed(said.to_owned()),
            Action::Shell(_) => {
                Completion { running: said.contains("background"), ..wire::ended(None, said.into()) }
            }
            _ => wire::completion(call, None, said.to_owned()),
        }
    }

    /// Its terminal interface logs what is typed before any hook runs, and a headless run has only one prompt.
    fn hands_back(prompt: &str, stop: &LastStop) -> Option<bool> {
        let by_log = || {
            let log = stop.transcript.parent()?.with_file_name("logs.json");
            let log: Vec<Value> = serde_json::from_str(&files::read_text(&log).ok()??).ok()?;
            let is_here = |entry: &Value| entry["sessionId"] == stop.session;
            let is_new = |entry: &&Value| {
                entry["timestamp"].as_str().and_then(|at| at.parse::<Time>().ok()) >= Some(stop.at)
            };
            let is_typed = log.iter().filter(is_new).any(|it| is_here(it) || it["message"] == prompt.trim());
            (is_typed || log.iter().any(is_here)).then_some(!is_typed)
        };
        let is_headless = |word: &String| among(word.split('=').next().unwrap_or_default(), "-p --prompt");
        by_log().or_else(|| (stop.starter)()?.words.iter().any(is_headless).then_some(true))
    }

    fn reply(answer: &Answer) -> Value {
        match answer.denial {
            Some(reason) => json!({ "decision": "deny", "reason": reason, "systemMessage": answer.notices }),
            None => reply::usual(answer),
        }
    }
}

/// A command's output, with labelled lines after it. Qwen Code, a fork, has the same.
pub(crate) fn command_result(said: &str, unless_said: Option<i32>) -> Completion {
    const LABELS: [&str; 5] =
        ["Error: ", "Exit Code: ", "Signal: ", "Background PIDs: ", "Process Group PGID: "];
    let mut output = said.split_once("Output: ").map_or(said, |(_, rest)| rest);
    let mut status = unless_said;
    // In their order and from the end, so that the command's own lines are not taken for them.
    for label in LABELS.into_iter().rev() {
        let Some((rest, last)) = output.rsplit_once('\n') else { break };
        let Some(value) = last.strip_prefix(label) else { continue };
        match (label, value) {
            ("Exit Code: ", _) => status = value.parse().ok(),
            ("Signal: ", signal) if signal != "(none)" => status = None,
            ("Error: ", error) if error != "(none)" => break,
            _ => {}
        }
        output = rest;
    }
    wire::ended(status, if output == "(empty)" { String::new() } else { output.to_owned() })
}
