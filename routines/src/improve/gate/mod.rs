//! Whether a difference between two sets of readings is more than their noise.
//!
//! Each check gets a one-sided Welch's t-test. The chance of a false alarm is shared out among the checks, so adding
//! checks does not let more through by luck.

use std::fmt;

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, StudentsT};
use statrs::statistics::Statistics;

/// Enough to see a gain of three standard deviations nine times in ten, among several checks.
pub const REPEATS: usize = 8;
/// With two, a check that passes at random would look certain one time in sixteen.
pub const FEWEST_REPEATS: usize = 3;
pub const MOST_REPEATS: usize = 1_000;

/// How often luck may pass for a gain on any target. It is low because a run tries many ideas.
const FALSE_GAIN: f64 = 0.01;
/// How often luck may pass for a drop on any check. It is higher because a missed drop costs more than a lost idea.
const FALSE_DROP: f64 = 0.03;
/// Below this share of the readings' size, a difference comes from rounding.
const ROUNDING: f64 = 1e-12;

/// The readings of one check on one version.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample(pub Vec<f64>);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Shift {
    Gain,
    WithinNoise,
    Drop,
}

/// The gate for a change that aims at `targets` of `checks` checks.
#[derive(Debug, Clone, Copy)]
pub struct Gate {
    pub targets: usize,
    pub checks: usize,
}

impl Sample {
    pub fn mean(&self) -> f64 {
        self.0.iter().mean()
    }

    /// The standard deviation.
    pub fn spread(&self) -> f64 {
        if self.is_steady() { 0.0 } else { self.0.iter().std_dev() }
    }

    fn is_steady(&self) -> bool {
        self.0.windows(2).all(|pair| pair[0] == pair[1])
    }

    /// The variance of the mean, and its part in the degrees of freedom.
    fn uncertainty(&self) -> (f64, f64) {
        let size = self.0.len() as f64;
        let variance = self.spread().powi(2) / size;
        (variance, variance.powi(2) / (size - 1.0))
    }
}

impl Gate {
    pub fn shift(self, before: &Sample, after: &Sample) -> Shift {
        let difference = after.mean() - before.mean();
        let luck = || chance_of(difference.abs(), before, after);
        if difference.abs() <= ROUNDING * before.mean().abs() {
            Shift::WithinNoise
        } else if difference > 0.0 && luck() < FALSE_GAIN / self.targets as f64 {
            Shift::Gain
        // A test that always passed and now fails at times must not hide behind noise that the change brought in.
        } else if difference < 0.0 && (before.is_steady() || luck() < FALSE_DROP / self.checks as f64) {
            Shift::Drop
        } else {
            Shift::WithinNoise
        }
    }
}

/// Whether a change may be kept, given each check's shift and whether it was a target.
pub fn passes(shifts: impl Iterator<Item = (Shift, bool)> + Clone) -> bool {
    shifts.clone().any(|shift| shift == (Shift::Gain, true))
        && shifts.into_iter().all(|(shift, _)| shift != Shift::Drop)
}

/// How often noise alone would move the mean this far in one direction.
fn chance_of(distance: f64, before: &Sample, after: &Sample) -> f64 {
    let ((one, its_part), (other, other_part)) = (before.uncertainty(), after.uncertainty());
    let variance = one + other;
    // With no noise there is no distribution, and any difference is real.
    StudentsT::new(0.0, variance.sqrt(), variance.powi(2) / (its_part + other_part))
        .map_or(0.0, |noise| noise.sf(distance))
}

/// `mean ± spread`, to four figures of the mean, or to as many as show the spread.
impl fmt::Display for Sample {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (mean, spread) = (self.mean(), self.spread());
        if self.is_steady() {
            return f.pad(&format!("{} ± 0", (mean * 1e9).round() / 1e9));
        }
        let places = |number: f64, figures: f64| (figures - 1.0 - number.abs().log10().floor()) as usize;
        let places = places(mean.abs().max(spread), 4.0).max(places(spread, 1.0));
        f.pad(&format!("{mean:.places$} ± {spread:.places$}"))
    }
}

impl fmt::Display for Shift {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Gain => "gain",
            Self::WithinNoise => "within noise",
            Self::Drop => "drop",
        })
    }
}

#[cfg(test)]
mod tests;
