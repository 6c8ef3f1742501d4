//! Replies. Both hosts let a call through when a reply has the wrong shape, and Codex does so for a single
//! field that it does not expect, so only what an event is known to accept is ever written.

use base::event::{Decision, Moment};
use base::{Reply, text};
use serde_json::{Map, Value, json};

use crate::{Host, Request};

/// Both hosts cap context at about 10,000 bytes, and one byte past it Claude Code shows only the first 2,000.
const CONTEXT_KEPT: (usize, usize) = (7_900, 2_000);

pub(crate) fn render(request: &Request, reply: &Reply) -> Option<String> {
    let moment = &request.event.moment;
    let (mut top, mut specific) = (Map::new(), Map::new());

    if let Some(decision @ (Decision::Block(reason) | Decision::Ask(reason))) = &reply.decision {
        match moment {
            Moment::BeforeCall(_) => {
                let ask = matches!(decision, Decision::Ask(_)) && request.host.can_ask();
                specific.insert("permissionDecision".into(), json!(if ask { "ask" } else { "deny" }));
                specific.insert("permissionDecisionReason".into(), json!(reason));
            }
            Moment::TurnEnd(_) | Moment::ConfigChange(_) => {
                top.insert("decision".into(), json!("block"));
                top.insert("reason".into(), json!(reason));
            }
            _ => {}
        }
    }
    if !reply.context.is_empty() && moment.carries_context() {
        let context = reply.context.join("\n\n");
        specific
            .insert("additionalContext".into(), json!(text::clip(&context, CONTEXT_KEPT.0, CONTEXT_KEPT.1)));
    }
    if !reply.notices.is_empty() {
        top.insert("systemMessage".into(), json!(reply.notices.join("\n")));
    }
    if !specific.is_empty() {
        specific.insert("hookEventName".into(), json!(request.name));
        top.insert("hookSpecificOutput".into(), Value::Object(specific));
    }
    (!top.is_empty()).then(|| Value::Object(top).to_string())
}

impl Host {
    /// Codex runs a call when told to ask. Headless Claude Code refuses it, so a forged variable lifts nothing.
    pub fn can_ask(self) -> bool {
        self == Host::Claude
            && std::env::var_os("CLAUDE_CODE_SESSION_ATTENDED").is_some_and(|value| value == "1")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn answer(host: Host, event: &str, reply: &Reply) -> Value {
        let payload = json!({ "hook_event_name": event, "cwd": "/", "tool_name": "Bash" }).to_string();
        let line = host.parse(payload.as_bytes()).unwrap().unwrap().answer(reply);
        line.map_or(Value::Null, |line| serde_json::from_str(&line).unwrap())
    }

    #[test]
    fn each_event_gets_only_the_fields_that_it_accepts() {
        let reply = Reply { context: vec!["C".into()], ..Reply::block("R") };
        let context =
            |event| json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": "C" } });
        let block = json!({ "decision": "block", "reason": "R" });
        let mut denial = context("PreToolUse");
        denial["hookSpecificOutput"]["permissionDecision"] = json!("deny");
        denial["hookSpecificOutput"]["permissionDecisionReason"] = json!("R");
        for host in Host::ALL {
            for event in ["SessionStart", "SubagentStart", "UserPromptSubmit", "PostToolUse"] {
                assert_eq!(answer(host, event, &reply), context(event));
            }
            assert_eq!(answer(host, "PreToolUse", &reply), denial);
            assert_eq!(answer(host, "Stop", &reply), block);
            assert_eq!(answer(host, "SubagentStop", &reply), block);
            assert_eq!(answer(host, "SessionEnd", &reply), Value::Null);
            assert_eq!(answer(host, "Interrupt", &reply), Value::Null);
        }
        assert_eq!(answer(Host::Claude, "PostToolUseFailure", &reply), context("PostToolUseFailure"));
        assert_eq!(answer(Host::Claude, "ConfigChange", &reply), block);
        assert_eq!(answer(Host::Claude, "PostToolBatch", &reply), Value::Null);
    }

    #[test]
    fn codex_is_never_told_to_ask() {
        let ask = Reply { decision: Some(Decision::Ask("R".into())), ..Reply::default() };
        assert_eq!(
            answer(Host::Codex, "PreToolUse", &ask)["hookSpecificOutput"]["permissionDecision"],
            "deny"
        );
    }

    #[test]
    fn long_context_stays_under_the_cap_with_both_ends() {
        let reply =
            Reply { context: vec!["first".into(), "é".repeat(50_000), "last".into()], ..Reply::default() };
        let answer = answer(Host::Claude, "SessionStart", &reply);
        let context = answer["hookSpecificOutput"]["additionalContext"].as_str().unwrap();
        assert!(context.len() <= 10_000 && context.starts_with("first") && context.ends_with("last"));
    }
}
