//! What is remembered of one config: its past attempts, and how far the run under way has come.

use std::collections::{BTreeMap, VecDeque};
use std::path::PathBuf;

use base::Time;
use ledger::Ledger;
use ledger::inbox;
use serde::{Deserialize, Serialize};

use super::check::Measured;
use super::ideas::Idea;
use crate::budget::Spent;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct State {
    /// Where the worktrees go. It stays the same, because a host finds a conversation by its folder.
    pub scratch: Option<PathBuf>,
    /// The proposer's conversation.
    pub session: Option<String>,
    pub attempts: Vec<Attempt>,
    pub unfinished: Option<Campaign>,
}

/// What a result depends on. A result under other conditions says little about these.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conditions {
    /// The commit that every idea starts from.
    pub base: String,
    /// The config's digest.
    pub config: String,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Campaign {
    pub id: String,
    pub conditions: Conditions,
    pub spent: Spent,
    pub baseline: BTreeMap<String, Measured>,
    /// How many rounds are over.
    pub rounds: usize,
    /// Whether this round has tried an idea, and so has something to teach the next.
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

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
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

impl Attempt {
    /// Takes in what the person has made of its proposal.
    pub(super) fn catch_up(&mut self, ledger: &Ledger) {
        let waiting = self.item.as_ref().filter(|_| self.outcome == Outcome::Proposed);
        match waiting.and_then(|id| ledger.item(id).ok()) {
            Some(item) if item.state == inbox::State::Approved => self.outcome = Outcome::Adopted,
            Some(item) if item.state == inbox::State::Rejected => {
                self.outcome = Outcome::Declined;
                self.why = item.note.unwrap_or_else(|| "no reason was given".to_owned());
            }
            _ => {}
        }
    }
}

impl State {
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

impl Campaign {
    /// The idea that is under way.
    pub fn idea(&self) -> Option<&Idea> {
        self.ideas.as_ref()?.front()
    }

    /// The branch of the `idea` that is under way.
    pub fn branch(&self, idea: &Idea) -> String {
        format!("improve-{}-{}-{}", self.id, self.settled + 1, rulebook::slug(&idea.title))
    }

    /// What is being measured.
    pub fn label(&self) -> String {
        let idea = |left: &VecDeque<_>| format!("Idea {} of {}", self.settled + 1, self.settled + left.len());
        self.ideas.as_ref().map_or("Baseline".to_owned(), idea)
    }

    pub fn next_idea(&mut self) {
        self.ideas.as_mut().map(VecDeque::pop_front);
        (self.settled, self.commit) = (self.settled + 1, None);
        self.readings.clear();
    }
}
