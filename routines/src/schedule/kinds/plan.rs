//! `kind: plan` writes today's plan, and queues one-off runs of the routines that the person has listed.

use anyhow::{Context, Result, ensure};
use base::{Home, text};
use chrono::{NaiveDateTime, NaiveTime, TimeDelta};
use memory::{Store, rotation};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::schedule::agent::{Ask, object};
use crate::schedule::clock::wall_clock;
use crate::schedule::run::Running;
use crate::schedule::{Routine, find};

const MOST_QUEUED: usize = 5;
/// A briefing is of no use long after its meeting.
const TOO_LATE: TimeDelta = TimeDelta::hours(1);
const QUEUE: &str = "one-offs";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct OneOff {
    pub routine: String,
    /// On the wall clock.
    pub at: NaiveDateTime,
    pub note: String,
    /// The plan that queued it.
    pub by: String,
}

#[derive(Deserialize)]
struct Answer {
    plan: String,
    runs: Vec<Wish>,
}

#[derive(Deserialize)]
struct Wish {
    routine: String,
    at: String,
    note: String,
}

pub fn run(running: &mut Running) -> Result<()> {
    let (home, routine) = (running.home, running.routine);
    let agent = routine.agent().context("a plan needs a prompt")?;
    rotation::rotate(&Store::open(home)?.lock()?)?;
    let offered: Vec<_> =
        routine.may_queue.iter().filter_map(|name| find(home, name).ok()).filter(|it| it.enabled).collect();
    let string = json!({ "type": "string" });
    let wish = object(json!({ "routine": string, "at": string, "note": string }));
    let schema = object(json!({ "plan": string, "runs": { "type": "array", "items": wish } }));
    let ask =
        Ask { request: request(&offered), schema: Some(schema), worktree: None, read_only: running.held };
    let Answer { plan, runs } = running.proven(|running| {
        let answer: Answer = running.ask(agent, ask)?.parse()?;
        running.hear(&answer.plan);
        Ok(answer)
    })?;
    ensure!(!plan.trim().is_empty(), "the plan is empty");

    let (mut queued, mut lines) = (Vec::new(), String::new());
    for wish in runs {
        let note = running.clean(&text::one_line(&wish.note, 500));
        let asked = running.clean(&text::one_line(&format!("{} {}", wish.at, wish.routine), 80));
        match grant(&wish, &offered, queued.len()) {
            Ok((name, at)) => {
                lines += &format!("\n- {asked}: {note}");
                queued.push(OneOff { routine: name, at, note, by: routine.name.clone() });
            }
            Err(why) => lines += &format!("\n- Not queued, {asked}: {why}"),
        }
    }
    let heading = if lines.is_empty() { "" } else { "\n\n## One-off runs" };
    let plan = format!("{}{heading}{lines}", running.clean(&super::without_sentinel(running, &plan)));
    running.save(routine.output.as_deref().unwrap_or(rotation::TODAY), |old| replace_plan(old, &plan))?;
    requeue(home, &routine.name, &queued)
}

/// The plan has a marked part of the file, so that what the person wrote there today stays.
fn replace_plan(old: &str, plan: &str) -> String {
    const MARKS: [&str; 2] = ["<!-- plan -->", "<!-- end of plan -->"];
    let around = || Some((old.split_once(MARKS[0])?.0, old.rsplit_once(MARKS[1])?.1));
    let (before, after) = around().unwrap_or(("", old));
    format!("{before}{}\n{plan}\n{}\n\n{}", MARKS[0], MARKS[1], after.trim_start())
}

fn request(offered: &[Routine]) -> String {
    let list: String =
        offered.iter().map(|routine| format!("\n- {}: {}", routine.name, routine.description)).collect();
    let runs = if offered.is_empty() {
        "Leave `runs` empty.".to_owned()
    } else {
        format!(
            "In `runs` you may queue up to {MOST_QUEUED} runs of these routines for later today, each with `at` as HH:MM \
             and a `note` that says what it is for:{list}"
        )
    };
    format!("Give the plan as Markdown in `plan`. {runs}")
}

fn grant(wish: &Wish, offered: &[Routine], queued: usize) -> Result<(String, NaiveDateTime)> {
    let routine = offered.iter().find(|routine| routine.name.eq_ignore_ascii_case(&wish.routine));
    let routine = routine.context("it is not a routine in `may_queue` that is switched on")?;
    let time = NaiveTime::parse_from_str(wish.at.trim(), "%H:%M").ok().context("the time is not HH:MM")?;
    let at = wall_clock().date().and_time(time);
    ensure!(wall_clock() - at < TOO_LATE, "that time has passed");
    ensure!(queued < MOST_QUEUED, "a plan may queue {MOST_QUEUED} runs");
    Ok((routine.name.clone(), at))
}

/// A plan that is made again replaces what it queued before.
fn requeue(home: &Home, plan: &str, queued: &[OneOff]) -> Result<()> {
    take(home, |one_off| one_off.by == plan);
    queued.iter().try_for_each(|one_off| Ok(home.marks(QUEUE).push(&serde_json::to_string(one_off)?)?))
}

/// The runs that are waiting for their time.
pub fn one_offs(home: &Home) -> Vec<OneOff> {
    let marks = home.marks(QUEUE);
    let mut all: Vec<OneOff> =
        marks.names().iter().filter_map(|name| serde_json::from_str(&marks.get(name)?).ok()).collect();
    all.sort_by_key(|one_off| one_off.at);
    all
}

pub(in crate::schedule) fn take(home: &Home, wanted: impl Fn(&OneOff) -> bool) -> Vec<OneOff> {
    let marks = home.marks(QUEUE);
    let take = |name: &String| {
        let one_off = serde_json::from_str(&marks.get(name)?).ok().filter(&wanted)?;
        marks.take(name).map(|_| one_off)
    };
    marks.names().iter().filter_map(take).collect()
}

/// Takes the runs of `routine` whose time has come. Those that are too late go to the journal instead.
pub(in crate::schedule) fn take_due(home: &Home, routine: &str, now: NaiveDateTime) -> Result<Vec<OneOff>> {
    for OneOff { routine, at, .. } in take(home, |one_off| now - one_off.at > TOO_LATE) {
        Store::open(home)?
            .lock()?
            .journal(&format!("dropped the one-off run of {routine} at {at}: its time had passed"))?;
    }
    Ok(take(home, |one_off| one_off.routine == routine && one_off.at <= now))
}
