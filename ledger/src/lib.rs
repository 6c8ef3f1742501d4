//! What is written on every call: receipts, sessions, prompts and incidents, in SQLite.
//!
//! Hooks write through [`append`], which neither waits long nor loses anything. Readers use
//! [`Ledger::open`], which first takes in whatever `append` had to set aside.

mod activity;
pub mod challenge;
mod columns;
mod connection;
mod diff;
mod facts;
mod health;
pub mod inbox;
mod incidents;
mod journal;
pub mod operations;
mod readings;
mod receipts;
mod redaction;
mod repair;
mod sessions;
mod spool;
mod tables;
mod timeline;

pub use crate::diff::diff;
pub use activity::{Activity, Worked, remember_ids};
pub use connection::Ledger;
pub use health::{Health, describe};
pub use incidents::{Incident, IncidentKind};
pub use readings::ReadReceipt;
pub use repair::Rebuilt;
pub use sessions::{PromptRecord, SessionRecord};
pub use spool::{Entry, append, append_all, set_aside};
pub use tables::{Rows, TABLES};
pub use timeline::{Excerpt, Logged};
