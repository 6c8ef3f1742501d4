//! Claude Code.

pub(crate) mod payload;
