//! Which hook gets which event. Wiring, the doctor and `settings.json.example` all come from this table.
//!
//! Changing a row revokes Codex's trust in it, so rows are only ever added, after the others of their event.

use std::path::Path;

use base::paths;
use base::text::among;
use serde_json::Value;

use crate::Host;
use crate::settings::handlers::{Handler, handlers};

/// In seconds. Each hook gives up by itself a little earlier.
const TIMEOUT: u32 = 10;
/// The most that Codex allows once a turn or session is over.
const CODEX_CLOSING_TIMEOUT: u32 = 3;

/// A person may well answer the next morning.
const LISTENING_TIMEOUT: u32 = 16 * 3_600;

/// All that a hook takes.
const OPTIONS: &str = "--host --home --part --plugin --listen";

/// Has a hook wait in the background for the person's answer.
pub const LISTEN: &str = "--listen";
/// The exit status by which that hook wakes its session. What it wrote on standard error goes to the agent.
pub const WAKE_STATUS: i32 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Sent {
    Everywhere,
    ByClaude,
    /// Old versions of Claude Code drop a whole file that names such an event.
    ByRecentClaude,
    ByCodexAndRecentClaude,
}

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Row {
    pub event: &'static str,
    /// The program's name, after `harness-`.
    pub hook: &'static str,
    /// Arguments that tell several handlers of one event apart.
    pub extra: &'static [&'static str],
    sent: Sent,
}

const fn row(event: &'static str, hook: &'static str, sent: Sent) -> Row {
    Row { event, hook, extra: &[], sent }
}

/// How many handlers a session start has, since a host shows only so much of what each one says.
pub const START_PARTS: usize = 4;

const fn part(extra: &'static [&'static str]) -> Row {
    Row { extra, ..row("SessionStart", "context", Sent::Everywhere) }
}

/// No row has a matcher: the guard must see MCP tools and reads too, and a host's tools change names.
pub(crate) const ROWS: &[Row] = &[
    row("PreToolUse", "guard", Sent::Everywhere),
    row("PreSkillShellCommand", "guard", Sent::ByRecentClaude),
    row("ConfigChange", "guard", Sent::ByClaude),
    row("PostToolUse", "record", Sent::Everywhere),
    row("PostToolUseFailure", "record", Sent::ByClaude),
    row("PostToolBatch", "record", Sent::ByRecentClaude),
    row("Stop", "stop", Sent::Everywhere),
    Row { extra: &[LISTEN], ..row("Stop", "stop", Sent::ByRecentClaude) },
    row("SubagentStop", "stop", Sent::Everywhere),
    row("SessionStart", "context", Sent::Everywhere),
    part(&["--part", "2"]),
    part(&["--part", "3"]),
    part(&["--part", "4"]),
    row("SubagentStart", "context", Sent::Everywhere),
    row("UserPromptSubmit", "context", Sent::Everywhere),
    row("Interrupt", "context", Sent::ByCodexAndRecentClaude),
    row("SessionEnd", "context", Sent::Everywhere),
];

impl Row {
    pub fn is_sent_by(&self, host: Host, old: bool) -> bool {
        match (self.sent, host) {
            (Sent::Everywhere, _) | (Sent::ByClaude, Host::Claude) => true,
            (Sent::ByRecentClaude | Sent::ByCodexAndRecentClaude, Host::Claude) => !old,
            (sent, Host::Codex) => sent == Sent::ByCodexAndRecentClaude,
        }
    }

    pub fn listens(&self) -> bool {
        self.extra == [LISTEN]
    }

    pub fn timeout(&self, host: Host) -> u32 {
        match (host, self.event) {
            (Host::Codex, "SessionEnd" | "Interrupt") => CODEX_CLOSING_TIMEOUT,
            _ if self.listens() => LISTENING_TIMEOUT,
            _ => TIMEOUT,
        }
    }

    /// Whether `handler` stands for this row, wherever its program and home are.
    pub fn is_wired_as(&self, handler: &Handler) -> bool {
        if handler.event != self.event {
            return false;
        }
        let words = handler.words();
        let options = words.get(1..).unwrap_or_default().chunks(2);
        let extra = options.filter(|option| option[0] != "--host" && option[0] != "--home").flatten();
        extra.eq(self.extra) && hook_of(handler) == Some(self.hook)
    }
}

/// The handlers in `settings` that run a hook of ours.
pub(super) fn our_handlers(settings: &Value) -> Vec<Handler> {
    handlers(settings).into_iter().filter(|handler| hook_of(handler).is_some()).collect()
}

/// Which of our hooks `handler` runs, if that is all it does. A line with anything more in it is the user's own.
pub(crate) fn hook_of(handler: &Handler) -> Option<&'static str> {
    let words = handler.words();
    let (program, arguments) = words.split_first()?;
    let name = paths::name(Path::new(program)).strip_prefix("harness-")?;
    let is_plain = arguments.chunks(2).all(|option| among(&option[0], OPTIONS)) && !handler.is_compound();
    ROWS.iter().map(|row| row.hook).find(|hook| *hook == name && is_plain)
}
