//! The auditor, through the built hooks and in process.

mod cases;
mod codex;
mod config;
mod families;
mod field;
mod history;
mod turns;
