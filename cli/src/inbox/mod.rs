//! `harness inbox`, `approve`, `reject` and `answer`: all that waits for the person, and settling it.

mod actions;
pub(crate) mod keys;
pub(crate) mod settle;
pub(crate) mod show;
pub(crate) mod stop;
mod walk;

use anyhow::{Result, anyhow, ensure};
use base::Home;
use hooks::consent::Pending;
use hooks::registry;
use ledger::Ledger;
use ledger::inbox::{HistoryLine, Item, Kind};
use serde::Serialize;

use self::settle::Settlement;
use crate::allow::yes::Lasting;
use crate::output;
use crate::overview::Overview;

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
    /// Ids from `harness inbox`, or the code in a denial
    #[arg(required = true, value_name = "ID", value_delimiter = ',')]
    ids: Vec<String>,
    #[command(flatten)]
    lasting: Lasting,
}

#[derive(Debug, clap::Args)]
pub struct RejectArgs {
    /// Ids from `harness inbox`, and then why. An agent that brings it up again is told.
    #[arg(required = true, value_name = "ID")]
    words: Vec<String>,
    /// Why, as an option
    #[arg(long)]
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
    history: Vec<HistoryLine>,
}

pub fn run(home: &Home, args: &Args) -> Result<()> {
    if let Some(id) = &args.id {
        let item = find(home, id)?;
        let history =
            if item.kind == Kind::Stop { Vec::new() } else { Ledger::open(home)?.item_history(&item)? };
        let whole = WithHistory { item, history };
        output::show(args.json, &whole, |whole| show::whole(home, &whole.item, &whole.history));
        return Ok(());
    }
    let ledger = Ledger::open(home)?;
    let mut items = Overview::new(home, if args.all { Vec::new() } else { ledger.open_items()? }).items;
    if args.all {
        items.splice(0..0, ledger.all_items()?);
    }
    match args {
        Args { json: true, .. } => output::json(&items),
        Args { all: true, .. } => show::list(home, &items),
        Args { list: false, .. } if is_attended() => walk::walk(home, &ledger, &items)?,
        _ => {
            show::list(home, &items);
            show::recent_defaults(home, &ledger)?;
        }
    }
    Ok(())
}

/// An agent may read the inbox. Given a terminal, it could press the keys too.
pub(crate) fn is_attended() -> bool {
    output::is_a_terminal() && !hosts::is_agents_command()
}

pub fn approve(home: &Home, args: &ApproveArgs) -> Result<()> {
    let items = find_all(home, &args.ids)?;
    let Some(reach) = args.lasting.reach() else { return choose(home, &items, &Settlement::Approve) };
    for Item { id, kind, .. } in &items {
        ensure!(*kind == Kind::Stop, "--session and --always are for stops, and {id} is a {kind}");
    }
    // A yes can be made to last after it was given.
    each(items.iter().filter_map(Item::payload), |pending| stop::allow(home, &pending, reach))
}

pub fn reject(home: &Home, RejectArgs { words, reason }: &RejectArgs) -> Result<()> {
    let is_id = |id: String| Item::is_numbered(&id) || Pending::find(home, &id).is_some();
    let are_ids = |word: &&String| reason.is_some() || word.split_terminator(',').map(as_meant).all(is_id);
    // With no other word beside it, a mistyped code is no reason. A digit tells it from a word such as "added".
    let is_like_a_code = |word: &String| {
        let word = as_meant(word);
        (4..=8).contains(&word.len())
            && word.chars().all(|c| c.is_ascii_hexdigit())
            && word.contains(|c: char| c.is_ascii_digit())
    };
    let has_no_reason = words.iter().skip(1).all(|word| are_ids(&word) || is_like_a_code(word));
    let count = if has_no_reason { words.len() } else { words.iter().take_while(are_ids).count().max(1) };
    let (ids, why) = words.split_at(count);
    let ids: Vec<_> = ids.iter().flat_map(|word| word.split(',')).map(str::to_owned).collect();
    choose(home, &find_all(home, &ids)?, &Settlement::Reject(reason.clone().unwrap_or_else(|| why.join(" "))))
}

pub fn answer(home: &Home, args: &AnswerArgs) -> Result<()> {
    let value = args.value.join(" ");
    let choice = if args.other { Settlement::OwnWords(value) } else { Settlement::Option(value) };
    choose(home, &[find(home, &args.id)?], &choice)
}

fn choose(home: &Home, items: &[Item], choice: &Settlement) -> Result<()> {
    each(items.iter(), |item| settle::settle(home, item, choice.clone()))
}

/// One item that cannot be settled holds up no other.
fn each<T>(items: impl Iterator<Item = T>, settle: impl Fn(T) -> Result<settle::Settled>) -> Result<()> {
    let mut errors = Vec::new();
    for item in items {
        match settle(item) {
            Ok(settled) => settled.print(),
            Err(error) => errors.push(ledger::describe(&error)),
        }
    }
    ensure!(errors.is_empty(), "{}", errors.join("\n"));
    Ok(())
}

/// All are looked up before any is settled, so that a slip in one id changes nothing.
fn find_all(home: &Home, ids: &[String]) -> Result<Vec<Item>> {
    let mut items = Vec::new();
    for id in ids.iter().filter(|id| ids.len() == 1 || !id.is_empty()) {
        let item = find(home, id)?;
        if !items.contains(&item) {
            items.push(item);
        }
    }
    Ok(items)
}

fn find(home: &Home, id: &str) -> Result<Item> {
    let id = as_meant(id);
    if let Some(pending) = Pending::find(home, &id) {
        let blocks = registry::blocking_stop(home, &pending.session).is_some_and(|stop| stop.code == id);
        return Ok(stop::item(home, &pending, blocks));
    }
    Ledger::open(home)?.item(&id).map_err(|error| anyhow!("{error}; `harness inbox --all` lists them"))
}

/// An id without what gets copied along with it from a sentence.
pub(crate) fn as_meant(id: &str) -> String {
    id.trim().trim_end_matches(['`', '.', ',']).to_lowercase()
}
