//! `rule_capture`: a rule in the user's own words, to wait for their yes.

use anyhow::Result;
use rulebook::capture::{self, Request};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use user_rules::{Enforce, When};

use crate::call::ToolCall;
use crate::tool::Tool;

#[derive(Debug, Deserialize, JsonSchema)]
pub(super) struct RuleCapture {
    /// The rule in one line, then any detail
    rule: String,
    /// The user's exact words, from a prompt that they typed
    quote: String,
    name: Option<String>,
    /// Omit if always on. Any of command (such as "npm install"), path (glob), tool or prompt (words) fires it;
    /// content is a regex on the text written
    #[serde(default)]
    #[schemars(schema_with = "triggers")]
    when: Option<When>,
    #[schemars(with = "Option<String>", extend("enum" = ["advise", "block"]))]
    enforce: Option<Enforce>,
    /// What to do instead; needed to block
    instead: Option<String>,
    /// It holds in this project alone
    this_project: Option<bool>,
}

impl Tool for RuleCapture {
    const NAME: &str = "rule_capture";
    const DOES: &str = "Capture a standing rule from what the user said. It waits for their approval.";
    const WHEN: &str = hooks::cues::RULE_CAPTURE;

    fn run(self, call: &ToolCall) -> Result<String> {
        let Self { rule, quote, name, when, enforce, instead, this_project } = self;
        let request =
            Request { rule, quote, name, when, enforce, instead, this_project, ..Request::default() };
        Ok(capture::capture(call.home, &call.project, call.session.as_deref(), &request)?.to_string())
    }
}

fn triggers(generator: &mut SchemaGenerator) -> Schema {
    let list = generator.subschema_for::<Vec<String>>();
    json_schema!({
        "type": "object",
        "properties": { "command": list, "path": list, "tool": list, "prompt": list, "content": { "type": "string" } },
    })
}
