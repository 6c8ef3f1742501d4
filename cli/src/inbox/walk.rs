//! Going through the inbox on a terminal, one key for each item.

use std::io::{self, ErrorKind};

use anyhow::Result;
use base::Home;
use base::text::{count, printable};
use console::{Key, Term};
use ledger::Ledger;
use ledger::inbox::{Item, Kind};
use rustix::termios::{QueueSelector, tcflush};

use super::settle::{self, Choice};
use super::show;
use crate::output::{self, bad, faint, strong};

#[derive(Debug)]
enum Move {
    Settle(Choice),
    Skip,
    Quit,
}

pub(super) fn walk(home: &Home, ledger: &Ledger) -> Result<()> {
    let (terminal, items) = (Term::stdout(), ledger.open_items()?);
    for (item, place) in items.iter().zip(1..) {
        output::line(faint(format!("\n── {place} of {} {}", items.len(), "─".repeat(40))))?;
        if !visit(home, ledger, &terminal, &item.id)? {
            break;
        }
    }
    let gap = if items.is_empty() { "" } else { "\n" };
    match ledger.open_items()?.len() {
        0 => output::line(format!("{gap}Nothing waits for you."))?,
        left => output::line(format!("{gap}{} left.", count(left, "item")))?,
    }
    show::recent_defaults(ledger)
}

/// Stays with an item until it is closed or skipped. `false` is the wish to quit.
fn visit(home: &Home, ledger: &Ledger, terminal: &Term, id: &str) -> Result<bool> {
    let mut shown = None;
    loop {
        // Read afresh: sessions, the clock and other terminals all change items meanwhile.
        let item = ledger.item(id)?;
        if shown.as_ref() != Some(&item) {
            show::card(&item)?;
        }
        if !item.is_open() {
            return Ok(true);
        }
        let choice = match ask(terminal, &item)? {
            Move::Settle(choice) => choice,
            Move::Skip => return Ok(true),
            Move::Quit => return Ok(false),
        };
        match settle::settle(home, ledger, &item, choice) {
            Ok(settled) => return show::settled(&settled).map(|()| true),
            Err(error) => {
                output::line(format!("{} {}\n", bad("Not done:"), printable(&ledger::describe(&error))))?
            }
        }
        shown = Some(item);
    }
}

fn ask(terminal: &Term, item: &Item) -> Result<Move> {
    let (keys, options) = (keys(item), &item.content.options);
    let menu: Vec<_> =
        keys.iter().map(|(key, meaning)| format!("{} {meaning}", strong(format!("[{key}]")))).collect();
    output::line(format!("\n{}", menu.join("  ")))?;
    // A key that was pressed before the item was on the screen is no answer to it.
    tcflush(io::stdin(), QueueSelector::IFlush).map_err(io::Error::from)?;
    let offered = |key: char| keys.iter().any(|(listed, _)| listed.starts_with(key));
    loop {
        let choice = match read_key(terminal)? {
            Key::Char('q' | '\u{4}') | Key::Escape | Key::CtrlC => return Ok(Move::Quit),
            Key::Char('s' | ' ') | Key::ArrowRight => return Ok(Move::Skip),
            Key::Char('a') if offered('a') => Some(Choice::Approve),
            Key::Char('r') if offered('r') => {
                read_words(terminal, "Why? (Enter for no reason, Esc to go back)")?.map(Choice::Reject)
            }
            Key::Char('o') if offered('o') => {
                let words = read_words(terminal, "Your answer (Esc to go back):")?;
                words.filter(|words| !words.trim().is_empty()).map(Choice::OwnWords)
            }
            Key::Char(digit @ '1'..='9') => {
                options.get(digit as usize - '1' as usize).cloned().map(Choice::Option)
            }
            _ => None,
        };
        if let Some(choice) = choice {
            return Ok(Move::Settle(choice));
        }
    }
}

fn keys(item: &Item) -> Vec<(String, &'static str)> {
    let content = &item.content;
    let only_news = item.kind == Kind::Finding && content.actions.is_empty();
    let mut keys = vec![match content.options.len() {
        0 => ("a".to_owned(), if only_news { "dealt with" } else { "approve" }),
        last => (format!("1-{last}"), "answer"),
    }];
    keys.extend((item.kind == Kind::Decision).then(|| ("o".to_owned(), "other")));
    let reject = if item.kind == Kind::Finding { "dismiss" } else { "reject" };
    keys.extend((item.kind != Kind::Operation).then(|| ("r".to_owned(), reject)));
    keys.extend([("s".to_owned(), "skip"), ("q".to_owned(), "quit")]);
    keys
}

/// A terminal that has gone away is a wish to quit.
fn read_key(terminal: &Term) -> io::Result<Key> {
    match terminal.read_key_raw() {
        Err(error) if error.kind() == ErrorKind::UnexpectedEof => Ok(Key::Escape),
        key => key,
    }
}

/// One line of text, or `None` if the person backed out.
fn read_words(terminal: &Term, prompt: &str) -> Result<Option<String>> {
    let mut words = String::new();
    terminal.write_str(&format!("{prompt} "))?;
    loop {
        match read_key(terminal)? {
            Key::Enter => return Ok(terminal.write_line("").map(|()| Some(words))?),
            Key::Escape | Key::CtrlC => return Ok(terminal.clear_line().map(|()| None)?),
            Key::Backspace => {
                let last = words.pop().map(String::from).unwrap_or_default();
                terminal.clear_chars(console::measure_text_width(&last))?;
            }
            Key::Char(typed) if !typed.is_control() => {
                words.push(typed);
                terminal.write_str(&typed.to_string())?;
            }
            _ => {}
        }
    }
}
