//! `session_focus`: what this session is working on.

use anyhow::{Context, Result, ensure};
use base::Session;
use hooks::registry::{self, FOCUS_LIMIT, Member};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::call::ToolCall;
use crate::tool::Tool;

#[derive(Debug, Deserialize, JsonSchema)]
pub(super) struct SessionFocus {
    /// One line. Empty clears it
    focus: String,
}

impl Tool for SessionFocus {
    const NAME: &str = "session_focus";
    const DOES: &str = "Say what you are working on. The user and other sessions see it, and you get it back after compaction.";
    const WHEN: &str = "when you take up a task that will last.";

    fn run(self, call: &ToolCall) -> Result<String> {
        let is_short = self.focus.chars().count() <= FOCUS_LIMIT;
        ensure!(is_short, "`focus` is over {FOCUS_LIMIT} characters; say it in fewer");
        let member = member(call)
            .context("this call cannot be joined to a session; ask the user to run `harness doctor`")?;
        registry::set_focus(&Session::new(call.home, &member), &self.focus)?;
        Ok(if self.focus.trim().is_empty() { "Focus cleared." } else { "Focus set." }.to_owned())
    }
}

/// The caller's session, or else the only one in the server's work tree.
fn member(call: &ToolCall) -> Option<String> {
    call.session.clone().or_else(|| {
        let mut here = Member::live(call.home);
        here.retain(|member| member.root == call.project.root);
        here.pop().filter(|_| here.is_empty()).map(|member| member.id)
    })
}
