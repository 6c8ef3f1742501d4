//! Replies. Both hosts let a call through when a reply has the wrong shape, and Codex does so for a single
//! field that it does not expect, so only what an event is known to accept is ever written.

use base::Reply;
use base::event::{Decision, Moment};
use serde_json::{Map, Value, json};

use crate::{Host, Request};

pub(crate) fn render(request: &Request, reply: &Reply) -> Option<String> {
    let moment = &request.event.moment;
    let (mut top, mut specific) = (Map::new(), Map::new());

    if let Some(decision @ (Decision::Block(reason) | Decision::Ask(reason))) = &reply.decision {
        match moment {
            Moment::BeforeCall(_) => {
                let ask = matches!(decision, Decision::Ask(_)) && can_ask(request.host);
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
        specific.insert("additionalContext".into(), json!(reply.context.join("\n\n")));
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

/// Codex runs a call when told to ask. Headless Claude Code refuses it, so a forged variable lifts nothing.
fn can_ask(host: Host) -> bool {
    host == Host::Claude && std::env::var_os("CLAUDE_CODE_SESSION_ATTENDED").is_some_and(|value| value == "1")
}
