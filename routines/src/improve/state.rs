//! What is remembered of one config: its past attempts, and how far the run under way has come.

use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use base::{Time, files};
use ledger::Ledger;
use ledger::inbox;
use serde::{Deserialize, Serialize};

use super::budget::Spent;
use super::check::Measured;
use super::ideas::Idea;

const ATTEMPTS_KEPT: usize = 500;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct State {
    /// Where the worktrees go. It stays the same, because a host finds a conversation by its folder.
    pub scratch: Option<PathBuf>,
    /// The proposer's conversation.
    pub session: Option<String>,
    pub attempts: Vec<Attempt>,
    pub unfinished: Option<Run>,
}

/// What a result depends on. A result under other conditions says little about these.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conditions {
    /// The commit that every idea starts from.
    pub base: String,
    /// The config's digest.
    pub config: String,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Run {
    pub id: String,
    pub conditions: Conditions,
    pub spent: Spent,
    pub baseline: BTreeMap<String, Measured>,
    /// How many rounds are over.
    #[serde(default)]
    pub rounds: usize,
    /// Whether this round has tried an idea, and so has something to teach the next.
    #[serde(default)]
    pub has_tried: bool,
    /// The ideas that are left of this round, once the proposer has answered. The first is under way.
    pub ideas: Option<VecDeque<Idea>>,
    /// How many ideas are settled.
    pub settled: usize,
    /// The first idea's commit, once it is written, and its readings so far.
    pub commit: Option<String>,
    pub readings: BTreeMap<String, Measured>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Attempt {
    pub at: Time,
    #[serde(flatten)]
    pub idea: Idea,
    pub outcome: Outcome,
    /// What decided the outcome.
    pub why: String,
    /// Whether `why` speaks of a held-out check, and so is for the person only.
    pub held_out: bool,
    /// Its proposal in the inbox.
    pub item: Option<String>,
    pub conditions: Conditions,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It passed the gate, and waits for the person.
    Proposed,
    Adopted,
    /// The person said no.
    Declined,
    /// The gate said no, or the proposer on seeing the work.
    Rejected,
    /// The gate could not tell. It may be tried again.
    Undecided,
    /// Something broke, and nothing is known of the idea's worth.
    Error,
    /// It had been tried before.
    Skipped,
}

impl State {
    /// Reads the state, with what the person has made of its proposals since.
    pub fn load(file: &Path, ledger: &Ledger) -> Result<Self> {
        let unreadable = || format!("cannot read {}; remove it to forget the past runs", file.display());
        let Some(text) = files::read_text(file).with_context(unreadable)? else { return Ok(Self::default()) };
        let mut state: Self = serde_json::from_str(&text).with_context(unreadable)?;
        for attempt in state.attempts.iter_mut().filter(|attempt| attempt.outcome == Outcome::Proposed) {
            match attempt.item.as_ref().and_then(|id| ledger.item(id).ok()) {
                Some(item) if item.state == inbox::State::Approved => attempt.outcome = Outcome::Adopted,
                Some(item) if item.state == inbox::State::Rejected => {
                    attempt.outcome = Outcome::Declined;
                    attempt.why = item.note.unwrap_or_else(|| "no reason was given".to_owned());
                }
                _ => {}
            }
        }
        Ok(state)
    }

    pub fn save(&mut self, file: &Path) -> Result<()> {
        self.attempts.drain(..self.attempts.len().saturating_sub(ATTEMPTS_KEPT));
        files::write_atomic(file, serde_json::to_string(self)?)
            .with_context(|| format!("cannot write {}", file.display()))
    }

    /// The earlier attempt that makes trying `idea` again a waste.
    pub fn precedent(&self, idea: &Idea, conditions: &Conditions) -> Option<&Attempt> {
        self.attempts.iter().filter(|attempt| attempt.idea.is_same(idea)).rfind(|attempt| {
            match attempt.outcome {
                Outcome::Proposed | Outcome::Declined => true,
                Outcome::Rejected => attempt.conditions == *conditions,
                Outcome::Adopted | Outcome::Undecided | Outcome::Error | Outcome::Skipped => false,
            }
        })
    }
}

impl Run {
    pub fn new(conditions: Conditions) -> Self {
        Self {
            id: format!("{:06x}", fastrand::u32(..1 << 24)),
            conditions,
            spent: Spent::default(),
            baseline: BTreeMap::new(),
            rounds: 0,
            has_tried: false,
            ideas: None,
            settled: 0,
            commit: None,
            readings: BTreeMap::new(),
        }
    }

    /// The idea that is under way.
    pub fn idea(&self) -> Option<&Idea> {
        self.ideas.as_ref()?.front()
    }

    /// The branch of the idea that is under way.
    pub fn branch(&self) -> Option<String> {
        Some(format!("improve-{}-{}-{}", self.id, self.settled + 1, rulebook::slug(&self.idea()?.title)))
    }

    pub fn next_idea(&mut self) {
        self.ideas.as_mut().map(VecDeque::pop_front);
        (self.settled, self.commit) = (self.settled + 1, None);
        self.readings.clear();
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Proposed => "proposed",
            Self::Adopted => "adopted",
            Self::Declined => "declined",
            Self::Rejected => "rejected",
            Self::Undecided => "undecided",
            Self::Error => "error",
            Self::Skipped => "skipped",
        })
    }
}
