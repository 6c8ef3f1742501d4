//! `kind: sync` adds what is new elsewhere to `state/activity/`, and keeps its place.

use std::collections::HashSet;

use anyhow::{Result, ensure};
use base::text;
use chrono::SecondsFormat;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::answer;
use crate::schedule::agent::Ask;
use crate::schedule::record::Record;
use crate::schedule::run::Running;
use crate::schedule::{Agent, Work};

const CURSOR: &str = "cursor";
/// Below the runner's cap on output, so that a batch is never taken with its middle cut.
const BATCH_LIMIT: usize = 512 << 10;

#[derive(Deserialize, JsonSchema)]
struct Batch {
    items: Vec<String>,
    /// Empty if the source has none, and then the time at which the run began is used.
    cursor: String,
    /// Why a model could not read its source.
    error: String,
}

pub fn run(running: &mut Running) -> Result<()> {
    let routine = running.routine;
    let record = Record::of(running.home, &routine.name);
    let cursor = record.0.get(CURSOR).unwrap_or_default();
    running.bench.env.push(("HARNESS_CURSOR".into(), cursor.clone()));
    let batch = running.proven(|running| match &routine.work {
        Work::Command { run } => from_command(running, run),
        Work::Prompt(agent) => from_agent(running, agent, &cursor),
    })?;
    let line =
        |item: &String| format!("- {}", text::one_line(running.clean(item).trim_start_matches("- "), 2_000));
    let lines: Vec<_> = batch.items.iter().filter(|item| !item.trim().is_empty()).map(line).collect();
    if !lines.is_empty() {
        let path = routine.output.clone().unwrap_or(format!("state/activity/{{date}}-{}.md", routine.name));
        running.save(&path, |old| add_new(old, &lines))?;
    }
    // Only now, so that a run that is cut short is repeated rather than lost.
    let began = running.run.started.to_rfc3339_opts(SecondsFormat::Secs, true);
    let next = match batch.cursor.trim() {
        // An empty batch leaves the place as it was, which may be a number or a token of the source's.
        "" if lines.is_empty() => &cursor,
        "" => &began,
        given => given,
    };
    Ok(record.0.put(CURSOR, next)?)
}

fn add_new(old: &str, lines: &[String]) -> String {
    let known: HashSet<_> = old.lines().collect();
    let new = lines.iter().map(String::as_str).filter(|line| !known.contains(line));
    old.lines().chain(new).collect::<Vec<_>>().join("\n")
}

/// Each line is an item, except for a last one of `cursor: VALUE`.
fn from_command(running: &mut Running, line: &str) -> Result<Batch> {
    let printed = running.command(line)?;
    ensure!(
        printed.len() <= BATCH_LIMIT,
        "it printed over the limit of {} KB: have it print fewer items and a `cursor:` line",
        BATCH_LIMIT >> 10
    );
    let mut items: Vec<_> = super::without_sentinel(running, &printed).lines().map(str::to_owned).collect();
    let last = items.pop_if(|last| last.starts_with("cursor:")).unwrap_or_default();
    Ok(Batch { items, cursor: last.trim_start_matches("cursor:").to_owned(), error: String::new() })
}

fn from_agent(running: &mut Running, agent: &Agent, cursor: &str) -> Result<Batch> {
    let since =
        if cursor.is_empty() { "in the last day".to_owned() } else { format!("since the cursor {cursor:?}") };
    let request = format!(
        "Fetch what is new {since}. Give one line for each thing in `items`, and in `cursor` where the next run should \
         carry on. If a source could not be read, say why in `error`; otherwise leave that empty."
    );
    let schema = Some(answer::schema::<Batch>());
    let report = running.ask(agent, Ask { request, schema, worktree: None, read_only: running.held })?;
    running.hear(&report.text);
    let batch: Batch = report.parse()?;
    ensure!(batch.error.trim().is_empty(), "it could not read its source: {}", batch.error);
    Ok(batch)
}
