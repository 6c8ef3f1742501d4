//! Printing for a person or a program. Stored text goes through `base::text::printable` or `one_line` first.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use anstyle::{AnsiColor, Style};
pub use base::table::Align;
pub use base::text::ago;
use base::{table, text};
use serde::Serialize;

/// Prints a line. Colour is dropped when standard output is not a terminal.
pub fn line(text: impl Display) -> io::Result<()> {
    writeln!(anstream::stdout(), "{text}")
}

/// Prints rows in columns.
pub fn table<Row: AsRef<[String]>>(rows: impl IntoIterator<Item = Row>, align: Align) -> io::Result<()> {
    table::lines(rows, align).iter().try_for_each(line)
}

/// Asks a question whose default is no. With no terminal there is nobody to ask, and the answer is yes.
pub fn agreed(question: &str) -> io::Result<bool> {
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return Ok(true);
    }
    line(format_args!("{question} [y/N]"))?;
    let mut answer = String::new();
    io::stdin().read_line(&mut answer)?;
    Ok(text::among(&answer.trim().to_lowercase(), "y yes"))
}

pub fn json(value: &impl Serialize) -> io::Result<()> {
    writeln!(io::stdout(), "{}", escape_controls(&serde_json::to_string_pretty(value)?))
}

/// One element of a listing that is too long to hold whole.
pub fn json_line(value: &impl Serialize) -> io::Result<String> {
    Ok(escape_controls(&serde_json::to_string(value)?))
}

/// JSON may hold the controls above ASCII as they are, and a terminal would obey them.
fn escape_controls(json: &str) -> String {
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
