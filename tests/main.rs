//! The end-to-end tests: a module for each area, in one binary so that they link once and share the processors.
#![allow(clippy::unwrap_used, reason = "a failed step of set-up should fail the test on the spot")]

mod allow;
mod audit;
mod claims;
mod faults;
mod guard;
mod harvest;
mod hooks;
mod hosts;
mod improve;
mod inbox;
mod install;
mod manual;
mod memory;
mod meter;
mod outward;
mod record;
mod replay;
mod review;
mod routines;
mod rules;
mod sessions;
mod stored;
mod undo;
mod watch;

/// Cargo does not look in this folder, so an area that is not declared would never run.
#[test]
fn every_area_is_declared() {
    let entries = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests")).unwrap();
    for path in entries.map(|entry| entry.unwrap().path()) {
        let area = path.file_stem().unwrap().to_str().unwrap();
        let is_other = ["main", "support"].contains(&area) || area.starts_with('.');
        assert!(is_other || include_str!("main.rs").contains(&format!("\nmod {area};")), "add `mod {area};`");
    }
}
