//! Printing for a person or a program. Stored text goes through `base::text::printable` or `one_line` first.
//!
//! Printing never fails, so a reader that leaves early, as `head` does, cannot cut a command's work short.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::OnceLock;

use anstyle::{AnsiColor, Style};
pub use base::table::Align;
pub use base::text::ago;
use base::{table, text};
use serde::Serialize;

/// The first failure to print.
static FAULT: OnceLock<io::Error> = OnceLock::new();

/// [`line`] with a format.
macro_rules! say {
    ($($words:tt)*) => { $crate::output::line(format_args!($($words)*)) };
}

/// Prints a line. Colour is dropped when standard output is not a terminal.
pub fn line(text: impl Display) {
    if let Err(error) = writeln!(anstream::stdout(), "{text}") {
        FAULT.get_or_init(|| error);
    }
}

/// Why some output was lost, unless its reader had left.
pub fn fault() -> Option<&'static io::Error> {
    FAULT.get().filter(|error| error.kind() != io::ErrorKind::BrokenPipe)
}

/// A line on standard error, such as `warning: …`.
pub fn aside(label: &str, text: impl Display) {
    anstream::eprintln!("{} {}", notable(format_args!("{label}:")), text::printable(&text.to_string()));
}

pub fn error(why: &anyhow::Error) {
    anstream::eprintln!("{} {}", bad("error:"), text::printable(&ledger::describe(why)));
}

/// Prints `value` as JSON, or else `for_a_person`.
pub fn show<T: Serialize + ?Sized>(as_json: bool, value: &T, for_a_person: impl FnOnce(&T)) {
    if as_json { json(&value) } else { for_a_person(value) }
}

/// The same for a list, with the words for each of its `items`, or for having none.
pub fn list<T: Serialize>(as_json: bool, items: &[T], if_none: &str, words: impl Fn(&T) -> String) {
    match items {
        _ if as_json => json(&items),
        [] => line(if_none),
        _ => items.iter().map(words).for_each(line),
    }
}

/// Prints rows in columns.
pub fn table<Row: AsRef<[String]>>(rows: impl IntoIterator<Item = Row>, align: Align) {
    table::lines(rows, align).iter().for_each(line);
}

/// Whether a person could be asked something.
pub fn is_a_terminal() -> bool {
    io::stdin().is_terminal() && io::stdout().is_terminal()
}

/// Asks a question whose default is no. With no terminal there is nobody to ask, and the answer is yes.
pub fn agreed(question: &str) -> io::Result<bool> {
    if !is_a_terminal() {
        return Ok(true);
    }
    say!("{question} [y/N]");
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(text::among(&answer.trim().to_lowercase(), "y yes"))
}

pub fn json(value: &impl Serialize) {
    match serde_json::to_string_pretty(value) {
        Ok(json) => line(escape_controls(&json)),
        Err(error) => drop(FAULT.set(error.into())),
    }
}

/// JSON may hold the controls above ASCII as they are, and a terminal would obey them.
pub fn escape_controls(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for (c, shown) in json.chars().zip(text::printable(json).chars()) {
        if c == shown {
            escaped.push(c);
        } else {
            escaped.push_str(&format!("\\u{:04x}", u32::from(c)));
        }
    }
    escaped
}

/// A time on the person's clock.
pub fn clock(time: base::Time, format: &str) -> String {
    time.with_timezone(&chrono::Local).format(format).to_string()
}

/// In the largest whole unit, for where there is little room: "5h".
pub fn short_time(seconds: u64) -> String {
    let units = [('d', 86_400), ('h', 3_600), ('m', 60)];
    let (unit, size) = units.into_iter().find(|(_, size)| seconds >= *size).unwrap_or(('s', 1));
    format!("{}{unit}", seconds / size)
}

pub fn good(text: impl Display) -> String {
    paint(AnsiColor::Green.on_default(), text)
}

pub fn bad(text: impl Display) -> String {
    paint(AnsiColor::Red.on_default().bold(), text)
}

pub fn notable(text: impl Display) -> String {
    paint(AnsiColor::Yellow.on_default(), text)
}

pub fn strong(text: impl Display) -> String {
    paint(Style::new().bold(), text)
}

pub fn faint(text: impl Display) -> String {
    paint(Style::new().dimmed(), text)
}

fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}
