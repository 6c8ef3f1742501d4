//! What a host tells a hook, and what a hook answers, with no trace of which host it was.

use std::ops::AddAssign;
use std::path::{Path, PathBuf};

use crate::effect::Change;
use crate::{Outcome, Time};

/// One moment of a session.
#[derive(Debug, Clone, PartialEq)]
pub struct Event {
    pub at: Time,
    /// Subagents share their parent's session.
    pub session: String,
    /// The subagent's id, or `None` for the main agent.
    pub agent: Option<String>,
    /// Where the call runs. It follows `cd` and `workdir`, so it is not the project root.
    pub cwd: PathBuf,
    /// The folder that the session was started in, when the host gives it away.
    pub started_in: Option<PathBuf>,
    /// The transcript of the agent that this event is about.
    pub transcript: Option<PathBuf>,
    /// Stays the same from a prompt to its final message. Old hosts send none.
    pub turn: Option<String>,
    pub moment: Moment,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Moment {
    SessionStart(Start),
    SubagentStart,
    Prompt(Prompt),
    BeforeCall(Call),
    AfterCall(Call, Completion),
    /// A batch of parallel calls is over. It is the only word of those that were refused.
    AfterBatch(Vec<Batched>),
    /// A settings file changed on disk, and the host is about to load it.
    ConfigChange(Option<PathBuf>),
    TurnEnd(TurnEnd),
    /// The user cancelled the turn.
    Interrupt {
        /// The host asks for no permissions, so this was not the user's no to a call.
        prompts_off: bool,
    },
    SessionEnd,
}

impl Event {
    /// One that no host sent: it happens now, and in no session.
    pub fn bare(cwd: PathBuf, moment: Moment) -> Self {
        let (at, session) = (chrono::Utc::now(), String::new());
        Self { at, session, agent: None, cwd, started_in: None, transcript: None, turn: None, moment }
    }
}

impl Moment {
    /// Whether a session is starting or being taken up again. A compaction comes in the middle of one.
    pub fn is_arrival(&self) -> bool {
        matches!(self, Self::SessionStart(start) if *start != Start::Compact)
    }

    /// Whether a reply at this moment can add text to the conversation.
    pub fn carries_context(&self) -> bool {
        use Moment::*;
        matches!(self, SessionStart(_) | SubagentStart | Prompt(_) | BeforeCall(_) | AfterCall(..))
    }
}

/// How a session came to start.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Start {
    /// A new conversation with no history.
    Fresh,
    /// The same, in place of the one that the user has cleared.
    Clear,
    Resume,
    /// A new session that inherits another's conversation.
    Fork,
    Compact,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Prompt {
    pub text: String,
    /// The host or another agent wrote it, so it cannot be the user's own.
    pub generated: bool,
    /// The background calls whose end this prompt announces, by call id.
    pub finished: Vec<(String, Completion)>,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Call {
    pub id: String,
    /// The call that the host unwrapped this one from, which the guard has already seen.
    pub parent: Option<String>,
    /// The host's name for the tool.
    pub tool: String,
    pub action: Action,
}

/// What a tool call asks for. Paths are as the agent gave them, and may be relative.
#[derive(Debug, Clone, PartialEq)]
pub enum Action {
    Shell(String),
    /// A host's own tool that does what this command line would.
    AsIf(String),
    Files(Vec<FileOp>),
    /// Shows a file to the agent.
    Read(PathBuf),
    Search {
        pattern: String,
        path: Option<PathBuf>,
    },
    /// Hands text to another agent, or schedules it as a later prompt.
    Delegate(String),
    /// Any other tool, with its input.
    Other(serde_json::Value),
}

#[derive(Debug, Clone, PartialEq)]
pub enum FileOp {
    Write { path: PathBuf, change: Change },
    Delete { path: PathBuf },
    Move { from: PathBuf, to: PathBuf },
}

/// How a call ended, as far as the host shows.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Completion {
    pub outcome: Outcome,
    pub exit: Option<i32>,
    pub output: String,
    /// The call was left running: sent to the background, or timed out into it.
    pub running: bool,
    /// The user or the host cut it short.
    pub interrupted: bool,
    /// Files that the host saw the call change.
    pub changed: Vec<PathBuf>,
}

impl Completion {
    /// A command that ran to its end with this status.
    pub fn exited(status: i32, output: String) -> Self {
        let outcome = if status == 0 { Outcome::Succeeded } else { Outcome::Failed };
        Self { outcome, exit: Some(status), output, ..Self::default() }
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Batched {
    pub call: Call,
    /// A hook or the user refused the call, so it never started.
    pub refused: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct TurnEnd {
    /// The agent's last words. Absent when the turn ended on structured output or a compaction.
    pub message: Option<String>,
    /// Some hook has already sent this turn back.
    pub again: bool,
}

/// A hook's answer. The default is silence. There is no way to say "allow", on purpose: it would skip
/// the user's own permission prompts.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reply {
    pub decision: Option<Decision>,
    /// Paragraphs for the agent.
    pub context: Vec<String>,
    /// Lines for the user alone.
    pub notices: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Decision {
    /// Refuse the call or the settings change, or send the final message back, for this reason.
    Block(String),
    /// Have the host ask the user. Where that is not safe, it is sent as a block.
    Ask(String),
}

impl Reply {
    pub fn block(reason: impl Into<String>) -> Self {
        Self { decision: Some(Decision::Block(reason.into())), ..Self::default() }
    }

    pub fn context(paragraphs: impl IntoIterator<Item = String>) -> Self {
        Self { context: paragraphs.into_iter().collect(), ..Self::default() }
    }

    pub fn notices(lines: impl IntoIterator<Item = String>) -> Self {
        Self { notices: lines.into_iter().collect(), ..Self::default() }
    }

    /// Notices that must get through. A headless host shows notices to nobody, so the agent hears these too.
    pub fn alerts(lines: impl IntoIterator<Item = String>) -> Self {
        let reply = Self::notices(lines);
        let pass_on = |line| format!("Pass this on to the user, then carry on: {line}");
        Self { context: reply.notices.iter().map(pass_on).collect(), ..reply }
    }

    pub fn blocks(&self) -> bool {
        matches!(self.decision, Some(Decision::Block(_)))
    }

    /// How many of `limit` bytes are left for more context.
    pub fn room(&self, limit: usize) -> usize {
        limit.saturating_sub(self.context.iter().map(|paragraph| paragraph.len() + "\n\n".len()).sum())
    }
}

/// Adds a step's part. A block outweighs a question, and no reason is lost.
impl AddAssign for Reply {
    fn add_assign(&mut self, part: Self) {
        use Decision::{Ask, Block};
        self.decision = match (self.decision.take(), part.decision) {
            (Some(Ask(first)), Some(Ask(second))) => Some(Ask(format!("{first}\n\n{second}"))),
            (Some(Ask(first) | Block(first)), Some(Ask(second) | Block(second))) => {
                Some(Block(format!("{first}\n\n{second}")))
            }
            (first, second) => first.or(second),
        };
        self.context.extend(part.context);
        self.notices.extend(part.notices);
    }
}

impl FileOp {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let (path, other) = match self {
            Self::Write { path, .. } | Self::Delete { path } => (path, None),
            Self::Move { from, to } => (from, Some(to)),
        };
        [path].into_iter().chain(other).map(PathBuf::as_path)
    }
}
