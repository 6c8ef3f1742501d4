//! Responses, added up by day, project, model and session.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use base::{Home, Project, Time};
use chrono::{Local, NaiveDate};
use hosts::headless;
use hosts::usage::{Response, Tokens};
use serde::Serialize;

use super::Prices;

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Tally {
    pub responses: u64,
    #[serde(flatten)]
    pub tokens: Tokens,
    pub total_tokens: u64,
    /// The cost of the part that has a price. `None` if no part has.
    pub cost_usd: Option<f64>,
    pub unpriced_tokens: u64,
}

/// A tally, and the part of it that no person attended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Split {
    #[serde(flatten)]
    pub all: Tally,
    pub unattended: Tally,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Line<About> {
    #[serde(flatten)]
    pub about: About,
    #[serde(flatten)]
    pub sum: Split,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Day {
    /// In the local time zone.
    pub day: NaiveDate,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Place {
    pub project: String,
    pub root: PathBuf,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct Model {
    pub model: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Session {
    pub session: String,
    pub host: &'static str,
    #[serde(flatten)]
    pub place: Place,
    /// What `harness` started it for, if it did.
    pub purpose: Option<String>,
    pub first: Time,
    pub last: Time,
}

/// Days are in order, and the other lists have the dearest first.
#[derive(Debug, Clone, Serialize)]
pub struct Spend {
    pub totals: Tally,
    pub attended: Tally,
    pub unattended: Tally,
    pub unpriced_models: Vec<String>,
    pub days: Vec<Line<Day>>,
    pub projects: Vec<Line<Place>>,
    pub models: Vec<Line<Model>>,
    pub sessions: Vec<Line<Session>>,
}

impl Default for Tally {
    fn default() -> Self {
        let (tokens, cost_usd) = (Tokens::default(), Some(0.0));
        Self { responses: 0, tokens, total_tokens: 0, cost_usd, unpriced_tokens: 0 }
    }
}

impl Tally {
    pub fn of(responses: &[Response], prices: &Prices) -> Self {
        let mut tally = Self::default();
        for Response { model, tokens, fast, .. } in responses {
            tally.add(*tokens, prices.cost(model, *tokens, *fast));
        }
        tally
    }

    fn add(&mut self, tokens: Tokens, cost: Option<f64>) {
        self.cost_usd = match (self.cost_usd.filter(|_| self.responses > 0), cost) {
            (Some(sum), Some(cost)) => Some(sum + cost),
            (sum, cost) => sum.or(cost),
        };
        if cost.is_none() {
            self.unpriced_tokens = self.unpriced_tokens.saturating_add(tokens.total());
        }
        self.responses += 1;
        self.tokens += tokens;
        self.total_tokens = self.tokens.total();
    }

    /// The least that it cost.
    pub fn priced(&self) -> f64 {
        self.cost_usd.unwrap_or_default()
    }
}

impl Split {
    fn add(&mut self, response: &Response, cost: Option<f64>) {
        self.all.add(response.tokens, cost);
        if response.asker.unattended {
            self.unattended.add(response.tokens, cost);
        }
    }
}

impl Spend {
    /// `responses` are oldest first.
    pub(super) fn since(home: &Home, responses: &[Response], prices: &Prices, since: Time) -> Self {
        let responses = &responses[responses.partition_point(|response| response.at < since)..];
        let (mut whole, mut attended) = (Split::default(), Tally::default());
        let mut days = BTreeMap::<_, Split>::new();
        let mut projects = BTreeMap::<_, Split>::new();
        let mut models = BTreeMap::<_, Split>::new();
        let mut sessions = BTreeMap::new();
        let places = places(responses);
        for response in responses {
            let Response { asker, at, model, .. } = response;
            let (cost, place) =
                (prices.cost(model, response.tokens, response.fast), &places[&*asker.session]);
            let (session, of_session) = sessions.entry(&asker.session).or_insert_with(|| {
                let (session, host) = (asker.session.clone(), asker.host.name());
                let purpose = asker.unattended.then(|| headless::purpose(home, &session)).flatten();
                let session = Session { session, host, place: place.clone(), purpose, first: *at, last: *at };
                (session, Split::default())
            });
            session.last = *at;
            let of_day = days.entry(at.with_timezone(&Local).date_naive()).or_default();
            let (of_project, of_model) =
                (projects.entry(place).or_default(), models.entry(model).or_default());
            for sum in [&mut whole, of_day, of_project, of_model, of_session] {
                sum.add(response, cost);
            }
            if !asker.unattended {
                attended.add(response.tokens, cost);
            }
        }
        let unpriced = models.iter().filter(|(_, sum)| sum.all.cost_usd.is_none());
        Self {
            totals: whole.all,
            attended,
            unattended: whole.unattended,
            unpriced_models: unpriced.map(|(model, _)| model.to_string()).collect(),
            days: days.into_iter().map(|(day, sum)| Line { about: Day { day }, sum }).collect(),
            projects: dearest_first(projects, Place::clone),
            models: dearest_first(models, |model| Model { model: model.clone() }),
            sessions: dearest_first(sessions.into_values(), |session| session),
        }
    }
}

/// The project of each session: where its main agent started, wherever a subagent went.
fn places(responses: &[Response]) -> HashMap<&str, Place> {
    let (mut sessions, mut folders) = (HashMap::new(), HashMap::new());
    let askers = responses.iter().map(|response| &response.asker);
    for asker in askers.clone().filter(|asker| !asker.subagent).chain(askers) {
        let place = || folders.entry(&asker.folder).or_insert_with(|| Place::of(&asker.folder)).clone();
        sessions.entry(&*asker.session).or_insert_with(place);
    }
    sessions
}

impl Place {
    /// A repository's work trees are one place.
    pub(super) fn of(folder: &Path) -> Self {
        if !folder.is_absolute() {
            return Self { project: "unknown".to_owned(), root: PathBuf::new() };
        }
        let project = Project::containing(folder);
        let name = Some(project.name()).filter(|name| !name.is_empty());
        // JSON cannot hold a path that is not Unicode.
        let root = project.main_root().to_string_lossy().into_owned();
        Self { project: name.unwrap_or_else(|| root.clone()), root: root.into() }
    }
}

fn dearest_first<Key, About>(
    sums: impl IntoIterator<Item = (Key, Split)>,
    about: impl Fn(Key) -> About,
) -> Vec<Line<About>> {
    let mut lines: Vec<_> = sums.into_iter().map(|(key, sum)| Line { about: about(key), sum }).collect();
    lines.sort_by(|Line { sum: a, .. }, Line { sum: b, .. }| {
        b.all.priced().total_cmp(&a.all.priced()).then(b.all.total_tokens.cmp(&a.all.total_tokens))
    });
    lines
}
