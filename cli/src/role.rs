//! `harness role`: list, show, check and bind the methods that agents are given.

use std::process::ExitCode;

use anyhow::Result;
use base::text::{count, printable};
use base::{Home, Project, paths};
use hosts::Host;
use ledger::Ledger;
use routines::roles::{self, Problem, Role, Roles};
use serde_json::json;

use crate::output;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<RoleCommand>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Debug, clap::Subcommand)]
enum RoleCommand {
    /// List the roles
    List,
    /// Show a role's method
    Show {
        name: String,
        /// With this project's CONTEXT.md, as an agent gets it
        #[arg(long)]
        bound: bool,
    },
    /// Find project facts in the roles, and what this project's CONTEXT.md lacks
    Check {
        /// Only this role
        name: Option<String>,
    },
    /// Write a role and this project's CONTEXT.md into the hosts' subagent files
    Bind {
        name: String,
        /// Only this host: `claude` or `codex`
        #[arg(long)]
        host: Option<Host>,
    },
}

pub fn run(home: &Home, args: &Args) -> Result<ExitCode> {
    let project = Project::here()?;
    let all = Roles::read(home);
    match &args.command {
        None | Some(RoleCommand::List) => list(&all, args.json),
        Some(RoleCommand::Show { name, bound: false }) => {
            output::show(args.json, all.find(name)?, |role| show(home, role))
        }
        Some(RoleCommand::Show { name, bound: true }) => {
            let binding = roles::bind(home, name, &project.root)?;
            let whole = json!({ "name": binding.role.name, "prompt": binding.prompt });
            output::show(args.json, &whole, |_| output::line(printable(binding.prompt.trim_end())));
        }
        Some(RoleCommand::Bind { name, host }) => bind(home, name, &project, *host, args.json)?,
        Some(RoleCommand::Check { name: None }) => return check(home, &all, &project, args.json),
        Some(RoleCommand::Check { name: Some(name) }) => {
            let only = Roles { roles: vec![all.find(name)?.clone()], faults: Vec::new() };
            return check(home, &only, &project, args.json);
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn list(all: &Roles, json: bool) {
    all.faults.iter().for_each(|(_, fault)| output::aside("skipped", fault));
    let row = |Role { name, description, file, .. }: &Role| {
        let origin = if file.is_none() { output::faint(" (shipped)") } else { String::new() };
        [output::strong(printable(name)), format!("{description}{origin}")]
    };
    output::show(json, &all.roles, |roles| output::table(roles.iter().map(row), output::Align::Left));
}

fn show(home: &Home, Role { name, description, file, needs, method, .. }: &Role) {
    let place = file.as_ref().map_or("shipped with harness".into(), |it| paths::abbreviate(it, home.user()));
    say!("{} ({})\n{description}", output::strong(printable(name)), printable(&place));
    if !needs.is_empty() {
        say!("Needs from CONTEXT.md: {}", printable(&needs.join(", ")));
    }
    say!("\n{}", printable(method));
}

/// With no host named, it is each that the user has, or both if they have neither.
fn bind(home: &Home, name: &str, project: &Project, only: Option<Host>, json: bool) -> Result<()> {
    let binding = roles::bind(home, name, &project.root)?;
    let has = |host: Host| host.config_dir(home.user()).is_dir();
    let is_meant =
        |host: &Host| only.map_or_else(|| has(*host) || !Host::headless().any(has), |only| only == *host);
    let files =
        Host::headless().filter(is_meant).map(|host| binding.write(host)).collect::<Result<Vec<_>>>()?;
    output::list(json, &files, "", |file| {
        format!("Wrote {}", printable(&paths::abbreviate(file, home.user())))
    });
    Ok(())
}

fn check(home: &Home, all: &Roles, project: &Project, json: bool) -> Result<ExitCode> {
    // Without the ledger, only this project's name is known.
    let roots = Ledger::open(home).and_then(|ledger| ledger.roots()).unwrap_or_default();
    let others: Vec<_> = roots.iter().map(|root| Project::containing(root)).collect();
    let skipped = all.faults.iter().map(|(name, fault)| Problem {
        kind: "unreadable",
        role: Some(name.clone()),
        text: fault.to_string(),
    });
    let problems: Vec<_> = skipped.chain(roles::check(home, &all.roles, project, &others)).collect();
    if json {
        output::json(&problems);
    } else {
        problems.iter().for_each(|problem| say!("{} {}", output::bad("fault"), printable(&problem.text)));
        let verdict = match problems.len() {
            0 => output::good("all is well"),
            faults => output::bad(format!("{} to mend", count(faults, "fault"))),
        };
        say!("Checked {}: {verdict}.", count(all.roles.len() + all.faults.len(), "role"));
    }
    Ok(if problems.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
