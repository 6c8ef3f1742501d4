//! The gate's error rates, by seeded simulation. `--nocapture` prints them.

use fastrand::Rng;
use statrs::distribution::{ContinuousCDF, Normal};

use super::*;

const CHANGES: usize = 2_000;

/// One reading of a check that is truly at some level.
type Noise = fn(&mut Rng, f64) -> f64;
/// A check's noise, and its true level before and after.
type Truth = (Noise, f64, f64);

/// ±5% read as a bound, and as a standard deviation.
const NOISES: [(&str, Noise); 2] = [
    ("uniform", |rng, level| level * (0.95 + 0.1 * rng.f64())),
    ("normal", |rng, level| level * Normal::new(1.0, 0.05).unwrap().inverse_cdf(rng.f64())),
];
const STEADY: Noise = |_, level| level;
const PASSES: Noise = |rng, rate| f64::from(rng.f64() < rate);

/// One change, through the gate. The first few checks are its targets.
fn decide(rng: &mut Rng, checks: &[Truth], targets: usize, repeats: Repeats) -> (Ruling, Vec<Score>) {
    let blank =
        |index: usize| Score { check: index.to_string(), targeted: index < targets, ..Score::default() };
    let mut scores: Vec<_> = (0..checks.len()).map(blank).collect();
    let ruling = Gate { targets, checks: checks.len(), repeats }.decide(&mut scores, |score, runs| {
        let (noise, before, after) = checks[score.check.parse::<usize>()?];
        score.before.0.resize_with(runs, || noise(rng, before));
        score.after.0.resize_with(runs, || noise(rng, after));
        Ok(())
    });
    (ruling.unwrap(), scores)
}

/// The share of changes that are kept, with the default repeats.
fn kept(name: &str, checks: &[Truth], targets: usize) -> f64 {
    let (mut rng, repeats) = (Rng::with_seed(7), Repeats::new(None, None).unwrap());
    let all: Vec<_> = (0..CHANGES).map(|_| decide(&mut rng, checks, targets, repeats)).collect();
    let share = |wanted| all.iter().filter(|(ruling, _)| *ruling == wanted).count() as f64 / CHANGES as f64;
    let runs: usize = all.iter().flat_map(|(_, scores)| scores).map(|score| score.after.runs()).sum();
    let (kept, undecided, runs) =
        (share(Ruling::Better), share(Ruling::Undecided), runs / CHANGES / checks.len());
    println!("{name}: {:.1}% kept, {:.1}% undecided, {runs} runs a side", 100.0 * kept, 100.0 * undecided);
    kept
}

/// A target, and ten checks that pass 95% of the time. The change leaves one of those passing at `other`.
fn beside_ten(before: f64, after: f64, other: f64) -> Vec<Truth> {
    [vec![(PASSES, before, after), (PASSES, 0.95, other)], vec![(PASSES, 0.95, 0.95); 9]].concat()
}

#[test]
fn a_fix_is_kept_beside_flaky_checks() {
    assert!(kept("0% to 100%", &beside_ten(0.0, 1.0, 0.95), 1) >= 0.95);
    assert!(kept("0% to 100%, all targeted", &beside_ten(0.0, 1.0, 0.95), 11) >= 0.95);
    assert!(kept("50% to 100%", &beside_ten(0.5, 1.0, 0.95), 1) >= 0.95);
    assert!(kept("50% to 80%", &beside_ten(0.5, 0.8, 0.95), 1) >= 0.8);
}

#[test]
fn a_fix_that_breaks_another_check_is_not_kept() {
    for rate in [0.0, 0.5, 0.7, 0.8] {
        assert!(kept(&format!("a fix, and 95% to {rate}"), &beside_ten(0.0, 1.0, rate), 1) < 0.05);
    }
    for (before, after) in [(1.0, 0.8), (0.8, 0.65)] {
        let name = format!("a fix, and {before} to {after}");
        assert!(kept(&name, &[(PASSES, 0.0, 1.0), (PASSES, before, after)], 1) < 0.05);
    }
    // A smaller break, which the docs give as the limit.
    assert!(kept("a fix, and 95% to 85%", &beside_ten(0.0, 1.0, 0.85), 1) < 0.2);
}

#[test]
fn a_change_that_does_nothing_is_not_kept() {
    for (rate, targets) in [(0.0, 1), (0.5, 1), (0.5, 11)] {
        let name = format!("nothing, at {rate}, {targets} targeted");
        assert!(kept(&name, &beside_ten(rate, rate, 0.95), targets) < 0.05);
    }
}

#[test]
fn a_score_is_seldom_kept_for_nothing_and_nearly_always_for_a_real_gain() {
    for (name, noise) in NOISES {
        for (noisy, steady, targets) in [(1, 0, 1), (5, 0, 1), (5, 0, 5), (2, 3, 2)] {
            let name = format!("{name}, {noisy} noisy, {steady} steady, {targets} targeted");
            let mut checks = [vec![(noise, 1.0, 1.0); noisy], vec![(STEADY, 1.0, 1.0); steady]].concat();
            assert!(kept(&format!("{name}, useless"), &checks, targets) < 0.05);
            checks[0].2 = 1.15;
            assert!(kept(&format!("{name}, a gain"), &checks, targets) >= 0.95);
        }
        let traded = [(noise, 1.0, 1.15), (noise, 1.0, 0.85), (noise, 1.0, 1.0)];
        assert!(kept(&format!("{name}, a gain and a drop"), &traded, 1) <= 0.01);
    }
}

#[test]
fn a_score_that_seldom_dips_is_not_taken_for_one_with_no_noise() {
    let dips: Noise = |rng, rate| if rng.f64() < rate { 100.0 } else { 80.0 };
    let beside = |rate| [vec![(STEADY, 2.0, 3.0), (dips, 0.95, rate)], vec![(dips, 0.95, 0.95); 9]].concat();
    assert!(kept("a gain, beside scores that dip", &beside(0.95), 1) >= 0.95);
    assert!(kept("a gain, and a score that now dips half the time", &beside(0.5), 1) < 0.05);
}

/// How many runs each check gets on a side, and the ruling.
fn once(checks: &[Truth], most: usize) -> (Ruling, Vec<usize>) {
    let (ruling, scores) = decide(&mut Rng::with_seed(7), checks, 1, Repeats { first: 3, most });
    (ruling, scores.iter().map(|score| score.after.runs()).collect())
}

#[test]
fn with_no_noise_any_difference_of_scores_counts_at_once() {
    let ruling = |checks: &[Truth]| {
        let (ruling, runs) = once(checks, 128);
        assert!(runs.iter().all(|runs| *runs == 3));
        ruling
    };
    assert_eq!(ruling(&[(STEADY, 2.0, 2.001), (STEADY, 2.0, 2.0)]), Ruling::Better);
    assert_eq!(ruling(&[(STEADY, -3.0, -2.0)]), Ruling::Better);
    assert_eq!(ruling(&[(STEADY, 0.3, 0.1 + 0.2)]), Ruling::NoBetter);
    assert_eq!(ruling(&[(STEADY, 2.0, 3.0), (STEADY, 2.0, 1.999)]), Ruling::NoBetter);
    assert_eq!(ruling(&[(STEADY, 2.0, 2.0), (STEADY, 2.0, 3.0)]), Ruling::NoBetter, "off the target");
}

#[test]
fn a_check_that_never_wavers_gets_few_runs() {
    let (fixed, passing, failing) = ((PASSES, 0.0, 1.0), (PASSES, 1.0, 1.0), (PASSES, 0.0, 0.0));
    assert_eq!(once(&[fixed, passing, failing], 128), (Ruling::Better, vec![6, 6, 3]));
    assert_eq!(once(&[failing, passing], 128), (Ruling::NoBetter, vec![3, 3]));
    assert_eq!(once(&[fixed], 3), (Ruling::Undecided, vec![3]));
}

#[test]
fn a_sample_shows_as_many_figures_as_mean_something() {
    let shown = |readings: &[f64]| Sample(readings.to_vec()).to_string();
    assert_eq!(shown(&[0.554; 3]), "0.554 ± 0");
    assert_eq!(shown(&[95.0, 100.0, 105.0]), "100.0 ± 5.0");
    assert_eq!(shown(&[-1.0, 0.0, 1.0]), "0.000 ± 1.000");
}
