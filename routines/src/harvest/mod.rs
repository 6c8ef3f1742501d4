//! `harness harvest`: what the user said becomes captures, and what the tools did becomes findings.

mod failures;
pub mod feedback;

use anyhow::Result;
use base::{Config, Home, lock, stored, text};
use ledger::Ledger;
use regex::{Regex, RegexBuilder};
use serde::Serialize;

pub use self::failures::{Cost, Failures, Fix, Past, Rate, Verdict};
use self::feedback::Feedback;

#[derive(Debug, Serialize)]
pub struct Report {
    /// `None` if the config has it off.
    pub feedback: Option<Feedback>,
    pub failures: Failures,
}

/// Reads what was recorded since the last run. Two runs at once take turns.
pub fn run(home: &Home) -> Result<Report> {
    // A config that cannot be read may be the one that turns feedback off.
    let config = Config::sound(home, "harvest")?;
    let _turn = lock::await_turn(&stored::HARVEST.marks(home).path("lock"))?;
    let ledger = Ledger::open(home)?;
    let failures = failures::harvest(home, &ledger, &config, None)?;
    let feedback = config.harvest.feedback.then(|| feedback::harvest(home, &ledger, &config.harvest));
    Ok(Report { feedback: feedback.transpose()?, failures })
}

impl Report {
    /// The whole run in one line.
    pub fn summary(&self) -> String {
        let filed = self.feedback.as_ref().map_or(0, |feedback| feedback.filed.len());
        format!(
            "{} filed, {} open",
            text::count(filed, "capture"),
            text::count(self.failures.findings.len(), "finding")
        )
    }
}

/// Compiles one of this module's own patterns, in any letter case. A line that ends in `|` goes on at the next `|`.
fn pattern(source: &str) -> Regex {
    let lines = source
        .lines()
        .enumerate()
        .map(|(index, line)| if index == 0 { line } else { &line.trim_start()[1..] });
    let built =
        RegexBuilder::new(&lines.collect::<String>().replace(r"\b", r"(?-u:\b)").replace(r"\w", "[a-z0-9_]"))
            .case_insensitive(true)
            .build();
    built.expect("the patterns are fixed, and the tests compile each one")
}
