//! `harness rule enforce`: what a rule would have stopped, and then the switch.

use anyhow::{Result, bail, ensure};
use base::Config;
use base::text::{one_line, printable, quote};
use rulebook::{Ban, RuleFile};
use serde::Serialize;
use user_rules::{Enforce, Rule};

use super::backtest::{Backtest, LISTED};
use super::{Here, place};
use crate::output;

#[derive(Debug, clap::Args)]
pub struct Args {
    name: String,
    /// What the agent should do instead, if the rule does not say yet
    #[arg(long, value_name = "TEXT")]
    instead: Option<String>,
    /// Only show what it would have stopped
    #[arg(long)]
    dry_run: bool,
    /// Do not ask first
    #[arg(long, short)]
    yes: bool,
}

#[derive(Debug, Serialize)]
struct Enforcement {
    #[serde(flatten)]
    backtest: Backtest,
    enforced: bool,
}

pub(super) fn run(here: &Here, args: &Args) -> Result<()> {
    let read = here.book.find(&args.name)?;
    let name = &read.rule.name;
    let instead = args.instead.as_deref().map(str::trim).filter(|instead| !instead.is_empty());
    let words = [&read.rule.description].into_iter().chain(&read.quote);
    let ban = words.filter(|_| read.rule.when.is_always()).find_map(|words| Ban::in_words(words));
    let (when, remedy) = ban.map(|ban| (ban.when, ban.instead)).unzip();
    let rule = Rule {
        enforce: Enforce::Block,
        when: when.unwrap_or_else(|| read.rule.when.clone()),
        instead: instead.map(str::to_owned).or(read.rule.instead.clone()).or(remedy),
        ..read.rule.clone()
    };
    if let Some(obstacle) = rule.obstacle_to_blocking().filter(|_| !rule.when.watches_calls()) {
        bail!("to block, `{name}` {obstacle}");
    }
    let config = Config::load(here.home, Some(&here.project.root));
    let blocking = RuleFile { rule: rule.clone(), ..read.clone() };
    let backtest = Backtest::of_each(here.home, &here.project, &[blocking])?.remove(0);
    let mut preview = Enforcement { backtest, enforced: false };
    if !here.json {
        if rule.when != read.rule.when {
            output::line(printable(&format!("By its words, it would block on {}.", rule.when)));
        }
        output::line(printable(&preview.backtest.describe(LISTED)));
    }
    let due = !read.rule.blocks() || instead.is_some();
    if due && !args.dry_run {
        if let Some(obstacle) = rule.obstacle_to_blocking() {
            bail!(
                "to block, `{name}` {obstacle}: run `harness rule enforce {} --instead 'WHAT TO DO'`",
                quote(name)
            );
        }
        let failures = read.examples.failures(&rule, &here.project.root, here.home.user(), &config.guard);
        ensure!(failures.is_empty(), "mend {} first: {}", place(here.home, read), failures.join("; "));
        preview.enforced = args.yes || here.json || output::agreed("Enforce it?")?;
    }
    if preview.enforced {
        rulebook::enforce(here.home, read, &rule)?;
    }
    let outcome = match () {
        () if preview.enforced => {
            format!("blocks from now on. To undo that, remove `enforce` from {}", place(here.home, read))
        }
        () if due => "is unchanged".to_owned(),
        () => "already blocks".to_owned(),
    };
    output::show(here.json, &preview, |_| output::line(one_line(&format!("`{name}` {outcome}."), 500)));
    Ok(())
}
