//! Putting a prompt routine to its host. However many times a run asks, it has one set of ceilings.

use std::path::Path;

use anyhow::{Result, ensure};
use base::leash::{Leash, Worktree};
use hosts::headless::{Ceilings, Report, object};
use serde_json::{Value, json};

use super::run::Running;
use super::{Agent, given};

/// The field that holds the sentinel, in an answer that is JSON.
pub(super) const SENTINEL: &str = "sentinel";

/// One turn with the host.
#[derive(Default)]
pub(super) struct Ask<'a> {
    /// What `harness` wants of this turn, after the routine's own prompt.
    pub request: String,
    /// The schema of the answer, if that is to be JSON.
    pub schema: Option<Value>,
    /// A worktree to keep to, in place of the routine's folder.
    pub worktree: Option<&'a Path>,
    pub read_only: bool,
}

impl Running<'_> {
    /// The report of a turn that reached its end.
    pub fn ask(&mut self, agent: &Agent, ask: Ask) -> Result<Report> {
        // The guard lets no agent work in the harness home.
        let empty = tempfile::tempdir()?;
        let folder = ask.worktree.or(self.routine.folder.as_deref()).unwrap_or(empty.path());
        let (name, prompt) = (&self.routine.name, given::prompt(self, agent, &ask)?);
        let mut job = self.bench.at(folder).job(agent.host, &agent.model, &format!("routine {name}"), prompt);
        let usd = agent.max_usd - self.run.usd.unwrap_or_default();
        ensure!(usd > 0.0, "it reached the ceiling of ${:.2}", agent.max_usd);
        ensure!(self.run.tokens < agent.max_tokens, "it reached the ceiling of {} tokens", agent.max_tokens);
        let tokens = agent.max_tokens - self.run.tokens;
        job.ceilings = Ceilings { time: self.time_left(), usd: Some(usd), tokens: Some(tokens) };
        job.leash = Leash {
            tools: agent.tools.clone(),
            fan_out: agent.fan_out,
            routine: Some(name.clone()),
            read_only: ask.read_only,
            worktree: ask.worktree.map(Worktree::at),
        };
        job.schema = ask.schema.map(|schema| self.with_sentinel(schema));

        let report = job.run(self.home)?;
        self.run.tokens += report.tokens.total();
        self.run.usd = report.usd.map(|usd| usd + self.run.usd.unwrap_or_default()).or(self.run.usd);
        self.run.sessions.extend(report.session.clone());
        report.answer()?;
        if let Ok(answer) = report.parse::<Value>() {
            self.look_for_sentinel(answer[SENTINEL].as_str().unwrap_or_default());
        }
        Ok(report)
    }

    fn with_sentinel(&self, mut schema: Value) -> Value {
        let mut fields = schema["properties"].take();
        if self.routine.sentinel.is_some() {
            fields[SENTINEL] = json!({ "type": "string" });
        }
        object(fields)
    }
}
