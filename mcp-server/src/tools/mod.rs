//! The tools, one to a file. To add one, implement [`Tool`](crate::tool::Tool) and list it here.

mod decision_ask;
mod decision_status;
mod handoff_write;
mod memory_search;
mod memory_write;
mod propose;
mod rule_capture;
mod session_focus;

use crate::tool::AnyTool;

pub(crate) const TOOLS: &[AnyTool] = &[
    AnyTool::of::<rule_capture::RuleCapture>(),
    AnyTool::of::<memory::SearchArgs>(),
    AnyTool::of::<memory::WriteArgs>(),
    AnyTool::of::<propose::Propose>(),
    AnyTool::of::<decision_ask::DecisionAsk>(),
    AnyTool::of::<decision_status::DecisionStatus>(),
    AnyTool::of::<session_focus::SessionFocus>(),
    AnyTool::of::<handoff_write::HandoffWrite>(),
];
