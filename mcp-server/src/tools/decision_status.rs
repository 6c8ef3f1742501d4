//! `decision_status`: what has become of the project's questions.

use anyhow::{Context, Result, bail, ensure};
use base::{Time, text};
use ledger::inbox::{Impact, Item, Kind, State};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::call::ToolCall;
use crate::tool::Tool;

/// How many closed decisions are listed: the latest.
const CLOSED_LISTED: usize = 30;

#[derive(Debug, Deserialize, JsonSchema)]
pub(super) struct DecisionStatus {
    id: Option<String>,
    action: Option<Upkeep>,
    /// Why it is withdrawn
    reason: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Upkeep {
    Confirm,
    Withdraw,
}

impl Tool for DecisionStatus {
    const NAME: &str = "decision_status";
    const DOES: &str = "List this project's decisions, closed ones too. With an id, confirm that one still matters, or withdraw it.";
    const WHEN: &str = "to see what was decided in this project, or to confirm or withdraw a question.";

    fn run(self, call: &ToolCall) -> Result<String> {
        let (ledger, ids) = (call.ledger()?, call.project.all_ids(call.home));
        let mut decisions = ledger.items_of(Kind::Decision)?;
        decisions.retain(|item| item.project.as_ref().is_some_and(|id| ids.contains(id)));
        let Some(id) = self.id.as_deref().map(str::trim).filter(|id| !id.is_empty()) else {
            ensure!(self.action.is_none(), "`action` needs an `id`; call with no arguments to list them");
            return Ok(list(&decisions));
        };
        let item = decisions.iter().find(|item| item.id.eq_ignore_ascii_case(id)).with_context(|| {
            let id = text::one_line(id, 40);
            format!("this project has no decision `{id}`; call with no arguments to list them")
        })?;
        Ok(describe(&match self.action {
            Some(_) if !item.is_open() => bail!("it is closed, so it stays as it is:\n{}", describe(item)),
            None if !item.is_open() => item.clone(),
            Some(Upkeep::Withdraw) => {
                ledger.withdraw(item, call.session.as_deref(), self.reason.as_deref())?
            }
            Some(Upkeep::Confirm) | None => ledger.confirm(item)?,
        }))
    }
}

fn list(decisions: &[Item]) -> String {
    if decisions.is_empty() {
        return "This project has no decisions.".into();
    }
    let (open, closed): (Vec<_>, Vec<_>) = decisions.iter().partition(|item| item.is_open());
    let left_out = closed.len().saturating_sub(CLOSED_LISTED);
    let mut lines: Vec<_> = open.into_iter().chain(closed.into_iter().skip(left_out)).map(describe).collect();
    lines.extend((left_out > 0).then(|| format!("Left out: {}.", text::count(left_out, "older decision"))));
    lines.join("\n")
}

/// A decision on one line: its id, its state, the question, and the outcome or what happens next.
pub(super) fn describe(item: &Item) -> String {
    let date = |time: Time| time.format("%F %R UTC");
    let (note, settled) =
        (item.note.as_deref().unwrap_or("no reason given"), item.settled.unwrap_or_default());
    let outcome = match (item.state, item.terms()) {
        (State::Stale, _) => "confirm or withdraw it".to_owned(),
        (State::Open, Some(terms)) if terms.impact == Impact::Reversible => {
            format!("takes \"{}\" at {}", terms.default.unwrap_or_default(), date(terms.expires))
        }
        (State::Open, _) => "waits for the user, however long that takes".to_owned(),
        (State::Rejected, _) => format!("the user rejected the question: {note} ({})", date(settled)),
        _ => format!("{note} ({})", date(settled)),
    };
    let state = if item.state == State::Rejected { State::Answered } else { item.state };
    format!("{} {state}: \"{}\" -> {}", item.id, item.content.title, text::one_line(&outcome, 1_100))
}
