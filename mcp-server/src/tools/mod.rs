//! The tools, one to a file. To add one, implement [`Tool`](crate::tool::Tool) and list it here.

mod decision_ask;
mod decision_status;
mod handoff_write;
mod memory_search;
mod memory_write;
mod propose;
mod rule_capture;
mod session_focus;

use crate::tool::Listed;

pub(crate) const TOOLS: &[Listed] = &[
    Listed::of::<rule_capture::RuleCapture>(),
    Listed::of::<memory::SearchArgs>(),
    Listed::of::<memory::WriteArgs>(),
    Listed::of::<propose::Propose>(),
    Listed::of::<decision_ask::DecisionAsk>(),
    Listed::of::<decision_status::DecisionStatus>(),
    Listed::of::<session_focus::SessionFocus>(),
    Listed::of::<handoff_write::HandoffWrite>(),
];
