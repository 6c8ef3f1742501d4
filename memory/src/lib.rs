//! What a person reads and edits: Markdown files in the harness home, with their history in git.

mod audience;
mod catalog;
mod check;
mod consolidate;
pub mod frontmatter;
pub mod handoffs;
pub mod identity;
mod limited;
pub mod note;
mod page;
pub mod plan;
pub mod policy;
pub mod rotation;
#[cfg(test)]
mod scratch;
pub mod search;
pub mod sections;
pub mod store;
pub mod watch;
pub mod words;
mod write;

pub use audience::Audience;
pub use catalog::Catalog;
pub use check::{Ineffective, check, ineffective};
pub use consolidate::{DEAD_SOURCES, consolidate, dead_sources, file_a_few};
pub use page::{Page, PageFor, Placing};
pub use search::{SearchArgs, search};
pub use store::Store;
pub use write::{Caller, Op, WriteArgs, resolve, resolve_past, write};
