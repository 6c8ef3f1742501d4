//! What is done around a routine's command or prompt. The model answers, and `harness` does the writing.

pub(super) mod plan;
pub(super) mod sync;
pub(super) mod tasks;

use anyhow::{Result, ensure};
use base::text;
use ledger::Ledger;
use ledger::inbox::{Draft, Quoted, Tier};

use super::Work;
use super::agent::Ask;
use super::run::Running;

/// The result goes to `output`. Without one, a held prompt's goes to the inbox, since its words are all its work.
pub(super) fn plain(running: &mut Running) -> Result<()> {
    let routine = running.routine;
    let result = running.proven(|running| match &routine.work {
        Work::Command { run } => running.command(run),
        Work::Prompt(agent) => {
            let answer = running.ask(agent, Ask { read_only: running.held, ..Ask::default() })?.text;
            running.hear(&answer);
            Ok(answer)
        }
    })?;
    let result = running.clean(&without_sentinel(running, &result));
    match &routine.output {
        Some(path) => {
            ensure!(!result.is_empty(), "it gave nothing to write to {path}");
            running.save(path, |_| result)
        }
        None if running.held && routine.agent().is_some() && !result.is_empty() => surface(running, result),
        None => Ok(()),
    }
}

fn without_sentinel(running: &Running, text: &str) -> String {
    let is_sentinel = |line: &&str| Some(line.trim()) == running.routine.sentinel.as_deref();
    text.lines().filter(|line| !is_sentinel(line)).collect::<Vec<_>>().join("\n").trim().to_owned()
}

fn surface(running: &Running, result: String) -> Result<()> {
    let (name, opening) = (&running.routine.name, result.lines().next().unwrap_or_default());
    let title =
        format!("The routine {name} reports: {}", text::one_line(opening.trim_matches(['#', ' ']), 120));
    let draft = Draft::finding(format!("routine-report/{name}"), title).tier(Tier::Low).body(result);
    Ledger::open(running.home)?.raise(&draft.quoting(Quoted::Routine { name: name.clone() })).map(drop)
}
