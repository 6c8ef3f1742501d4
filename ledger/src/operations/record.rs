//! What a record holds, and what follows from it. The machine's state never depends on the person's word.

use std::fmt;
use std::path::PathBuf;

use base::operation::{Attempt, Ending};
use base::{Time, text};
use serde::{Deserialize, Serialize};

use crate::columns;

#[derive(Debug, Clone, PartialEq)]
pub struct Operation {
    pub id: String,
    pub launch: Launch,
    /// In the order that they were learned.
    pub steps: Vec<Discovery>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Launch {
    pub at: Time,
    pub session: String,
    pub call: String,
    /// The same for the very same words, which finds a call that the host gave no id.
    pub wording: String,
    pub host: String,
    pub transcript: Option<PathBuf>,
    /// The project's id, and its root.
    pub project: String,
    pub root: PathBuf,
    pub attempt: Attempt,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Discovery {
    pub at: Time,
    #[serde(flatten)]
    pub learned: Learned,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "what", rename_all = "kebab-case")]
pub enum Learned {
    Ended {
        ending: Ending,
        why: String,
    },
    /// An agent looked at the source. What it saw there is for the agent to judge.
    ReadBack {
        session: String,
        /// The answer had the call's own words in it.
        seen: bool,
        /// The answer had some record in it.
        #[serde(default)]
        listed: bool,
    },
    /// The config's `verify` command ran.
    Verified {
        result: Verified,
        why: String,
    },
    /// The same call was made again, and succeeded.
    Repeated {
        by: String,
        same_key: bool,
    },
    Answered {
        answer: Testimony,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Verified {
    Found,
    NotFoundYet,
    /// Not found, and the grace period is over.
    NotFound,
    /// The command itself failed.
    Inconclusive,
}

/// The person's word.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum Testimony {
    Happened,
    DidNotHappen,
}

/// What the machine has established.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, strum::Display)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case")]
pub enum State {
    /// Nothing shows whether it started, or how it ended.
    Unreported,
    Unknown,
    Succeeded,
    Failed,
    NeverStarted,
    /// It was unknown, and then its result was found.
    Found,
    NotFound,
}

/// The person's word and the machine's state, when they are at odds.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contradiction {
    answer: Testimony,
    state: State,
}

impl Operation {
    /// The call, short enough for a sentence.
    pub fn name(&self) -> String {
        text::one_line(&self.launch.attempt.line, 140)
    }

    fn latest<'a, T>(&'a self, pick: impl Fn(Time, &'a Learned) -> Option<T>) -> Option<T> {
        self.steps.iter().rev().find_map(|step| pick(step.at, &step.learned))
    }

    /// When and how the call ended, and the evidence.
    pub fn ended(&self) -> Option<(Time, Ending, &str)> {
        self.latest(
            |at, it| if let Learned::Ended { ending, why } = it { Some((at, *ending, &**why)) } else { None },
        )
    }

    pub fn ending(&self) -> Option<Ending> {
        self.ended().map(|(_, ending, _)| ending)
    }

    /// Whether the host may yet say how the call ended.
    pub fn awaits_ending(&self) -> bool {
        matches!(self.ending(), None | Some(Ending::Running | Ending::Doubtful))
    }

    pub fn verified(&self) -> Option<Verified> {
        self.latest(|_, it| if let Learned::Verified { result, .. } = it { Some(*result) } else { None })
    }

    /// The person's latest word.
    pub fn answer(&self) -> Option<Testimony> {
        self.latest(|_, it| if let Learned::Answered { answer } = it { Some(*answer) } else { None })
    }

    /// Whether a repeat has succeeded, and whether that had the same idempotency key.
    fn repeated(&self) -> Option<bool> {
        self.latest(|_, it| if let Learned::Repeated { same_key, .. } = it { Some(*same_key) } else { None })
    }

    /// Whether an agent has looked at the source since the call ended.
    pub fn is_read_back(&self) -> bool {
        let read = self.latest(|at, learned| matches!(learned, Learned::ReadBack { .. }).then_some(at));
        read.is_some_and(|read| self.ended().is_none_or(|(ended, ..)| read >= ended))
    }

    /// Whether a read-back showed something like its result. That backs a claim, but may be an older one's.
    pub fn was_seen(&self) -> bool {
        self.steps.iter().any(|step| matches!(step.learned, Learned::ReadBack { seen: true, .. }))
    }

    /// Whether a read-back showed any record, which may be its result in other words.
    pub fn may_have_been_seen(&self) -> bool {
        self.was_seen()
            || self.steps.iter().any(|step| matches!(step.learned, Learned::ReadBack { listed: true, .. }))
    }

    pub fn state(&self) -> State {
        match (self.ending(), self.verified()) {
            (Some(Ending::Succeeded), _) => State::Succeeded,
            (_, Some(Verified::Found)) => State::Found,
            _ if self.repeated() == Some(true) => State::Found,
            (Some(Ending::Failed), _) => State::Failed,
            (Some(Ending::NeverStarted), _) => State::NeverStarted,
            (_, Some(Verified::NotFound)) => State::NotFound,
            (Some(Ending::Running | Ending::CutOff), _) => State::Unknown,
            (Some(Ending::Doubtful) | None, _) => State::Unreported,
        }
    }

    /// Whether it can no longer bear on another call.
    pub fn is_over(&self) -> bool {
        self.repeated().is_some()
            || matches!(self.state(), State::Succeeded | State::Failed | State::NeverStarted)
    }

    /// Whether it is known to have happened, by the machine or else by the person.
    pub fn has_happened(&self) -> bool {
        matches!(self.state(), State::Succeeded | State::Found) || self.answer() == Some(Testimony::Happened)
    }

    /// Whether a repeat could make a second one, and no agent has looked.
    pub fn bars_repeat(&self) -> bool {
        let may_have = self.state() == State::Unknown && self.answer().is_none();
        (may_have || self.has_happened()) && !self.is_read_back() && !self.is_over()
    }

    /// Whether the machine cannot say what became of it. That `verify` finds nothing does not prove much.
    pub fn is_in_doubt(&self) -> bool {
        matches!(self.state(), State::Unknown | State::NotFound)
    }

    /// Whether nobody else has found out either.
    pub fn needs_the_person(&self) -> bool {
        self.is_in_doubt() && !(self.is_read_back() || self.is_over() || self.answer().is_some())
    }

    pub fn contradiction(&self) -> Option<Contradiction> {
        let (answer, state) = (self.answer()?, self.state());
        let at_odds = match answer {
            Testimony::Happened => matches!(state, State::NotFound | State::Failed | State::NeverStarted),
            Testimony::DidNotHappen => matches!(state, State::Succeeded | State::Found),
        };
        at_odds.then_some(Contradiction { answer, state })
    }
}

impl fmt::Display for Learned {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (what, detail) = match self {
            Self::Ended { ending, why } => (columns::name(ending), &**why),
            Self::ReadBack { session, seen: true, .. } => {
                ("read back, and seen, by a session".to_owned(), &**session)
            }
            Self::ReadBack { session, .. } => ("read back by a session".to_owned(), &**session),
            Self::Verified { result, why } => (format!("verify: {}", columns::name(result)), &**why),
            Self::Repeated { by, same_key: true } => ("repeated under the same key".to_owned(), &**by),
            Self::Repeated { by, .. } => ("repeated".to_owned(), &**by),
            Self::Answered { answer } => (format!("you answered {answer}"), ""),
        };
        if detail.is_empty() { f.write_str(&what) } else { write!(f, "{what} ({detail})") }
    }
}

impl fmt::Display for Contradiction {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Contradiction: the answer is {}, but the machine's state is {}.", self.answer, self.state)
    }
}
