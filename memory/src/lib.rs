//! What a person reads and edits: Markdown files in the harness home, with their history in git.

pub mod frontmatter;
pub mod store;

pub use store::Store;
