//! `harness handoff`: what the project's sessions handed over.

use anyhow::Result;
use base::{Home, Project, text};
use memory::{Store, handoffs};

use crate::output;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Every entry, oldest first, and not only the latest of each branch
    #[arg(long)]
    all: bool,
    /// Only this branch's
    #[arg(long)]
    branch: Option<String>,
    /// Print a JSON array
    #[arg(long)]
    json: bool,
}

pub fn run(home: &Home, args: &Args) -> Result<()> {
    let project = Project::here()?;
    let mut entries = handoffs::entries(&Store::at(home), &project)?;
    entries.retain(|entry| args.branch.is_none() || entry.branch == args.branch);
    let total = entries.len();
    if !args.all {
        let mut branches = std::collections::HashSet::new();
        entries.reverse();
        entries.retain(|entry| branches.insert(entry.branch.clone()));
        // The one for this branch comes last, where a terminal shows it.
        let here = project.branch();
        entries.sort_by_key(|entry| (entry.branch == here, entry.at));
    }
    if args.json {
        output::json(&entries);
        return Ok(());
    }
    for entry in &entries {
        let heading = output::strong(text::printable(&entry.heading()));
        say!("{heading}\n\n{}\n", text::printable(&entry.text));
    }
    if total == 0 {
        say!("Nothing was handed over here yet. An agent does it with the tool `handoff_write`.");
    } else if total > entries.len() {
        let rest = text::count(total - entries.len(), "earlier handoff");
        output::line(output::faint(format!("{rest}: harness handoff --all")));
    }
    Ok(())
}
