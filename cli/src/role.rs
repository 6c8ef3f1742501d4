//! `harness role`: list, show, check and bind the methods that agents are given.

use std::collections::BTreeSet;
use std::process::ExitCode;

use anyhow::Result;
use base::text::{count, printable};
use base::{Home, Project, Time, paths};
use hosts::Host;
use ledger::Ledger;
use routines::roles::{self, Problem, Role, Roles};
use serde_json::json;

use crate::output;

#[derive(Debug, clap::Args)]
pub struct Args {
    #[command(subcommand)]
    command: Option<Command>,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Debug, clap::Subcommand)]
enum Command {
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
        None | Some(Command::List) => list(&all, args.json)?,
        Some(Command::Show { name, bound: false }) => show(home, all.find(name)?, args.json)?,
        Some(Command::Show { name, bound: true }) => {
            let binding = roles::bind(home, name, &project.root)?;
            match args.json {
                true => output::json(&json!({ "name": binding.role.name, "prompt": binding.prompt }))?,
                false => output::line(printable(binding.prompt.trim_end()))?,
            }
        }
        Some(Command::Bind { name, host }) => bind(home, name, &project, *host, args.json)?,
        Some(Command::Check { name: None }) => return check(home, &all, &project, args.json),
        Some(Command::Check { name: Some(name) }) => {
            let only = Roles { roles: vec![all.find(name)?.clone()], faults: Vec::new() };
            return check(home, &only, &project, args.json);
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn list(all: &Roles, json: bool) -> Result<()> {
    for (_, fault) in &all.faults {
        anstream::eprintln!("{} {}", output::notable("skipped:"), printable(&fault.to_string()));
    }
    if json {
        return Ok(output::json(&all.roles)?);
    }
    let row = |Role { name, description, file, .. }: &Role| {
        let origin = if file.is_none() { output::faint(" (shipped)") } else { String::new() };
        [output::strong(printable(name)), format!("{description}{origin}")]
    };
    Ok(output::table(all.roles.iter().map(row), output::Align::Left)?)
}

fn show(home: &Home, role: &Role, json: bool) -> Result<()> {
    if json {
        return Ok(output::json(role)?);
    }
    let place = role
        .file
        .as_ref()
        .map_or_else(|| "shipped with harness".into(), |file| paths::abbreviate(file, home.user()));
    output::line(format_args!(
        "{} ({})\n{}",
        output::strong(printable(&role.name)),
        printable(&place),
        role.description
    ))?;
    if !role.needs.is_empty() {
        output::line(format_args!("Needs from CONTEXT.md: {}", printable(&role.needs.join(", "))))?;
    }
    Ok(output::line(format_args!("\n{}", printable(&role.method)))?)
}

/// With no host named, it is each that the user has, or both if they have neither.
fn bind(home: &Home, name: &str, project: &Project, only: Option<Host>, json: bool) -> Result<()> {
    let binding = roles::bind(home, name, &project.root)?;
    let has = |host: Host| host.config_dir(home.user()).is_dir();
    let is_meant =
        |host: &Host| only.map_or_else(|| has(*host) || !Host::headless().any(has), |only| only == *host);
    let files =
        Host::headless().filter(is_meant).map(|host| binding.write(host)).collect::<Result<Vec<_>>>()?;
    if json {
        return Ok(output::json(&files)?);
    }
    let wrote =
        |file| output::line(format_args!("Wrote {}", printable(&paths::abbreviate(file, home.user()))));
    Ok(files.iter().map(AsRef::as_ref).try_for_each(wrote)?)
}

fn check(home: &Home, all: &Roles, project: &Project, json: bool) -> Result<ExitCode> {
    // Without the ledger, only this project's name is known.
    let worked =
        Ledger::open(home).and_then(|ledger| ledger.activity_since(Time::UNIX_EPOCH)).unwrap_or_default();
    let roots: BTreeSet<_> = worked.iter().map(|day| &day.root).collect();
    let others: Vec<_> = roots.into_iter().map(|root| Project::containing(root)).collect();
    let skipped = all.faults.iter().map(|(name, fault)| Problem {
        kind: "unreadable",
        role: Some(name.clone()),
        text: fault.to_string(),
    });
    let problems: Vec<_> = skipped.chain(roles::check(home, &all.roles, project, &others)).collect();
    if json {
        output::json(&problems)?;
    } else {
        for problem in &problems {
            output::line(format_args!("{} {}", output::bad("fault"), printable(&problem.text)))?;
        }
        let verdict = match problems.len() {
            0 => output::good("all is well"),
            faults => output::bad(format!("{} to mend", count(faults, "fault"))),
        };
        output::line(format_args!(
            "Checked {}: {verdict}.",
            count(all.roles.len() + all.faults.len(), "role")
        ))?;
    }
    Ok(if problems.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
