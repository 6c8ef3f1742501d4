//! The tools that put a question or a plan to the user. Only Claude Code has them.

use base::event::{Action, Call, Completion};
use serde_json::Value;

use crate::Host;

impl Host {
    /// Each question of a call, with the option that the user chose or the words that they typed.
    pub fn answers(self, call: &Call, completion: &Completion) -> Vec<(String, String)> {
        if call.tool != "AskUserQuestion" {
            return Vec::new();
        }
        // The agent writes the input, so only the response counts.
        let response: Value = serde_json::from_str(&completion.output).unwrap_or_default();
        let answer = |(question, answer): (&String, &Value)| {
            Some((question.clone(), answer.as_str()?.trim_end_matches("(Recommended)").trim().to_owned()))
        };
        response["answers"].as_object().into_iter().flatten().filter_map(answer).collect()
    }
}

/// The plan's text, if `call` presents one. It is empty until the agent has written the plan's file.
pub fn presented_plan(call: &Call) -> Option<&str> {
    match &call.action {
        Action::Other(input) if call.tool == "ExitPlanMode" => {
            Some(input["plan"].as_str().unwrap_or_default())
        }
        _ => None,
    }
}
