//! Codex.

pub(crate) mod payload;
