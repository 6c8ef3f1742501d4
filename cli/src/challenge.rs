//! The divergent challenge's part of `harness trial`.

use anyhow::Result;
use base::{Config, Home};
use ledger::Ledger;
use ledger::challenge::ChallengeTally;

use crate::output::{self, faint, strong};

/// With fewer decided in either group, a difference between them is likely to be luck.
const ENOUGH: usize = 20;

/// Whether it is on, or has been.
pub(crate) fn is_on_trial(home: &Home, ledger: &Ledger) -> Result<bool> {
    Ok(Config::load(home, None).challenge.enabled || ledger.challenge_tally()? != ChallengeTally::default())
}

pub(crate) fn report(home: &Home, json: bool) -> Result<()> {
    let ledger = Ledger::open(home)?;
    let tally = ledger.challenge_tally()?;
    match is_on_trial(home, &ledger)? {
        _ if json => output::json(&tally),
        true => print(tally),
        false => {
            say!("The challenge is off. To try it, set `enabled = true` under [challenge] in config.toml.")
        }
    }
    Ok(())
}

fn print(ChallengeTally { asked, held_out }: ChallengeTally) {
    let head = [strong("divergent challenge"), "asked".into(), "held out".into()];
    let rows = [
        ("decisions", asked.decisions, held_out.decisions),
        ("came with a challenge", asked.challenged, held_out.challenged),
        ("you tagged it changed", asked.changed, held_out.changed),
        ("you tagged it considered", asked.considered, held_out.considered),
        ("you tagged it noise", asked.noise, held_out.noise),
        ("you decided", asked.decided, held_out.decided),
        ("against the agent's choice", asked.diverged, held_out.diverged),
    ];
    let rows =
        rows.map(|(label, ours, control)| [format!("  {label}"), ours.to_string(), control.to_string()]);
    output::table([head].into_iter().chain(rows), output::Align::Figures);
    if let Some(percent) = (asked.challenged * 100).checked_div(asked.decisions) {
        say!("  The agent complied {} of {} times ({percent}%).", asked.challenged, asked.decisions);
    }
    if asked.decided.min(held_out.decided) < ENOUGH {
        say!(
            "{}",
            faint(format!("  Too few to compare: wait until you have decided {ENOUGH} in each group."))
        );
    }
}
