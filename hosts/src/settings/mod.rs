//! The hosts' settings files, in JSON or TOML.

pub(crate) mod document;
pub(crate) mod handlers;
