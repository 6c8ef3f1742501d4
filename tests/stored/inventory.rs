//! A new table or a new folder under `data/` must say how it is forgotten, kept and backed up.

use std::collections::BTreeSet;
use std::fs;

use cli::stored::places::PLACES;
use support::{Agent, Scene};
use walkdir::WalkDir;

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn unlisted(names: impl IntoIterator<Item = String>) -> BTreeSet<String> {
    let is_listed = |name: &str| {
        let name = name.trim_end_matches("-wal").trim_end_matches("-shm");
        name.ends_with(".lock") || PLACES.iter().any(|place| place.name == name)
    };
    names.into_iter().filter(|name| !is_listed(name)).collect()
}

/// The names that follow `opening` in a source file: a string, or a constant that the file defines.
fn names_after(source: &str, opening: &str) -> Vec<String> {
    let name = |rest: &str| {
        let constant = rest.split([')', ',']).next()?;
        let defined = || Some(source.split_once(&format!("const {constant}: &str = \""))?.1);
        Some(rest.strip_prefix('"').or_else(defined)?.split(['"', '/']).next()?.to_owned())
    };
    source.split(opening).skip(1).filter_map(name).collect()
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
fn every_place_that_the_code_names_or_a_session_fills_is_accounted_for() {
    let mut names = Vec::new();
    let tree = WalkDir::new(ROOT).into_iter().filter_entry(|entry| {
        !["target", "tests", ".git"].iter().any(|skipped| entry.file_name() == *skipped)
    });
    for file in tree.flatten().filter(|file| file.path().extension().is_some_and(|ending| ending == "rs")) {
        let source = fs::read_to_string(file.path()).unwrap();
        for opening in [".marks(", ".data().join(", "Records::new(home, "] {
            names.extend(names_after(&source, opening));
        }
    }
    assert!(["spool", "leashes", "grants"].iter().all(|known| names.iter().any(|name| name == known)));

    let scene = Scene::lived_in();
    let agent = Agent::claude(&scene);
    agent.busy_day("walrus");
    agent.leave_notes("walrus");
    for command in [&["install"][..], &["trash", "dist"], &["housekeeping"], &["audit"]] {
        scene.harness(command);
    }
    let filled = fs::read_dir(scene.path("~/.harness/data")).unwrap();
    names.extend(filled.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    assert_eq!(unlisted(names), BTreeSet::new(), "list each in cli/src/stored/places.rs");
}

#[test]
fn the_manual_names_every_table_and_place() {
    let page = fs::read_to_string(format!("{ROOT}/docs/stored.md")).unwrap();
    let names = ledger::TABLES.iter().map(|table| table.name).chain(PLACES.iter().map(|place| place.name));
    let missing: Vec<_> = names.filter(|name| !page.contains(&format!("`{name}`"))).collect();
    assert_eq!(missing, [""; 0]);
}
