//! `harness doctor`: finds each reason why a hook would not run, and shows the checks at work.

mod data;
mod for_audit;
mod probes;
mod rules;
mod store;

use std::process::ExitCode;

use anyhow::Result;
use base::config::ConfigFault;
use base::text::{count, printable};
use base::{Config, Home, Project, paths};
use hosts::{Fault, Host, Setup};
use serde::Serialize;

pub(crate) use self::data::{REBUILD, write_fault};
pub(crate) use self::for_audit::FOR_AUDIT;
use self::probes::TestHome;
pub(crate) use self::probes::other_release_on_path;
use crate::{install, output};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Only this host
    #[arg(long)]
    host: Option<Host>,
    /// Exit 0 if all that is left are steps for you to take, such as trusting the hooks in Codex
    #[arg(long)]
    allow_pending: bool,
    /// Set a corrupt database aside, rebuild what can be rebuilt, and dismiss the sessions that no hook saw
    #[arg(long)]
    fix: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

#[derive(Debug, Serialize)]
struct Section {
    title: String,
    /// What was found to work.
    passed: Vec<String>,
    notes: Vec<String>,
    faults: Vec<Fault>,
}

pub fn run(home: &Home, args: &Args) -> Result<ExitCode> {
    let (setups, scratch) = (install::setups(args.host, home)?, TestHome::new()?);
    let project = Project::here().ok();
    let none_wired = !setups.iter().any(|setup| setup.is_wanted() || setup.has_plugin());

    let mut sections = Vec::from_iter(args.fix.then(|| data::fix(home)).transpose()?);
    for setup in &setups {
        if args.fix
            && (setup.is_wanted() || setup.has_plugin())
            && let Some(unseen) = setup.unseen_sessions()
        {
            setup.host.expect_hooks_from_now(home)?;
            sections[0].notes.push(format!("dismissed: {}", unseen.problem));
        }
        sections.push(if setup.is_wanted() {
            wired(setup, home, project.as_ref(), &scratch)
        } else {
            unwired(setup, project.as_ref())
        });
    }
    sections.extend(borrowers(home, &setups).filter(|_| args.host.is_none()));
    sections.push(stored(home, project.as_ref()));
    sections.extend(project.as_ref().map(|project| rules::examine(home, project)));
    sections.push(store::examine(home));
    sections.push(data::sizes_of(home));
    sections.push(scratch.demonstrate(&setups));
    let faults = none_wired.then(|| nothing_wired(&setups)).into_iter().chain(other_release_on_path());
    let wiring = Section { faults: faults.collect(), ..Section::new("Wiring") };
    sections.extend(Some(wiring).filter(|it| !it.faults.is_empty()));

    output::show(args.json, &sections[..], print);
    let is_well = sections.iter().flat_map(|it| &it.faults).all(|fault| fault.pending && args.allow_pending);
    Ok(if is_well { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl Section {
    fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), passed: Vec::new(), notes: Vec::new(), faults: Vec::new() }
    }
}

fn wired(setup: &Setup, home: &Home, project: Option<&Project>, scratch: &TestHome) -> Section {
    let mut section =
        Section::new(format!("{} ({})", setup.host, paths::abbreviate(&setup.folder, home.user())));
    section.faults = setup.faults(project.map(|project| &*project.root));
    section.faults.extend(setup.unseen_sessions().into_iter().chain(setup.skill_faults()));
    let hooks = setup.as_wired();
    let mut broken: Vec<_> = hooks.iter().filter_map(|hook| scratch.probe(hook, home).err()).collect();
    broken.sort_by(|one, other| one.problem.cmp(&other.problem));
    broken.dedup();
    if broken.is_empty() && !hooks.is_empty() {
        section.passed.push(format!("{} answered a probe", count(hooks.len(), "hook")));
    }
    section.faults.extend(broken);
    match setup.server_as_wired().map(|server| scratch.handshake(server)) {
        Some(Ok(tools)) => section.passed.push(format!("the MCP server offered {}", count(tools, "tool"))),
        Some(Err(fault)) => section.faults.push(fault),
        None => {}
    }
    let fired = Setup::hooks().into_iter().map(|hook| {
        let when = hooks::last_fired(home, setup.host, hook).map_or_else(|| "never".into(), output::ago);
        format!("{hook} {when}")
    });
    section.notes.push(format!("last fired: {}", fired.collect::<Vec<_>>().join(", ")));
    section
}

/// The agents that have run hooks which were wired for another.
fn borrowers(home: &Home, setups: &[Setup]) -> Option<Section> {
    let is_wired =
        |host: &Host| setups.iter().any(|it| it.host == *host && (it.is_wanted() || it.has_plugin()));
    let known = Host::CALLERS.into_iter().filter(|host| *host != Host::Other && !is_wired(host));
    let known = known.filter_map(|host| {
        let when = output::ago(hooks::last_fired(home, host, hooks::BORROWED)?);
        Some(format!("{host} is guarded through the wiring of another host, last {when}"))
    });
    let strangers = hooks::strangers(home).into_iter().map(|(name, when)| {
        let name = if name.is_empty() { "An agent that gives no name".into() } else { format!("`{name}`") };
        format!(
            "{name} ran the hooks {}, and harness does not know it. Its commands and file edits are guarded as far as \
             they can be read; its results and claims may go unchecked",
            output::ago(when)
        )
    });
    let notes: Vec<_> = known.chain(strangers).collect();
    (!notes.is_empty()).then(|| Section { notes, ..Section::new("Other agents") })
}

fn nothing_wired(setups: &[Setup]) -> Fault {
    let present = setups.iter().any(Setup::is_present);
    let fix = if present { "Run `harness install`." } else { install::NO_HOST };
    Fault { pending: !present, ..Fault::new("No host is wired, so nothing is guarded.", fix) }
}

fn unwired(setup: &Setup, project: Option<&Project>) -> Section {
    let (root, install) =
        (project.map(|it| &*it.root), format!("`harness install --host {}`", setup.host.name()));
    let note = match setup.is_present() {
        true if setup.has_plugin() => format!("wired by the plugin, which `{}` checks", hosts::PLUGIN_CHECK),
        true if let Some(lender) = setup.lender(root) => {
            format!("guarded by the hooks of {lender}; {install} would give it its own, and the MCP server")
        }
        true => format!("not wired; {install} would do it"),
        false => "not found".to_owned(),
    };
    let mut section = Section { notes: vec![note], ..Section::new(setup.host.to_string()) };
    if setup.has_plugin() {
        section.faults = setup.settings_faults(root);
        section.faults.extend(setup.unseen_sessions().into_iter().chain(setup.skill_faults()));
    }
    section
}

fn stored(home: &Home, project: Option<&Project>) -> Section {
    let mut section = Section::new(format!("Home ({})", paths::abbreviate(home.root(), home.user())));
    let config = Config::load(home, project.map(|project| &*project.root));
    section.faults.extend(config.faults.iter().map(config_fault));
    if section.faults.is_empty() {
        section.passed.push("the config is valid".into());
    }
    data::examine(home, &mut section);
    section
}

pub(crate) fn config_fault(fault: &ConfigFault) -> Fault {
    Fault::new(fault.to_string(), format!("Mend the config. {}", fault.meanwhile()))
}

fn print(sections: &[Section]) {
    let item = |mark: String, text: &str| say!("  {mark} {}", printable(text).replace('\n', "\n        "));
    for section in sections {
        output::line(output::strong(printable(&section.title)));
        section.passed.iter().for_each(|text| item(output::good("ok   "), text));
        section.notes.iter().for_each(|text| item(output::faint("-    "), text));
        for fault in &section.faults {
            let mark = if fault.pending { output::notable("to do") } else { output::bad("fault") };
            item(mark, &format!("{}\n{}", fault.problem, fault.fix));
        }
    }
    let (steps, faults): (Vec<_>, Vec<_>) =
        sections.iter().flat_map(|section| &section.faults).partition(|fault| fault.pending);
    let summary = match (&faults[..], &steps[..]) {
        ([], []) => output::good("All is well."),
        ([], [step, ..]) => output::notable(format!("One step is left. {}", step.fix)),
        _ => output::bad(format!("{} to mend.", count(faults.len(), "fault"))),
    };
    say!("\n{summary}");
}
