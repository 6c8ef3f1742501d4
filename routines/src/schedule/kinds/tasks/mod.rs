//! `kind: tasks` sorts a list of tasks, builds those with an obvious way, and lodges them for approval.
//!
//! It keeps no state of its own. Where a task stands is read from the inbox items about it.

mod build;
mod list;

use anyhow::{Context, Result, ensure};
use base::text::one_line;
use base::{Project, text};
use ledger::Ledger;
use ledger::inbox::{Draft, Item, Kind, State, Tier};
use memory::Store;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::schedule::Agent;
use crate::schedule::agent::Ask;
use crate::schedule::run::Running;
use crate::{answer, git};

/// After this many rejections, the worker has plainly not understood.
const REJECTIONS: usize = 3;
/// How many tasks one run sorts, and how many it builds.
const MOST_SORTED: usize = 20;
const MOST_BUILT: usize = 3;
const DROP: &str = "drop it";
/// The line of an approved proposal's history that says its task was ticked off.
const TICKED: &str = "ticked off";

struct Task {
    text: String,
    subject: String,
    project: String,
    /// What the person has said about it: answers, and reasons for rejecting.
    said: Vec<String>,
}

enum Standing {
    Unsorted,
    /// The person has said what they intend, or has seen an attempt.
    Ready,
    RejectedTooOften,
    /// It waits for the person, or they have set it aside.
    Parked,
    /// This proposal was approved.
    Done(Box<Item>),
}

#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Sort {
    HasDefault,
    NeedsIntent,
    OutOfScope,
}

pub fn run(running: &mut Running) -> Result<()> {
    let routine = running.routine;
    let agent = routine.agent().context("a task worker needs a prompt")?;
    let folder =
        routine.folder.as_ref().context("give it a `folder`: the repository that the tasks are about")?;
    git::head(folder).context("its `folder` must be a repository with a commit")?;
    let list = Store::at(running.home).read(&routine.tasks)?;
    let list = list
        .with_context(|| format!("there is no {}: list the tasks there, each as `- [ ] …`", routine.tasks))?;
    let (ledger, prefix) = (Ledger::open(running.home)?, format!("task/{}/", routine.name));
    let project = Project::containing(folder).id();
    let task = |text: String| Task {
        subject: format!("{prefix}{}", text::digest(&text)),
        text,
        project: project.clone(),
        said: Vec::new(),
    };
    let tasks: Vec<_> = list::open(&list).into_iter().map(task).collect();
    close_unlisted(&ledger, &prefix, &tasks)?;

    let (mut unsorted, mut ready) = (Vec::new(), Vec::new());
    for mut task in tasks {
        match task.progress(&ledger)? {
            Standing::Unsorted => unsorted.push(task),
            Standing::Ready => ready.push(task),
            Standing::RejectedTooOften => {
                task.ask(running, &ledger, &format!("{REJECTIONS} attempts were rejected."))?
            }
            // In this order, or a list that could not be written would have the task built again.
            Standing::Done(proposal) => {
                running.save(&routine.tasks, |list| list::tick(list, &task.text))?;
                ledger.remark(&proposal, TICKED, None)?;
            }
            Standing::Parked => {}
        }
    }
    unsorted.truncate(if ready.len() < MOST_BUILT { MOST_SORTED } else { 0 });
    for (mut task, sort, why) in sort(running, agent, unsorted)? {
        match sort {
            Sort::HasDefault => {
                task.said.push(format!("The obvious way: {why}"));
                ready.push(task);
            }
            Sort::NeedsIntent => task.ask(running, &ledger, &why)?,
            Sort::OutOfScope => task.set_aside(running, &ledger, why)?,
        }
    }
    // One task that cannot be built does not hold up the next.
    let build = |task: &Task| {
        build::build(running, agent, &ledger, task)
            .with_context(|| format!("the task \"{}\"", one_line(&task.text, 60)))
    };
    let results: Vec<_> = ready.iter().take(MOST_BUILT).map(build).collect();
    results.into_iter().collect()
}

/// A question about a task that the person has ticked or removed has no point. Built work still waits for them.
fn close_unlisted(ledger: &Ledger, prefix: &str, tasks: &[Task]) -> Result<()> {
    let is_listed = |item: &Item| tasks.iter().any(|task| task.subject == item.subject);
    let mut open = ledger.open_items()?;
    open.retain(|item| item.kind != Kind::Proposal && item.subject.starts_with(prefix) && !is_listed(item));
    open.iter().try_for_each(|item| ledger.resolve(item.kind, &item.subject))
}

fn sort(running: &mut Running, agent: &Agent, tasks: Vec<Task>) -> Result<Vec<(Task, Sort, String)>> {
    #[derive(Deserialize, JsonSchema)]
    struct Answer {
        tasks: Vec<Classified>,
    }
    #[derive(Deserialize, JsonSchema)]
    struct Classified {
        number: usize,
        class: Sort,
        reason: String,
    }
    if tasks.is_empty() {
        return Ok(Vec::new());
    }
    let numbered: String =
        (1..).zip(&tasks).map(|(number, task)| format!("\n{number}. {}", task.text)).collect();
    let request = format!(
        "For now, only classify each of these tasks. `has_default`: there is one obvious, reversible way to do it in this \
         repository; say which in `reason`. `needs_intent`: the person must choose; put the question in `reason`. \
         `out_of_scope`: it is not a change to this repository.\n{numbered}"
    );
    let ask = Ask { request, schema: Some(answer::schema::<Answer>()), worktree: None, read_only: true };
    let Answer { tasks: sorted } = running.ask(agent, ask)?.parse()?;
    let pair = |(number, task): (usize, Task)| {
        let sorted = sorted.iter().find(|sorted| sorted.number == number)?;
        Some((task, sorted.class, running.clean(&sorted.reason)))
    };
    let paired: Vec<_> = (1..).zip(tasks).filter_map(pair).collect();
    ensure!(!paired.is_empty(), "the model classified none of the tasks");
    Ok(paired)
}

fn was_ticked(ledger: &Ledger, proposal: &Item) -> Result<bool> {
    Ok(ledger.item_history(proposal)?.iter().any(|step| step.what == TICKED))
}

impl Task {
    fn progress(&mut self, ledger: &Ledger) -> Result<Standing> {
        let mut items = Vec::new();
        for kind in [Kind::Proposal, Kind::Decision, Kind::Finding] {
            items.extend(ledger.items_about(kind, &self.subject)?);
        }
        items.sort_by_key(|item| item.created);
        let (mut progress, mut rejections) = (Standing::Unsorted, 0);
        for item in &items {
            progress = match (item.kind, item.state) {
                (_, State::Resolved) => Standing::Unsorted,
                // Ticked once, and listed again since.
                (Kind::Proposal, State::Approved) if was_ticked(ledger, item)? => Standing::Unsorted,
                (Kind::Proposal, State::Approved) => Standing::Done(item.clone().into()),
                (Kind::Proposal, State::Rejected) => {
                    self.said.push(format!("An attempt was {}", item.outcome()));
                    rejections += 1;
                    if rejections < REJECTIONS { Standing::Ready } else { Standing::RejectedTooOften }
                }
                (Kind::Decision, State::Answered) if item.note.as_deref() != Some(DROP) => {
                    self.said.push(format!("Asked what they intend, the person {}", item.outcome()));
                    rejections = 0;
                    Standing::Ready
                }
                _ => Standing::Parked,
            };
        }
        Ok(progress)
    }

    fn draft(&self, kind: Kind, opening: &str, body: String) -> Draft {
        let title = format!("{opening}: {}", one_line(&self.text, 200));
        Draft::new(kind, &self.subject, title).in_project(self.project.clone()).body(body)
    }

    fn ask(&self, running: &mut Running, ledger: &Ledger, why: &str) -> Result<()> {
        let how = "Say what you want with `harness answer ID --other 'WORDS'`, and the next run builds it.";
        let body = [&[why.to_owned()], &self.said[..], &[how.to_owned()]].concat().join("\n");
        let mut draft = self.draft(Kind::Decision, "This task needs your intent", body);
        draft.content.options = vec!["use your judgment".into(), DROP.into()];
        running.say(&format!("{} needs intent: {}", ledger.raise(&draft)?.item().id, self.text));
        Ok(())
    }

    fn set_aside(&self, running: &mut Running, ledger: &Ledger, why: String) -> Result<()> {
        let body = format!("{why}\nReword the task to have it looked at again.");
        let draft = self.draft(Kind::Finding, "This task is out of the worker's scope", body).tier(Tier::Low);
        running.say(&format!("{} is out of scope: {}", ledger.raise(&draft)?.item().id, self.text));
        Ok(())
    }
}
