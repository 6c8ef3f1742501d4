//! Feedback in the user's own prompts that no agent captured.

mod clause;
mod detect;
mod foreign;
mod habits;
mod known;
#[rustfmt::skip]
mod lexicon;
mod model;
mod remark;
mod signs;
mod typed;

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::Result;
use base::config::Harvest;
use base::{Home, Project, Time, stored};
use ledger::inbox::Item;
use ledger::{Ledger, PromptRecord};
use memory::note;
use rulebook::capture::{self, Captured, Found};
use serde::{Deserialize, Serialize};

pub use self::detect::remarks;
use self::known::{Knowledge, Known};
pub use self::model::cost_of;
pub use self::remark::{Kind, Remark};
use super::PastPrompts;

const MOST_A_DAY: usize = 3;
/// How many remarks may wait for another day. Past it, those said least often and longest ago go.
const MOST_WAITING: usize = 60;
const PROGRESS: &str = "feedback";

#[derive(Debug, Default, Serialize)]
pub struct Feedback {
    pub filed: Vec<Item>,
    /// Remarks that repeated a rule, a capture or each other.
    pub repeats: usize,
    /// Remarks that the daily limit holds back.
    pub waiting: usize,
    #[serde(flatten)]
    pub reading: PromptsRead,
}

/// All that there is to file, the most repeated first.
#[derive(Debug, Serialize)]
pub struct Preview {
    pub candidates: Vec<Repeated>,
    pub wins: Vec<Repeated>,
    #[serde(flatten)]
    pub reading: PromptsRead,
}

#[derive(Debug, Serialize)]
pub struct Repeated {
    #[serde(flatten)]
    pub remark: Remark,
    pub times: usize,
}

#[derive(Debug, Default, Serialize)]
pub struct PromptsRead {
    /// How many prompts were read.
    pub read: usize,
    /// What a model cost.
    pub usd: f64,
    /// What went wrong without stopping the rest.
    pub notes: Vec<String>,
}

/// One of the user's own prompts, and where its session was started.
#[derive(Debug, Clone)]
pub(super) struct Said {
    pub prompt: PromptRecord,
    pub folder: PathBuf,
}

/// What one run leaves for the next. Without it every prompt is read again, and what was filed is known by its quote.
#[derive(Debug, Default, Serialize, Deserialize)]
struct Backlog {
    /// The number of the last prompt that was read.
    read_to: i64,
    waiting: Vec<Candidate>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Candidate {
    remark: Remark,
    session: String,
    folder: PathBuf,
    /// When it was last said.
    at: Time,
    /// A digest of each prompt that said it, so that one which is read twice counts once.
    times: BTreeSet<String>,
}

impl Candidate {
    fn new(remark: Remark, Said { prompt, folder }: &Said) -> Self {
        let times = [base::text::digest(format!("{} {}", prompt.session, prompt.text))].into();
        Self { remark, session: prompt.session.clone(), folder: folder.clone(), at: prompt.at, times }
    }

    /// Whether the two would hold in some one project.
    fn meets(&self, other: &Self) -> bool {
        let id = |it: &Self| Project::containing(&it.folder).id();
        !(self.remark.is_local || other.remark.is_local) || id(self) == id(other)
    }
}

struct Harvester<'a> {
    home: &'a Home,
    ledger: Option<&'a Ledger>,
    knowledge: Knowledge<'a>,
    progress: Backlog,
    report: Feedback,
}

pub(super) fn harvest(
    home: &Home,
    ledger: &Ledger,
    config: &Harvest,
    past: Option<PastPrompts>,
    uncapped: bool,
) -> Result<Feedback> {
    let (mut run, is_live) = (Harvester::new(home, Some(ledger))?, past.is_none());
    for candidate in run.read(config, past)? {
        if let Some(Known::Waiting(item)) = run.queue(&candidate).filter(|_| is_live) {
            ledger.remark(&item, "said again", Some(&candidate.remark.quote))?;
        }
    }
    for candidate in run.take_ranked() {
        let is_todays =
            |item: &&Item| capture::is_harvested(item) && note::day(item.created) == note::today();
        if !uncapped && run.knowledge.captures.iter().filter(is_todays).count() >= MOST_A_DAY {
            run.progress.waiting.push(candidate);
        } else if run.knowledge.of(&candidate).is_none() {
            run.file(&candidate)?;
        }
    }
    run.progress.waiting.truncate(MOST_WAITING);
    stored::HARVEST.marks(home).save(PROGRESS, &run.progress)?;
    Ok(Feedback { waiting: run.progress.waiting.len(), ..run.report })
}

pub(super) fn preview(home: &Home, config: &Harvest, past: Option<PastPrompts>) -> Result<Preview> {
    let ledger = Ledger::exists(home).then(|| Ledger::open(home)).transpose()?;
    let mut run = Harvester::new(home, ledger.as_ref())?;
    run.progress.waiting.retain(|waiting| past.is_none() && run.knowledge.of(waiting).is_none());
    for candidate in run.read(config, past)? {
        run.queue(&candidate);
    }
    let listed =
        run.take_ranked().into_iter().map(|it| Repeated { remark: it.remark, times: it.times.len() });
    let (wins, candidates) = listed.partition(|it| it.remark.kind == Kind::Win);
    Ok(Preview { candidates, wins, reading: run.report.reading })
}

impl<'a> Harvester<'a> {
    fn new(home: &'a Home, ledger: Option<&'a Ledger>) -> Result<Self> {
        let progress = stored::HARVEST.marks(home).load(PROGRESS).unwrap_or_default();
        Ok(Self {
            home,
            ledger,
            knowledge: Knowledge::new(home, ledger)?,
            progress,
            report: Feedback::default(),
        })
    }

    /// The remarks in the `past`, or else in the prompts that were recorded since the last run, oldest first.
    fn read(&mut self, config: &Harvest, past: Option<PastPrompts>) -> Result<Vec<Candidate>> {
        let (all, new) = match past {
            Some(PastPrompts { said, unreadable }) => {
                self.report.reading.notes = unreadable;
                let new = said.len();
                (said, new)
            }
            None => self.recorded()?,
        };
        let (reading, new) = (&mut self.report.reading, &all[all.len().saturating_sub(new)..]);
        reading.read = new.len();
        let by_model = config.refine.as_ref().map(|refine| model::read(self.home, refine, new, reading));
        let mut by_model = by_model.transpose()?.unwrap_or_default().into_iter();
        let mut found = Vec::new();
        for said in new {
            let remarks = by_model.next().flatten().unwrap_or_else(|| remarks(&said.prompt.text));
            found.extend(remarks.into_iter().map(|remark| Candidate::new(remark, said)));
        }
        let since = new.first().map_or(Time::MAX_UTC, |first| first.prompt.at);
        found.extend(habits::among(&all).into_iter().filter(|habit| habit.at >= since));
        found.retain(|candidate| candidate.remark.request().check().is_ok());
        found.sort_by_key(|candidate| candidate.at);
        Ok(found)
    }

    /// The prompts on record, and how many of the last are new. A habit shows only among them all.
    fn recorded(&mut self) -> Result<(Vec<Said>, usize)> {
        let Some(ledger) = self.ledger else { return Ok(Default::default()) };
        let (mut new, mut prompts) = (Vec::new(), Vec::new());
        self.progress.read_to = ledger.own_prompts_after(self.progress.read_to, |prompt| new.push(prompt))?;
        if let Some(last) = new.last() {
            ledger.own_prompts_after(0, |prompt| prompts.push(prompt))?;
            // Any that has arrived since waits for the next run.
            prompts.truncate(prompts.iter().rposition(|prompt| prompt == last).map_or(0, |at| at + 1));
        }
        let locate = |prompt: PromptRecord| {
            let root = ledger.session(&prompt.session)?.map(|session| session.root);
            Ok(Said { prompt, folder: root.unwrap_or_else(|| self.home.user().to_owned()) })
        };
        Ok((prompts.into_iter().map(locate).collect::<Result<_>>()?, new.len()))
    }

    /// Adds a remark to those that wait, unless it is known. What it takes back stops waiting.
    fn queue(&mut self, new: &Candidate) -> Option<Known> {
        let (known, waiting) = (self.knowledge.of(new), &mut self.progress.waiting);
        waiting.retain(|old| !(old.at <= new.at && new.remark.overrules(&old.remark) && new.meets(old)));
        let earlier = waiting.iter_mut().find(|old| new.remark.repeats(&old.remark) && new.meets(old));
        self.report.repeats += usize::from(known.is_some() || earlier.is_some());
        match earlier {
            _ if known.is_some() => {}
            Some(old) => {
                old.times.extend(new.times.iter().cloned());
                old.at = old.at.max(new.at);
            }
            None => waiting.push(new.clone()),
        }
        known
    }

    fn take_ranked(&mut self) -> Vec<Candidate> {
        self.progress.waiting.sort_by_key(|it| (it.remark.kind, Reverse((it.times.len(), it.at))));
        std::mem::take(&mut self.progress.waiting)
    }

    fn file(&mut self, Candidate { remark, session, folder, at, times }: &Candidate) -> Result<()> {
        let prompt =
            PromptRecord { session: session.clone(), at: *at, text: remark.quote.clone(), own: true };
        let project = Project::containing(folder);
        let found = Found::Harvested(&prompt, times.len());
        if let Captured::Filed(item) = capture::file(self.home, &project, &remark.request(), found)? {
            self.knowledge.captures.push(item.clone());
            self.report.filed.push(item);
        }
        Ok(())
    }
}
