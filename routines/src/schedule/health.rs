//! How each routine is doing, for the watchdog, the listing, the audit and the report.

use base::{Home, Time};
use chrono::{NaiveDateTime, Utc};
use memory::Store;
use serde::Serialize;

use super::clock::wall_clock;
use super::record::{HEARD, HELD, Record};
use super::{Declared, Routine, Run, declared};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "lowercase")]
pub enum Status {
    /// Its file cannot be understood.
    Broken,
    Failed,
    /// It fell due, and the scheduler left it for the person to run.
    Waiting,
    /// It has been silent past `stale_after`.
    Late,
    Running,
    Off,
    #[strum(to_string = "never run")]
    NeverRun,
    Ok,
}

#[derive(Debug, Clone, Serialize)]
pub struct Health {
    pub name: String,
    pub description: String,
    pub status: Status,
    /// What is wrong, as a whole clause.
    pub problem: Option<String>,
    pub schedule: Option<String>,
    /// On the wall clock.
    pub next: Option<NaiveDateTime>,
    /// The latest runs, oldest first.
    pub runs: Vec<Run>,
}

/// Every routine's health, by name. It changes nothing in the inbox.
pub fn health(home: &Home) -> Vec<Health> {
    declared(home).iter().map(|declared| Health::of(home, declared)).collect()
}

impl Health {
    pub(super) fn of(home: &Home, declared: &Declared) -> Self {
        let record = Record::of(home, &declared.name);
        let mut runs = record.runs();
        let is_open = runs.last().is_some_and(|run| run.ended.is_none());
        let is_running = is_open && record.is_running();
        // A run that ended in between was not cut short.
        if is_open && !is_running {
            runs = record.runs();
        }
        let routine = declared.routine.as_ref().ok();
        let (status, problem) = match &declared.routine {
            Ok(routine) => status(home, routine, &runs, is_running),
            Err(fault) => (Status::Broken, Some(fault.to_string())),
        };
        let schedule = routine.and_then(|routine| routine.schedule.as_ref());
        let recurs = routine.is_some_and(Routine::recurs);
        Self {
            name: declared.name.clone(),
            description: routine.map(|routine| routine.description.clone()).unwrap_or_default(),
            status,
            problem,
            schedule: schedule.map(|schedule| schedule.written.clone()),
            next: schedule.filter(|_| recurs).and_then(|it| it.next(wall_clock())),
            runs,
        }
    }
}

fn status(home: &Home, routine: &Routine, runs: &[Run], is_running: bool) -> (Status, Option<String>) {
    let record = &Record::of(home, &routine.name);
    // A failure stands until a later run has succeeded, and not merely begun.
    let last = runs.iter().rev().nth(usize::from(is_running));
    let failure = last.and_then(|run| match run.ended {
        Some(_) => run.failure.clone(),
        None => Some("it was cut short, by a kill or a shutdown".to_owned()),
    });
    let problems = [
        (Status::Failed, failure),
        (Status::Waiting, record.0.get(HELD).filter(|_| routine.enabled)),
        (Status::Late, silence(home, routine, record)),
    ];
    let plain = match last {
        _ if is_running => Status::Running,
        _ if !routine.enabled => Status::Off,
        None => Status::NeverRun,
        Some(_) => Status::Ok,
    };
    problems.into_iter().find(|(_, problem)| problem.is_some()).unwrap_or((plain, None))
}

fn silence(home: &Home, routine: &Routine, record: &Record) -> Option<String> {
    let limit = routine.stale_after.filter(|_| routine.recurs())?;
    let heard = last_heard(home, routine, record)?;
    let is_late = (Utc::now() - heard).to_std().is_ok_and(|silent| silent > limit);
    let (limit, since) =
        (humantime::format_duration(limit), heard.with_timezone(&chrono::Local).format("%F %R"));
    is_late.then(|| format!("it has not succeeded since {since}, and is stale after {limit}"))
}

/// Until the watchdog or a success has set the time, it is that of the routine's file.
pub(super) fn last_heard(home: &Home, routine: &Routine, record: &Record) -> Option<Time> {
    record.0.load(HEARD).or_else(|| Some(Store::at(home).listed(&routine.path)?.modified))
}
