//! Items on the screen. An agent wrote much of their text, so all of it is made printable.

use std::collections::HashMap;

use anyhow::Result;
use base::Home;
use base::text::{count, one_line, printable};
use chrono::{TimeDelta, Utc};
use hosts::Host;
use ledger::Ledger;
use ledger::inbox::{HistoryLine, Impact, Item, Kind, State, Terms, Tier};

use super::settle::Settled;
use super::{actions, stop};
use crate::output::{self, bad, clock, faint, good, notable, strong};
use crate::sessions;

/// How long a default is pointed out after it was taken.
const RECENT: TimeDelta = TimeDelta::days(2);

pub(super) fn list(home: &Home, items: &[Item]) {
    if items.is_empty() {
        return say!("Nothing waits for you.");
    }
    rows(home, items);
    output::line(faint("\n`harness inbox ID` shows one whole, and how to settle it."));
}

/// Nobody chose these, so the person hears of them without asking.
pub(super) fn recent_defaults(home: &Home, ledger: &Ledger) -> Result<()> {
    let mut items = ledger.items_of(Kind::Decision)?;
    items.retain(|item| item.state == State::Defaulted && item.settled > Some(Utc::now() - RECENT));
    if !items.is_empty() {
        let number = count(items.len(), "decision");
        say!("\n{number} lately took the default. `harness answer ID VALUE` overturns one.");
        rows(home, &items);
    }
    Ok(())
}

fn rows(home: &Home, items: &[Item]) {
    let (width, hosts) = (items.iter().map(|item| item.id.len()).fold(5, usize::max), sessions::hosts(home));
    for item @ Item { id, kind, content, .. } in items {
        let (id, title) = (strong(format!("{id:<width$}")), one_line(&content.title, 200));
        say!("{id} {kind:<9} {title}  {}", labels(item, &hosts));
    }
}

/// One item with all that is known of it, and the commands that settle it.
pub(super) fn whole(home: &Home, item: &Item, history: &[HistoryLine]) {
    output::line(card(home, item) + if history.is_empty() { "" } else { "\n" });
    for HistoryLine { at, what, note } in history {
        let note = one_line(note.as_deref().unwrap_or_default(), 100);
        output::line(faint(format!("{}  {what} {note}", clock(*at, "%F %R")).trim_end()));
    }
    let id = &item.id;
    let commands = match (item.kind, item.state) {
        (_, State::Defaulted) => format!("To overturn it: harness answer {id} VALUE"),
        (Kind::Operation, State::Answered) => format!("To correct it: harness answer {id} VALUE"),
        _ if !item.is_open() => return,
        (Kind::Stop, _) => {
            format!("harness approve {id} [--session | --always]  or  harness reject {id} [WHY]")
        }
        (Kind::Operation, _) => format!("harness answer {id} VALUE"),
        _ if item.content.options.is_empty() => {
            format!("harness approve {id}  or  harness reject {id} [WHY]")
        }
        _ => format!("harness answer {id} VALUE  or  harness reject {id} [WHY]"),
    };
    say!("\n{commands}");
}

/// All that the person needs to settle an item. It opens no database.
pub(crate) fn card(home: &Home, item: &Item) -> String {
    let (content, terms) = (&item.content, item.terms());
    let (id, title) = (strong(&item.id), strong(printable(&content.title)));
    let heading = format!("{id} {}  {}\n{title}", item.kind, labels(item, &HashMap::new()));
    let stop = item.payload().filter(|_| item.is_open());
    let default = terms.as_ref().and_then(|terms| terms.default.as_ref());
    let options = content.options.iter().zip(1..).map(|(option, key)| {
        let mark = if Some(option) == default { faint(" (default)") } else { String::new() };
        format!("  {} {}{mark}", strong(key), one_line(option, 300))
    });
    let paragraphs = [
        heading,
        printable(&content.body.replace("\r\n", "\n")).trim_end().to_owned(),
        content.diff.lines().map(diff_line).collect::<Vec<_>>().join("\n"),
        options.collect::<Vec<_>>().join("\n"),
        terms.filter(|_| item.is_open()).map(|terms| consequence(&terms)).unwrap_or_default(),
        stop.map(|it| faint(stop::consequence(home, &it))).unwrap_or_default(),
        actions::describe(item).iter().map(|action| printable(action)).collect::<Vec<_>>().join("\n"),
    ];
    let paragraphs: Vec<_> = paragraphs.into_iter().filter(|paragraph| !paragraph.is_empty()).collect();
    paragraphs.join("\n\n")
}

impl Settled {
    pub fn outcome(&self) -> String {
        format!("{} {}", strong(&self.item.id), good(one_line(&self.item.outcome(), 200)))
    }

    pub fn print(&self) {
        self.done.iter().for_each(|line| output::line(printable(line)));
        output::line(self.outcome());
        self.told.iter().for_each(output::line);
    }
}

fn labels(item: &Item, hosts: &HashMap<String, Host>) -> String {
    let standing = match (item.state, item.content.tier) {
        (State::Open, Tier::Urgent) => Some(bad(Tier::Urgent)),
        (State::Open, Tier::Normal) => None,
        (State::Open, Tier::Low) => Some(faint(Tier::Low)),
        (State::Open, Tier::High) => Some(notable(Tier::High)),
        _ => Some(notable(one_line(&item.outcome(), 80))),
    };
    let project = item.project.as_deref().map(|id| faint(one_line(memory::note::short_name(id), 40)));
    let host = item.session.as_ref().and_then(|session| hosts.get(session)).map(faint);
    let labels: Vec<_> =
        [standing, host, project, Some(faint(output::ago(item.created)))].into_iter().flatten().collect();
    labels.join(&faint(" · "))
}

fn consequence(terms: &Terms) -> String {
    let verb = match terms.impact {
        Impact::Reversible => {
            return faint(format!("Reversible: it takes the default at {}.", clock(terms.expires, "%F %R")));
        }
        Impact::Deletes => "deletes",
        Impact::Publishes => "publishes",
        Impact::Spends => "spends",
    };
    notable(format!("This {verb}, so it waits for you."))
}

pub(crate) fn diff_line(line: &str) -> String {
    let line = printable(line);
    match line.chars().next() {
        Some('+') => good(line),
        Some('-') => bad(line),
        Some('@') => faint(line),
        _ => line,
    }
}
