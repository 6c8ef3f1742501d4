//! A proposer, a coder or a judge: a command, or a host with a pinned model.

use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use base::leash::{Leash, Worktree};
use base::{secrets, text, tool};
use hosts::Host;
use hosts::headless::Job;
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::bench::{self, Bench};
use crate::meter;

#[derive(Debug, Clone, Deserialize)]
#[serde(try_from = "Written")]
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
pub struct Written {
    pub command: Option<String>,
    pub host: Option<String>,
    pub model: Option<String>,
    pub tools: Option<Vec<String>>,
    #[serde(deserialize_with = "base::duration::deserialize")]
    pub timeout: Duration,
}

/// What a worker is there for, and what a host may use to do it.
#[derive(Debug, Clone, Copy)]
pub struct Role {
    name: &'static str,
    tools: &'static [&'static str],
    read_only: bool,
}

pub const PROPOSER: Role =
    Role { name: "proposer", tools: &[tool::READ, tool::GREP, tool::GLOB], read_only: true };
pub const JUDGE: Role = Role { name: "judge", tools: &[], read_only: true };
pub const CODER: Role = Role {
    name: "coder",
    tools: &[tool::READ, tool::GREP, tool::GLOB, tool::EDIT, tool::WRITE, tool::SHELL],
    read_only: false,
};

impl Default for Written {
    fn default() -> Self {
        Self { command: None, host: None, model: None, tools: None, timeout: Duration::from_mins(30) }
    }
}

impl TryFrom<Written> for Worker {
    type Error = anyhow::Error;

    fn try_from(Written { command, host, model, tools, timeout }: Written) -> Result<Self> {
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
        role: Role,
        prompt: &str,
        session: &mut Option<String>,
    ) -> Result<String> {
        let answer = match &self.kind {
            Kind::Command(line) => bench.shell(line, prompt, self.timeout).and_then(|done| {
                ensure!(done.succeeded(), bench::ending(line, &done));
                Ok(done.stdout)
            }),
            Kind::Model { host, model, tools } => {
                let purpose = format!("improve {}", role.name);
                let tools =
                    tools.clone().unwrap_or_else(|| role.tools.iter().map(|&tool| tool.into()).collect());
                // Only the coder writes, and it has a worktree of its own.
                let worktree = (!role.read_only).then(|| Worktree::at(&bench.folder));
                let job = Job {
                    leash: Leash { tools, read_only: role.read_only, worktree, ..Leash::default() },
                    env: bench.env.clone(),
                    price: meter::price(bench.home, model),
                    ..Job::new(*host, model, &purpose, prompt, &bench.folder)
                };
                self.converse(bench, &job, session)
            }
        };
        answer.with_context(|| format!("the {} failed", role.name))
    }

    fn converse(&self, bench: &Bench, job: &Job, session: &mut Option<String>) -> Result<String> {
        let run = |resume| {
            let job = Job { ceilings: bench.budget.ceilings(self.timeout)?, resume, ..job.clone() };
            job.run(bench.home).inspect(|report| bench.budget.charge(report))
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

/// The last JSON object in an answer that is a `T`.
pub fn object_in<T: DeserializeOwned>(answer: &str) -> Option<T> {
    let from = |(start, _)| T::deserialize(&mut serde_json::Deserializer::from_str(&answer[start..])).ok();
    answer.rmatch_indices('{').take(200).find_map(from)
}

/// The JSON array in an answer. Models put words and fences around it, and scripts print logs before it.
pub fn list_in<T: DeserializeOwned>(answer: &str) -> Result<Vec<T>> {
    let (mut empty, mut fault) = (None, None);
    for (start, _) in answer.match_indices('[').take(200) {
        let rest = &answer[start..];
        match Vec::<T>::deserialize(&mut serde_json::Deserializer::from_str(rest)) {
            Ok(list) if list.is_empty() => empty = Some(list),
            Ok(list) => return Ok(list),
            Err(error) if rest[1..].trim_start().starts_with('{') => fault = fault.or(Some(error)),
            Err(_) => {}
        }
    }
    let shown = || format!("in `{}`", text::one_line(&secrets::redact(answer), 200));
    match fault {
        Some(fault) => bail!("{fault}, {}", shown()),
        None => empty.with_context(|| format!("there is no JSON array {}", shown())),
    }
}
