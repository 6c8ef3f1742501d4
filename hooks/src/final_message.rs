//! Checks the claims in a final message against the session's receipts.

use anyhow::Result;
use auditor::claims::Unproven;
use base::config::ClaimMode;
use base::event::Prompt;
use base::marks::Marks;
use base::{OrLog, Reply, files};
use ledger::IncidentKind;

use crate::{Hook, claims};

/// The most claims that one reply lists.
const LISTED: usize = 5;

/// Sends the message back if it makes an unproven claim, or else tells the person. A draft leaves no trace.
pub(crate) fn check(hook: &Hook, message: &str) -> Result<Reply> {
    let config = &hook.config().claims;
    if config.mode() == ClaimMode::Off || hook.paused() {
        return Ok(Reply::default());
    }
    let unproven = claims::check(hook, message)?.unproven;
    if unproven.is_empty() {
        return Ok(Reply::default());
    }
    let send_back = config.mode() == ClaimMode::Block && first_this_turn(hook);
    let listed = &unproven[..unproven.len().min(LISTED)];
    if hook.is_draft {
        return Ok(if send_back { Reply::block(reason(listed)) } else { Reply::default() });
    }
    let kind = if send_back { IncidentKind::SentBack } else { IncidentKind::Unproven };
    for claim in &unproven {
        hook.log(kind, &claim.kind, &claim.quote, &claim.shown);
    }
    Ok(if send_back { Reply::block(reason(listed)) } else { notices(listed) })
}

/// Lets the turn that a prompt starts be sent back, even where the host gives turns no id.
pub(crate) fn begin_turn(hook: &Hook, prompt: &Prompt) {
    // A notification that arrives within a turn has that turn's id.
    if !prompt.generated || hook.event.turn.is_none() {
        files::discard_folder(sent_back(hook).folder());
    }
}

fn sent_back(hook: &Hook) -> Marks {
    hook.session.marks().within("sent-back")
}

/// The host's own flag will not do, since any hook sets it. With nowhere to keep count, nothing is sent back:
/// Codex would loop for ever.
fn first_this_turn(hook: &Hook) -> bool {
    let [agent, turn] = [&hook.event.agent, &hook.event.turn].map(|id| id.as_deref().unwrap_or_default());
    let (marks, name) = (sent_back(hook), format!("{agent}_{turn}"));
    if hook.is_draft { marks.time(&name).is_none() } else { marks.claim(&name).or_log().unwrap_or(false) }
}

fn reason(unproven: &[Unproven]) -> String {
    let paragraph = |Unproven { quote, shown, remedy, admission, .. }: &Unproven| {
        format!("You wrote: \"{quote}\"\n{shown}\n{remedy} and report the result, or say {admission}.")
    };
    let paragraphs: Vec<_> = unproven.iter().map(paragraph).collect();
    format!("harness: this session's history does not back your message.\n\n{}", paragraphs.join("\n\n"))
}

fn notices(unproven: &[Unproven]) -> Reply {
    let line = |claim: &Unproven| format!("harness: unverified claim: \"{}\" {}", claim.quote, claim.shown);
    Reply::notices(unproven.iter().map(line))
}
