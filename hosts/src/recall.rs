//! From a receipt back to the call that left it.

use base::Receipt;
use base::effect::Change;
use base::event::{Action, Call, FileOp};
use base::text::among;

/// The tools whose receipts list the files that they changed.
const FILE_TOOLS: &str = "Write Edit MultiEdit NotebookEdit apply_patch";

/// The call as far as its receipt shows it, which leaves out the text that a file tool wrote.
pub fn recall(receipt: &Receipt) -> Call {
    let subject = receipt.subject.as_deref().unwrap_or_default();
    let change =
        if receipt.tool == base::tool::WRITE { Change::Rewrite(None) } else { Change::Edit(Vec::new()) };
    let action = match &receipt.command {
        Some(command) => Action::Shell(command.clone()),
        None if among(&receipt.tool, FILE_TOOLS) => {
            let write = |path: &str| FileOp::Write { path: path.into(), change: change.clone() };
            Action::Files(subject.lines().map(write).collect())
        }
        None => Action::Other(serde_json::from_str(subject).unwrap_or_else(|_| subject.into())),
    };
    Call { id: receipt.call.clone(), parent: None, tool: receipt.tool.clone(), action }
}
