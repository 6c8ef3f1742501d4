//! An outward call that is unsafe to repeat.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::text::among;

/// Parts of an address that say nothing of what is kept there.
const FILLER: &str = "api rest v1 v2 v3 v4 create new add write submit send post publish commit";
/// What makes the last part of an address the name of a procedure, as in `createOrder` and `chat.postMessage`.
const PROCEDURES: &[&str] =
    &["create", "submit", "insert", ".post", ".send", ".add", "send_", "send-", "add_", "add-"];
/// Parts of an address that hold no records.
const PROBES: &str = "health healthz healthcheck ping ready readyz version";

/// One try at an operation. Its text is redacted.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Attempt {
    /// The same for every spelling of a call that would make the same thing.
    pub identity: String,
    /// The program or tool with its arguments, quoted for a shell.
    pub line: String,
    pub source: Source,
    /// A call that would show the source, in words for the agent.
    pub read_back: Option<String>,
    /// The first words of what it sends, by which its result is recognised.
    pub words: Vec<String>,
    pub idempotency_key: Option<String>,
    /// Its name in the config.
    pub declared: Option<String>,
    pub cwd: Option<PathBuf>,
    /// The variables that its line set for it, but for secrets.
    pub env: Vec<(String, String)>,
    pub position: Position,
}

/// How much its command line tells about a run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Position {
    /// Something slow or uncertain comes first, so a line that was cut off may not have reached it.
    pub late: bool,
    /// The line's status is not its own.
    pub masked: bool,
    /// The line does not wait for it.
    pub detached: bool,
}

/// Where an operation's result is kept, or what a read looks at.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// A server, a repository on a forge, a registry or a program.
    pub origin: String,
    pub path: Vec<String>,
}

/// How an attempt ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Succeeded,
    /// It was plainly turned down, or never got through.
    Failed,
    /// The user or another hook refused the call.
    NeverStarted,
    /// It started, and was left running.
    Running,
    /// It started, and then timed out, was interrupted or lost its connection.
    CutOff,
    /// Nothing shows whether it started, or how it ended.
    Doubtful,
}

impl Attempt {
    /// Whether what a read-back printed has this attempt's result in it, by the look of it.
    pub fn appears_in(&self, output: &str) -> bool {
        !self.words.is_empty() && self.words.iter().all(|word| output.contains(word))
    }

    /// What a message might call its result: the kind of thing at its address, and the words of its declared name.
    pub fn things(&self) -> Vec<String> {
        let tool = self.line.split(' ').next().and_then(|tool| Some(tool.rsplit_once("__")?.1));
        let names = [self.source.kinds().pop(), self.declared.as_deref(), tool].into_iter().flatten();
        let words = names.flat_map(|name| name.split(|c: char| !c.is_alphabetic()));
        words.map(str::to_lowercase).filter(|word| word.len() > 2 && !among(word, FILLER)).collect()
    }
}

impl Source {
    pub fn new(origin: impl Into<String>, path: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let path = path.into_iter().map(|part| part.as_ref().to_lowercase()).filter(|part| !part.is_empty());
        Self { origin: origin.into(), path: path.collect() }
    }

    /// Whether a look at `read` could show what was written here: it names the same kind of thing, or what holds it.
    pub fn is_shown_by(&self, read: &Self) -> bool {
        let (own, seen) = (self.kinds(), read.kinds());
        self.origin == read.origin
            && match own.last().filter(|_| !self.is_procedure()) {
                None => !seen.iter().any(|part| among(part, PROBES)),
                Some(kind) => seen.contains(kind) || (!seen.is_empty() && own.starts_with(&seen)),
            }
    }

    /// Whether the address names what is done and not where it is kept, so that a GET of it shows nothing.
    pub fn is_procedure(&self) -> bool {
        self.kinds().last().is_some_and(|part| PROCEDURES.iter().any(|verb| part.contains(verb)))
    }

    fn kinds(&self) -> Vec<&str> {
        self.path.iter().map(String::as_str).filter(|part| !among(part, FILLER)).collect()
    }
}
