//! The gate's error rates, by seeded simulation. `--nocapture` prints them.

use fastrand::Rng;
use statrs::distribution::Normal;

use super::*;

const CHANGES: usize = 4_000;

/// One reading of a check whose true score is 1.
type Noise = fn(&mut Rng) -> f64;

/// ±5% read as a bound, and as a standard deviation.
const NOISES: [(&str, Noise); 2] = [
    ("uniform", |rng| 0.95 + 0.1 * rng.f64()),
    ("normal", |rng| Normal::new(1.0, 0.05).unwrap().inverse_cdf(rng.f64())),
];
const STEADY: Noise = |_| 1.0;

/// The share of changes that are kept. Each check has its noise and its true gain, and the first few are targets.
fn kept(checks: &[(Noise, f64)], targets: usize) -> f64 {
    let (mut rng, gate) = (Rng::with_seed(7), Gate { targets, checks: checks.len() });
    let mut sample =
        |noise: Noise, level: f64| Sample((0..REPEATS).map(|_| level * noise(&mut rng)).collect());
    let mut is_kept = || {
        let shift =
            |&(noise, gain): &(Noise, f64)| gate.shift(&sample(noise, 1.0), &sample(noise, 1.0 + gain));
        let shifts: Vec<_> = checks.iter().map(shift).collect();
        passes(shifts.iter().enumerate().map(|(index, shift)| (*shift, index < targets)))
    };
    (0..CHANGES).filter(|_| is_kept()).count() as f64 / CHANGES as f64
}

#[test]
fn a_useless_change_is_seldom_kept_and_a_real_gain_nearly_always() {
    for (name, noise) in NOISES {
        for (noisy, steady, targets) in [(1, 0, 1), (5, 0, 1), (5, 0, 5), (2, 3, 2)] {
            let mut checks = [vec![(noise, 0.0); noisy], vec![(STEADY, 0.0); steady]].concat();
            let useless = kept(&checks, targets);
            checks[0].1 = 0.15;
            let useful = kept(&checks, targets);
            println!("{name}, {noisy} noisy, {steady} steady, {targets} targeted: {useless:.3} {useful:.3}");
            assert!(useless <= 0.05 && useful >= 0.9);
        }
    }
}

#[test]
fn a_gain_does_not_pay_for_a_drop_elsewhere() {
    for (name, noise) in NOISES {
        let share = kept(&[(noise, 0.15), (noise, -0.15), (noise, 0.0)], 1);
        println!("{name}, with a drop: {share:.3}");
        assert!(share <= 0.01);
    }
}

#[test]
fn with_no_noise_any_difference_counts() {
    assert_eq!(kept(&[(STEADY, 0.0)], 1), 0.0);
    assert_eq!(kept(&[(STEADY, 0.001), (STEADY, 0.0)], 1), 1.0);
    assert_eq!(kept(&[(STEADY, 0.5), (STEADY, -0.001)], 1), 0.0);
    assert_eq!(kept(&[(STEADY, 0.0), (STEADY, 0.5)], 1), 0.0, "a gain off the target may be luck");
    let (gate, steady) = (Gate { targets: 1, checks: 1 }, |value| Sample(vec![value; REPEATS]));
    assert_eq!(gate.shift(&steady(0.3), &steady(0.1 + 0.2)), Shift::WithinNoise);
    assert_eq!(gate.shift(&steady(-3.0), &steady(-2.0)), Shift::Gain);
}

#[test]
fn a_flaky_test_is_no_gain_and_new_flakiness_is_a_drop() {
    let share = kept(&[(|rng| f64::from(rng.bool()), 0.0)], 1);
    println!("a coin: {share:.3}");
    assert!(share <= 0.05);
    let (always, mostly) = (Sample(vec![1.0; 4]), Sample(vec![1.0, 1.0, 0.0, 1.0]));
    assert_eq!(Gate { targets: 1, checks: 1 }.shift(&always, &mostly), Shift::Drop);
}

#[test]
fn a_sample_shows_as_many_figures_as_mean_something() {
    let shown = |readings: &[f64]| Sample(readings.to_vec()).to_string();
    assert_eq!(shown(&[0.554; 3]), "0.554 ± 0");
    assert_eq!(shown(&[95.0, 100.0, 105.0]), "100.0 ± 5.0");
    assert_eq!(shown(&[-1.0, 0.0, 1.0]), "0.000 ± 1.000");
}
