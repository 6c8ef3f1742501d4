//! The auditor, through the built hooks.

#![cfg(test)]

mod cases;
mod config;
mod history;
mod turns;
