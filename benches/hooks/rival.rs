//! `cc-safety-net`, a comparable guard from npm, given the same payloads.

use std::process::Command;

use serde_json::Value;
use support::{Agent, Answer, Output, npm};

use crate::measure::Job;

const PACKAGE: &str = r#"{ "private": true, "dependencies": { "cc-safety-net": "2.4.5" } }"#;

/// A job that asks about a call, which must be refused or not as `refused` says.
pub fn job<'a>(agent: Agent<'a>, fields: Value, refused: bool) -> Job<'a> {
    let script = npm::install("rival", PACKAGE, |_| {}).join("node_modules/.bin/cc-safety-net");
    // Node itself, without a version manager's shim in front of it.
    let node = Output::of(Command::new("node").args(["-p", "process.execPath"]), "").success();
    Box::new(move |meter| {
        let mut command = agent.scene.command(node.trim());
        command.arg(&script).args(["hook", "--coding-cli"]);
        let (figure, reply) = meter(command, &agent.payload("PreToolUse", fields.clone()).to_string());
        let answer = Answer(serde_json::from_str(&reply).unwrap_or_default());
        assert_eq!(answer.refusal().is_some(), refused, "cc-safety-net answered {reply:?} to {fields}");
        figure
    })
}
