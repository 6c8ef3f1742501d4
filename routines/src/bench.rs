//! The place where work outside a session runs its commands and its models.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use base::child::{self, Bounded, Finished};
use base::fence::Fence;
use base::{Home, git, secrets, text};
use hosts::Host;
use hosts::headless::{Ceilings, Job};

use crate::budget::Budget;
use crate::meter;

#[derive(Debug, Clone)]
pub struct Bench<'a> {
    pub home: &'a Home,
    pub folder: PathBuf,
    pub env: Vec<(String, String)>,
    /// Where what runs here may write.
    pub fence: Option<Fence>,
    /// What all that runs here may spend together.
    pub budget: Option<&'a Budget>,
}

impl<'a> Bench<'a> {
    pub fn new(home: &'a Home, folder: impl Into<PathBuf>) -> Self {
        Self { home, folder: folder.into(), env: Vec::new(), fence: None, budget: None }
    }

    /// The same, in another folder.
    pub fn at(&self, folder: impl Into<PathBuf>) -> Self {
        Self { folder: folder.into(), ..self.clone() }
    }

    /// The same, with one more variable.
    pub fn with(&self, name: &str, value: impl ToString) -> Self {
        let mut bench = self.clone();
        bench.env.push((name.to_owned(), value.to_string()));
        bench
    }

    /// The ceilings for one step that may take `time`. It is an error if nothing is left of the budget.
    pub fn ceilings(&self, time: Duration) -> Result<Ceilings> {
        self.budget.map_or(Ok(Ceilings { time, usd: None, tokens: None }), |budget| budget.ceilings(time))
    }

    /// Runs a shell command for `timeout`, or for as long as the budget lasts.
    pub fn shell(&self, line: &str, input: &str, timeout: Duration) -> Result<Finished> {
        let mut shell = child::shell(line);
        git::clear_redirects(&mut shell);
        shell.current_dir(&self.folder).envs(self.env.iter().cloned());
        let bounded = Bounded::new(shell, self.ceilings(timeout)?.time).fenced(self.fence.clone());
        bounded
            .input(input)
            .run()
            .with_context(|| format!("cannot start a shell in {}", self.folder.display()))
    }

    /// A job for a model here. It has no tools until it is given some.
    pub fn job(&self, host: Host, model: &str, purpose: &str, prompt: impl Into<String>) -> Job {
        let (env, fence, price) = (self.env.clone(), self.fence.clone(), meter::price(self.home, model));
        Job { env, fence, price, ..Job::new(host, model, purpose, prompt, &self.folder) }
    }
}

/// How a command of the person's ended, with the last thing that it complained of.
pub fn ending(line: &str, done: &Finished) -> String {
    let said = done.stderr.lines().rfind(|line| !line.trim().is_empty());
    let said = said.map(|said| format!(": {}", shown(said, 300)));
    format!("`{}` {}{}", shown(line, 100), done.end, said.unwrap_or_default())
}

/// Fails unless a program that we chose to run succeeded, with all that it complained of.
pub fn ensure_success(program: &str, done: &Finished) -> Result<()> {
    ensure!(done.succeeded(), "`{program}` {}: {}", done.end, shown(&done.stderr, 400));
    Ok(())
}

/// What a program or a model said, on one line and without secrets.
pub fn shown(said: &str, width: usize) -> String {
    text::one_line(&secrets::redact(said), width)
}
