//! The real view of files and git that the rules ask for.

mod deadline;
mod git;
pub mod keep;
mod links;
pub mod processes;
pub mod terminals;
mod view;

pub use deadline::Deadline;
pub use view::Disk;
