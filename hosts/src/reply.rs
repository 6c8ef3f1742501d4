//! Replies. A host lets a call through when a reply has the wrong shape, and Codex does so for a single
//! field that it does not expect, so only what an event is known to accept is ever written.

use base::event::{Decision, Moment};
use base::{Reply, text};
use serde_json::{Value, json};

use crate::{Host, Request};

/// In bytes, for a host that caps context. One byte past 10,000, Claude Code shows only the first 2,000.
pub(crate) const CONTEXT_CAP: usize = 9_900;
const END_KEPT: usize = 2_000;

/// The parts of a reply that its event takes.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Answer<'a> {
    /// The host's name for the event.
    pub event: &'a str,
    /// Why the call must not run.
    pub denial: Option<&'a str>,
    /// The person is to be asked about that call.
    pub asks: bool,
    /// Why the turn must go on, or the settings not be loaded.
    pub objection: Option<&'a str>,
    pub context: Option<&'a str>,
    pub notices: Option<&'a str>,
}

pub(crate) fn render(request: &Request, reply: &Reply) -> Option<String> {
    let (host, moment) = (request.host, &request.event.moment);
    let reason =
        reply.decision.as_ref().map(|(Decision::Block(reason) | Decision::Ask(reason))| reason.as_str());
    let (mut context, notices) = (reply.context.join("\n\n"), reply.notices.join("\n"));
    if host.spec().caps_context {
        context = text::clip(&context, CONTEXT_CAP - END_KEPT, END_KEPT).into();
    }
    let answer = Answer {
        event: &request.name,
        denial: reason.filter(|_| matches!(moment, Moment::BeforeCall(_))),
        asks: matches!(reply.decision, Some(Decision::Ask(_))) && host.can_ask(),
        objection: reason.filter(|_| matches!(moment, Moment::TurnEnd(_) | Moment::ConfigChange(_))),
        context: (!context.is_empty() && moment.carries_context()).then_some(&context),
        notices: (!notices.is_empty()).then_some(&notices),
    };
    answer.denial.or(answer.objection).or(answer.context).or(answer.notices)?;
    let fields = filled(adapter!(host, reply(&answer)));
    (fields != json!({})).then(|| fields.to_string())
}

/// Claude Code's form.
pub(crate) fn usual(answer: &Answer) -> Value {
    let specific = json!({
        "hookEventName": answer.event,
        "permissionDecision": answer.denial.map(|_| if answer.asks { "ask" } else { "deny" }),
        "permissionDecisionReason": answer.denial,
        "additionalContext": answer.context,
    });
    json!({
        "decision": answer.objection.map(|_| "block"),
        "reason": answer.objection,
        "systemMessage": answer.notices,
        "hookSpecificOutput": answer.denial.or(answer.context).map(|_| filled(specific)),
    })
}

/// `fields` without those that are null.
fn filled(mut fields: Value) -> Value {
    fields.as_object_mut().into_iter().for_each(|fields| fields.retain(|_, value| !value.is_null()));
    fields
}

impl Host {
    /// Whether it shows the model only the start of a denial.
    pub fn cuts_denials(self) -> bool {
        self.spec().longest_denial < usize::MAX
    }

    /// Whether it puts a call to the person when told to ask. Codex would run it.
    pub fn can_ask(self) -> bool {
        adapter!(self, can_ask())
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
        for host in [Host::Claude, Host::Codex] {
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
