//! `handoff_write`: an entry in the project's running log.

use anyhow::{Result, ensure};
use auditor::handoff::Review;
use base::event::{Moment, TurnEnd};
use base::{Event, OrLog, Project, Session, Stop};
use hooks::registry::Member;
use hooks::{Hook, handoff};
use memory::{Store, handoffs};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::call::ToolCall;
use crate::tool::Tool;

/// The most bytes of one entry.
const LIMIT: usize = 16_000;

#[derive(Debug, Deserialize, JsonSchema)]
pub(super) struct HandoffWrite {
    /// Markdown. Label each section VERIFIED (you saw it; no hedging), UNVERIFIED or ASSUMED, as in "## Tests (VERIFIED)"
    text: String,
    /// What you did not run or look at
    not_observed: String,
}

impl Tool for HandoffWrite {
    const NAME: &str = "handoff_write";
    const DOES: &str =
        "Hand over to the next session on this branch: what is done, what is not, and the next step.";
    const WHEN: &str = hooks::cues::HANDOFF_WRITE;

    fn run(self, call: &ToolCall) -> Result<String> {
        let (text, unseen) = (self.text.trim(), self.not_observed.trim());
        ensure!(!text.is_empty(), "`text` is empty; say what is done, what is not, and the next step");
        ensure!(!unseen.is_empty(), "`not_observed` is empty; say what you did not run or look at");
        ensure!(text.len() + unseen.len() <= LIMIT, "the handoff is over {LIMIT} bytes; say it in fewer");

        let member = call.session.as_ref().and_then(|id| Member::find(call.home, id));
        let unseen = format!("## Not observed\n{unseen}");
        // Read apart, since a short text above a heading would pass for a title.
        let [mut review, rest] = [text, &unseen].map(|part| auditor::handoff::review("", part));
        review.faults.extend(rest.faults);
        review.verified.extend(rest.verified);
        let (claims, notices) =
            member.as_ref().map(|member| check_claims(call, member, &review)).unwrap_or_default();
        let faults = handoff::label_stops(&review).into_iter().chain(claims);
        let faults: Vec<_> = faults.map(|stop| format!("{} {}", stop.reason, stop.fallback.text)).collect();
        ensure!(faults.is_empty(), "nothing was written.\n{}", faults.join("\n"));

        let project = member.map_or_else(|| call.project.clone(), |member| Project::containing(&member.root));
        let whole = format!("{text}\n\n{unseen}");
        let entry = handoffs::append(&Store::open(call.home)?, &project, &whole)?;
        if let Some(id) = &call.session {
            handoff::note_written(&Session::new(call.home, id), &entry).or_log();
        }
        let done =
            format!("{} is in {}.", entry.heading().trim_start_matches("# "), handoffs::path(&project));
        Ok([vec![done], notices].concat().join("\n"))
    }
}

/// The auditor reads a handoff as it would the session's last words.
fn check_claims(call: &ToolCall, member: &Member, review: &Review) -> (Vec<Stop>, Vec<String>) {
    let Ok(host) = member.host.parse() else { return Default::default() };
    let bare = Event::bare(member.root.clone(), Moment::TurnEnd(TurnEnd::default()));
    let event = Event { session: member.id.clone(), transcript: member.transcript.clone(), ..bare };
    handoff::check_claims(&Hook::new(host, call.home, &event), review)
}
