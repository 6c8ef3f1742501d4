//! A recurring failure as the person reads it: the rate, samples, the waste, what worked, the likely cause and the fix.

use base::text::count;
use base::{Config, Home, paths};
use ledger::inbox::{Draft, Kind, Payload};
use serde::{Deserialize, Serialize};

use super::change::Cure;
use super::evidence::{Evidence, Inquiry};
use super::scripts::Rewritten;
use super::{FailureRate, Toll, Trouble};
use crate::meter::figures;

/// What the inbox keeps of a recurring failure.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Recurring {
    pub trouble: Trouble,
    pub skill: Option<String>,
    rate: FailureRate,
    wasted: i64,
    worked: Option<String>,
    /// The tool of the call that worked, if it is another.
    pub instead: Option<String>,
    /// The id of the rule that would block it.
    pub rule: Option<String>,
    #[serde(flatten)]
    pub toll: Toll,
}

impl Payload for Recurring {
    const KIND: Kind = Kind::Finding;
}

impl From<Rewritten> for Recurring {
    fn from(Rewritten { saved, toll, .. }: Rewritten) -> Self {
        Self { trouble: Trouble { tool: saved, signature: None }, toll, ..Self::default() }
    }
}

/// Fewer than a dozen failures are worth a finding only if the fix is sure.
pub(super) fn draft(
    home: &Home,
    config: &Config,
    evidence: &Evidence,
    inquiry: &Inquiry,
    past: bool,
) -> Option<Draft> {
    let Evidence { trouble, tally, wasted, .. } = evidence;
    let change = Some(Cure::new(home, config, evidence)).filter(|it| tally.is_many() || it.is_sure())?;
    let (rate, remedy, kinds) =
        (evidence.rate(), evidence.remedy().map(|(it, _)| it), evidence.signatures.len());
    let skill = evidence.skill.as_deref().map(|folder| paths::name(folder).to_owned());
    let worked = remedy.map(|remedy| remedy.example.clone());
    let how =
        trouble.signature.as_ref().map_or_else(|| format!(", in {kinds} ways"), |said| format!(": {said}"));
    let title = format!("`{}` failed {} times{how}", trouble.tool, tally.failures);
    let mut lines = vec![
        format!("Failure rate: {rate}, in {}.", count(tally.sessions, "session")),
        format!(
            "Calls wasted: {}, with those spent on finding a way round, and about {} tokens.",
            wasted.calls,
            figures::tokens(wasted.tokens.unsigned_abs())
        ),
        format!("What finally worked: {}", worked.as_deref().unwrap_or("nothing that was recorded.")),
        format!("Likely cause: {}", cause(evidence, skill.as_deref())),
        "Samples:".to_owned(),
    ];
    lines.extend(evidence.samples.iter().map(|(_, call, said)| format!("  {call}\n    {said}")));

    let instead = remedy.and_then(|remedy| remedy.tool.clone()).filter(|tool| *tool != trouble.tool);
    let calls = rate.calls + instead.as_ref().map_or(0, |tool| inquiry.uses_of(tool));
    let toll = Toll { before: FailureRate { calls, ..rate }, cost: *wasted, past };
    let (trouble, wasted, rule) = (trouble.clone(), wasted.calls, change.blocking_rule());
    let payload = Recurring { trouble, skill, rate, wasted, worked, instead, rule, toll };
    let mut draft = Draft::of(&payload, payload.trouble.subject(), title);
    lines.push(change.propose(&mut draft));
    lines.push("Harvest will then report whether the rate fell, and what that saved.".to_owned());
    Some(draft.body(lines.join("\n")))
}

fn cause(evidence: &Evidence, skill: Option<&str>) -> String {
    let owner = skill.map(|skill| format!("the skill `{skill}`"));
    match (&evidence.trouble.signature, &evidence.tally.refused, &evidence.trigger[..]) {
        _ if evidence.moved().is_some() => "agents run it in the wrong folder.".to_owned(),
        (Some(_), Some(_), [program]) => format!("`{program}` is not installed, and agents expect it."),
        (Some(_), Some(word), [lead @ .., _]) => {
            format!("`{}` does not take `{word}`, and agents expect it to.", lead.join(" "))
        }
        (Some(_), ..) => format!(
            "the errors are uniform, which points at the code of {}, or at what it needs in order to run.",
            owner.unwrap_or_else(|| format!("`{}`", evidence.trouble.tool))
        ),
        (None, ..) => format!(
            "the errors are scattered over {} kinds, which points at the text of {}: agents are guessing how to call it.",
            evidence.signatures.len(),
            owner.as_deref().unwrap_or("the skill or instructions that describe it")
        ),
    }
}
