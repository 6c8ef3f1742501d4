//! Scratch homes and projects for the end-to-end tests. Every program runs in a cleared environment, so no
//! test can reach real settings.
#![allow(clippy::unwrap_used, reason = "a failed step of set-up should fail the test on the spot")]

mod agent;
mod day;
mod image;
mod in_process;
mod mcp;
pub mod need;
pub mod npm;
mod past;
mod rig;
mod scene;
mod scratch;
mod stored;
mod tmux;
mod wait;

pub use agent::{Agent, Answer, command_report, write_call};
pub use in_process::{in_process, json_lines, play_each};
pub use mcp::ToolResult;
pub use rig::{
    Model, RealHost, Rig, Step, ccusage, offline, offline_after, on_case_blind_volume, others, with_mounts,
};
pub use scene::{Output, Scene, assert_says, binary};
pub use tmux::{Pane, Tmux};
pub use wait::{eventually, wait_until};
