//! A proposer, a coder or a judge: a command, or a host with a pinned model.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use base::leash::{Leash, Worktree};
use base::tool;
use hosts::Host;
use hosts::headless::Job;
use serde::Deserialize;

use crate::bench::{self, Bench};

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "WrittenWorker")]
pub struct Worker {
    kind: Kind,
    timeout: Duration,
}

#[derive(Debug, Clone)]
enum Kind {
    Command(String),
    Model { host: Host, model: String, tools: Option<Vec<String>> },
}

#[derive(Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct WrittenWorker {
    pub command: Option<String>,
    pub host: Option<String>,
    pub model: Option<String>,
    pub tools: Option<Vec<String>>,
    #[serde(deserialize_with = "base::duration::deserialize")]
    pub timeout: Duration,
}

/// What a worker is there for, and what a host may use to do it.
#[derive(Debug, Clone, Copy)]
pub struct Duty {
    name: &'static str,
    tools: &'static [&'static str],
    read_only: bool,
}

pub const PROPOSER: Duty =
    Duty { name: "proposer", tools: &[tool::READ, tool::GREP, tool::GLOB], read_only: true };
pub const JUDGE: Duty = Duty { name: "judge", tools: &[], read_only: true };
pub const CODER: Duty = Duty {
    name: "coder",
    tools: &[tool::READ, tool::GREP, tool::GLOB, tool::EDIT, tool::WRITE, tool::SHELL],
    read_only: false,
};

impl Default for WrittenWorker {
    fn default() -> Self {
        Self { command: None, host: None, model: None, tools: None, timeout: Duration::from_mins(30) }
    }
}

impl TryFrom<WrittenWorker> for Worker {
    type Error = anyhow::Error;

    fn try_from(WrittenWorker { command, host, model, tools, timeout }: WrittenWorker) -> Result<Self> {
        let kind = match (command, host, model) {
            (Some(command), None, None) if tools.is_none() => Kind::Command(command),
            (None, Some(host), Some(model)) => Kind::Model { host: host.parse()?, model, tools },
            _ => bail!("give either `command`, or both `host` and `model`"),
        };
        Ok(Self { kind, timeout })
    }
}

impl Worker {
    pub fn command(&self) -> Option<&str> {
        if let Kind::Command(line) = &self.kind { Some(line) } else { None }
    }

    /// Its answer to `prompt`. A host carries on the conversation in `session`, and leaves its own there.
    pub fn ask(
        &self,
        bench: &Bench,
        role: Duty,
        prompt: &str,
        session: &mut Option<String>,
    ) -> Result<String> {
        let answer = match &self.kind {
            Kind::Command(line) => bench.shell(line, prompt, self.timeout).and_then(|done| {
                ensure!(done.succeeded(), bench::ending(line, &done));
                Ok(done.stdout)
            }),
            Kind::Model { host, model, tools } => {
                let tools =
                    tools.clone().unwrap_or_else(|| role.tools.iter().map(|&tool| tool.into()).collect());
                // Only the coder writes, and it has a worktree of its own.
                let worktree = (!role.read_only).then(|| Worktree::at(&bench.folder));
                let mut job = bench.job(*host, model, &format!("improve {}", role.name), prompt);
                job.leash = Leash { tools, read_only: role.read_only, worktree, ..Leash::default() };
                self.converse(bench, &job, session)
            }
        };
        answer.with_context(|| format!("the {} failed", role.name))
    }

    fn converse(&self, bench: &Bench, job: &Job, session: &mut Option<String>) -> Result<String> {
        let run = |resume| {
            let job = Job { ceilings: bench.ceilings(self.timeout)?, resume, ..job.clone() };
            job.run(bench.home).inspect(|report| bench.budget.iter().for_each(|budget| budget.charge(report)))
        };
        let mut report = run(session.clone())?;
        // Hosts delete old conversations. Every prompt stands on its own, so a new one will do.
        if session.is_some() && report.failure.is_some() && report.tokens.total() == 0 {
            report = run(None)?;
        }
        let answer = report.answer()?.to_owned();
        *session = report.session;
        Ok(answer)
    }
}
