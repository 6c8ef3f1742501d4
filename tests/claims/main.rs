//! The auditor, through the built hooks.

mod turns;
