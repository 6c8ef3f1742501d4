//! Checks before and after, as the gate saw them and as the person reads them.

use base::text;
use serde::Serialize;

use super::check::{Check, Measured};
use super::gate::{Doubt, Ruling, Sample, Shift};

#[derive(Debug, Clone, Default, Serialize)]
pub struct Score {
    pub check: String,
    pub targeted: bool,
    pub held_out: bool,
    pub weight: Option<f64>,
    /// Whether the check gives a number, or else passes as 1 and fails as 0.
    pub is_scored: bool,
    pub before: Sample,
    pub after: Sample,
    pub shift: Shift,
    #[serde(skip)]
    pub doubt: Doubt,
}

impl Score {
    /// With no readings yet.
    pub fn of(check: &Check, targeted: bool) -> Self {
        let (held_out, weight) = (check.held_out, check.weight);
        Self { check: check.name.clone(), targeted, held_out, weight, ..Self::default() }
    }

    pub fn take(&mut self, before: &Measured, after: &Measured) {
        self.is_scored = after.is_scored == Some(true);
        (self.before, self.after) = (before.sample.clone(), after.sample.clone());
    }

    pub fn is_targeted_gain(&self) -> bool {
        self.targeted && self.shift == Shift::Gain
    }

    fn sides(&self) -> [String; 2] {
        [&self.before, &self.after].map(|side| {
            if self.is_scored { side.to_string() } else { format!("{} of {}", side.passes(), side.runs()) }
        })
    }
}

/// What decided the matter: the gains, the drops, the doubts, or the targets that did not move.
pub fn reason(ruling: Ruling, scores: &[Score]) -> String {
    let has_dropped = |score: &Score| score.shift == Shift::Drop;
    let (words, matters): (_, fn(&Score) -> bool) = match ruling {
        Ruling::Better => ("", Score::is_targeted_gain),
        Ruling::Undecided => ("too close to call: ", |score| score.shift == Shift::Unsure),
        Ruling::NoBetter if scores.iter().any(has_dropped) => ("a drop beyond the noise: ", has_dropped),
        Ruling::NoBetter => ("no gain beyond the noise: ", |score| score.targeted),
    };
    let line = |score: &Score| format!("{} {}", score.check, score.sides().join(" → "));
    format!("{words}{}", scores.iter().filter(|it| matters(it)).map(line).collect::<Vec<_>>().join(", "))
}

/// A row for each check, and under them the composite of those with weights.
pub fn table(scores: &[Score], [before, after]: [&str; 2]) -> String {
    let usual = scores.iter().filter(|score| score.is_scored).map(|score| score.after.runs()).min();
    let row = |score: &Score| {
        let runs = [score.before.runs(), score.after.runs()];
        let notes = [
            Some(score.shift.to_string()),
            score.held_out.then(|| "held out".to_owned()),
            score.weight.map(|weight| format!("weight {weight}")),
            (score.is_scored && runs.map(Some) != [usual; 2])
                .then(|| format!("{} and {} runs", runs[0], runs[1])),
        ];
        let ([before, after], notes) = (score.sides(), notes.into_iter().flatten().collect::<Vec<_>>());
        [text::one_line(&score.check, 60), before, after, notes.join(", ")]
    };
    let mut rows = vec![["check", before, after, ""].map(str::to_owned)];
    rows.extend(scores.iter().map(row));
    if let Some((before, after)) = composite(scores, |it| &it.before).zip(composite(scores, |it| &it.after)) {
        rows.push(["composite".into(), before.to_string(), after.to_string(), "weighted mean".into()]);
    }
    let mut lines = base::table::lines(rows, base::table::Align::Left);
    lines.extend(usual.map(|runs| format!("A score is the mean ± standard deviation of {runs} runs.")));
    lines.extend(
        scores.iter().any(|it| !it.is_scored).then(|| "\"N of M\" counts the runs that passed.".into()),
    );
    lines.join("\n")
}

/// The weighted mean of the checks, for each repeat that they all had.
fn composite(scores: &[Score], side: fn(&Score) -> &Sample) -> Option<Sample> {
    let parts: Vec<_> = scores.iter().filter_map(|score| Some((score.weight?, &side(score).0))).collect();
    let total: f64 = parts.iter().map(|(weight, _)| weight).sum();
    let at =
        |repeat: usize| parts.iter().map(|(weight, readings)| weight * readings[repeat]).sum::<f64>() / total;
    Some(Sample((0..parts.iter().map(|(_, readings)| readings.len()).min()?).map(at).collect()))
}
