//! Whether a change is better, taking readings until they can tell.
//!
//! A change is kept once a target has gained and no check may have dropped. A check that leaves this in doubt is run
//! as often again, on both sides. The chance of a false alarm is shared out among the checks, so adding checks does
//! not let more through by luck.

mod sample;

use anyhow::{Result, ensure};
use serde::Serialize;

pub use self::sample::{Sample, chance_of_so_few};
use super::scores::Score;

/// With two, a check that passes at random would look certain one time in sixteen.
const FEWEST_REPEATS: usize = 3;
const MOST_REPEATS: usize = 1_000;

/// How often, at one look, luck may pass for a gain on any target, or for a drop on any check.
const FALSE_ALARM: f64 = 0.01;

/// How sure the gate must be that there is no difference.
#[derive(Clone, Copy)]
struct Care {
    /// A difference of pass rates that must be ruled out before the two count as alike, and by how many standard errors.
    margin: f64,
    errors: f64,
    /// A difference of scores that luck would give less often than this is worth more runs.
    suggestive: f64,
}

/// A missed drop costs more than a lost idea.
const FOR_A_DROP: Care = Care { margin: 0.12, errors: 2.33, suggestive: 0.3 };
const FOR_A_GAIN: Care = Care { margin: 0.2, errors: 1.0, suggestive: 0.1 };

/// How often a check runs on each version: at first, and at most.
#[derive(Debug, Clone, Copy)]
pub struct Repeats {
    pub first: usize,
    pub most: usize,
}

/// The gate for a change that aims at `targets` of `checks` checks.
#[derive(Debug, Clone, Copy)]
pub struct Gate {
    pub targets: usize,
    pub checks: usize,
    pub repeats: Repeats,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum Shift {
    Gain,
    #[default]
    #[strum(to_string = "within noise")]
    WithinNoise,
    Drop,
    /// The ruling turns on it, and its readings cannot tell yet.
    Unsure,
}

/// What a check's readings neither show nor rule out.
#[derive(Debug, Clone, Copy, Default)]
pub struct Doubt {
    gain: bool,
    drop: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Ruling {
    Better,
    NoBetter,
    /// The most runs that are allowed could not tell.
    Undecided,
}

impl Repeats {
    /// Eight see a gain of three standard deviations nine times in ten, among several checks. It can take 256 to tell
    /// a pass rate of 95% from one of 80%.
    pub fn new(first: Option<usize>, most: Option<usize>) -> Result<Self> {
        let first = first.unwrap_or(8);
        let most = most.unwrap_or(first.max(256));
        ensure!(
            (FEWEST_REPEATS..=MOST_REPEATS).contains(&first),
            "`repeats` must be from {FEWEST_REPEATS} to {MOST_REPEATS}: noise cannot be measured with fewer"
        );
        ensure!(
            (first..=MOST_REPEATS).contains(&most),
            "`max_repeats` must be from {first}, the `repeats`, to {MOST_REPEATS}"
        );
        Ok(Self { first, most })
    }

    fn after(self, runs: usize) -> usize {
        (2 * runs).clamp(self.first, self.most)
    }
}

impl Gate {
    /// `read` brings both sides of a score up to so many runs. Scores that have been read before are taken as they are.
    pub fn decide(
        self,
        scores: &mut [Score],
        mut read: impl FnMut(&mut Score, usize) -> Result<()>,
    ) -> Result<Ruling> {
        let mut read_on = |score: &mut Score| {
            read(score, self.repeats.after(score.after.runs())).map(|()| self.assess(score))
        };
        scores.iter_mut().filter(|score| score.after.runs() == 0).try_for_each(&mut read_on)?;
        while scores.iter().all(|score| score.shift != Shift::Drop) {
            let has_gained = scores.iter().any(Score::is_targeted_gain);
            let mut open: Vec<_> = scores.iter_mut().collect();
            open.retain(|score| if has_gained { score.doubt.drop } else { score.doubt.gain });
            open.iter_mut().for_each(|score| score.shift = Shift::Unsure);
            match open.into_iter().min_by_key(|score| score.after.runs()) {
                Some(score) if score.after.runs() < self.repeats.most => read_on(score)?,
                Some(_) => return Ok(Ruling::Undecided),
                None if has_gained => return Ok(Ruling::Better),
                None => break,
            }
        }
        Ok(Ruling::NoBetter)
    }

    fn assess(self, score: &mut Score) {
        let Score { before, after, targeted, .. } = &*score;
        (score.shift, score.doubt) = if after.luck_above(before) < FALSE_ALARM / self.targets as f64 {
            (Shift::Gain, Doubt::default())
        } else if before.luck_above(after) < FALSE_ALARM / self.checks as f64 {
            (Shift::Drop, Doubt::default())
        } else {
            let gain = *targeted && self.may_lead(after, before, FOR_A_GAIN);
            (Shift::WithinNoise, Doubt { gain, drop: self.may_lead(before, after, FOR_A_DROP) })
        };
    }

    /// Whether more runs might show that `one` is above `other`.
    fn may_lead(self, one: &Sample, other: &Sample, care: Care) -> bool {
        let runs = one.runs().min(other.runs());
        if !(one.is_pass_or_fail() && other.is_pass_or_fail()) {
            // After the most runs, a mere hint is of a difference too small to matter.
            let suggestive = if runs < self.repeats.most { care.suggestive } else { FALSE_ALARM };
            // A score that never varied must not be let down by noise that only the other side has.
            return one.luck_above(other) < suggestive || one.is_steady() && one.is_above(other);
        }
        let is_spotless = other.passes() == other.runs() && runs >= self.repeats.after(self.repeats.first);
        let never_led = runs >= self.repeats.most && !one.is_above(other);
        one.passes() > 0 && !is_spotless && !never_led && one.lead_at_most(other, care.errors) > care.margin
    }
}

#[cfg(test)]
mod tests;
