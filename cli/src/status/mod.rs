//! `harness status`, and `harness` with no command: how things stand, and the most useful thing to do next.

pub(crate) mod line;

use std::path::Path;

use anyhow::Result;
use base::text::{count, one_line, some_of};
use base::{Config, Home, Project};
use hooks::consent::Pause;
use hooks::registry::State;
use hosts::{Fault, Setup};
use ledger::Ledger;
use serde_json::json;

use crate::overview::{self, Overview};
use crate::{doctor, install, output};

#[derive(Debug, Default, clap::Args)]
pub struct Args {
    /// Print one short line, for a status bar or a prompt
    #[arg(long)]
    line: bool,
    /// Print a JSON object
    #[arg(long)]
    json: bool,
}

const FIRST_STEPS: &str = "`harness replay` shows what would have been stopped in your past sessions, and \
    `harness install` wires the hooks.";

const DOCTOR: &str = "Run `harness doctor`.";

/// One line of the state, and what it calls for.
struct StateLine {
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

pub fn run(home: &Home, args: &Args) -> Result<()> {
    if args.line {
        return line::run(home, args.json);
    }
    let setups = install::setups(None, home)?;
    let project = Project::here().ok();
    let root = project.as_ref().map(|project| &*project.root);
    let (overview, fault) = Overview::read(home);
    let database =
        fault.map(|why| StateLine::new("Database", output::bad(why)).then(Urgency::Unguarded, DOCTOR));
    let mut brief = line::Brief::new(home, &overview, project.as_ref(), None)?;
    let mut lines: Vec<_> = setups.iter().map(|setup| host(setup, home, root)).collect();
    // These checks go deeper than those of the short line.
    brief.guarded &=
        lines.iter().all(|line| line.step.as_ref().is_none_or(|step| step.0 != Urgency::Unguarded));
    let quota = line::quota(&brief.quota).map(|quota| StateLine::new("Quota", quota));
    lines.extend([store(home), config(home, root), pauses(home), sessions(&overview)].into_iter().flatten());
    lines.extend([database.or_else(|| inbox(home, &overview)), quota, plan(home)].into_iter().flatten());
    let usual = match setups.iter().any(Setup::is_present) {
        true => "`harness log` shows what the agents did lately.",
        false => install::NO_HOST,
    };
    let next = lines.iter().rev().filter_map(|line| line.step.as_ref()).max_by_key(|(urgency, _)| *urgency);
    let next = next.map_or(usual, |(_, step)| step);
    if args.json {
        let plain = |line: &StateLine| {
            (line.label.clone(), anstream::adapter::strip_str(&line.state).to_string().into())
        };
        let mut all = json!(brief);
        (all["lines"], all["next"]) =
            (serde_json::Value::Object(lines.iter().map(plain).collect()), next.into());
        output::json(&all);
    } else {
        for StateLine { label, state, .. } in &lines {
            let state = state.replace('\n', &format!("\n{:13}", ""));
            say!("{} {state}", output::strong(format!("{label:<12}")));
        }
        say!("\n{next}\n{}", output::faint("`harness --help` lists the commands."));
    }
    Ok(())
}

impl StateLine {
    fn new(label: impl ToString, state: impl Into<String>) -> Self {
        Self { label: label.to_string(), state: state.into(), step: None }
    }

    fn then(self, urgency: Urgency, step: impl Into<String>) -> Self {
        Self { step: Some((urgency, step.into())), ..self }
    }
}

fn host(setup: &Setup, home: &Home, project: Option<&Path>) -> StateLine {
    let line = |state: &str| StateLine::new(setup.host, state);
    let (faults, guarded) = if setup.is_wanted() {
        if !Setup::hooks().iter().all(|hook| setup.program(hook).is_file()) {
            return line("programs are missing").then(Urgency::Unguarded, DOCTOR);
        }
        (setup.faults(project), output::good("guarded"))
    } else if setup.has_plugin() {
        (setup.settings_faults(project), "guarded by the plugin".to_owned())
    } else if !setup.is_present() {
        return line("not found");
    } else if let Some(lender) = setup.lender(project) {
        (Vec::new(), format!("guarded by the hooks of {lender}"))
    } else {
        return line("not wired").then(Urgency::Optional, FIRST_STEPS);
    };
    if let Some(Fault { problem, fix, pending }) =
        faults.into_iter().next().or_else(|| setup.unseen_sessions())
    {
        let step = if pending { fix } else { format!("{fix} Then run `harness doctor`.") };
        return line(&output::notable(one_line(&problem, 200))).then(Urgency::Unguarded, step);
    }
    match hooks::last_fired(home, setup.host, "guard") {
        Some(at) => line(&format!("{guarded}, last call {}", output::ago(at))),
        None => line(&format!("{guarded}, no call seen yet")),
    }
}

fn store(home: &Home) -> Option<StateLine> {
    let (state, step) = match home.newer() {
        Some(newer) => (newer.to_string(), "Install the newer release. Until then nothing is recorded."),
        None => (one_line(&doctor::write_fault(home)?.problem, 200), DOCTOR),
    };
    Some(StateLine::new("Store", output::bad(state)).then(Urgency::Unguarded, step))
}

fn config(home: &Home, project: Option<&Path>) -> Option<StateLine> {
    let Fault { problem, fix, .. } = doctor::config_fault(Config::load(home, project).faults.first()?);
    Some(StateLine::new("Config", output::bad(one_line(&problem, 200))).then(Urgency::Unguarded, fix))
}

fn pauses(home: &Home) -> Option<StateLine> {
    let running = Pause::running(home).len();
    let line = StateLine::new("Paused", output::notable(format!("{} running", count(running, "pause"))));
    (running > 0).then(|| line.then(Urgency::Waiting, "`harness resume` switches the checks back on."))
}

fn sessions(overview: &Overview) -> Option<StateLine> {
    let live = format!("{} live", overview.sessions.len());
    let named = |state: State| {
        let names: Vec<_> = overview.that_are(state).map(overview::name_and_place).collect();
        (!names.is_empty()).then(|| format!("{} {}: {}", names.len(), state, some_of(names.into_iter(), 3)))
    };
    let waiting = [named(State::Blocked).map(output::bad), named(State::Answered).map(output::notable)];
    let waiting: Vec<_> = waiting.into_iter().flatten().collect();
    if waiting.is_empty() {
        return (!overview.sessions.is_empty()).then(|| StateLine::new("Sessions", live));
    }
    let line = StateLine::new("Sessions", format!("{live}, {}", waiting.join(", ")));
    Some(line.then(Urgency::Waiting, "`harness watch` shows who is blocked, and takes your answer."))
}

fn inbox(home: &Home, overview: &Overview) -> Option<StateLine> {
    let open = overview.items.len();
    if open == 0 {
        return Ledger::exists(home).then(|| StateLine::new("Inbox", "empty"));
    }
    let line = StateLine::new("Inbox", format!("{} waiting", count(open, "item")));
    Some(line.then(Urgency::Waiting, "`harness inbox` goes through what waits for you."))
}

fn plan(home: &Home) -> Option<StateLine> {
    let priorities = Some(overview::plan(home).join("\n")).filter(|lines| !lines.is_empty())?;
    let file = base::paths::abbreviate(&home.root().join(memory::rotation::TODAY), home.user());
    let rest = output::faint(format!("The rest, and room for feedback: {file}"));
    Some(StateLine::new("Plan", format!("{priorities}\n{rest}")))
}
