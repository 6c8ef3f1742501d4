//! Whether the failure rate really fell after a fix was adopted.

use std::collections::HashMap;
use std::fmt;

use anyhow::Result;
use base::Time;
use chrono::TimeDelta;
use ledger::inbox::{Draft, Item, Kind, Payload, State, Tier};
use ledger::{IncidentKind, Ledger};
use serde::Serialize;

use super::finding::Recurring;
use super::scripts::{self, Rewritten};
use super::{DOZEN, FailureRate, Observed, Toll, WINDOW, Waste};
use crate::improve::gate::chance_of_so_few;
use crate::meter::estimated_tokens;

pub(super) const PREFIX: &str = "fixes/";
/// How unlikely a fall must be by chance. It is strict because the question is put again every day.
const CHANCE: f64 = 0.01;
/// How long to wait for enough calls.
const PATIENCE: TimeDelta = TimeDelta::days(21);

/// A finding whose fix was adopted, and the calls before and after that.
pub(super) struct Adopted {
    finding: String,
    pub about: Recurring,
    pub at: Time,
    /// The words of the script, if that is what was saved.
    script: Vec<String>,
    calls: [usize; 2],
    /// By their signature.
    failures: HashMap<String, [usize; 2]>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Trend {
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
    pub before: FailureRate,
    pub after: FailureRate,
    pub verdict: Trend,
    /// What the failures since would have cost at the old rate, less what they and the rule's stops did cost.
    pub saved: Waste,
}

impl Payload for Fix {
    const KIND: Kind = Kind::Finding;
}

/// A fix is adopted when the person approves the finding, or a proposal that answers it.
pub(super) fn adopted(findings: &[Item], proposals: &[Item]) -> Vec<Adopted> {
    let adoption = |finding: &Item| {
        let rewritten = finding.payload::<Rewritten>().filter(|it| !it.saved.is_empty());
        let script = rewritten.as_ref().map(|it| it.words.clone()).unwrap_or_default();
        let about = rewritten.map(Recurring::from).or_else(|| finding.payload())?;
        let approvals =
            proposals.iter().filter(|proposal| answers(proposal, finding, &about)).chain([finding]);
        let times = approvals.filter(|item| item.state == State::Approved).filter_map(|item| item.settled);
        let at = times
            .filter(|at| *at > finding.created && finding.settled.is_none_or(|closed| *at <= closed))
            .min()?;
        Some(Adopted {
            finding: finding.id.clone(),
            about,
            at,
            script,
            calls: [0; 2],
            failures: HashMap::new(),
        })
    };
    findings.iter().filter_map(adoption).collect()
}

/// Whether a proposal names the finding, or changes the script or the skill that it is about.
fn answers(proposal: &Item, finding: &Item, about: &Recurring) -> bool {
    let (content, skill) = (&proposal.content, about.skill.as_deref());
    let names_it = [&content.title, &content.body]
        .iter()
        .any(|text| memory::words::all(text).any(|word| word == finding.id));
    let mut changed =
        content.diff.lines().filter_map(|line| line.strip_prefix("+++ ")).flat_map(|path| path.split('/'));
    names_it || changed.any(|part| part == about.trouble.tool || Some(part.trim_end_matches(".md")) == skill)
}

impl Adopted {
    /// Compares the calls since with those before, and tells the inbox once there is a verdict.
    pub fn follow_up(&self, ledger: &Ledger, now: Time) -> Result<Fix> {
        let (Self { finding, at, .. }, [before, after]) = (self, self.rates());
        let (tool, verdict) = (self.about.trouble.tool.clone(), judge(before, after, now - *at));
        let saved = self.saved(before, after, self.stops(ledger)?);
        let fix = Fix { finding: finding.clone(), tool, adopted: *at, before, after, verdict, saved };
        let (subject, day) = (format!("{PREFIX}{finding}"), at.format("%F"));
        let told = ledger.items_about(Kind::Finding, &subject)?.pop();
        if verdict != Trend::TooEarly && told.is_none_or(|item| item.is_open()) {
            let tier = if verdict == Trend::DidNotFall { Tier::Normal } else { Tier::Low };
            let body = format!("The fix was adopted on {day}. `harness inbox {finding}` shows the failures.");
            ledger.raise(&Draft::of(&fix, subject, fix.to_string()).tier(tier).body(body))?;
        }
        Ok(fix)
    }
    fn stops(&self, ledger: &Ledger) -> Result<Waste> {
        let mut stops = ledger.incidents_of(IncidentKind::Stopped, self.at)?;
        stops.retain(|stop| self.about.rule.as_ref() == Some(&stop.rule));
        let bytes = stops.iter().map(|stop| (stop.subject.len() + stop.detail.len()) as u64).sum();
        Ok(Waste { calls: stops.len() as i64, tokens: estimated_tokens(bytes) as i64 })
    }

    fn saved(&self, before: FailureRate, after: FailureRate, stops: Waste) -> Waste {
        let avoided = before.share() * (after.calls as f64 + stops.calls as f64) - after.failures as f64;
        let Toll { before, cost, .. } = self.about.toll;
        let share = avoided / before.failures.max(1) as f64;
        let net = |wasted: i64, spent| (wasted as f64 * share).round() as i64 - spent;
        Waste { calls: net(cost.calls, stops.calls), tokens: net(cost.tokens, stops.tokens) }
    }

    pub fn count(&mut self, call: &Observed) {
        let Self { about: Recurring { trouble, instead, .. }, at, script, .. } = self;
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
    fn rates(&self) -> [FailureRate; 2] {
        let ours = self.about.trouble.signature.as_ref();
        let is_ours = |signature| ours.is_none_or(|ours| ours == signature);
        let related =
            self.failures.iter().filter(|(signature, [before, _])| *before == 0 || is_ours(*signature));
        let [before, after] = [0, 1].map(|side| FailureRate {
            failures: related.clone().map(|(_, counts)| counts[side]).sum(),
            calls: self.calls[side],
        });
        // The ledger has none of the calls that were read from transcripts.
        let toll = self.about.toll;
        [if toll.past { toll.before } else { before }, after]
    }
}

fn judge(before: FailureRate, after: FailureRate, waited: TimeDelta) -> Trend {
    let is_fair = after.calls >= before.calls || after.failures >= DOZEN;
    match () {
        () if after.calls >= DOZEN / 2 && by_chance(before, after) < CHANCE => Trend::Fell,
        () if after.calls >= DOZEN && (is_fair || waited > PATIENCE) => Trend::DidNotFall,
        () if waited > PATIENCE => Trend::Unused,
        () => Trend::TooEarly,
    }
}

fn by_chance(before: FailureRate, after: FailureRate) -> f64 {
    chance_of_so_few((after.failures, after.calls), (before.failures, before.calls))
}

impl fmt::Display for Fix {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { finding, tool, before, after, .. } = self;
        let verdict = match self.verdict {
            Trend::Fell => "the failure rate fell",
            Trend::DidNotFall => "the failure rate did not fall by more than chance",
            Trend::TooEarly => "it is too early to tell",
            Trend::Unused => "it has been called too seldom to tell",
        };
        write!(f, "Since `{tool}` was fixed ({finding}), {verdict}: {before} before, {after} after")?;
        if self.verdict == Trend::Fell { write!(f, ". Saved so far: {}", self.saved) } else { Ok(()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rate((failures, calls): (usize, usize)) -> FailureRate {
        FailureRate { failures, calls }
    }

    #[test]
    fn the_chance_is_fishers() {
        // Of the 70 ways to place four failures among eight calls, 17 leave at most one in the last four.
        assert!((by_chance(rate((3, 4)), rate((1, 4))) - 17.0 / 70.0).abs() < 1e-9);
    }

    #[test]
    fn a_fall_must_be_more_than_luck() {
        for (before, after, days, expected) in [
            ((12, 20), (0, 12), 1, Trend::Fell),
            ((9_000, 50_000), (8_000, 50_000), 1, Trend::Fell),
            ((12, 12), (0, 2), 1, Trend::TooEarly),
            ((12, 200), (0, 15), 1, Trend::TooEarly),
            ((12, 20), (9, 20), 1, Trend::DidNotFall),
            ((12, 200), (12, 30), 1, Trend::DidNotFall),
            ((12, 20), (0, 1), 22, Trend::Unused),
        ] {
            let waited = TimeDelta::days(days);
            assert_eq!(judge(rate(before), rate(after), waited), expected, "{before:?} {after:?}");
        }
    }
}
