//! The daily cycle: the routines that `harness routine setup` adds together, and what they will cost.

use std::iter;

use anyhow::Result;
use base::Home;
use chrono::TimeDelta;
use serde::Serialize;
use serde_json::Value;

use super::clock::wall_clock;
use super::{Agent, Routine, declared, find, given, templates};
use crate::meter::{self, estimated_tokens};

const CYCLE: [&str; 7] =
    ["morning-plan", "briefing", "evening-review", "weekly-review", "monthly-review", "audit", "meter"];
/// What is assumed of a run: the tokens that a host sends of its own, and those of the answer.
const ASSUMED: (u64, u64) = (15_000, 2_000);
const YEAR: TimeDelta = TimeDelta::days(365);

#[derive(Debug, Serialize)]
pub struct Estimate {
    pub name: String,
    /// The person had it already, and it is left as it is.
    pub kept: bool,
    pub when: String,
    pub runs_a_month: f64,
    /// What one run should cost in dollars, and its ceiling. Both are zero for a command.
    pub usd: f64,
    pub max_usd: f64,
}

/// Adds those of the cycle's routines that the person lacks, with `fields` set in each prompt.
pub fn set_up(home: &Home, fields: &[(&str, Value)], dry_run: bool) -> Result<Vec<Estimate>> {
    let had = declared(home);
    let draft = |name: &str| {
        let kept = had.iter().any(|it| it.name.eq_ignore_ascii_case(name));
        let routine = if kept { find(home, name)? } else { templates::fill(home, name, name, fields)?.0 };
        Estimate::of(home, &routine, kept)
    };
    let estimates: Vec<_> = CYCLE.into_iter().map(draft).collect::<Result<_>>()?;
    for Estimate { name, .. } in estimates.iter().filter(|it| !it.kept && !dry_run) {
        templates::add(home, name, name, fields)?;
    }
    Ok(estimates)
}

impl Estimate {
    fn of(home: &Home, routine: &Routine, kept: bool) -> Result<Self> {
        let (schedule, now) = (routine.schedule.as_ref().filter(|_| routine.enabled), wall_clock());
        let times = iter::successors(Some(now), |at| schedule?.next(*at)).skip(1);
        let usd = |agent: &Agent| -> Result<f64> {
            let given = ASSUMED.0 + estimated_tokens(given::most_bytes(home, agent)? as u64);
            let price = meter::price(home, &agent.model);
            Ok(price
                .map_or(agent.max_usd, |it| given as f64 * it.input + ASSUMED.1 as f64 * it.output)
                .min(agent.max_usd))
        };
        Ok(Self {
            name: routine.name.clone(),
            kept,
            when: schedule.map_or("on demand".to_owned(), super::Schedule::describe),
            runs_a_month: times.take_while(|at| *at < now + YEAR).count() as f64 / 12.0,
            usd: routine.agent().map(usd).transpose()?.unwrap_or_default(),
            max_usd: routine.agent().map_or(0.0, |agent| agent.max_usd),
        })
    }
}
