//! `harness review`: has the other host review the current change.

use anyhow::{Context, Result};
use base::text::{count, printable};
use base::{Home, Project};
use hosts::Host;
use routines::review::{self, Request, Review};

use crate::output;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Where the change starts [default: where this branch left the main one]
    #[arg(long, value_name = "COMMIT")]
    base: Option<String>,
    /// Have only this host review: `claude` or `codex`
    #[arg(long)]
    host: Option<Host>,
    /// What the reviewer should look at most closely
    #[arg(long, value_name = "TEXT")]
    focus: Option<String>,
    /// Do not run the build and the tests first
    #[arg(long)]
    no_checks: bool,
    /// Print the review as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(home: &Home, args: Args) -> Result<()> {
    let project = Project::here()?;
    let request =
        Request { base: args.base, host: args.host, focus: args.focus, skip_checks: args.no_checks };
    let progress = |step: &str| anstream::eprintln!("{}", output::faint(printable(step)));
    let review = review::review(home, &project, &request, &progress)?;
    // It is paid for, so it is shown whatever becomes of the inbox.
    let filed = review.file(home, &project);
    output::show(args.json, &review, print);
    if let Some(id) = filed.context("the findings could not be put in the inbox")? {
        progress(&format!("It is in the inbox as {id}, until a review of this branch finds nothing."));
    }
    Ok(())
}

fn print(review: &Review) {
    for run in &review.runs {
        let cost = run.usd.map(|usd| format!(", ${usd:.2}")).unwrap_or_default();
        let spent = output::faint(format_args!("{} tokens{cost}", run.tokens.total()));
        say!("{} {spent}\n{}\n", output::strong(printable(&run.by)), printable(&run.summary));
    }
    for finding in &review.findings {
        say!("{}\n", printable(&finding.to_string()));
    }
    for finding in &review.dismissed {
        output::line(output::faint(format_args!("Dismissed: {}\n", printable(&finding.to_string()))));
    }
    let found = match review.findings.len() {
        0 => output::good("No findings"),
        found => output::bad(count(found, "finding")),
    };
    say!("{found} in {} changed since {:.12}.", count(review.files.len(), "file"), review.base);
}
