//! The decision queue: an agent asks and carries on, and the answer finds it later. Nothing here runs a command
//! or lifts a stop. An answer is only ever words for the agent.

use anyhow::{Result, ensure};
use base::news::News;
use base::{OrLog, Session, Time, secrets, text};
use chrono::Utc;
use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::{Content, Draft, Item, Kind, Payload, State, Tier, expiry, notify, options};
use crate::{Ledger, columns};

/// How many questions one session may have open.
const MOST_OPEN: usize = 3;

/// The line of history that names a session which asked an open question again.
const ASKED_AGAIN: &str = "also asked by";
/// The line of history that names a session which asked again, and was given the default.
const GIVEN_DEFAULT: &str = "default given to";
/// The mark of a session that has asked what cannot default.
const ASKED: &str = "has-question";

/// Whether the session has asked what cannot default, since the last call of this. It opens no database.
pub fn take_asked(session: &Session) -> bool {
    session.marks().take(ASKED).is_some()
}

/// What acting on an answer would do, the least grave first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Impact {
    Reversible,
    Deletes,
    Publishes,
    Spends,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Terms {
    /// The option that the agent would pick. Only a reversible decision ever takes it unasked.
    pub default: Option<String>,
    pub impact: Impact,
    pub expires: Time,
}

impl Payload for Terms {
    const KIND: Kind = Kind::Decision;
}

#[derive(Debug, Clone, PartialEq)]
pub struct Question {
    pub project: String,
    /// Every id that the project has had.
    pub project_ids: Vec<String>,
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
    /// The same for every spelling of one question in one project. The subject of each item in these words
    /// starts with it.
    fn wording(&self, project: &str) -> String {
        let words = options::words(&self.text).join(" ");
        text::digest(format!("{project}\n{}", secrets::redact(&words)))
    }

    fn draft(&self, subject: String) -> Draft {
        let tier = match self.terms.impact {
            _ if self.emergency => Tier::Urgent,
            Impact::Spends => Tier::Urgent,
            Impact::Deletes | Impact::Publishes => Tier::High,
            Impact::Reversible => Tier::Normal,
        };
        let mut draft = Draft::of(&self.terms, subject, &self.text).tier(tier).body(&self.context);
        (draft.session, draft.content.options) = (self.session.clone(), self.options.clone());
        draft.in_project(self.project.clone())
    }

    /// Whether the question has become graver than `item` says, so that its outcome must not stand.
    fn is_graver_than(&self, item: &Item) -> bool {
        item.terms().is_some_and(|terms| self.terms.impact > terms.impact)
    }

    /// Which of the items in the same words asks the same thing, if any does.
    fn repeats<'a>(&self, namesakes: &'a [Item]) -> Option<&'a Item> {
        let offered: Vec<_> =
            self.options.iter().map(|option| secrets::redact(option).into_owned()).collect();
        let is_alike = |item: &Item| options::are_alike(&offered, &item.content.options);
        let is_offered = |item: &Item| item.note.as_ref().is_some_and(|note| options::offer(&offered, note));
        let fits = |item: &&Item| match item.state {
            State::Open | State::Stale => is_alike(item),
            _ if self.is_graver_than(item) => false,
            State::Answered | State::Defaulted => is_alike(item) || is_offered(item),
            State::Rejected => is_alike(item),
            _ => false,
        };
        // The user's word on just this comes first, then what still waits for it, then the latest.
        namesakes.iter().filter(fits).max_by_key(|item| {
            let is_as_grave = item.terms().is_some_and(|terms| terms.impact == self.terms.impact);
            (is_as_grave && matches!(item.state, State::Answered | State::Rejected), item.is_open())
        })
    }
}

impl Item {
    /// A decision's default, impact and expiry.
    pub fn terms(&self) -> Option<Terms> {
        self.payload()
    }

    /// Whether it is a question that only the person can settle.
    pub fn cannot_default(&self) -> bool {
        self.terms().is_some_and(|terms| terms.impact != Impact::Reversible)
    }
}

impl Ledger {
    pub fn ask(&self, question: &Question) -> Result<Asked> {
        let (transaction, wording) = (self.transaction()?, question.wording(&question.project));
        let alike = |id: &String| {
            let condition = "kind = ?1 AND subject BETWEEN ?2 AND ?2 || '~'";
            self.select(condition, params![Kind::Decision.to_string(), question.wording(id)])
        };
        let namesakes = question.project_ids.iter().map(alike).collect::<Result<Vec<_>>>()?.concat();
        let known = question.repeats(&namesakes);
        let was_urgent = known.is_some_and(|item| item.content.tier == Tier::Urgent);
        let asked = match known {
            Some(open) if open.is_open() => Asked::AlreadyOpen(self.ask_again(question, open)?),
            Some(settled) => Asked::AlreadySettled(self.give_outcome(question, settled)?),
            None if namesakes.is_empty() => Asked::Filed(self.file_question(question, wording)?),
            None => Asked::Filed(self.file_question(question, format!("{wording}/{}", namesakes.len()))?),
        };
        transaction.commit()?;
        let (Asked::Filed(item) | Asked::AlreadyOpen(item)) = &asked else { return Ok(asked) };
        if !was_urgent {
            notify::interrupt(&self.home, item);
        }
        if let Some(session) = question.session.as_ref().filter(|_| item.cannot_default()) {
            Session::new(&self.home, session).marks().touch(ASKED).or_log();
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

    /// Takes an open decision back for the session `by`, and tells any other that still waits on it.
    pub fn withdraw(&self, item: &Item, by: Option<&str>, reason: Option<&str>) -> Result<Item> {
        let transaction = self.transaction()?;
        let withdrawn = self.settle_within(item, State::Withdrawn, reason)?;
        let why = note(&withdrawn);
        let outcome =
            format!("Another session withdrew it, so no answer will come unless it is asked again: {why}");
        for news in self.news_of(&withdrawn, &outcome)?.iter().filter(|news| news.session.as_deref() != by) {
            news.post_to_its_session(&self.home)?;
        }
        transaction.commit()?;
        Ok(withdrawn)
    }

    fn file_question(&self, question: &Question, subject: String) -> Result<Item> {
        let open = self.select(
            "state = 'open' AND kind = ?1 AND session IS ?2 AND (?2 IS NOT NULL OR project = ?3)",
            params![Kind::Decision.to_string(), question.session, question.project],
        )?;
        ensure!(open.len() < MOST_OPEN, refusal(&open, question.emergency));
        if question.terms.impact == Impact::Reversible {
            expiry::set_alarm(&self.home, question.terms.expires)?;
        }
        Ok(self.raise_within(&question.draft(subject))?.item().clone())
    }

    fn ask_again(&self, question: &Question, open: &Item) -> Result<Item> {
        let draft = question.draft(open.subject.clone());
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
        Ok(self.raise_within(&Draft { content, ..draft })?.item().clone())
    }

    /// Whoever is given a default builds on it, and so must hear if it is overturned.
    fn give_outcome(&self, question: &Question, settled: &Item) -> Result<Item> {
        if settled.state == State::Defaulted && question.session.is_some() {
            let history = self.item_history(settled)?;
            if !history.iter().any(|step| step.what == GIVEN_DEFAULT && step.note == question.session) {
                self.remark(settled, GIVEN_DEFAULT, question.session.as_deref())?;
            }
        }
        Ok(settled.clone())
    }

    /// The sessions that have asked a question.
    pub fn askers(&self, item: &Item) -> Result<Vec<Option<String>>> {
        let later = self.item_history(item)?.into_iter().filter(|step| step.what == ASKED_AGAIN);
        Ok([item.session.clone()].into_iter().chain(later.map(|step| step.note)).collect())
    }

    /// Tells each session that asked what has become of a decision.
    pub(super) fn tell_askers(&self, before: &Item, after: &Item) -> Result<()> {
        let Some(outcome) = news_of(before, after) else { return Ok(()) };
        Ok(self.news_of(after, &outcome)?.iter().try_for_each(|news| news.post(&self.home))?)
    }

    /// A piece of news for each session that asked.
    fn news_of(&self, item: &Item, outcome: &str) -> Result<Vec<News>> {
        let Some(project) = &item.project else { return Ok(Vec::new()) };
        let question = text::one_line(&item.content.title, 300);
        let text = format!("harness: decision {}, \"{question}\"\n{outcome}", item.id);
        let askers = self.askers(item)?.into_iter().map(|session| (session, item.created));
        let latecomers = self.item_history(item)?.into_iter().filter(|step| step.what == GIVEN_DEFAULT);
        let news = |(session, since)| News { project: project.clone(), session, since, text: text.clone() };
        Ok(askers.chain(latecomers.map(|step| (step.note, step.at))).map(news).collect())
    }
}

/// What a session is told that has as many questions `open` as it may.
fn refusal(open: &[Item], is_emergency: bool) -> String {
    let instead = match open.iter().max_by_key(|item| item.content.tier).filter(|_| is_emergency) {
        Some(Item { id, .. }) => format!(
            "The user has not been told of this emergency. Make room now: withdraw the least pressing, as \
             with `decision_status` {{\"id\": \"{id}\", \"action\": \"withdraw\"}}, and ask this again. What \
             you withdraw can be asked again later."
        ),
        None => "Withdraw one with `decision_status`, or settle this yourself if it can be undone.".into(),
    };
    let ids = open.iter().map(|item| item.id.as_str()).collect::<Vec<_>>().join(", ");
    format!("this session already has three open questions ({ids}), which is the limit. {instead}")
}

fn note(item: &Item) -> String {
    text::one_line(item.note.as_deref().unwrap_or("no reason given"), 1_000)
}

fn news_of(before: &Item, after: &Item) -> Option<String> {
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
        _ => return None,
    };
    let overturned = match before.state {
        State::Defaulted if before.note != after.note => {
            format!("\nThis overturns the default ({}). Undo whatever was built on it.", note(before))
        }
        _ => String::new(),
    };
    Some(outcome + &overturned)
}
