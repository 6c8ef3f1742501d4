//! Work outside a session. None of it runs until the person runs or schedules it, and it ends in the inbox.

mod answer;
pub mod audit;
mod bench;
mod budget;
mod git;
pub mod harvest;
pub mod improve;
pub mod meter;
mod recalled;
pub mod report;
pub mod review;
pub mod roles;
pub mod schedule;
pub mod secret;
mod toolchains;
mod trees;
pub mod trial;
