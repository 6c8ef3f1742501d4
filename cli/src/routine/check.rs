//! `harness routine check`: the loop test. A class is an answer, so only a file that cannot be read is a failure.

use std::process::ExitCode;

use anyhow::Result;
use base::Home;
use base::text::printable;
use routines::schedule::{self, Class, LoopTest};

use crate::output;

pub(super) fn run(home: &Home, name: Option<&str>, json: bool) -> Result<ExitCode> {
    let routines = match name {
        Some(name) => vec![Ok(schedule::find(home, name)?)],
        None => schedule::declared(home).into_iter().map(|declared| declared.routine).collect(),
    };
    for routine in &routines {
        match routine {
            Ok(routine) => super::warn(routine),
            Err(fault) => output::error(&fault.clone().into()),
        }
    }
    let checks: Vec<_> = routines.iter().flatten().map(|routine| LoopTest::of(home, routine)).collect();
    match &checks[..] {
        [check] if json && name.is_some() => output::json(check),
        _ if json => output::json(&checks),
        _ if routines.is_empty() => say!("There are no routines."),
        _ => checks.iter().for_each(print),
    }
    Ok(if checks.len() == routines.len() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn print(check: &LoopTest) {
    let class =
        if check.class == Class::Loop { output::good(check.class) } else { output::notable(check.class) };
    say!("{}: {class}", output::strong(printable(&check.name)));
    for answer in &check.boxes {
        let (tick, doubt) =
            (if answer.ticked { 'x' } else { ' ' }, if answer.verified { "" } else { " (not verified)" });
        say!("  [{tick}] {:<24} {}{}", answer.question, printable(&answer.why), output::faint(doubt));
    }
    for act in &check.irreversible {
        let leave = if act.kind == "declared" {
            String::new()
        } else {
            format!(" If that can be undone here, add `reversible: [{}]`.", act.kind)
        };
        output::line(printable(&format!("  Irreversible: it {}.{leave}", act.what)));
    }
    hold(check).inspect(|hold| say!("  {}", printable(hold)));
}

/// What the scheduler does with a routine that it holds.
pub(super) fn hold(check: &LoopTest) -> Option<String> {
    let does =
        if check.waits_for_person { "asks you to run it" } else { "holds it to reading and proposing" };
    check.held.as_ref().map(|why| format!("The scheduler {does}, since {why}."))
}
