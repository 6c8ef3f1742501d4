//! How a host's sessions give way to one another. No payload names the session that a new one replaces.

use std::path::Path;

use base::event::Call;
use base::layout::Starter;
use base::paths;
use base::text::among;
use chrono::TimeDelta;

use crate::Host;

/// The usual name for a tool that takes its session into a work tree, or out of one.
pub(crate) const WORK_TREE: &str = "Worktree";

impl Host {
    /// The most that a `SessionEnd` comes after the user has left the session.
    pub fn goodbye_lag(self) -> TimeDelta {
        TimeDelta::seconds(self.spec().goodbye_lag)
    }

    /// Whether the process that runs this session, with this command `line`, serves other terminals too, as Codex's
    /// daemon does.
    pub fn shares_process(self, line: &str, transcript: Option<&Path>) -> bool {
        adapter!(self, shares_process(line, transcript))
    }

    /// Whether the host's own program goes by this name. Its releases may have the platform in theirs.
    fn is_program(self, name: &str) -> bool {
        let is_release = |rest: &str| rest.starts_with("-x86_64") || rest.starts_with("-aarch64");
        name.strip_prefix(self.name()).is_some_and(|rest| matches!(rest, "" | ".exe") || is_release(rest))
    }

    /// Whether `process` is the host itself. One that has retitled itself has a whole line for its first word.
    pub fn is_process(self, process: &Starter) -> bool {
        let first = process.words.first().map_or("", |word| paths::name(word.as_ref()));
        first.split(' ').next().is_some_and(|name| self.is_program(name))
            || self.spec().program.is_run_by(process.words.iter().map(String::as_str))
    }

    /// Whether a session that is resumed still has what the hooks told it.
    pub fn keeps_context(self) -> bool {
        self.spec().keeps_context
    }

    /// Whether a process may be a window onto such a daemon.
    pub fn is_client(self, name: &str, line: &str) -> bool {
        let is_headless = |verb| among(verb, self.spec().no_clients);
        self.is_program(name) && !line.split(' ').nth(1).is_some_and(is_headless)
    }

    /// Whether the session goes on in another work tree after this call.
    pub fn changes_work_tree(self, call: &Call) -> bool {
        Self::usual_tool(&call.tool) == WORK_TREE
    }
}
