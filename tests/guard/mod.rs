//! The guard's verdicts. No command here is ever run, except by `against_bash`.

mod against_bash;
pub mod cases;
mod git;
mod letter_case;
mod places;
mod pushes;
mod reference;
mod saving;
mod session;
mod set_ups;
mod shells;
mod work_trees;

use support::{Agent, Scene};

/// Checks a table in the usual scene, once the script `set_up` has run there.
#[track_caller]
fn after(set_up: &str, table: &str) {
    let scene = Scene::lived_in();
    scene.sh(set_up);
    expect(&Agent::claude(&scene), table);
}

/// The rows of a table of `stop COMMAND` and `pass COMMAND` lines, in which `⏎` is a newline: whether each is to be
/// stopped, and its command.
fn rows(table: &str) -> impl Iterator<Item = (bool, String)> {
    let rows = table.lines().map(str::trim).filter(|row| !row.is_empty() && !row.starts_with('#'));
    rows.map(|row| match row.split_once(' ') {
        Some((verdict @ ("stop" | "pass"), command)) => (verdict == "stop", command.replace('⏎', "\n")),
        _ => panic!("`{row}` starts with no verdict"),
    })
}

/// Checks the [`rows`] of a table.
#[track_caller]
fn expect(agent: &Agent, table: &str) {
    let wrong = rows(table).filter_map(|(stops, command)| {
        let answer = agent.bash(&command);
        let is_right = if stops { answer.refusal().is_some() } else { answer.is_silent() };
        let said = answer.refusal().and_then(|why| why.lines().next()).unwrap_or("passed");
        (!is_right).then(|| format!("{command}\n    {said}"))
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n"));
}
