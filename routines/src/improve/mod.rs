//! Trying ideas on a git repository, and proposing those that pass a statistical gate.
//!
//! A [`run`] measures a baseline, asks a proposer for ideas, and gives each to a coder in a worktree of its own. The
//! [`gate`] compares the checks before and after. What survives it and the proposer's review waits in the inbox until
//! the person [`adopt`]s it.

pub mod adopt;
mod attempt;
pub(crate) mod check;
mod config;
pub mod draft;
pub(crate) mod gate;
mod ideas;
mod kept;
mod limits;
mod prompts;
mod run;
pub(crate) mod scores;
mod state;
mod weighing;
pub(crate) mod worker;

pub use self::kept::{forget, history, roots};
pub use self::run::{Summary, run};
pub use self::state::{Attempt, Outcome};

/// What long work has to tell while it goes on.
#[derive(Debug, Clone)]
pub enum Progress {
    /// What is under way. The next one takes its place.
    Doing(String),
    /// Something that is settled.
    Done(String),
}
