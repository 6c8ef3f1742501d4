//! The shared vocabulary of `harness`.
//!
//! A host's payload becomes an [`Event`]. A tool call in it becomes a list of [`Effect`]s, which are
//! judged into a [`Verdict`], and the hook answers with a [`Reply`]. Afterwards the call leaves a
//! [`Receipt`].

pub mod args;
pub mod child;
pub mod config;
pub mod debug;
pub mod duration;
pub mod effect;
pub mod event;
pub mod fact;
pub mod fence;
pub mod files;
pub mod format;
pub mod git;
pub mod home;
pub mod layout;
pub mod leash;
pub mod lock;
pub mod marks;
pub mod news;
pub mod operation;
pub mod patch;
pub mod paths;
pub mod programs;
pub mod project;
pub mod receipt;
pub mod reserve;
pub mod secrets;
pub mod session;
pub mod spelling;
pub mod stored;
pub mod table;
pub mod text;
pub mod tool;
pub mod verdict;

pub use config::Config;
pub use debug::OrLog;
pub use effect::Effect;
pub use event::{Event, Reply};
pub use home::Home;
pub use project::Project;
pub use receipt::{Outcome, Receipt};
pub use session::Session;
pub use verdict::{Fallback, Stop, Verdict};

/// Every stored moment is in UTC.
pub type Time = chrono::DateTime<chrono::Utc>;

/// The programs that an installation is made of, space-separated.
pub const PROGRAMS: &str = "harness harness-context harness-guard harness-mcp harness-record harness-stop";
