//! Codex.

pub(crate) mod payload;
pub(crate) mod rollout;
pub(crate) mod transcript;
pub(crate) mod trust;
pub(crate) mod usage;
