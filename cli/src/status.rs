//! `harness` with no command: how things stand, and the most useful thing to do next. It changes nothing.

use std::process::ExitCode;

use anyhow::Result;
use base::Home;
use base::text::{count, one_line};
use hooks::consent::{Pause, Pending};
use hosts::{Fault, Setup};
use ledger::Ledger;

use crate::{doctor, install, output};

const FIRST_STEPS: &str = "`harness replay` shows what would have been stopped in your past sessions, and \
    `harness install` wires the hooks.";

/// One line of the state, and what it calls for.
struct Line {
    label: String,
    state: String,
    step: Option<(Urgency, String)>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Urgency {
    Optional,
    Waiting,
    Unguarded,
}

pub fn run(home: &Home) -> Result<ExitCode> {
    let setups = install::setups(None, home)?;
    let mut lines: Vec<_> = setups.iter().map(|setup| host(setup, home)).collect();
    lines.extend([store(home), config(home), pauses(home), stops(home), inbox(home)].into_iter().flatten());
    for Line { label, state, .. } in &lines {
        output::line(format!("{} {state}", output::strong(format!("{label:<12}"))))?;
    }
    let usual = match setups.iter().any(Setup::is_present) {
        true => "`harness log` shows what the agents did lately.",
        false => install::NO_HOST,
    };
    let next = lines.iter().rev().filter_map(|line| line.step.as_ref()).max_by_key(|(urgency, _)| *urgency);
    output::line(format!(
        "\n{}\n{}",
        next.map_or(usual, |(_, step)| step),
        output::faint("`harness --help` lists the commands.")
    ))?;
    Ok(ExitCode::SUCCESS)
}

impl Line {
    fn new(label: impl ToString, state: impl Into<String>) -> Self {
        Self { label: label.to_string(), state: state.into(), step: None }
    }

    fn then(self, urgency: Urgency, step: impl Into<String>) -> Self {
        Self { step: Some((urgency, step.into())), ..self }
    }
}

fn host(setup: &Setup, home: &Home) -> Line {
    let line = |state: &str| Line::new(setup.host, state);
    let fired = hooks::last_fired(home, setup.host, "guard");
    let active = fired.map_or("no call seen yet".to_owned(), |at| format!("last call {}", output::ago(at)));
    if setup.is_wanted() {
        if !Setup::hooks().iter().all(|hook| setup.program(hook).is_file()) {
            return line("programs are missing").then(Urgency::Unguarded, "Run `harness doctor`.");
        }
        match setup.faults(None).first() {
            Some(fault) => {
                line(&output::notable(one_line(&fault.problem, 200))).then(Urgency::Unguarded, &fault.fix)
            }
            None => line(&format!("{}, {active}", output::good("guarded"))),
        }
    } else if setup.has_plugin() {
        line(&format!("guarded by the plugin, {active}"))
    } else if setup.is_present() {
        line("not wired").then(Urgency::Optional, FIRST_STEPS)
    } else {
        line("not found")
    }
}

fn store(home: &Home) -> Option<Line> {
    let line = Line::new("Store", output::bad(home.newer()?));
    Some(line.then(Urgency::Unguarded, "Install the newer release. Until then nothing is recorded."))
}

fn config(home: &Home) -> Option<Line> {
    let Fault { problem, fix, .. } = doctor::config_fault(&home.config_file())?;
    Some(Line::new("Config", output::bad(one_line(&problem, 200))).then(Urgency::Unguarded, fix))
}

fn pauses(home: &Home) -> Option<Line> {
    let running = Pause::running(home).len();
    let line = Line::new("Paused", output::notable(format!("{} running", count(running, "pause"))));
    (running > 0).then(|| line.then(Urgency::Waiting, "`harness resume` switches the checks back on."))
}

fn stops(home: &Home) -> Option<Line> {
    let waiting = Pending::waiting(home).len();
    let line = Line::new("Stopped", format!("{} that you could let through", count(waiting, "call")));
    (waiting > 0).then(|| line.then(Urgency::Waiting, "`harness allow` shows the stopped calls."))
}

fn inbox(home: &Home) -> Option<Line> {
    // Opening it would create it.
    let open = Ledger::file(home).exists().then(|| Ledger::open(home)?.open_items())?;
    Some(match open.map(|items| items.len()) {
        Ok(0) => Line::new("Inbox", "empty"),
        Ok(open) => Line::new("Inbox", format!("{} waiting", count(open, "item")))
            .then(Urgency::Waiting, "`harness inbox` goes through what waits for you."),
        Err(error) => Line::new("Database", output::bad(one_line(&ledger::describe(&error), 200)))
            .then(Urgency::Unguarded, "Run `harness doctor`."),
    })
}
