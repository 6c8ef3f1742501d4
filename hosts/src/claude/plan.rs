//! A plan that is put to the user. Only Claude Code does that through a tool.

use base::event::{Action, Call};

/// The plan's text, if `call` presents one. It is empty until the agent has written the plan's file.
pub fn presented_plan(call: &Call) -> Option<&str> {
    match &call.action {
        Action::Other(input) if call.tool == "ExitPlanMode" => {
            Some(input["plan"].as_str().unwrap_or_default())
        }
        _ => None,
    }
}
