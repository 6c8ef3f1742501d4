//! A note: one fact in `knowledge/`, as its frontmatter describes it.

use base::{Home, Project, Time, paths, secrets, text};
use chrono::{Local, NaiveDate};
use serde::{Deserialize, Serialize};

use crate::frontmatter::{Document, Fault};
use crate::store::StoreFile;

/// The most characters of a description. It is one line of the page.
pub const DESCRIPTION_LIMIT: usize = 400;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum NoteType {
    User,
    /// A correction.
    Feedback,
    Project,
    Reference,
    /// What worked, and is worth doing again.
    Win,
}

impl NoteType {
    pub const WORDS: [(&str, Self); 5] = [
        ("user", Self::User),
        ("feedback", Self::Feedback),
        ("project", Self::Project),
        ("reference", Self::Reference),
        ("win", Self::Win),
    ];

    pub fn word(self) -> &'static str {
        Self::WORDS[self as usize].0
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Note {
    /// Its path below `knowledge/`, without `.md`.
    pub name: String,
    pub path: String,
    pub description: String,
    #[serde(rename = "type")]
    pub kind: Option<NoteType>,
    pub pinned: bool,
    pub weight: f64,
    /// The last day on which it holds.
    pub expires: Option<NaiveDate>,
    pub retired: bool,
    /// `None` means everywhere.
    pub project: Option<String>,
    /// Where the truth lives.
    pub source: Option<String>,
    /// The host's own file that it is a copy of.
    pub origin: Option<String>,
    /// From `updated:`, which survives a clone, or else the file's own date.
    pub updated: NaiveDate,
    pub modified: Time,
}

impl Note {
    pub fn new(file: &StoreFile, document: &Document) -> Result<Self, Fault> {
        let fields = document.fields.clone().flatten("metadata");
        let tidy = |text: &str| text::one_line(&secrets::redact(text), DESCRIPTION_LIMIT);
        let line = |key| fields.text(key).map(|text| text.map(tidy));
        let missing = || fields.fault("description", "a note needs frontmatter with a `description:` line");
        let weight =
            |text: &str| text.parse().ok().filter(|weight: &f64| weight.is_finite() && *weight >= 0.0);
        Ok(Self {
            name: name_of(&file.path).to_owned(),
            path: file.path.clone(),
            description: line("description")?.filter(|line| !line.is_empty()).ok_or_else(missing)?,
            kind: fields.choice("type", &NoteType::WORDS)?,
            pinned: fields.flag("pinned")?.unwrap_or(false),
            weight: fields.parsed("weight", "a number such as 2 or 0.5", weight)?.unwrap_or(1.0),
            expires: fields.date("expires")?,
            retired: fields.flag("retired")?.unwrap_or(false),
            project: line("project")?,
            source: Some(tidy(&fields.list("source")?.join(", "))).filter(|source| !source.is_empty()),
            origin: fields.text("origin").ok().flatten().map(str::to_owned),
            updated: fields.date("updated").ok().flatten().unwrap_or_else(|| day(file.modified)),
            modified: file.modified,
        })
    }

    /// The note that `text` would be, were it saved at `path` now.
    pub fn parse(path: &str, text: &str) -> Result<Self, Fault> {
        let file = StoreFile { path: path.to_owned(), stamp: 0, modified: chrono::Utc::now() };
        Self::new(&file, &Document::parse(path.as_ref(), text)?)
    }

    /// Why it no longer holds, if it does not.
    pub fn lapsed(&self, today: NaiveDate) -> Option<&'static str> {
        let expired = self.expires.is_some_and(|last| last < today);
        self.retired.then_some("retired").or(expired.then_some("expired"))
    }

    /// Whether it can be seen together with a note of `project`.
    pub fn meets(&self, project: Option<&str>) -> bool {
        let covers =
            |name: &str, id: &str| [id, short_name(id)].iter().any(|it| it.eq_ignore_ascii_case(name));
        let both = self.project.as_deref().zip(project);
        both.is_none_or(|(own, other)| covers(own, other) || covers(other, own))
    }

    /// Whether it holds in the project that goes by `names`.
    pub fn holds_in(&self, names: &[String]) -> bool {
        self.project.as_ref().is_none_or(|own| is_one_of(own, names))
    }
}

/// Whether the project that is called `name` goes by `names`.
pub(crate) fn is_one_of(name: &str, names: &[String]) -> bool {
    names.iter().any(|other| other.eq_ignore_ascii_case(name))
}

/// What a person calls the project that a remote or a path stands for.
pub fn short_name(project: &str) -> &str {
    paths::name(project.trim_end_matches("/.git").as_ref())
}

/// What a note's `project:` may call a project: its folder's name first, then its remote and its path.
pub fn project_names(home: &Home, project: &Project) -> Vec<String> {
    let ids = project.all_ids(home);
    let remotes = ids.iter().filter(|id| !id.starts_with('/')).map(|id| paths::name(id.as_ref()).to_owned());
    [project.name()].into_iter().chain(remotes).chain(ids.iter().cloned()).collect()
}

/// What `memory_write` calls the file at `path`.
pub fn name_of(path: &str) -> &str {
    path.strip_prefix("knowledge/").map_or(path, |name| name.strip_suffix(".md").unwrap_or(name))
}

/// The user's own date at a moment.
pub fn day(time: Time) -> NaiveDate {
    time.with_timezone(&Local).date_naive()
}

pub fn today() -> NaiveDate {
    Local::now().date_naive()
}
