//! What the person may do with each kind of item, in each state.

use anyhow::{Context, Result, bail, ensure};
use base::{Home, lock, stored, text};
use ledger::Ledger;
use ledger::inbox::{Item, Kind, State};
use ledger::operations::Operation;

use super::actions;

/// The most characters of an answer or a reason, so that the agent gets all of it.
const WORDS_LIMIT: usize = 1_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) enum Choice {
    Approve,
    /// With the reason, which may be empty.
    Reject(String),
    Option(String),
    OwnWords(String),
}

#[derive(Debug)]
pub(super) struct Settled {
    pub item: Item,
    /// A line for each thing that was done.
    pub done: Vec<String>,
}

/// Settles `item` as the person saw it. If what approving does fails, the item stays open.
pub(super) fn settle(home: &Home, ledger: &Ledger, item: &Item, choice: Choice) -> Result<Settled> {
    // A default can be overturned, and a word on an operation corrected.
    let correctable = item.state == State::Defaulted || item.kind == Kind::Operation;
    ensure!(item.is_open() || correctable, "{} is already {}", item.id, item.outcome());
    let (state, note) = outcome(item, choice)?;
    let note = note.trim();
    ensure!(note.chars().count() <= WORDS_LIMIT, "that is over {WORDS_LIMIT} characters; say it in fewer");

    // The ledger lets only one win. The lock keeps the loser from changing any file first.
    let _lock = lock::take(&stored::INBOX_LOCK.path(home)).context("cannot lock the inbox")?;
    ledger.ensure_unchanged(item)?;
    let note = Some(note).filter(|note| !note.is_empty());
    let mut done = Vec::new();
    match state {
        State::Approved => done = actions::carry_out(home, item)?,
        State::Answered => done.extend(routines::schedule::fill_gap(home, item, note.unwrap_or_default())?),
        State::Rejected => actions::clear_away(home, item, note)?,
        _ => {}
    }
    let item = ledger.settle(item, state, note)?;
    done.extend(
        Operation::find(home, &item.subject)
            .and_then(|operation| operation.contradiction().map(|it| it.to_string())),
    );
    Ok(Settled { item, done })
}

fn outcome(item: &Item, choice: Choice) -> Result<(State, String)> {
    let (id, options) = (&item.id, &item.content.options);
    Ok(match choice {
        Choice::Reject(reason) if item.kind != Kind::Operation => (State::Rejected, reason),
        Choice::Approve if options.is_empty() => (State::Approved, String::new()),
        _ if options.is_empty() => {
            bail!("{id} is a {}: use `harness approve {id}` or `harness reject {id}`", item.kind)
        }
        Choice::Approve => (
            State::Answered,
            item.terms().and_then(|terms| terms.default).with_context(|| how_to_answer(item))?,
        ),
        Choice::Option(value) => {
            let option = options.iter().find(|option| option.to_lowercase() == value.trim().to_lowercase());
            (State::Answered, option.with_context(|| how_to_answer(item))?.clone())
        }
        Choice::OwnWords(words) if item.kind == Kind::Decision && !words.trim().is_empty() => {
            (State::Answered, words)
        }
        Choice::OwnWords(_) | Choice::Reject(_) => bail!(how_to_answer(item)),
    })
}

fn how_to_answer(item: &Item) -> String {
    let options: Vec<_> = item.content.options.iter().map(|option| text::quote(option)).collect();
    let other = if item.kind == Kind::Decision { "\nFor words of your own, add --other." } else { "" };
    format!("`harness answer {}` takes one of: {}{other}", item.id, options.join(", "))
}
