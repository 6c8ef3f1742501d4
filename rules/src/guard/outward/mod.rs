//! Checks on what reaches beyond the files here: data, infrastructure, deploys and whatever is sent out.

use base::{Effect, Verdict};

use super::Scene;

pub(super) fn check(_effects: &[Effect], _scene: &Scene, _verdict: &mut Verdict) {}
