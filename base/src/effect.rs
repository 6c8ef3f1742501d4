//! What a tool call would do. One analysis produces these, in order, and every check reads them.
//!
//! Paths here are absolute, with `..` and the symlinks that the call would follow resolved.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::args::{Args, Parsed};

/// Stands in a word for any part whose value cannot be known before the command runs. No real argument
/// can hold it.
pub const UNKNOWN: char = '\0';

/// Whether all of `word` was worked out.
pub fn is_known(word: &str) -> bool {
    !word.contains(UNKNOWN)
}

#[derive(Debug, Clone, PartialEq)]
#[expect(clippy::large_enum_variant, reason = "most effects are runs")]
pub enum Effect {
    /// A program starts. What it does to files and repositories follows it in the list.
    Run(Run),
    Delete {
        path: PathBuf,
        loses: Contents,
    },
    Write {
        path: PathBuf,
        change: Change,
        loses: Contents,
    },
    /// Something leaves `path` for another place, where it lands as a [`Change::Clobber`].
    MoveAway {
        path: PathBuf,
    },
    /// A file's text would reach the conversation.
    Read {
        path: PathBuf,
    },
    /// Something done to the repository whose work tree is `root`.
    Git {
        root: PathBuf,
        op: GitOp,
    },
    /// A part that could not be worked out, with the destructive verb in it if there is one.
    Unclear {
        doubt: Doubt,
        text: String,
        verb: Option<String>,
    },
}

/// The programs that start among `effects`, in order.
pub fn runs(effects: &[Effect]) -> impl DoubleEndedIterator<Item = &Run> {
    effects.iter().filter_map(|effect| if let Effect::Run(run) = effect { Some(run) } else { None })
}

/// What `effects` do to repositories, in order, each with its root.
pub fn git_ops(effects: &[Effect]) -> impl Iterator<Item = (&Path, &GitOp)> {
    effects.iter().filter_map(|it| if let Effect::Git { root, op } = it { Some((&**root, op)) } else { None })
}

/// Why a part of a command could not be worked out.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Doubt {
    /// What it is aimed at depends on something that only running it would show.
    Target,
    /// It is aimed at files on another machine or in a container.
    Remote,
    Syntax,
    /// It is too long, or nests or loops too much, to follow.
    Size,
}

/// One program with its arguments, after expansion and with its wrappers taken off.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Run {
    /// The program's name, without its folder.
    pub program: String,
    /// The program as it was written, such as `./scripts/test.sh`.
    pub written: String,
    /// These may hold [`UNKNOWN`].
    pub args: Vec<String>,
    pub command: Command,
    /// `None` after a `cd` to somewhere unknown, and away from this machine.
    pub cwd: Option<PathBuf>,
    /// Variables that the line itself set for it.
    pub env: Vec<(String, String)>,
    /// The text on its standard input, when the line spells it out or names the file.
    pub stdin: Option<String>,
    pub place: Place,
    /// It was found inside a script file, package script or make recipe, not on the line itself.
    pub scripted: bool,
    /// The words of each wrapper, shell or script runner that started it, the outermost first.
    pub through: Vec<Arc<[String]>>,
    pub flow: Flow,
}

/// A run as the table of programs reads it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Command {
    /// The program that does the work: `manage.py`, in `python -u manage.py migrate`.
    pub program: String,
    /// The place of its row in the table.
    pub row: Option<usize>,
    /// How many of the run's arguments come before its own. Any that do are an interpreter's.
    pub from: usize,
    /// It does none of its work: it only says what it would do, or how it is used.
    pub dry_run: bool,
    /// Its options, and its operands with the verbs first.
    pub parsed: Parsed<String>,
}

impl Command {
    pub fn args(&self) -> Args<'_> {
        self.parsed.map(|word| word)
    }
}

impl Run {
    /// Whether its program is one of the space-separated `names`.
    pub fn is(&self, names: &str) -> bool {
        crate::text::among(&self.program, names)
    }

    /// The operands of its [`Command`], with the verbs first.
    pub fn operands(&self) -> &[String] {
        &self.command.parsed.operands
    }

    /// The first of them, or nothing.
    pub fn verb(&self) -> &str {
        self.operands().first().map_or("", String::as_str)
    }

    /// The programs that it was started [`through`](Self::through), as they were written.
    pub fn wrappers(&self) -> impl Iterator<Item = &str> {
        self.through.iter().filter_map(|words| words.first()).map(String::as_str)
    }
    /// The arguments of its [`Command`], as they were written.
    pub fn words(&self) -> &[String] {
        &self.args[self.command.from..]
    }

    /// The script or module that an interpreter is given, as it was written.
    pub fn script(&self) -> Option<&str> {
        self.args[..self.command.from].last().map(String::as_str)
    }

    /// The value that the line gave the variable `name`.
    pub fn var(&self, name: &str) -> Option<&str> {
        self.env.iter().rev().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    /// The command as one line, for a message.
    pub fn line(&self) -> String {
        let words = std::iter::once(&self.program).chain(&self.args);
        words.map(|word| crate::text::quote(&word.replace(UNKNOWN, "…"))).collect::<Vec<_>>().join(" ")
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Place {
    #[default]
    Here,
    /// In a container or over `ssh`, where paths are not this machine's.
    Elsewhere,
}

/// How a run sits in its command line, for telling which part a status or an output belongs to.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Flow {
    /// If the whole line exits 0, this ran and exited 0. False ahead of `|`, `;` and `||`.
    pub vouched: bool,
    /// It starts whatever the earlier parts did: it is behind no `&&`, `||`, condition or loop.
    pub certain: bool,
    /// It was sent to the background with `&`.
    pub background: bool,
    /// It is in a loop.
    pub repeated: bool,
    pub output: Sink,
}

/// Where a run's standard output goes.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum Sink {
    #[default]
    Conversation,
    /// Into the next run of a pipeline.
    Pipe,
    /// Into a `$(…)`.
    Captured,
    File(PathBuf),
    /// `/dev/null`, or a file whose name is unknown.
    Nowhere,
}

/// What is on disk now that a delete or an overwrite would take with it. It differs from the effect's own
/// path when earlier parts of the line create, copy or move things.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Contents {
    pub paths: Vec<PathBuf>,
    /// Parts of `paths` that by then have a copy somewhere else.
    pub spared: Vec<PathBuf>,
}

impl Contents {
    pub fn spares(&self, path: &Path) -> bool {
        self.spared.iter().any(|spared| path.starts_with(spared))
    }
}

/// How a write changes a file. `None` is text that only running the command would show.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Change {
    /// Creates an empty file or a folder, and leaves one that exists as it is.
    Create,
    /// Changes the mode or the owner.
    Permissions,
    Append(Option<String>),
    /// Changes parts in place. The list is empty when they are unknown, as with `sed -i`.
    Edit(Vec<Replacement>),
    /// Replaces everything with new content. An empty text empties the file.
    Rewrite(Option<String>),
    /// Replaces everything with content from elsewhere: a copy, a move, a link or a download.
    Clobber {
        from: Option<PathBuf>,
    },
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Replacement {
    pub old: String,
    pub new: String,
    pub everywhere: bool,
}

impl Change {
    /// The pieces of text that the change is known to put into the file.
    pub fn added(&self) -> Vec<&str> {
        match self {
            Self::Append(Some(text)) | Self::Rewrite(Some(text)) => vec![text],
            Self::Edit(edits) => edits.iter().map(|edit| edit.new.as_str()).collect(),
            _ => Vec::new(),
        }
    }

    /// What a file holding `before` would hold afterwards, if that can be known.
    pub fn apply(&self, before: &str) -> Option<String> {
        match self {
            Self::Create | Self::Permissions => Some(before.to_owned()),
            Self::Append(text) => text.as_ref().map(|text| format!("{before}{text}")),
            Self::Rewrite(text) => text.clone(),
            Self::Edit(edits) if edits.is_empty() => None,
            Self::Edit(edits) => edits.iter().try_fold(before.to_owned(), |text, edit| edit.apply(&text)),
            Self::Clobber { .. } => None,
        }
    }
}

impl Replacement {
    /// The most that one replacement may add. A few in a row could otherwise fill the memory.
    const GROWTH_LIMIT: usize = 4 << 20;

    fn apply(&self, text: &str) -> Option<String> {
        if self.old.is_empty() {
            return Some(format!("{text}{}", self.new));
        }
        let count = if self.everywhere { usize::MAX } else { 1 };
        let found = text.matches(&self.old).take(count).count();
        let growth = found * self.new.len().saturating_sub(self.old.len());
        (found > 0 && growth <= Self::GROWTH_LIMIT).then(|| text.replacen(&self.old, &self.new, count))
    }
}

/// What a git command does. Path lists are git pathspecs, relative to the repository's root.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum GitOp {
    /// `add`, which puts untracked files within reach of a later commit or stash.
    Stage {
        paths: Vec<String>,
        untracked: bool,
    },
    /// `tracked` is `-a`.
    Commit {
        paths: Vec<String>,
        tracked: bool,
    },
    Stash {
        paths: Vec<String>,
        untracked: bool,
        ignored: bool,
    },
    /// `stash apply`, or `stash pop`, which `drops` the stash too.
    Unstash {
        which: String,
        drops: bool,
    },
    /// Throws away uncommitted changes under `paths`. `staged` takes those in the index too.
    Discard {
        paths: Vec<String>,
        staged: bool,
        /// The commit that the files are taken from, if one is named.
        source: Option<String>,
        /// What the line has copied by then.
        spared: Vec<PathBuf>,
    },
    /// Resolves a conflict with `--ours` or `--theirs`.
    TakeSide {
        paths: Vec<String>,
    },
    /// `clean`, with the options and paths that choose what it removes.
    Clean {
        options: Vec<String>,
        paths: Vec<String>,
    },
    /// Drops one stash, or all of them.
    DropStash {
        which: Option<String>,
    },
    /// Deletes or moves a branch whether or not it was merged.
    DropBranch {
        name: String,
    },
    /// Merges a branch, which makes it safe to delete afterwards.
    Merge {
        name: String,
    },
    /// Applies commits or takes them back, as a pull, a rebase or a revert does. Git itself refuses to lose work by it.
    Replay,
    /// Checks out the branch or commit `to`, or a `new` branch that starts there, or resets the files to it.
    Switch {
        to: String,
        new: Option<String>,
    },
    /// Makes another work tree of the repository.
    AddWorktree {
        path: PathBuf,
    },
    /// Removes this work tree unless it has changes. Ignored files and a detached `HEAD` do not hold git back.
    RemoveWorktree {
        /// What the line has copied by then.
        spared: Vec<PathBuf>,
    },
    /// The line goes on from here whether or not an earlier `step` worked.
    Unchecked {
        step: Box<GitOp>,
        /// It may not even have started.
        doubtful: bool,
    },
    /// Makes unreachable commits unrecoverable, or rewrites all history.
    Prune,
    Push(Push),
    /// Runs without the repository's hooks.
    SkipHooks,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Push {
    pub remote: String,
    /// What is sent: a branch or a revision.
    pub source: Option<String>,
    /// The branch on the remote, or `None` for all of them.
    pub branch: Option<String>,
    pub mode: PushMode,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PushMode {
    Plain,
    Lease,
    Force,
    Delete,
}
