//! From a call's effects to a verdict.

mod outward;
mod scene;

use base::{Effect, Verdict};

pub use self::scene::{Before, Scene, SessionFacts};

/// Judges a call by what it would do, here and now.
pub fn judge(effects: &[Effect], scene: &Scene) -> Verdict {
    let mut verdict = Verdict::default();
    outward::check(effects, scene, &mut verdict);
    verdict
}
