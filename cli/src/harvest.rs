//! `harness harvest`: feedback that no agent captured, failures that recur, and whether fixes helped.

use std::process::ExitCode;

use anyhow::Result;
use base::Home;
use base::text::{count, one_line};
use ledger::inbox::Item;
use routines::harvest::feedback::Feedback;
use routines::harvest::{self, Failures};

use crate::output::{self, faint, notable, strong};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(home: &Home, args: &Args) -> Result<ExitCode> {
    let report = harvest::run(home)?;
    if args.json {
        output::json(&report)?;
        return Ok(ExitCode::SUCCESS);
    }
    match &report.feedback {
        Some(found) => feedback(found)?,
        None => output::line("Feedback: off, by `feedback = false` under [harvest].")?,
    }
    failures(&report.failures)?;
    if report.feedback.is_some_and(|found| !found.filed.is_empty()) || !report.failures.findings.is_empty() {
        output::line(faint("\n`harness inbox ID` shows one whole, and how to settle it."))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn feedback(found: &Feedback) -> Result<()> {
    let mut parts = vec![
        format!("{} read", count(found.read, "new prompt")),
        format!("{} filed", count(found.filed.len(), "capture")),
    ];
    parts.extend((found.repeats > 0).then(|| format!("{} left out", count(found.repeats, "repeat"))));
    parts.extend((found.waiting > 0).then(|| format!("{} kept for another day", found.waiting)));
    output::line(format!("Feedback: {}.", parts.join(", ")))?;
    found.filed.iter().try_for_each(row)?;
    Ok(found.notes.iter().try_for_each(|note| output::line(format!("  {}", notable(one_line(note, 300)))))?)
}

fn failures(found: &Failures) -> Result<()> {
    let (read, open) = (count(found.read, "new call"), count(found.findings.len(), "finding"));
    output::line(format!("Failures: {read} read, {open} open."))?;
    found.findings.iter().try_for_each(row)?;
    Ok(found
        .fixes
        .iter()
        .try_for_each(|fix| output::line(format!("{}.", one_line(&fix.to_string(), 300))))?)
}

fn row(item: &Item) -> Result<()> {
    Ok(output::line(format!(
        "  {} {}",
        strong(format!("{:<5}", item.id)),
        one_line(&item.content.title, 200)
    ))?)
}
