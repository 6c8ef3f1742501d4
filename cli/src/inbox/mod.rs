//! `harness inbox`, `approve`, `reject` and `answer`: all that waits for the person, and settling it.

mod actions;
mod settle;
mod show;
mod walk;

use std::io::{self, IsTerminal};
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use base::Home;
use ledger::Ledger;
use ledger::inbox::{Item, Step};
use serde::Serialize;

use self::settle::Choice;
use crate::output;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Show this item whole, with its history
    id: Option<String>,
    /// Only list the items, even on a terminal
    #[arg(long)]
    list: bool,
    /// List closed items too
    #[arg(long)]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Debug, clap::Args)]
pub struct ApproveArgs {
    /// An id from `harness inbox`
    id: String,
}

#[derive(Debug, clap::Args)]
pub struct RejectArgs {
    /// An id from `harness inbox`
    id: String,
    /// Why. An agent that brings it up again is told.
    why: Vec<String>,
    /// The same, as an option
    #[arg(long, conflicts_with = "why")]
    reason: Option<String>,
}

#[derive(Debug, clap::Args)]
pub struct AnswerArgs {
    /// An id from `harness inbox`
    id: String,
    /// One of the item's options
    #[arg(required = true, allow_negative_numbers = true)]
    value: Vec<String>,
    /// Answer a decision in your own words
    #[arg(long)]
    other: bool,
}

#[derive(Debug, Serialize)]
struct WithHistory {
    #[serde(flatten)]
    item: Item,
    history: Vec<Step>,
}

pub fn run(home: &Home, args: &Args) -> Result<ExitCode> {
    let ledger = Ledger::open(home)?;
    let items = || if args.all { ledger.all_items() } else { ledger.open_items() };
    // An agent may read the inbox. Given a terminal, it could press the keys too.
    let attended = io::stdin().is_terminal() && io::stdout().is_terminal() && !hosts::is_agents_command();
    match &args.id {
        Some(id) => {
            let item = find(&ledger, id)?;
            let whole = WithHistory { history: ledger.item_history(&item)?, item };
            if args.json { output::json(&whole)? } else { show::whole(&whole.item, &whole.history)? }
        }
        None if args.json => output::json(&items()?)?,
        None if args.all => show::list(&items()?)?,
        None if attended && !args.list => walk::walk(home, &ledger)?,
        None => show::list(&items()?).and_then(|()| show::recent_defaults(&ledger))?,
    }
    Ok(ExitCode::SUCCESS)
}

pub fn approve(home: &Home, args: &ApproveArgs) -> Result<ExitCode> {
    choose(home, &args.id, Choice::Approve)
}

pub fn reject(home: &Home, args: &RejectArgs) -> Result<ExitCode> {
    choose(home, &args.id, Choice::Reject(args.reason.clone().unwrap_or_else(|| args.why.join(" "))))
}

pub fn answer(home: &Home, args: &AnswerArgs) -> Result<ExitCode> {
    let value = args.value.join(" ");
    choose(home, &args.id, if args.other { Choice::OwnWords(value) } else { Choice::Option(value) })
}

fn choose(home: &Home, id: &str, choice: Choice) -> Result<ExitCode> {
    let ledger = Ledger::open(home)?;
    show::settled(&settle::settle(home, &ledger, &find(&ledger, id)?, choice)?)?;
    Ok(ExitCode::SUCCESS)
}

fn find(ledger: &Ledger, id: &str) -> Result<Item> {
    ledger.item(id).map_err(|error| anyhow!("{error}; `harness inbox --all` lists them"))
}
