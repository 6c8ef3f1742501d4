//! Which hook gets which event. Wiring, the doctor and `settings.json.example` all come from this table.
//!
//! Changing a row revokes Codex's trust in it, so rows are only ever added, after the others of their event.

use std::path::Path;

use base::paths;
use base::text::among;
use serde_json::Value;

use crate::settings::handlers::{Handler, handlers};
use crate::{Host, settings};

/// In seconds. Each hook gives up by itself a little earlier.
const TIMEOUT: u32 = 10;

/// A person may well answer the next morning.
const LISTENING_TIMEOUT: u32 = 16 * 3_600;

/// All that a hook takes.
const OPTIONS: &str = "--host --home --part --plugin --listen";

/// Has a hook wait in the background for the person's answer.
pub const LISTEN: &str = "--listen";
/// The exit status by which that hook wakes its session. What it wrote on standard error goes to the agent.
pub const WAKE_STATUS: i32 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct Row {
    pub event: &'static str,
    /// The program's name, after `harness-`.
    pub hook: &'static str,
    /// Arguments that tell several handlers of one event apart.
    pub extra: &'static [&'static str],
    /// In the host's own unit.
    pub timeout: u32,
}

const fn row(event: &'static str, hook: &'static str) -> Row {
    Row { event, hook, extra: &[], timeout: TIMEOUT }
}

/// How many handlers a session start has, since a host shows only so much of what each one says.
pub const START_PARTS: usize = 4;

const fn part(extra: &'static [&'static str]) -> Row {
    Row { extra, ..row("SessionStart", "context") }
}

/// No row has a matcher: the guard must see MCP tools and reads too, and a host's tools change names.
pub(crate) const ROWS: &[Row] = &[
    row("PreToolUse", "guard"),
    row("PreSkillShellCommand", "guard"),
    row("ConfigChange", "guard"),
    row("PostToolUse", "record"),
    row("PostToolUseFailure", "record"),
    row("PostToolBatch", "record"),
    row("Stop", "stop"),
    Row { extra: &[LISTEN], timeout: LISTENING_TIMEOUT, ..row("Stop", "stop") },
    row("SubagentStop", "stop"),
    row(crate::wire::MESSAGE, "stop"),
    row("SessionStart", "context"),
    part(&["--part", "2"]),
    part(&["--part", "3"]),
    part(&["--part", "4"]),
    row("SubagentStart", "context"),
    row("UserPromptSubmit", "context"),
    row("Interrupt", "context"),
    row("SessionEnd", "context"),
];

impl Host {
    /// The rows for the events that it sends, in its own terms. An `old` version sends fewer.
    pub(crate) fn rows(self, old: bool) -> impl Iterator<Item = Row> {
        let spec = self.spec();
        let is_sent =
            move |row: &&Row| among(row.event, spec.events) && !(old && among(row.event, spec.recent_events));
        let is_of_use = move |row: &&Row| match row.extra {
            [] => true,
            [LISTEN] => spec.has_extras && !old,
            _ => spec.starts_in_parts,
        };
        let unit = if spec.in_milliseconds { 1_000 } else { 1 };
        ROWS.iter().filter(is_sent).filter(is_of_use).map(move |row| {
            let seconds = if among(row.event, spec.hurries.0) { spec.hurries.1 } else { row.timeout };
            Row { event: spec.spells(row.event), timeout: seconds * unit, ..*row }
        })
    }

    /// Whether it is given a session's briefing by several handlers, and not by one.
    pub fn starts_in_parts(self) -> bool {
        self.spec().starts_in_parts
    }

    /// Whether the settings of the user whose home is `user` run hooks of ours that are still there.
    pub(crate) fn is_wired(self, user: &Path) -> bool {
        let files = self.settings_for(user, None);
        let wired = files.first().map(|file| our_handlers(&settings::load(file).unwrap_or_default()));
        wired.into_iter().flatten().any(|handler| handler.program().is_file())
    }
}

impl Row {
    pub fn listens(&self) -> bool {
        self.extra == [LISTEN]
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
