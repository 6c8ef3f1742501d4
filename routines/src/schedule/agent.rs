//! Putting a prompt routine to its host. However many times a run asks, it has one set of ceilings.

use std::path::Path;

use anyhow::{Result, ensure};
use base::Home;
use base::leash::{Leash, Worktree};
use hosts::headless::{Ceilings, Job, Report};
use serde_json::{Value, json};

use super::run::Running;
use super::{Agent, Routine, given};
use crate::meter;

/// One turn with the host.
#[derive(Default)]
pub(super) struct Ask<'a> {
    /// What `harness` wants of this turn, after the routine's own prompt.
    pub request: String,
    pub schema: Option<Value>,
    /// A worktree to keep to, in place of the routine's folder.
    pub worktree: Option<&'a Path>,
    pub read_only: bool,
}

impl Agent {
    /// The job with the routine's whole allowance.
    fn job(&self, home: &Home, routine: &Routine, prompt: String, folder: &Path) -> Job {
        let name = routine.name.clone();
        let mut job = Job::new(self.host, &self.model, &format!("routine {name}"), prompt, folder);
        job.leash = Leash {
            tools: self.tools.clone(),
            fan_out: self.fan_out,
            routine: Some(name),
            ..Leash::default()
        };
        job.ceilings =
            Ceilings { time: routine.timeout, usd: Some(self.max_usd), tokens: Some(self.max_tokens) };
        job.price = meter::price(home, &self.model);
        job
    }
}

impl Routine {
    /// A sentence for each of its ceilings that nothing holds it to.
    pub fn unenforced(&self, home: &Home) -> Vec<String> {
        self.agent()
            .map(|agent| agent.job(home, self, String::new(), Path::new("")).unenforced())
            .unwrap_or_default()
    }
}

impl Running<'_> {
    /// The report of a turn that reached its end.
    pub fn ask(&mut self, agent: &Agent, ask: Ask) -> Result<Report> {
        // The guard lets no agent work in the harness home.
        let empty = tempfile::tempdir()?;
        let folder = ask.worktree.or(self.routine.folder.as_deref()).unwrap_or(empty.path());
        let mut job = agent.job(self.home, self.routine, given::prompt(self, agent, &ask)?, folder);
        let usd = agent.max_usd - self.run.usd.unwrap_or_default();
        ensure!(usd > 0.0, "it reached the ceiling of ${:.2}", agent.max_usd);
        ensure!(self.run.tokens < agent.max_tokens, "it reached the ceiling of {} tokens", agent.max_tokens);
        job.ceilings = Ceilings {
            time: self.time_left(),
            usd: Some(usd),
            tokens: Some(agent.max_tokens - self.run.tokens),
        };
        (job.leash.read_only, job.schema, job.env) = (ask.read_only, ask.schema, self.env.clone());
        job.leash.worktree = ask.worktree.map(Worktree::at);

        let report = job.run(self.home)?;
        self.run.tokens += report.tokens.total();
        self.run.usd = report.usd.map(|usd| usd + self.run.usd.unwrap_or_default()).or(self.run.usd);
        self.run.sessions.extend(report.session.clone());
        report.answer()?;
        Ok(report)
    }
}

/// The schema of an object with just these properties, in the strict form that both hosts take.
pub(crate) fn object(properties: Value) -> Value {
    let required: Vec<_> = properties.as_object().into_iter().flat_map(|fields| fields.keys()).collect();
    json!({ "type": "object", "properties": properties, "required": required, "additionalProperties": false })
}
