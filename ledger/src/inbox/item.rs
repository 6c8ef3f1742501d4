//! What an inbox item is made of.

use std::path::PathBuf;

use anyhow::{Result, bail};
use base::{Time, secrets, text};
use chrono::TimeDelta;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use strum::{Display, VariantNames};

use crate::columns;

/// How long a decision counts as current after it was asked or confirmed.
const STALE_AFTER: TimeDelta = TimeDelta::days(7);

/// How many bytes of a body or a diff are kept from its start and from its end.
const TEXT_KEPT: (usize, usize) = (200_000, 20_000);

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display, VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Kind {
    /// A call that the guard stopped. The guard opens no database, so it is kept as a mark: see [`Item::unfiled`].
    Stop,
    /// A question from an agent.
    Decision,
    /// An outward call whose outcome is unknown.
    Operation,
    /// A rule, taken from the user's own words.
    Capture,
    /// A change that only the person may make.
    Proposal,
    /// Something that went wrong, or will.
    Finding,
}

/// How soon the person should look, most pressing first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Tier {
    /// Money or an emergency. It interrupts as soon as it is filed.
    Urgent,
    High,
    #[default]
    Normal,
    Low,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum State {
    Open,
    /// An open decision that no agent has vouched for in a week. It is read off the clock, and never stored.
    Stale,
    Answered,
    Approved,
    Rejected,
    /// It expired, and took its default.
    Defaulted,
    /// An agent took it back.
    Withdrawn,
    /// Its cause is gone.
    Resolved,
}

/// One thing that `approve` does. A `path` is relative to the harness home. `unchanged` is the
/// [`text::digest`] of the file's text as the diff assumes it, or `None` if there was no file.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Action {
    Replace {
        path: String,
        text: String,
        unchanged: Option<String>,
    },
    Remove {
        path: String,
        unchanged: Option<String>,
    },
    /// Puts `text` in place of the first `length` bytes of a file that keeps growing. `unchanged` is their digest.
    ReplaceStart {
        path: String,
        text: String,
        length: usize,
        unchanged: Option<String>,
    },
    /// Puts `new` in place of each line that reads `old`, or at the end if that is empty. The rest of the file may have
    /// changed meanwhile. An absolute `path` is a file of the person's outside the home, such as a skill.
    Amend {
        path: String,
        old: String,
        new: String,
    },
    /// Adopts a commit in a git repository. It is its item's only action.
    Adopt(Branch),
    /// Moves folders outside the store to the trash. It is its item's only action.
    Trash {
        paths: Vec<PathBuf>,
    },
}

/// A change that waits on a branch.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Branch {
    pub repository: PathBuf,
    pub name: String,
    /// The commit that the diff shows.
    pub commit: String,
    /// The branch that it is for.
    pub into: String,
    /// Where to push it for a pull request. With none, it is merged.
    pub remote: Option<String>,
}

/// What the code needs to know of one sort of item, so that it never has to read the item's words. It is stored as `detail`.
pub trait Payload: Serialize {
    const KIND: Kind;
}

/// Something whose words an item holds. They go when it is forgotten.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "from", rename_all = "snake_case")]
pub enum Quoted {
    /// Relative to the harness home.
    File {
        path: String,
    },
    Routine {
        name: String,
    },
    /// Another item, and the one line of the body that quotes it.
    Item {
        id: String,
        line: String,
    },
}

/// What the person reads, and what they can do about it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Content {
    pub tier: Tier,
    /// One line that makes sense alone.
    pub title: String,
    /// The reason or the evidence.
    pub body: String,
    /// A unified diff.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub diff: String,
    /// What `answer` takes. An item with none is approved or rejected.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub options: Vec<String>,
    /// What `approve` does, in order. With none, approving only closes the item.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub actions: Vec<Action>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub sources: Vec<Quoted>,
    /// Its [`Payload`], if it has one.
    #[serde(skip_serializing_if = "Value::is_null")]
    pub(super) detail: Value,
}

/// An item to file.
#[derive(Debug, Clone, PartialEq)]
pub struct Draft {
    pub kind: Kind,
    /// What it is about, such as `routine/backup`. A kind has one open item for each subject.
    pub subject: String,
    /// The project's id. `None` concerns them all.
    pub project: Option<String>,
    pub session: Option<String>,
    pub content: Content,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Item {
    /// The kind's initial and a number, such as `d12`. A stop has its code.
    pub id: String,
    pub kind: Kind,
    pub state: State,
    #[serde(flatten)]
    pub content: Content,
    /// The answer, or the reason why it was closed.
    pub note: Option<String>,
    pub subject: String,
    pub project: Option<String>,
    pub session: Option<String>,
    pub created: Time,
    /// When it was last raised or confirmed.
    pub confirmed: Time,
    pub settled: Option<Time>,
    #[serde(skip)]
    pub(super) number: i64,
    #[serde(skip)]
    pub(super) revision: i64,
    #[serde(skip)]
    pub(super) cause_gone: bool,
}

/// One line of an item's history.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct HistoryLine {
    pub at: Time,
    /// `filed`, `updated`, the state that it was settled in, or a remark's label.
    pub what: String,
    pub note: Option<String>,
}

impl Draft {
    pub fn new(kind: Kind, subject: impl Into<String>, title: impl Into<String>) -> Self {
        let content = Content { title: title.into(), ..Content::default() };
        Self { kind, subject: subject.into(), project: None, session: None, content }
    }

    pub fn finding(subject: impl Into<String>, title: impl Into<String>) -> Self {
        Self::new(Kind::Finding, subject, title)
    }

    /// An item of the kind that `payload` belongs to.
    pub fn of<P: Payload>(payload: &P, subject: impl Into<String>, title: impl Into<String>) -> Self {
        Self::new(P::KIND, subject, title).with(payload)
    }

    pub fn with<P: Payload>(mut self, payload: &P) -> Self {
        (self.kind, self.content.detail) = (P::KIND, serde_json::to_value(payload).unwrap_or_default());
        self
    }

    pub fn body(self, body: impl Into<String>) -> Self {
        Self { content: Content { body: body.into(), ..self.content }, ..self }
    }

    pub fn tier(self, tier: Tier) -> Self {
        Self { content: Content { tier, ..self.content }, ..self }
    }

    pub fn in_project(self, id: impl Into<Option<String>>) -> Self {
        Self { project: id.into(), ..self }
    }

    /// Marks it as holding the words of `source`.
    pub fn quoting(mut self, source: impl Into<Option<Quoted>>) -> Self {
        self.content.sources.extend(source.into());
        self
    }
}

impl Content {
    /// Makes approving change a store file from `before` to `after`, and shows that in the diff. `None` is no file.
    pub fn change_file(&mut self, path: &str, before: Option<&str>, after: Option<&str>) {
        self.show_change(path, before, after);
        let (path, unchanged) = (path.to_owned(), before.map(text::digest));
        self.sources.push(Quoted::File { path: path.clone() });
        self.actions.push(match after {
            Some(text) => Action::Replace { path, text: text.to_owned(), unchanged },
            None => Action::Remove { path, unchanged },
        });
    }

    /// Makes approving [amend](Action::Amend) a file that now reads `before`, with each old line and its new text.
    pub fn amend_file(&mut self, path: &str, before: &str, lines: Vec<(String, String)>) {
        let after =
            lines.iter().fold(before.to_owned(), |text, (old, new)| amended(&text, old, new).unwrap_or(text));
        if after != before {
            self.show_change(path, Some(before), Some(&after));
            let amend = |(old, new)| Action::Amend { path: path.to_owned(), old, new };
            self.actions.extend(lines.into_iter().map(amend));
        }
    }

    fn show_change(&mut self, path: &str, before: Option<&str>, after: Option<&str>) {
        let name = |text: Option<&str>| text.map_or("/dev/null", |_| path);
        let [old, new] = [before, after].map(Option::unwrap_or_default);
        if old != new {
            self.diff += &format!("--- {}\n+++ {}\n{}", name(before), name(after), crate::diff(old, new));
        }
    }

    /// Whether the person would see no difference.
    pub(super) fn reads_as(&self, other: &Self) -> bool {
        *self == Self { sources: self.sources.clone(), ..other.clone() }
    }

    /// The content as it may be stored. Text that an action would write is refused rather than altered.
    pub(super) fn redacted(&self) -> Result<Self> {
        for action in &self.actions {
            if let Action::Replace { path, text, .. } | Action::Amend { path, new: text, .. } = action
                && let Some(secret) = secrets::find(text).first()
            {
                bail!("the new text of {path} holds a secret ({}); name the secret instead", secret.kind);
            }
        }
        let keep = |text| text::clip(&secrets::redact(text), TEXT_KEPT.0, TEXT_KEPT.1).into_owned();
        let redacted = |source: &Quoted| match source {
            Quoted::Item { id, line } => {
                Quoted::Item { id: id.clone(), line: secrets::redact(line).into_owned() }
            }
            name => name.clone(),
        };
        let mut detail = self.detail.clone();
        secrets::redact_json(&mut detail);
        Ok(Self {
            tier: self.tier,
            title: text::one_line(&secrets::redact(&self.title), 500),
            body: keep(&self.body),
            diff: keep(&self.diff),
            options: self.options.iter().map(|option| keep(option)).collect(),
            actions: self.actions.clone(),
            sources: self.sources.iter().map(redacted).collect(),
            detail,
        })
    }
}

/// What an [`Action::Amend`] makes of `text`: no change if it is made already, and `None` if its line is gone.
pub fn amended(text: &str, old: &str, new: &str) -> Option<String> {
    let ending = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let new = new.replace('\n', ending);
    if old.is_empty() || !text.lines().any(|line| line == old) {
        let added = old.is_empty().then(|| format!("{}{ending}{ending}{new}{ending}", text.trim_end()));
        return text.contains(&new).then(|| text.to_owned()).or(added);
    }
    let line = |line: &str| {
        if line.lines().next() == Some(old) { line.replacen(old, &new, 1) } else { line.to_owned() }
    };
    Some(text.split_inclusive('\n').map(line).collect())
}

impl Item {
    /// An item that is kept outside the ledger.
    pub fn unfiled(id: String, draft: Draft, state: State, created: Time) -> Self {
        let Draft { kind, subject, project, session, content } = draft;
        Self {
            id,
            kind,
            state,
            content,
            note: None,
            subject,
            project,
            session,
            created,
            confirmed: created,
            settled: None,
            number: 0,
            revision: 0,
            cause_gone: false,
        }
    }

    /// Whether `id` is a kind's initial and a number. A stop goes by its code.
    pub fn is_numbered(id: &str) -> bool {
        let kinds = Kind::VARIANTS.iter().filter(|it| **it != Kind::Stop.to_string());
        let mut numbers = kinds.filter_map(|it| id.strip_prefix(&it[..1]));
        numbers.any(|number| number.parse::<u32>().is_ok())
    }

    /// Its place in the inbox: the most pressing first, and stale decisions last.
    pub fn rank(&self) -> impl Ord + use<> {
        (self.state == State::Stale, self.content.tier, self.kind)
    }

    /// Whether it still waits for the person.
    pub fn is_open(&self) -> bool {
        matches!(self.state, State::Open | State::Stale)
    }

    /// Its payload, if it is of that sort.
    pub fn payload<P: Payload + DeserializeOwned>(&self) -> Option<P> {
        P::deserialize(&self.content.detail).ok().filter(|_| self.kind == P::KIND)
    }

    /// Its state, with the answer or the reason: `answered: postgres`.
    pub fn outcome(&self) -> String {
        self.note.as_ref().map_or_else(|| self.state.to_string(), |note| format!("{}: {note}", self.state))
    }

    pub(super) fn from_row(row: &rusqlite::Row) -> rusqlite::Result<Self> {
        let (kind, number): (Kind, i64) = (columns::named(row, "kind")?, row.get("number")?);
        let confirmed = columns::time(row, "confirmed")?;
        let is_old = kind == Kind::Decision && chrono::Utc::now() - confirmed > STALE_AFTER;
        let state = columns::named(row, "state")?;
        let state = if state == State::Open && is_old { State::Stale } else { state };
        let content = serde_json::from_str(&row.get::<_, String>("content")?).map_err(|error| {
            rusqlite::Error::FromSqlConversionFailure(0, rusqlite::types::Type::Text, error.into())
        })?;
        Ok(Self {
            id: format!("{}{number}", &kind.to_string()[..1]),
            kind,
            state,
            content,
            note: row.get("note")?,
            subject: row.get("subject")?,
            project: row.get("project")?,
            session: row.get("session")?,
            created: columns::time(row, "created")?,
            confirmed,
            settled: columns::optional_time(row, "settled")?,
            number,
            revision: row.get("revision")?,
            cause_gone: row.get("cause_gone")?,
        })
    }
}
