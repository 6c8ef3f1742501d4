//! What the person may do with each kind of item, in each state.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail, ensure};
use base::{Home, OrLog, Session, text};
use hooks::consent::Pending;
use hooks::{registry, waiting};
use ledger::Ledger;
use ledger::inbox::{Item, Kind, State};
use ledger::operations::Operation;

use super::{actions, stop};
use crate::allow::yes::HowLong;
use crate::overview;

/// The most characters of an answer or a reason, so that the agent gets all of it.
const WORDS_LIMIT: usize = 1_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub(crate) enum Settlement {
    Approve,
    /// With the reason, which may be empty.
    Reject(String),
    Option(String),
    OwnWords(String),
}

#[derive(Debug)]
pub(crate) struct Settled {
    pub item: Item,
    /// A line for each thing that was done.
    pub done: Vec<String>,
    /// A line for each session that is told, on when it will hear.
    pub told: Vec<String>,
    /// One of them that will not go on until it is spoken to.
    pub asleep: Option<String>,
}

impl Settled {
    /// Wakes those of the `sessions` that are idle, where their host allows it.
    pub(super) fn new(
        home: &Home,
        item: Item,
        done: Vec<String>,
        sessions: impl Iterator<Item = String>,
    ) -> Self {
        let (mut told, mut asleep) = (Vec::new(), None);
        let live = registry::statuses_given(home, &[]);
        for id in sessions.collect::<BTreeSet<_>>() {
            let Some(session) = live.iter().find(|session| session.id == id) else {
                told.push("The agent hears at its next step.".to_owned());
                continue;
            };
            let (wakes, who) = (waiting::wake(&Session::new(home, &id)).or_log(), overview::name(session));
            told.push(if session.state == registry::State::Working {
                format!("{who} hears at its next step.")
            } else if wakes == Some(true) {
                format!("{who} is woken, and goes on.")
            } else {
                asleep = Some(id);
                let place = session.terminal.as_ref().map_or("its terminal".to_owned(), ToString::to_string);
                format!("{who} is idle: go to {}, and tell it to go on.", text::one_line(&place, 60))
            });
        }
        Self { item, done, told, asleep }
    }
}

/// Settles `item` as the person saw it. If what approving does fails, the item stays open.
pub(crate) fn settle(home: &Home, item: &Item, choice: Settlement) -> Result<Settled> {
    // A default can be overturned, and a word on an operation corrected.
    let correctable = item.state == State::Defaulted || item.kind == Kind::Operation;
    ensure!(item.is_open() || correctable, "{} is already {}", item.id, item.outcome());
    let (state, note) = outcome(item, choice)?;
    let note = note.trim();
    ensure!(note.chars().count() <= WORDS_LIMIT, "that is over {WORDS_LIMIT} characters; say it in fewer");

    // The ledger lets only one win. The lock keeps the loser from changing any file first.
    let _lock = waiting::answering(home).context("cannot lock the inbox")?;
    let note = Some(note).filter(|note| !note.is_empty());
    if item.kind == Kind::Stop {
        return settle_stop(home, item, state, note);
    }
    let ledger = Ledger::open(home)?;
    ledger.ensure_unchanged(item)?;
    let mut done = Vec::new();
    match state {
        State::Approved => done = actions::carry_out(home, item)?,
        State::Answered => done.extend(routines::schedule::fill_gap(home, item, note.unwrap_or_default())?),
        State::Rejected => actions::clear_away(home, item, note)?,
        _ => {}
    }
    let item = ledger.settle(item, state, note)?;
    let contradiction = Operation::find(home, &item.subject).and_then(|it| it.contradiction());
    done.extend(contradiction.map(|it| it.to_string()));
    let askers = if item.terms().is_some() { ledger.askers(&item)? } else { Vec::new() };
    Ok(Settled::new(home, item, done, askers.into_iter().flatten()))
}

fn settle_stop(home: &Home, item: &Item, state: State, note: Option<&str>) -> Result<Settled> {
    let id = &item.id;
    let pending = Pending::find(home, id).filter(|pending| !pending.answered);
    let pending = pending.with_context(|| format!("{id} has just been settled"))?;
    let live = registry::statuses_given(home, &[]);
    if let Some(who) = live.iter().find(|it| overview::asks_at_prompt(it, item)).map(overview::name_and_place)
    {
        bail!("{who} is asking you about {id} at its own prompt: answer it there");
    }
    let reach = note.filter(|_| state == State::Answered).and_then(|option| option.parse().ok());
    stop::settle(home, &pending, reach.map_or(stop::YesOrNo::No(note), stop::YesOrNo::Yes))
}

fn outcome(item: &Item, choice: Settlement) -> Result<(State, String)> {
    let (id, options) = (&item.id, &item.content.options);
    Ok(match choice {
        Settlement::Reject(reason) if item.kind != Kind::Operation => (State::Rejected, reason),
        Settlement::Approve if item.kind == Kind::Stop => (State::Answered, HowLong::Once.to_string()),
        Settlement::Approve if options.is_empty() => (State::Approved, String::new()),
        _ if options.is_empty() => {
            bail!("{id} is a {}: use `harness approve {id}` or `harness reject {id}`", item.kind)
        }
        Settlement::Approve => {
            let default = item.terms().and_then(|terms| terms.default);
            (State::Answered, default.with_context(|| how_to_answer(item))?)
        }
        Settlement::Option(value) => {
            let option = options.iter().find(|option| option.to_lowercase() == value.trim().to_lowercase());
            (State::Answered, option.with_context(|| how_to_answer(item))?.clone())
        }
        Settlement::OwnWords(words) if item.kind == Kind::Decision && !words.trim().is_empty() => {
            (State::Answered, words)
        }
        Settlement::OwnWords(_) | Settlement::Reject(_) => bail!(how_to_answer(item)),
    })
}

fn how_to_answer(item: &Item) -> String {
    let options: Vec<_> = item.content.options.iter().map(|option| text::quote(option)).collect();
    let other = if item.kind == Kind::Decision { "\nFor words of your own, add --other." } else { "" };
    format!("`harness answer {}` takes one of: {}{other}", item.id, options.join(", "))
}
