//! Trials: a rule, skill or routine must earn its place by a date, or be proposed for cutting.
//!
//! A trial is a file in `policies/trials/`, which only the person may write, since it names commands to run.

mod review;
mod sides;
mod subject;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use base::{Home, paths, secrets};
use chrono::NaiveDate;
use ledger::Ledger;
use ledger::inbox::{Item, Kind, Payload, State};
use memory::frontmatter::{self, Document, Fault, Fields};
use memory::{Store, note};
use serde::{Deserialize, Serialize};
use serde_json::json;

pub use self::review::{remind, review, review_due};
pub use self::subject::Subject;
use crate::improve::check::{self, Check};
use crate::improve::gate::Repeats;
use crate::improve::scores::Score;
use crate::improve::worker::{Worker, WrittenWorker};

const FOLDER: &str = "policies/trials";

#[derive(Debug, Clone)]
pub struct Trial {
    pub name: String,
    pub subject: Subject,
    pub hypothesis: String,
    pub review: NaiveDate,
    /// Where the checks run.
    pub folder: PathBuf,
    pub repeats: Repeats,
    checks: Vec<Check>,
}

/// What the inbox keeps of a trial's result.
#[derive(Debug, Serialize, Deserialize)]
pub struct TrialResult {
    /// `keep`, `cut`, or `extend` for one that is undecided.
    pub verdict: String,
    review: NaiveDate,
    #[serde(skip_deserializing)]
    scores: Vec<Score>,
}

impl Payload for TrialResult {
    const KIND: Kind = Kind::Proposal;
}

/// A trial to register.
#[derive(Debug)]
pub struct NewTrial<'a> {
    pub subject: Subject,
    pub hypothesis: &'a str,
    pub commands: &'a [String],
    pub review: NaiveDate,
    pub folder: &'a Path,
    pub repeats: Option<usize>,
}

/// Every trial, the earliest review first, and the files that cannot be understood.
pub fn all(home: &Home) -> (Vec<Trial>, Vec<Fault>) {
    let (mut trials, mut faults) = (Vec::new(), Vec::new());
    for found in rulebook::markdown_under(&home.root().join(FOLDER), "md") {
        match found.and_then(|(file, name)| Trial::of(home, &name, Document::read(&file)?)) {
            Ok(trial) => trials.push(trial),
            Err(fault) => faults.push(fault),
        }
    }
    trials.sort_by_key(|trial| trial.review);
    (trials, faults)
}

/// The trial with this name, or the only one whose subject has it.
pub fn find(home: &Home, name: &str) -> Result<Trial> {
    let (mut trials, faults) = all(home);
    trials.retain(|trial| {
        trial.name.eq_ignore_ascii_case(name) || trial.subject.name.eq_ignore_ascii_case(name)
    });
    let names: Vec<_> = trials.iter().map(|trial| &*trial.name).collect();
    ensure!(names.len() < 2, "`{name}` could be any of {}", names.join(", "));
    trials.pop().with_context(|| {
        let broken = faults.iter().find(|fault| fault.file.with_extension("").ends_with(name));
        let unknown = || format!("there is no trial `{name}`: `harness trial` lists them");
        broken.map_or_else(unknown, Fault::to_string)
    })
}

pub fn add(home: &Home, new: &NewTrial) -> Result<Trial> {
    new.subject.removal(home, new.folder)?;
    let name = new.subject.to_string().replace('/', "-");
    let (store, path) = (Store::open(home)?, path_of(&name));
    let is_new = store.read(&path)?.is_none();
    ensure!(is_new, "{path} exists already: edit it, or `harness trial remove {name}` first");
    let checks =
        new.commands.iter().zip(1..).map(|(run, n)| json!({ "name": format!("check-{n}"), "run": run }));
    let fields = [
        ("subject", json!(new.subject.to_string())),
        ("review", json!(new.review)),
        ("folder", json!(paths::abbreviate(new.folder, home.user()))),
        ("repeats", json!(new.repeats)),
        ("checks", checks.collect()),
    ];
    let text = frontmatter::compose(&fields, new.hypothesis);
    let is_clean = secrets::find(&text).is_empty();
    ensure!(is_clean, "that holds a secret: have the check use `harness secret run` instead");
    let trial = Document::parse(path.as_ref(), &text).and_then(|document| Trial::of(home, &name, document));
    let trial = trial.map_err(|fault| anyhow::anyhow!(fault.why))?;
    store.change(&path, Some(&text), "the user registered a trial")?;
    Ok(trial)
}

/// Ends a trial, and takes back whatever it has in the inbox. Its subject stays.
pub fn remove(home: &Home, trial: &Trial) -> Result<()> {
    Store::open(home)?.change(&trial.path(), None, "the user removed a trial")?;
    let ledger = Ledger::open(home)?;
    [Kind::Proposal, Kind::Finding].into_iter().try_for_each(|kind| ledger.resolve(kind, &trial.topic()))?;
    remind(home).map(drop)
}

fn path_of(name: &str) -> String {
    format!("{FOLDER}/{name}.md")
}

impl Trial {
    fn of(home: &Home, name: &str, Document { fields, body }: Document) -> Result<Self, Fault> {
        refuse_unknown(&fields, "subject review folder repeats max_repeats checks")?;
        let missing = |key: &str| fields.fault(key, format!("a trial needs a `{key}`"));
        let subject =
            fields.parsed("subject", "rule/NAME, skill/NAME or routine/NAME", |it| it.parse().ok())?;
        let folder = paths::expand_home(fields.text("folder")?.unwrap_or("~").as_ref(), home.user());
        let number = |key| fields.parsed(key, "a whole number", |it| it.parse().ok());
        let repeats = Repeats::new(number("repeats")?, number("max_repeats")?);
        let repeats = repeats.map_err(|why| fields.fault("repeats", why.to_string()))?;
        let checks = fields.maps("checks")?.iter().map(check_of).collect::<Result<Vec<_>, _>>()?;
        if checks.is_empty() {
            return Err(fields.fault("checks", "a trial needs `checks`, each with a `name` and a `run`"));
        }
        check::validate(&checks).map_err(|why| fields.fault("checks", why.to_string()))?;
        if body.trim().is_empty() {
            let why = "a trial needs a hypothesis that its checks could prove wrong";
            return Err(fields.fault("subject", why));
        }
        Ok(Self {
            name: name.to_owned(),
            subject: subject.ok_or_else(|| missing("subject"))?,
            hypothesis: body.trim().to_owned(),
            review: fields.date("review")?.ok_or_else(|| missing("review"))?,
            folder: home.root().join(folder),
            repeats,
            checks,
        })
    }

    /// Its file, in the store.
    pub fn path(&self) -> String {
        path_of(&self.name)
    }

    /// Each check's name and command.
    pub fn checks(&self) -> impl Iterator<Item = (&str, &str)> {
        self.checks.iter().map(|check| (&*check.name, &*check.run))
    }

    /// The proposal that its latest measurement led to, if that was made for the present review date.
    pub fn result(&self, ledger: &Ledger) -> Result<Option<(Item, TrialResult)>> {
        let latest = ledger.items_about(Kind::Proposal, &self.topic())?.pop();
        let measured = latest.and_then(|item| item.payload().map(|measured: TrialResult| (item, measured)));
        Ok(measured
            .filter(|(item, measured)| measured.review == self.review && item.state != State::Resolved))
    }

    /// A measurement ahead of the date does not stand in for the one on it.
    pub fn is_due(&self, ledger: &Ledger) -> Result<bool> {
        let is_final = |(item, _): (Item, _)| note::day(item.confirmed) >= self.review || !item.is_open();
        Ok(self.review <= note::today() && !self.result(ledger)?.is_some_and(is_final))
    }

    /// The subject of its inbox items.
    fn topic(&self) -> String {
        format!("trial/{}", self.name)
    }
}

fn check_of(fields: &Fields) -> Result<Check, Fault> {
    refuse_unknown(fields, "name run timeout weight judge signals")?;
    let text = |fields: &Fields, key| fields.text(key).map(|text| text.map(str::to_owned));
    let judge = || {
        let judge = fields.map("judge")?;
        refuse_unknown(&judge, "command host model")?;
        let (command, host, model) =
            (text(&judge, "command")?, text(&judge, "host")?, text(&judge, "model")?);
        Worker::try_from(WrittenWorker { command, host, model, ..WrittenWorker::default() })
            .map_err(|why| fields.fault("judge", why.to_string()))
    };
    let timeout = fields.parsed("timeout", "a length of time such as 90s", base::duration::parse)?;
    Ok(Check {
        name: text(fields, "name")?.unwrap_or_default(),
        run: text(fields, "run")?.unwrap_or_default(),
        held_out: false,
        files: Vec::new(),
        weight: fields.number("weight")?,
        timeout: timeout.unwrap_or(check::TIMEOUT),
        judge: fields.has("judge").then(judge).transpose()?,
        signals: fields.list("signals")?,
    })
}

fn refuse_unknown(fields: &Fields, known: &str) -> Result<(), Fault> {
    fields.unknown(known).first().map_or(Ok(()), |key| {
        Err(fields.fault(key, format!("`{key}` means nothing here: use {}", known.replace(' ', ", "))))
    })
}
