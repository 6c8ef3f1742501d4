//! Going through the inbox on a terminal, one key for each item.

use std::io::{self, ErrorKind};

use anyhow::Result;
use base::Home;
use base::text::{count, printable};
use console::{Key, Term};
use ledger::Ledger;
use ledger::inbox::Item;
use rustix::termios::{QueueSelector, tcflush};

use super::keys::{self, Press, hint};
use super::settle::{self, Settlement};
use super::show;
use crate::output::{self, bad, faint};
use crate::overview::Overview;

#[derive(Debug)]
enum Intent {
    Settle(Settlement),
    Skip,
    Quit,
}

pub(super) fn walk(home: &Home, ledger: &Ledger, items: &[Item]) -> Result<()> {
    let terminal = Term::stdout();
    for (item, place) in items.iter().zip(1..) {
        output::line(faint(format!("\n── {place} of {} {}", items.len(), "─".repeat(40))));
        if !visit(home, &terminal, &item.id)? {
            break;
        }
    }
    let gap = if items.is_empty() { "" } else { "\n" };
    match Overview::new(home, ledger.open_items()?).items.len() {
        0 => say!("{gap}Nothing waits for you."),
        left => say!("{gap}{} left.", count(left, "item")),
    }
    show::recent_defaults(home, ledger)
}

/// Stays with an item until it is closed or skipped. `false` is the wish to quit.
fn visit(home: &Home, terminal: &Term, id: &str) -> Result<bool> {
    let mut shown = None;
    loop {
        // Read afresh: sessions, the clock and other terminals all change items meanwhile.
        let item = super::find(home, id)?;
        if shown.as_ref() != Some(&item) {
            output::line(show::card(home, &item));
        }
        if !item.is_open() {
            return Ok(true);
        }
        let choice = match ask(terminal, &item)? {
            Intent::Settle(choice) => choice,
            Intent::Skip => return Ok(true),
            Intent::Quit => return Ok(false),
        };
        match settle::settle(home, &item, choice) {
            Ok(settled) => {
                settled.print();
                return Ok(true);
            }
            Err(error) => {
                say!("{} {}\n", bad("Not done:"), printable(&ledger::describe(&error)))
            }
        }
        shown = Some(item);
    }
}

fn ask(terminal: &Term, item: &Item) -> Result<Intent> {
    let menu = [keys::offered(item), vec![hint("s", "skip"), hint("q", "quit")]].concat();
    say!("\n{}", menu.join("  "));
    // A key that was pressed before the item was on the screen is no answer to it.
    tcflush(io::stdin(), QueueSelector::IFlush).map_err(io::Error::from)?;
    loop {
        let choice = match read_key(terminal)? {
            Key::Char('q' | '\u{4}') | Key::Escape | Key::CtrlC => return Ok(Intent::Quit),
            Key::Char('s' | ' ') | Key::ArrowRight => return Ok(Intent::Skip),
            Key::Char(key) => match keys::press(item, key) {
                Some(Press::Choose(choice)) => Some(choice),
                Some(Press::Write(writing)) => {
                    read_words(terminal, writing.prompt())?.and_then(|words| writing.choice(words))
                }
                None => None,
            },
            _ => None,
        };
        if let Some(choice) = choice {
            return Ok(Intent::Settle(choice));
        }
    }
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
