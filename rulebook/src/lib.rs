//! The user's rules on disk. [`user_rules`] decides when a rule fires; this crate reads the files, compiles
//! the [`Index`] that hooks use in their place, and brings new rules in.

mod ban;
mod book;
pub mod capture;
mod contradiction;
mod dates;
mod enforce;
mod file;
pub mod firings;
mod index;
mod stance;
mod succession;

pub use ban::Ban;
pub use book::{Book, RULES, all_markdown_under, markdown_under};
pub use contradiction::overrules;
pub use dates::keep_dates;
pub use enforce::{NOT_INSTALLED, enforce, propose_enforcement};
pub use file::{RuleFile, slug};
pub use index::Index;
pub use succession::Succession;
