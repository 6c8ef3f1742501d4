//! From a receipt back to the call that left it.

use std::borrow::Cow;

use base::Receipt;
use base::effect::Change;
use base::event::{Action, Call, FileOp};
use base::text::among;

use crate::Host;

impl Host {
    /// The usual name for the work of the tool that a receipt names.
    pub fn usual_tool(name: &str) -> &str {
        let mut aliases = Self::all().flat_map(|host| host.spec().aliases);
        aliases.find(|(names, _)| among(name, names)).map_or(name, |(_, usual)| usual)
    }

    /// Whether a stored `prompt` is a text that any host passes on as the user's.
    pub fn passed_on(prompt: &str) -> bool {
        Self::all().flat_map(|host| host.spec().passes_on).any(|start| prompt.starts_with(start))
    }

    /// `prompt`, with a command as its name and its arguments.
    pub fn as_typed(self, prompt: &str) -> Cow<'_, str> {
        adapter!(self, typed_command(prompt)).map_or(prompt.into(), Cow::from)
    }

    /// The words that were typed, if any host has wrapped them in a stored `prompt`.
    pub fn unwrapped(prompt: &str) -> Option<&str> {
        let mut wrappers = Self::all().flat_map(|host| host.spec().wraps_prompts);
        wrappers.find_map(|(open, close)| prompt.split_once(open)?.1.split(close).next())
    }
}

/// The call as far as its receipt shows it, which leaves out the text that a file tool wrote.
pub fn recall(receipt: &Receipt) -> Call {
    let subject = receipt.subject.as_deref().unwrap_or_default();
    let change =
        if receipt.tool == base::tool::WRITE { Change::Rewrite(None) } else { Change::Edit(Vec::new()) };
    let action = match &receipt.command {
        Some(command) => Action::Shell(command.clone()),
        None if among(Host::usual_tool(&receipt.tool), "Write Edit") => {
            let write = |path: &str| FileOp::Write { path: path.into(), change: change.clone() };
            Action::Files(subject.lines().map(write).collect())
        }
        None => Action::Other(serde_json::from_str(subject).unwrap_or_else(|_| subject.into())),
    };
    Call { id: receipt.call.clone(), parent: None, tool: receipt.tool.clone(), action }
}
