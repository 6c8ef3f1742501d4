//! Claude Code.

pub(crate) mod background;
pub(crate) mod payload;
pub(crate) mod transcript;
pub(crate) mod usage;
pub(crate) mod version;
