//! A new table or a new folder under `data/` must say how it is forgotten, kept and backed up.

use std::collections::BTreeSet;
use std::fs;

use base::stored::PLACES;
use support::{Agent, Scene};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn unlisted(names: impl IntoIterator<Item = String>) -> BTreeSet<String> {
    let is_listed = |name: &str| {
        let name = name.trim_end_matches("-wal").trim_end_matches("-shm");
        PLACES.iter().any(|place| place.name == name)
    };
    names.into_iter().filter(|name| !is_listed(name)).collect()
}

#[test]
fn every_table_is_accounted_for() {
    let scene = Scene::bare();
    Agent::claude(&scene);
    let tables =
        scene.stored("SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'");
    let listed: BTreeSet<_> = ledger::TABLES.iter().map(|table| table.name.to_owned()).collect();
    assert_eq!(BTreeSet::from_iter(tables), listed, "list each table in ledger/src/tables.rs");
}

#[test]
fn every_place_that_a_session_fills_is_accounted_for() {
    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    agent.busy_day("walrus");
    agent.leave_notes("walrus");
    for command in [&["install"][..], &["trash", "dist"], &["housekeeping"], &["audit"]] {
        scene.harness(command);
    }
    let filled = fs::read_dir(scene.path("~/.harness/data")).unwrap();
    let names = filled.map(|entry| entry.unwrap().file_name().into_string().unwrap());
    assert_eq!(unlisted(names), BTreeSet::new(), "list each in base/src/stored.rs");
}

#[test]
fn the_manual_names_every_table() {
    let page = fs::read_to_string(format!("{ROOT}/docs/stored.md")).unwrap();
    let names = ledger::TABLES.iter().map(|table| table.name);
    let missing: Vec<_> = names.filter(|name| !page.contains(&format!("`{name}`"))).collect();
    assert_eq!(missing, [""; 0]);
}
