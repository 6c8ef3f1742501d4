//! The place where a check, a proposer or a coder runs.

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result};
use base::child::{self, Bounded, Finished};
use base::{Home, git, secrets, text};

use super::budget::Budget;

#[derive(Debug, Clone)]
pub struct Bench<'a> {
    pub home: &'a Home,
    pub budget: &'a Budget,
    pub folder: PathBuf,
    pub env: Vec<(String, String)>,
}

impl Bench<'_> {
    /// The same place, with one more variable.
    pub fn with(&self, name: &str, value: impl ToString) -> Self {
        let mut bench = self.clone();
        bench.env.push((name.to_owned(), value.to_string()));
        bench
    }

    /// Runs a shell command for `timeout`, or for as long as the budget lasts.
    pub fn shell(&self, line: &str, input: &str, timeout: Duration) -> Result<Finished> {
        let mut shell = child::shell(line);
        git::clear_redirects(&mut shell);
        shell.current_dir(&self.folder).envs(self.env.iter().cloned());
        let bounded = Bounded::new(shell, self.budget.ceilings(timeout)?.time).input(input);
        bounded.run().with_context(|| format!("cannot start a shell in {}", self.folder.display()))
    }
}

/// How a command ended, with the last thing that it complained of.
pub fn ending(line: &str, done: &Finished) -> String {
    let said = done.stderr.lines().rfind(|line| !line.trim().is_empty());
    let said = said.map(|said| format!(": {}", text::one_line(&secrets::redact(said), 300)));
    format!("`{}` {}{}", text::one_line(&secrets::redact(line), 100), done.end, said.unwrap_or_default())
}
