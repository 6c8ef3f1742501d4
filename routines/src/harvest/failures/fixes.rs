//! Whether the failure rate really fell after a fix was adopted.

use std::collections::HashMap;
use std::fmt;

use anyhow::Result;
use base::Time;
use chrono::TimeDelta;
use ledger::inbox::{Draft, Item, Kind, Payload, State, Tier};
use ledger::{IncidentKind, Ledger};
use serde::Serialize;
use statrs::distribution::{DiscreteCDF, Hypergeometric};

use super::finding::Recurring;
use super::scripts::{self, Rewritten};
use super::{Call, Cost, DOZEN, Rate, Toll, Trouble, WINDOW};
use crate::meter::estimated_tokens;

/// How unlikely a fall must be by chance. It is strict because the question is put again every day.
const CHANCE: f64 = 0.01;
/// How long to wait for enough calls.
const PATIENCE: TimeDelta = TimeDelta::days(21);

#[derive(Debug)]
pub(super) struct Adoption {
    finding: String,
    pub trouble: Trouble,
    pub at: Time,
    /// The tool of the way round, whose calls take the place of the failing ones.
    instead: Option<String>,
    /// The words of the script, if that is what was saved.
    script: Vec<String>,
    /// The id of the rule that it added, if that blocks.
    rule: Option<String>,
    toll: Toll,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Fell,
    DidNotFall,
    TooEarly,
    /// The tool has hardly been called since.
    Unused,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Fix {
    /// The finding's id.
    pub finding: String,
    pub tool: String,
    pub adopted: Time,
    pub before: Rate,
    pub after: Rate,
    pub verdict: Verdict,
    /// What the failures since would have cost at the old rate, less what they and the rule's stops did cost.
    pub saved: Cost,
}

impl Payload for Fix {
    const KIND: Kind = Kind::Finding;
}

/// A fix is adopted when the person approves the finding, or a proposal that answers it.
pub(super) fn adopted(findings: &[Item], proposals: &[Item]) -> Vec<Adoption> {
    let adoption = |finding: &Item| {
        let rewritten = finding.payload::<Rewritten>().filter(|it| !it.saved.is_empty());
        let script = rewritten.as_ref().map(|it| it.words.clone()).unwrap_or_default();
        let Recurring { trouble, skill, instead, rule, toll, .. } =
            rewritten.map(Recurring::from).or_else(|| finding.payload())?;
        let approvals = proposals
            .iter()
            .filter(|proposal| answers(proposal, finding, &trouble, skill.as_deref()))
            .chain([finding]);
        let times = approvals.filter(|item| item.state == State::Approved).filter_map(|item| item.settled);
        let at = times
            .filter(|at| *at > finding.created && finding.settled.is_none_or(|closed| *at <= closed))
            .min()?;
        Some(Adoption { finding: finding.id.clone(), trouble, at, instead, script, rule, toll })
    };
    findings.iter().filter_map(adoption).collect()
}

/// Whether a proposal names the finding, or changes the script or the skill that it is about.
fn answers(proposal: &Item, finding: &Item, trouble: &Trouble, skill: Option<&str>) -> bool {
    let content = &proposal.content;
    let names_it = [&content.title, &content.body]
        .iter()
        .any(|text| memory::words::all(text).any(|word| word == finding.id));
    let mut changed =
        content.diff.lines().filter_map(|line| line.strip_prefix("+++ ")).flat_map(|path| path.split('/'));
    names_it || changed.any(|part| part == trouble.tool || Some(part.trim_end_matches(".md")) == skill)
}

/// Compares the calls since a fix with those before it, and tells the inbox once there is a verdict.
pub(super) fn follow_up(ledger: &Ledger, comparison: &Comparison, now: Time) -> Result<Fix> {
    let (adoption, [before, after]) = (comparison.adoption, comparison.rates());
    let verdict = judge(before, after, now - adoption.at);
    let Adoption { finding, trouble, at, .. } = adoption;
    let saved = adoption.saved(before, after, adoption.stops(ledger)?);
    let fix = Fix {
        finding: finding.clone(),
        tool: trouble.tool.clone(),
        adopted: *at,
        before,
        after,
        verdict,
        saved,
    };
    let subject = format!("fixes/{finding}");
    let told = ledger.items_about(Kind::Finding, &subject)?.pop();
    if verdict != Verdict::TooEarly && told.is_none_or(|item| item.is_open()) {
        let mut draft = Draft::of(&fix, subject, fix.to_string());
        draft.content.tier = if verdict == Verdict::DidNotFall { Tier::Normal } else { Tier::Low };
        draft.content.body = format!(
            "The fix was adopted on {}. `harness inbox {finding}` shows the failures.",
            at.format("%F")
        );
        ledger.raise(&draft)?;
    }
    Ok(fix)
}

impl Adoption {
    fn stops(&self, ledger: &Ledger) -> Result<Cost> {
        let mut stops = ledger.incidents_of(IncidentKind::Stopped, self.at)?;
        stops.retain(|stop| self.rule.as_ref() == Some(&stop.rule));
        let bytes = stops.iter().map(|stop| (stop.subject.len() + stop.detail.len()) as u64).sum();
        Ok(Cost { calls: stops.len() as i64, tokens: estimated_tokens(bytes) as i64 })
    }

    fn saved(&self, before: Rate, after: Rate, stops: Cost) -> Cost {
        let avoided = before.share() * (after.calls as f64 + stops.calls as f64) - after.failures as f64;
        let share = avoided / self.toll.before.failures.max(1) as f64;
        let net = |wasted: i64, spent| (wasted as f64 * share).round() as i64 - spent;
        Cost {
            calls: net(self.toll.cost.calls, stops.calls),
            tokens: net(self.toll.cost.tokens, stops.tokens),
        }
    }
}

/// A tool's calls, and its failures of each signature, before a fix and after it.
pub(super) struct Comparison<'a> {
    adoption: &'a Adoption,
    calls: [usize; 2],
    failures: HashMap<String, [usize; 2]>,
}

impl<'a> Comparison<'a> {
    pub fn new(adoption: &'a Adoption) -> Self {
        Self { adoption, calls: [0; 2], failures: HashMap::new() }
    }

    pub fn count(&mut self, call: &Call) {
        let Adoption { trouble, at, instead, script, .. } = self.adoption;
        let is_rewriting = scripts::is_rewriting(call, script);
        let is_use = is_rewriting
            || trouble.is_used_by(call)
            || instead.as_ref().is_some_and(|tool| call.reading.tools.contains(tool))
            || !script.is_empty() && call.reading.shown.contains(&trouble.tool);
        if call.at <= *at - WINDOW || !is_use {
            return;
        }
        let side = usize::from(call.at > *at);
        self.calls[side] += 1;
        let failure = call.reading.failure.as_ref().filter(|failure| failure.tool == trouble.tool);
        if let Some(signature) = failure.map(|it| it.signature.clone()).or(is_rewriting.then(String::new)) {
            self.failures.entry(signature).or_default()[side] += 1;
        }
    }

    /// An error that is new since the fix counts against it: a failure in other words is no cure.
    fn rates(&self) -> [Rate; 2] {
        let ours = self.adoption.trouble.signature.as_ref();
        let related = self
            .failures
            .iter()
            .filter(|(signature, [before, _])| *before == 0 || ours.is_none_or(|ours| ours == *signature));
        let [before, after] = [0, 1].map(|side| Rate {
            failures: related.clone().map(|(_, counts)| counts[side]).sum(),
            calls: self.calls[side],
        });
        // The ledger has none of the calls that were read from transcripts.
        let toll = self.adoption.toll;
        [if toll.past { toll.before } else { before }, after]
    }
}

fn judge(before: Rate, after: Rate, waited: TimeDelta) -> Verdict {
    let is_fair = after.calls >= before.calls || after.failures >= DOZEN;
    match () {
        () if after.calls >= DOZEN / 2 && by_chance(before, after) < CHANCE => Verdict::Fell,
        () if after.calls >= DOZEN && (is_fair || waited > PATIENCE) => Verdict::DidNotFall,
        () if waited > PATIENCE => Verdict::Unused,
        () => Verdict::TooEarly,
    }
}

/// The chance of so few failures afterwards if nothing had changed: Fisher's exact test, one-sided.
fn by_chance(before: Rate, after: Rate) -> f64 {
    let (calls, failures) = (before.calls + after.calls, before.failures + after.failures);
    Hypergeometric::new(calls as u64, failures as u64, after.calls as u64)
        .map_or(1.0, |luck| luck.cdf(after.failures as u64))
}

impl fmt::Display for Fix {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { finding, tool, before, after, .. } = self;
        let verdict = match self.verdict {
            Verdict::Fell => "the failure rate fell",
            Verdict::DidNotFall => "the failure rate did not fall by more than chance",
            Verdict::TooEarly => "it is too early to tell",
            Verdict::Unused => "it has been called too seldom to tell",
        };
        write!(f, "Since `{tool}` was fixed ({finding}), {verdict}: {before} before, {after} after")?;
        if self.verdict == Verdict::Fell { write!(f, ". Saved so far: {}", self.saved) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rate((failures, calls): (usize, usize)) -> Rate {
        Rate { failures, calls }
    }

    #[test]
    fn the_chance_is_fishers() {
        // Of the 70 ways to place four failures among eight calls, 17 leave at most one in the last four.
        assert!((by_chance(rate((3, 4)), rate((1, 4))) - 17.0 / 70.0).abs() < 1e-9);
    }

    #[test]
    fn a_fall_must_be_more_than_luck() {
        for (before, after, days, expected) in [
            ((12, 20), (0, 12), 1, Verdict::Fell),
            ((9_000, 50_000), (8_000, 50_000), 1, Verdict::Fell),
            ((12, 12), (0, 2), 1, Verdict::TooEarly),
            ((12, 200), (0, 15), 1, Verdict::TooEarly),
            ((12, 20), (9, 20), 1, Verdict::DidNotFall),
            ((12, 200), (12, 30), 1, Verdict::DidNotFall),
            ((12, 20), (0, 1), 22, Verdict::Unused),
        ] {
            assert_eq!(
                judge(rate(before), rate(after), TimeDelta::days(days)),
                expected,
                "{before:?} {after:?}"
            );
        }
    }
}
