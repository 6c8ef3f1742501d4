//! `harness harvest`: what the user said becomes captures, and what the tools did becomes findings.

mod failures;
pub mod feedback;
pub mod instructions;
mod past;

pub(crate) use self::failures::is_finding;
pub(crate) use self::failures::signature::lacks_a_program;

use std::ops::Deref;
use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::{Result, ensure};
use base::{Config, Home, lock, stored, text};
use ledger::Ledger;
use regex::Regex;
use serde::Serialize;

pub use self::failures::Failures;
use self::feedback::{Feedback, Preview};
use self::past::PastPrompts;

#[derive(Debug, Serialize)]
pub struct Report {
    /// `None` if the config has it off.
    pub feedback: Option<Feedback>,
    pub failures: Failures,
}

#[derive(Debug, Default)]
pub struct Options {
    /// Transcripts to read, or folders of them. With an empty list, all of the user's.
    pub past: Option<Vec<PathBuf>>,
    /// File all the feedback, however much was filed today.
    pub uncapped: bool,
}

/// Reads what was recorded since the last run, and any past. Two runs at once take turns.
pub fn run(home: &Home, options: &Options) -> Result<Report> {
    // A config that cannot be read may be the one that turns feedback off.
    let config = Config::sound(home, "harvest")?;
    let _turn = lock::await_turn(&stored::HARVEST.marks(home).path("lock"))?;
    let ledger = Ledger::open(home)?;
    let (mut past, mut calls) = (None, None);
    if let Some(paths) = &options.past {
        let calls = calls.insert(failures::PastCalls::new(&config)?);
        past = Some(PastPrompts::read(home, paths, |event| calls.observe(event))?);
    }
    let failures = failures::harvest(home, &ledger, &config, calls)?;
    let feedback = config
        .harvest
        .feedback
        .then(|| feedback::harvest(home, &ledger, &config.harvest, past, options.uncapped));
    Ok(Report { feedback: feedback.transpose()?, failures })
}

/// The feedback that a run would find. Nothing is filed, but what a model has read is kept, since it is paid for.
pub fn preview(home: &Home, options: &Options) -> Result<Preview> {
    let config = Config::sound(home, "harvest")?.harvest;
    ensure!(config.feedback, "your prompts are left alone, by `feedback = false` under [harvest]");
    let lock = config.refine.as_ref().map(|_| stored::HARVEST.marks(home).path("lock"));
    let _turn = lock.map(|lock| lock::await_turn(&lock)).transpose()?;
    let past = options.past.as_ref().map(|paths| PastPrompts::read(home, paths, |_| Ok(()))).transpose()?;
    feedback::preview(home, &config, past)
}

impl Report {
    /// The whole run in one line.
    pub fn summary(&self) -> String {
        let filed = self.feedback.as_ref().map_or(0, |feedback| feedback.filed.len());
        let open = self.failures.findings.len();
        format!("{} filed, {} open", text::count(filed, "capture"), text::count(open, "finding"))
    }
}

/// A regex of this module's own, in any letter case. A line of it that ends in `|` goes on at the next `|`.
struct Pattern(&'static str, OnceLock<Regex>);

impl Pattern {
    const fn new(source: &'static str) -> Self {
        Self(source, OnceLock::new())
    }
}

impl Deref for Pattern {
    type Target = Regex;

    fn deref(&self) -> &Regex {
        self.1.get_or_init(|| {
            let source: String =
                self.0.lines().map(|line| line.trim_start().trim_start_matches('|')).collect();
            let ascii = source.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[a-z0-9_]");
            Regex::new(&format!("(?i){ascii}"))
                .expect("the patterns are fixed, and the tests compile each one")
        })
    }
}
