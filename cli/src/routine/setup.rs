//! `harness routine setup`: the whole daily cycle in one step, with what it will cost.

use anyhow::Result;
use base::Home;
use routines::meter::figures::dollars;
use routines::schedule::entry::Scheduler;
use routines::schedule::{self, Estimate};
use serde_json::json;

use crate::output::{self, Align, faint};

#[derive(Debug, clap::Args)]
pub(super) struct Args {
    /// The model to pin for the plan and the reviews
    #[arg(long)]
    model: String,
    /// `claude` or `codex`. The default goes by the model
    #[arg(long)]
    host: Option<String>,
    /// `systemd`, `launchd` or `cron`. The default is the system's own
    #[arg(long, value_name = "SCHEDULER")]
    with: Option<Scheduler>,
    /// Only say what would be set up, and what it would cost
    #[arg(long)]
    dry_run: bool,
}

pub(super) fn run(home: &Home, args: &Args, json: bool) -> Result<()> {
    let estimates =
        schedule::set_up(home, &[("model", json!(args.model)), ("host", json!(args.host))], args.dry_run)?;
    let monthly =
        |each: fn(&Estimate) -> f64| estimates.iter().map(|it| each(it) * it.runs_a_month).sum::<f64>();
    let (usd, max_usd) = (monthly(|it| it.usd), monthly(|it| it.max_usd));
    if !json {
        let head = ["Routine", "Runs", "Each run"].map(faint);
        output::table([head].into_iter().chain(estimates.iter().map(row)), Align::Left);
        say!(
            "\nAbout {} a month at list prices, and at most {} by the ceilings. On a subscription it comes out of your allowance.\n\
             The plan and the reviews send the model a digest of your sessions in every project.",
            dollars(usd),
            dollars(max_usd)
        );
    }
    let entry = (!args.dry_run).then(|| schedule::schedule(home, args.with)).transpose()?;
    let scheduler = entry.map(|entry| entry.scheduler);
    let whole = json!({ "routines": estimates, "usd": usd, "max_usd": max_usd, "scheduler": scheduler });
    match scheduler {
        _ if json => output::json(&whole),
        Some(scheduler) => say!(
            "Scheduled with {scheduler}. `harness routine run morning-plan` makes a plan now, and `harness routine unschedule` stops it all."
        ),
        None => say!("Nothing was changed."),
    }
    Ok(())
}

fn row(estimate: &Estimate) -> [String; 3] {
    let Estimate { name, kept, when, usd, max_usd, .. } = estimate;
    let cost = if *max_usd > 0.0 {
        format!("about {}, at most {}", dollars(*usd), dollars(*max_usd))
    } else {
        "free".to_owned()
    };
    [format!("{name}{}", if *kept { " (yours, kept)" } else { "" }), when.clone(), cost]
}
