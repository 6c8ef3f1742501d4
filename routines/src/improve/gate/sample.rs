//! The readings of one check on one version, and how far two sets of them could differ by luck.

use std::fmt;

use serde::{Deserialize, Serialize};
use statrs::distribution::{ContinuousCDF, DiscreteCDF, Hypergeometric, StudentsT};
use statrs::statistics::Statistics;

/// Below this share of the readings' size, a difference comes from rounding.
const ROUNDING: f64 = 1e-12;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Sample(pub Vec<f64>);

impl Sample {
    pub fn runs(&self) -> usize {
        self.0.len()
    }

    pub fn passes(&self) -> usize {
        self.0.iter().filter(|reading| **reading == 1.0).count()
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().mean()
    }

    /// The standard deviation.
    pub fn spread(&self) -> f64 {
        if self.is_steady() { 0.0 } else { self.0.iter().std_dev() }
    }

    pub(super) fn is_steady(&self) -> bool {
        self.0.windows(2).all(|pair| pair[0] == pair[1])
    }

    /// A score that is only ever 0 or 1 counts too.
    pub(super) fn is_pass_or_fail(&self) -> bool {
        self.0.iter().all(|reading| [0.0, 1.0].contains(reading))
    }

    pub(super) fn is_above(&self, other: &Self) -> bool {
        self.mean() - other.mean() > ROUNDING * other.mean().abs()
    }

    /// How often luck alone would put it this far above `other`, one-sided.
    pub(super) fn luck_above(&self, other: &Self) -> f64 {
        if !self.is_above(other) {
            1.0
        } else if self.is_pass_or_fail() && other.is_pass_or_fail() {
            chance_of_so_few((other.passes(), other.runs()), (self.passes(), self.runs()))
        } else {
            self.welch(other)
        }
    }

    /// The most by which its pass rate may be above that of `other`, allowing for so many standard errors. This is
    /// Agresti and Caffo's interval: each side gets one more pass and one more failure, so a clean sample has noise.
    pub(super) fn lead_at_most(&self, other: &Self, errors: f64) -> f64 {
        let [(one, its_variance), (other, other_variance)] = [self, other].map(|sample| {
            let runs = sample.runs() as f64 + 2.0;
            let rate = (sample.passes() as f64 + 1.0) / runs;
            (rate, rate * (1.0 - rate) / runs)
        });
        one - other + errors * (its_variance + other_variance).sqrt()
    }

    /// Welch's t-test.
    fn welch(&self, other: &Self) -> f64 {
        let ((one, its_part), (another, other_part)) = (self.uncertainty(), other.uncertainty());
        let variance = one + another;
        // With no noise there is no distribution, and any difference is real.
        StudentsT::new(0.0, variance.sqrt(), variance.powi(2) / (its_part + other_part))
            .map_or(0.0, |noise| noise.sf(self.mean() - other.mean()))
    }

    /// The variance of the mean, and its part in the degrees of freedom.
    fn uncertainty(&self) -> (f64, f64) {
        let size = self.runs() as f64;
        let variance = self.spread().powi(2) / size;
        (variance, variance.powi(2) / (size - 1.0))
    }
}

/// Fisher's exact test, one-sided. Each side has so many hits in so many tries. Were the hits dealt out at random, how
/// often would the first get as few?
pub fn chance_of_so_few((hits, tries): (usize, usize), other: (usize, usize)) -> f64 {
    Hypergeometric::new((tries + other.1) as u64, (hits + other.0) as u64, tries as u64)
        .map_or(1.0, |dealt| dealt.cdf(hits as u64))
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
