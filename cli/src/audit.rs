//! `harness audit`: sweeps the set-up, and files what it finds in the inbox.

use anyhow::{Context, Result, ensure};
use base::text::{count, printable};
use base::{Home, Project};
use ledger::inbox::Tier;
use routines::audit::{self, Audited, Finding, Outcome};

use crate::{doctor, output};

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Look for loose ends in this project instead, and change nothing
    #[arg(long)]
    close_out: bool,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
}

/// Findings are its work and no failure of its own. It fails if a detector does, or the inbox.
pub fn run(home: &Home, args: &Args) -> Result<()> {
    let project = Project::here()?;
    let site = Audited::new(home, project, &base::programs::folder()?, doctor::FOR_AUDIT);
    let (outcomes, filed) = if args.close_out {
        (audit::close_out(&site), Ok(()))
    } else {
        let site = site.with_recent_projects();
        let mut outcomes = audit::sweep(&site);
        let filed = audit::file(&site, &mut outcomes);
        (outcomes, filed)
    };
    output::show(args.json, &outcomes[..], print);
    filed.context("the findings could not be put in the inbox")?;
    let broken: Vec<_> =
        outcomes.iter().filter(|outcome| outcome.error.is_some()).map(|outcome| outcome.detector).collect();
    ensure!(broken.is_empty(), "the audit is incomplete, since these did not work: {}", broken.join(", "));
    Ok(())
}

fn print(outcomes: &[Outcome]) {
    for Outcome { detector, error, findings, .. } in outcomes {
        let state = match (error, findings.iter().filter(|finding| !finding.dismissed).count()) {
            (Some(error), _) => output::bad(format!("does not work: {}", printable(error))),
            (None, 0) => output::good("clear"),
            (None, open) => output::notable(count(open, "finding")),
        };
        say!("{} {state}", output::strong(format_args!("{detector:<11}")));
        findings.iter().for_each(print_finding);
    }
    let fired = outcomes.iter().filter(|outcome| outcome.canary_fired).count();
    say!("\n{fired} of {} detectors fired on their canaries.", outcomes.len());
    if outcomes.iter().flat_map(|outcome| &outcome.findings).any(|finding| finding.id.is_some()) {
        say!("The findings wait in `harness inbox`, and close when a later audit finds their cause gone.");
    }
}

fn print_finding(finding: &Finding) {
    let title = printable(&finding.title);
    if finding.dismissed {
        return output::line(output::faint(format_args!("  dismissed: {title}")));
    }
    let id = finding.id.as_ref().map(|id| format!("{id} ")).unwrap_or_default();
    let tier =
        if finding.tier <= Tier::High { output::bad(finding.tier) } else { output::faint(finding.tier) };
    say!("  {id}[{tier}] {title}");
    printable(&finding.body).lines().for_each(|line| say!("      {line}"))
}
