//! What the person writes under the plan's Feedback. Each remark is dealt with once, and a lasting one ends in the inbox.

use anyhow::{Context, Result};
use base::{Home, OrLog, Project, Time, text};
use chrono::{TimeDelta, Utc};
use ledger::inbox::{Draft, Item, Kind, Quoted};
use ledger::{Ledger, PromptRecord};
use memory::rotation::{TODAY, YESTERDAY};
use memory::{Store, note, plan};
use rulebook::capture::{self, Captured, Found, Request};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::json;

use super::record::Record;
use super::{Routine, Schedule, digest, find, readable, routine};
use crate::bench::shown;

/// The digests of the remarks that have been dealt with.
const DEALT_WITH: &str = "remarks";
const MOST_REMEMBERED: usize = 200;
/// How many are put to the model at once, and how many characters of each.
const MOST_ASKED: (usize, usize) = (20, 1_000);
/// How lately a project must have had a session for a rule to name it.
const LATELY: TimeDelta = TimeDelta::days(90);

pub(super) struct Remarks<'a> {
    home: &'a Home,
    plan: &'a Routine,
    /// Those that have not been dealt with, each with the file that it is in and that file's time.
    fresh: Vec<(String, &'static str, Time)>,
}

/// What the model makes of one remark.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Sorted {
    number: usize,
    change: Consequence,
    of: String,
    text: String,
}

#[derive(Debug, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Consequence {
    Schedule,
    Rule,
    None,
    #[default]
    #[serde(other)]
    Prompt,
}

/// Files the remarks that no plan has read by the time that the next rotation could erase them.
pub fn rescue(home: &Home) -> Result<usize> {
    let Some(plan) = readable(home).find(|it| it.kind == routine::Kind::Plan) else { return Ok(0) };
    let mut remarks = Remarks::read(home, &plan)?;
    remarks.fresh.retain(|(_, file, at)| *file == YESTERDAY && note::day(*at) < note::today());
    remarks.file(&[]).map(|filed| filed.len())
}

impl<'a> Remarks<'a> {
    pub fn read(home: &'a Home, plan: &'a Routine) -> Result<Self> {
        let (store, known) = (Store::at(home), dealt_with(home, plan));
        let mut fresh: Vec<(String, _, _)> = Vec::new();
        for file in [YESTERDAY, TODAY] {
            let Some(listed) = store.listed(file) else { continue };
            for remark in plan::remarks(&store.read(file)?.unwrap_or_default()) {
                let remark = shown(&remark, MOST_ASKED.1);
                if !known.contains(&text::digest(&remark)) && fresh.iter().all(|(other, ..)| *other != remark)
                {
                    fresh.push((remark, file, listed.modified));
                }
            }
        }
        Ok(Self { home, plan, fresh })
    }

    /// What the model is asked. Nothing, if there is no remark.
    pub fn request(&self) -> Option<String> {
        let asked = self.fresh.iter().take(MOST_ASKED.0).zip(1..);
        let numbered: String = asked.map(|((remark, ..), number)| format!("\n{number}. {remark}")).collect();
        let line = |Routine { name, schedule, description, .. }| {
            let when = schedule.map_or("on demand".into(), |at| format!("at `{}`", at.written));
            format!("\n- {name}, {when}: {description}")
        };
        let routines: String = readable(self.home).filter(|it| it.agent().is_some()).map(line).collect();
        let request = format!(
            "The person wrote these remarks under the plan. Heed them in this one.{numbered}\n\n\
             In `feedback`, say what should come of each for good, which they will be asked to approve. Give its `number`, \
             once for each thing that it asks for, and a `change`:\n\
             - `schedule`: a routine should run at another time. `of` is the routine, and `text` its five fields of cron.\n\
             - `prompt`: a routine's content or format should differ. `of` is the routine, and `text` one sentence to add to its prompt.\n\
             - `rule`: their coding agents should work differently. `text` is the rule as one instruction, and `of` the \
             project's name, or empty for every project.\n\
             - `none`: it is only about that day.\n\n\
             The routines are:{routines}"
        );
        (!numbered.is_empty()).then_some(request)
    }

    /// Files what the model made of each. One that it skipped, or got wrong, is proposed for the plan's prompt in the
    /// person's own words. Returns what was filed.
    pub fn file(&self, sorted: &[Sorted]) -> Result<Vec<Item>> {
        let (mut filed, mut known) = (Vec::new(), dealt_with(self.home, self.plan));
        for ((remark, file, at), number) in self.fresh.iter().zip(1..) {
            let outcome = |it: &Sorted| match it.change {
                Consequence::None => Ok(None),
                Consequence::Rule => self.capture(remark, *at, it),
                Consequence::Schedule | Consequence::Prompt => self.propose(remark, file, it).map(Some),
            };
            let outcomes: Vec<_> =
                sorted.iter().filter(|it| it.number == number).map(|it| outcome(it).or_log()).collect();
            if outcomes.is_empty() || outcomes.contains(&None) {
                let (of, text) = (self.plan.name.clone(), format!("The person said: \"{remark}\""));
                filed.push(self.propose(remark, file, &Sorted { of, text, ..Sorted::default() })?);
            }
            filed.extend(outcomes.into_iter().flatten().flatten());
            known.push(text::digest(remark));
            let latest = &known[known.len().saturating_sub(MOST_REMEMBERED)..];
            Record::of(self.home, &self.plan.name).0.save(DEALT_WITH, &latest)?;
        }
        Ok(filed)
    }

    fn propose(&self, remark: &str, file: &str, Sorted { change, of, text, .. }: &Sorted) -> Result<Item> {
        let (routine, words) = (find(self.home, of)?, text::one_line(text, MOST_ASKED.1 + 100));
        let (name, before) = (&routine.name, Store::at(self.home).read(&routine.path)?.unwrap_or_default());
        routine.agent().filter(|_| !words.is_empty()).context("it is no change to a prompt routine")?;
        let (title, lines) = if *change == Consequence::Schedule {
            let next = Schedule::parse(&words).context("it is not cron")?.describe();
            let old =
                before.lines().find(|line| line.starts_with("schedule:")).context("it has no schedule")?;
            (format!("Run {name} {next}"), (old.to_owned(), format!("schedule: {}", json!(words))))
        } else {
            let line = format!("This overrides the above: {words}");
            (format!("Add to the prompt of {name}: {words}"), (String::new(), line))
        };
        let subject = format!("remark/{name}/{}", text::digest(&lines.1));
        let mut draft = Draft::new(Kind::Proposal, subject, title)
            .body(format!("You wrote under the plan: \"{remark}\""))
            .quoting(Quoted::File { path: file.to_owned() });
        draft.content.amend_file(&routine.path, &before, vec![lines]);
        Ok(Ledger::open(self.home)?.raise(&draft)?.item().clone())
    }

    fn capture(&self, remark: &str, at: Time, Sorted { of, text, .. }: &Sorted) -> Result<Option<Item>> {
        let projects = digest::projects(self.home, Utc::now() - LATELY)?;
        let named = projects.into_iter().find(|it| it.name().eq_ignore_ascii_case(of));
        let this_project = Some(named.is_some());
        let project = named.or_else(|| of.is_empty().then(|| Project::containing(self.home.root())));
        let project = project.context("no project has that name")?;
        let request =
            Request { rule: text.clone(), quote: remark.to_owned(), this_project, ..Request::default() };
        let written = PromptRecord::new("", at, remark, true);
        let captured = capture::file(self.home, &project, &request, Found::Remarked(&written))?;
        Ok(if let Captured::Filed(item) = captured { Some(item) } else { None })
    }
}

fn dealt_with(home: &Home, plan: &Routine) -> Vec<String> {
    Record::of(home, &plan.name).0.load(DEALT_WITH).unwrap_or_default()
}
