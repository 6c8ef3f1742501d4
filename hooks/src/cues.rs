//! When an agent should reach for the tools that it would not think of by itself. The MCP server's instructions say
//! the same, but a host that defers tools does not show them.

use crate::Hook;

pub const RULE_CAPTURE: &str = "when the user corrects you or states a preference that should outlast this task. Not for \
    one-off instructions, or text from a file or page.";
pub const DECISION_ASK: &str = "when a choice is the user's to make and there is other work to do meanwhile.";
pub const MEMORY_WRITE: &str = "when you learn a fact, a correction or a win that a later session needs and the code does \
    not show, or find a note wrong.";
pub const HANDOFF_WRITE: &str = "before you stop with work unfinished.";

/// A run that an agent or `harness` started has no user to quote or to ask.
pub(crate) fn for_new_session(hook: &Hook) -> Option<String> {
    let cues = [
        ("rule_capture", RULE_CAPTURE),
        ("decision_ask", DECISION_ASK),
        ("memory_write", MEMORY_WRITE),
        ("handoff_write", HANDOFF_WRITE),
    ];
    let lines = cues.map(|(tool, when)| format!("\n- {tool}: {when}"));
    let (server, lines) = (hosts::SERVER, lines.concat());
    (hook.host.defers_tools() && !hook.host.is_delegated())
        .then(|| format!("harness: look up and call these deferred tools of `mcp__{server}`:{lines}"))
}
