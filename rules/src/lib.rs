//! Decisions, with no I/O of their own: a call into effects, effects into a verdict, and a final message
//! into claims. Whatever they need to know about the disk, they ask a [`View`].

pub mod args;
pub mod claims;
pub mod guard;
pub mod handoff;
pub mod kinds;
pub mod leash;
pub mod mcp;
pub mod operations;
pub mod revision;
pub mod shell;
pub mod user;
pub mod view;

pub use view::View;
