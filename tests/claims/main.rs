//! The auditor, through the built hooks.

mod cases;
mod config;
mod history;
mod turns;
