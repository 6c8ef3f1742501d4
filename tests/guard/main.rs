//! The guard's verdicts, through the built hook. No command here is ever run, except by `against_bash`.
#![allow(clippy::unwrap_used, reason = "a failed step of set-up should fail the test on the spot")]

mod against_bash;
mod cases;
mod git;
mod places;
mod reference;
mod session;

use support::Agent;

/// Checks a table of `stop COMMAND` and `pass COMMAND` lines, in which `⏎` is a newline.
#[track_caller]
fn expect(agent: &Agent, table: &str) {
    let rows = table.lines().map(str::trim).filter(|row| !row.is_empty() && !row.starts_with('#'));
    let wrong = rows.filter_map(|row| {
        let (expected, command) = row.split_once(' ').unwrap();
        let answer = agent.bash(&command.replace('⏎', "\n"));
        let is_right = match expected {
            "stop" => answer.refusal().is_some(),
            "pass" => answer.is_silent(),
            other => panic!("`{other}` is no verdict"),
        };
        (!is_right).then(|| {
            format!("{row}\n    {}", answer.refusal().and_then(|why| why.lines().next()).unwrap_or("passed"))
        })
    });
    let wrong: Vec<_> = wrong.collect();
    assert!(wrong.is_empty(), "{} wrong:\n{}", wrong.len(), wrong.join("\n"));
}
