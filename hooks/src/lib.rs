//! The four hooks, as a library that their binaries, `explain` and `replay` all call.
//!
//! `process` reads an event and prints the reply, and `pipeline` lists the steps of each moment. The other modules are
//! those steps, and what they share is in `hook` and `situation`. No module uses one that uses it.

mod authorship;
mod briefing;
mod briefing_size;
mod challenge;
mod changes;
mod claims;
mod config_faults;
pub mod consent;
pub mod crashes;
pub mod cues;
mod deadline;
mod final_message;
pub mod guard;
pub mod handoff;
mod hook;
mod inbox;
pub mod operations;
mod pipeline;
mod plans;
mod process;
mod prompts;
mod record;
pub mod registry;
mod resumed;
mod review;
mod rules;
mod sessions;
mod situation;
pub mod upkeep;
pub mod waiting;

pub use crate::deadline::judge_apart;
pub use briefing_size::BriefingSize;
pub use hook::Hook;
pub use pipeline::{CONTEXT, GUARD, Program, RECORD, STOP};
pub use process::{BORROWED, last_fired, main, reply_to, strangers};
pub use rules::Fired;
pub use situation::with_situation;
