//! `kind: plan` writes today's plan, queues one-off runs, files the person's feedback, and may ask one question.

use anyhow::{Context, Result, ensure};
use base::text;
use chrono::{NaiveDateTime, NaiveTime};
use memory::{Store, plan, rotation};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::answer;
use crate::schedule::agent::Ask;
use crate::schedule::clock::wall_clock;
use crate::schedule::gaps::{Gaps, Question};
use crate::schedule::queue::{self, OneOff, TOO_LATE};
use crate::schedule::remarks::{self, Remarks, Sorted};
use crate::schedule::run::Running;
use crate::schedule::{Routine, find};

const MOST_QUEUED: usize = 5;

#[derive(Deserialize, JsonSchema)]
struct Answer {
    plan: String,
    runs: Vec<PlannedRun>,
    #[serde(default)]
    feedback: Vec<Sorted>,
    #[serde(default)]
    question: Question,
}

#[derive(Deserialize, JsonSchema)]
struct PlannedRun {
    routine: String,
    at: String,
    note: String,
}

pub fn run(running: &mut Running) -> Result<()> {
    let (home, routine) = (running.home, running.routine);
    let agent = routine.agent().context("a plan needs a prompt")?;
    remarks::rescue(home)?;
    rotation::rotate(&Store::open(home)?.lock()?)?;
    let offered: Vec<_> =
        routine.may_queue.iter().filter_map(|name| find(home, name).ok()).filter(|it| it.enabled).collect();
    let mut schema = answer::schema::<Answer>();
    let (remarks, gaps, mut request) = (Remarks::read(home, routine)?, Gaps::find(home)?, request(&offered));
    for (field, asked) in [("feedback", remarks.request()), ("question", gaps.request())] {
        match asked {
            Some(words) => request += &format!("\n\n{}", running.clean(&words)),
            None => drop(schema["properties"].as_object_mut().and_then(|fields| fields.remove(field))),
        }
    }
    let ask = Ask { request, schema: Some(schema), worktree: None, read_only: running.held };
    let Answer { plan, runs, feedback, question } = running.proven(|running| {
        let answer: Answer = running.ask(agent, ask)?.parse()?;
        running.hear(&answer.plan);
        Ok(answer)
    })?;
    ensure!(!plan.trim().is_empty(), "the plan is empty");

    let (mut queued, mut lines) = (Vec::new(), String::new());
    for planned in runs {
        let note = running.clean(&text::one_line(&planned.note, 500));
        let asked = running.clean(&text::one_line(&format!("{} {}", planned.at, planned.routine), 80));
        match grant(&planned, &offered, queued.len()) {
            Ok((name, at)) => {
                lines += &format!("\n- {asked}: {note}");
                queued.push(OneOff { routine: name, at, note, by: routine.name.clone() });
            }
            Err(why) => lines += &format!("\n- Not queued, {asked}: {why}"),
        }
    }
    let filed = remarks.file(&feedback)?.into_iter().chain(gaps.ask(home, &question)?);
    let filed: String = filed.map(|item| format!("\n- {}: {}", item.id, item.content.title)).collect();
    let mut plan = super::without_sentinel(running, &plan);
    for (heading, list) in [("One-off runs", lines), ("New in your inbox", filed)] {
        plan.extend((!list.is_empty()).then(|| format!("\n\n## {heading}{list}")));
    }
    let plan = running.clean(&plan);
    running.save(routine.output.as_deref().unwrap_or(rotation::TODAY), |old| plan::replace(old, &plan))?;
    queue::replace(home, &routine.name, &queued)
}

fn request(offered: &[Routine]) -> String {
    let list: String =
        offered.iter().map(|routine| format!("\n- {}: {}", routine.name, routine.description)).collect();
    let runs = if offered.is_empty() {
        "Leave `runs` empty.".to_owned()
    } else {
        format!(
            "If something that is fixed in time needs preparing, you may queue in `runs` up to {MOST_QUEUED} runs of these routines for later today, each with `at` as HH:MM \
             and a `note` that says what it is for. Otherwise leave it empty.{list}"
        )
    };
    format!("Give the plan as Markdown in `plan`. {runs}")
}

fn grant(planned: &PlannedRun, offered: &[Routine], queued: usize) -> Result<(String, NaiveDateTime)> {
    let routine = offered.iter().find(|routine| routine.name.eq_ignore_ascii_case(&planned.routine));
    let routine = routine.context("it is not a routine in `may_queue` that is switched on")?;
    let time = NaiveTime::parse_from_str(planned.at.trim(), "%H:%M").ok().context("the time is not HH:MM")?;
    let at = wall_clock().date().and_time(time);
    ensure!(wall_clock() - at < TOO_LATE, "that time has passed");
    ensure!(queued < MOST_QUEUED, "a plan may queue {MOST_QUEUED} runs");
    Ok((routine.name.clone(), at))
}
