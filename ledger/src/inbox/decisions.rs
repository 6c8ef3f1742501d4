//! The decision queue: an agent asks and carries on, and the answer finds it later. Nothing here runs a command
//! or lifts a stop. An answer is only ever words for the agent.

use anyhow::{Result, ensure};
use base::news::News;
use base::{Time, secrets, text};
use chrono::Utc;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::{Content, Draft, Item, Kind, State, Tier, expiry, notify};
use crate::{Ledger, columns};

/// How many questions one session may have open.
const MOST_OPEN: usize = 3;

/// The line of history that names a session which asked an open question again.
const ASKED_AGAIN: &str = "also asked by";

/// What acting on an answer would do, the least grave first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Impact {
    Reversible,
    Deletes,
    Publishes,
    Spends,
}

/// A decision's `detail`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    /// The option that the agent would pick. Only a reversible decision ever takes it unasked.
    pub default: Option<String>,
    pub impact: Impact,
    pub expires: Time,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Question {
    pub project: String,
    /// Callers with no session share one allowance in each project.
    pub session: Option<String>,
    pub text: String,
    pub context: String,
    pub options: Vec<String>,
    pub terms: Terms,
    pub emergency: bool,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Asked {
    Filed(Item),
    AlreadyOpen(Item),
    /// It was answered, rejected or defaulted before.
    AlreadySettled(Item),
}

impl Question {
    /// The same for every spelling of one question in one project.
    fn subject(&self) -> String {
        let text = self.text.to_lowercase();
        let words = text.split_whitespace().map(|word| word.trim_matches(|c| "?!.,;:'\"`".contains(c)));
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        text::digest(format!("{}\n{}", self.project, secrets::redact(&words.join(" "))))
    }

    fn draft(&self) -> Result<Draft> {
        let tier = match self.terms.impact {
            _ if self.emergency => Tier::Urgent,
            Impact::Spends => Tier::Urgent,
            Impact::Deletes | Impact::Publishes => Tier::High,
            Impact::Reversible => Tier::Normal,
        };
        let content = Content {
            tier,
            title: self.text.clone(),
            body: self.context.clone(),
            options: self.options.clone(),
            detail: serde_json::to_value(&self.terms)?,
            ..Content::default()
        };
        let (project, session) = (Some(self.project.clone()), self.session.clone());
        Ok(Draft { kind: Kind::Decision, subject: self.subject(), project, session, content })
    }

    /// Whether the question has become graver than `item` says, so that its default must not stand.
    fn is_graver_than(&self, item: &Item) -> bool {
        item.terms().is_some_and(|terms| self.terms.impact > terms.impact)
    }
}

impl Item {
    /// A decision's default, impact and expiry.
    pub fn terms(&self) -> Option<Terms> {
        Terms::deserialize(&self.content.detail).ok().filter(|_| self.kind == Kind::Decision)
    }
}

impl Ledger {
    pub fn ask(&self, question: &Question) -> Result<Asked> {
        let draft = question.draft()?;
        let transaction = self.transaction()?;
        let was_urgent = self.is_urgent(&draft)?;
        let asked = match self.items_about(Kind::Decision, &draft.subject)?.pop() {
            Some(open) if open.is_open() => Asked::AlreadyOpen(self.ask_again(question, &draft, &open)?),
            Some(item) if matches!(item.state, State::Answered | State::Rejected) => {
                Asked::AlreadySettled(item)
            }
            Some(item) if item.state == State::Defaulted && !question.is_graver_than(&item) => {
                Asked::AlreadySettled(item)
            }
            _ => Asked::Filed(self.file_question(question, &draft)?),
        };
        transaction.commit()?;
        if let (Asked::Filed(item) | Asked::AlreadyOpen(item), false) = (&asked, was_urgent) {
            notify::interrupt(&self.home, item);
        }
        Ok(asked)
    }

    /// The questions that a session still waits on, oldest first.
    pub fn open_decisions(&self, session: &str) -> Result<Vec<Item>> {
        let asked = "session = ?2 OR EXISTS (SELECT 1 FROM item_history WHERE item = number AND what = ?3 AND note = ?2)";
        let condition = format!("state = 'open' AND kind = ?1 AND ({asked})");
        self.select(&condition, params![Kind::Decision.to_string(), session, ASKED_AGAIN])
    }

    /// Makes an open decision current for another week.
    pub fn confirm(&self, item: &Item) -> Result<Item> {
        let now = columns::micros(Utc::now());
        self.db.execute("UPDATE items SET confirmed = ? WHERE number = ?", params![now, item.number])?;
        self.remark(item, "confirmed", None)?;
        self.reread(item.number)
    }

    fn file_question(&self, question: &Question, draft: &Draft) -> Result<Item> {
        let open = self.select(
            "state = 'open' AND kind = ?1 AND session IS ?2 AND (?2 IS NOT NULL OR project = ?3)",
            params![Kind::Decision.to_string(), question.session, question.project],
        )?;
        let ids: Vec<_> = open.iter().map(|item| item.id.as_str()).collect();
        ensure!(
            open.len() < MOST_OPEN,
            "this session already has three open questions ({}), which is the limit. Withdraw one with \
             `decision_status`, or settle this yourself if it can be undone.",
            ids.join(", ")
        );
        if question.terms.impact == Impact::Reversible {
            expiry::set_alarm(&self.home, question.terms.expires)?;
        }
        Ok(self.raise_within(draft)?.item().clone())
    }

    fn ask_again(&self, question: &Question, draft: &Draft, open: &Item) -> Result<Item> {
        if question.session.is_some() && !self.askers(open)?.contains(&question.session) {
            self.remark(open, ASKED_AGAIN, question.session.as_deref())?;
        }
        // Asking again can make a question graver or more pressing, and never less so.
        let tier = draft.content.tier.min(open.content.tier);
        let content = if question.is_graver_than(open) { &draft.content } else { &open.content };
        let content = Content { tier, ..content.clone() };
        if content == open.content {
            return self.confirm(open);
        }
        Ok(self.raise_within(&Draft { content, ..draft.clone() })?.item().clone())
    }

    fn askers(&self, item: &Item) -> Result<Vec<Option<String>>> {
        let later = self.item_history(item)?.into_iter().filter(|step| step.what == ASKED_AGAIN);
        Ok([item.session.clone()].into_iter().chain(later.map(|step| step.note)).collect())
    }

    /// Tells each session that asked what has become of a decision.
    pub(super) fn tell_askers(&self, before: &Item, after: &Item) -> Result<()> {
        let (Some(project), Some(text)) = (&after.project, tidings(before, after)) else { return Ok(()) };
        let askers = self.askers(after)?;
        // The one session that asked knows that it has withdrawn its question. Of several, the rest still wait.
        if after.state == State::Withdrawn && askers.len() == 1 {
            return Ok(());
        }
        for session in askers {
            News { project: project.clone(), session, since: after.created, text: text.clone() }
                .post(&self.home)?;
        }
        Ok(())
    }
}

fn tidings(before: &Item, after: &Item) -> Option<String> {
    let note = |item: &Item| text::one_line(item.note.as_deref().unwrap_or("no reason given"), 1_000);
    let outcome = match after.state {
        State::Answered => format!("The user answered: {}", note(after)),
        State::Rejected => {
            format!("The user rejected the question, so act on none of its options: {}", note(after))
        }
        State::Defaulted => format!(
            "It expired with no word from the user, so go on with the default: {}\n\
             That is not the user's leave for anything else, and they may still overturn it.",
            note(after)
        ),
        State::Withdrawn => {
            format!("An agent withdrew it, so no answer will come unless it is asked again: {}", note(after))
        }
        _ => return None,
    };
    let overturned = match before.state {
        State::Defaulted if before.note != after.note => {
            format!("\nThis overturns the default ({}). Undo whatever was built on it.", note(before))
        }
        _ => String::new(),
    };
    let question = text::one_line(&after.content.title, 300);
    Some(format!("harness: decision {}, \"{question}\"\n{outcome}{overturned}", after.id))
}
