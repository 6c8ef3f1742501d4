//! One analysis of what a call would do.
//!
//! A command is parsed ([`parse`]) and then acted out ([`walk`]) against a copy of the shell's state
//! ([`scope`]) and an overlay on the disk ([`tree`]). Nothing runs. Programs that matter have a row in the
//! [`table`], or are acted out in [`programs`]; any other is assumed to succeed and to print something unknown. What it needs to know
//! about the disk, it asks a [`View`].

mod command;
pub mod document;
mod expand;
mod files;
mod git_config;
mod glob;
pub mod kinds;
pub mod mcp;
mod parse;
pub mod pattern;
mod programs;
pub mod reading;
pub mod revision;
mod saves;
mod scope;
mod syntax;
pub mod table;
mod temp;
#[cfg(test)]
mod tests;
mod tree;
pub mod view;
mod walk;
mod words;
mod zsh;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

pub use base::args;
use base::effect::{Doubt, Flow, UNKNOWN};
use base::event::Action;
use base::{Effect, config};

pub use self::programs::destination;
use self::scope::Scope;
use self::tree::Tree;
pub use self::view::View;

/// The longest command that is analysed. Linux refuses to pass one of half this size to a shell.
pub const SIZE_LIMIT: usize = 256 << 10;
/// Longer text has outgrown any real use, and is taken as unknown. That keeps a doubling loop cheap.
const TEXT_LIMIT: usize = 16 * SIZE_LIMIT;
/// The most simple commands that are followed on one line, with its loops unrolled.
const STEP_LIMIT: usize = 20_000;
/// How deep substitutions, functions, wrappers and scripts may nest.
const DEPTH_LIMIT: usize = 40;
/// The most bytes that one line may take up in expansions, in the trees that are parsed for it and in its runs.
const BYTE_LIMIT: usize = 32 << 20;

/// The program of a run that stands for what code sends to a database server. Its operands are the address, and then
/// the statements. The address is a URL, `$NAME` for a variable that is not set yet, or empty if none was seen.
pub const DRIVER: &str = "(driver)";

/// The effects of a call that runs in `cwd`, in the order that they would happen.
pub fn effects(action: &Action, cwd: &Path, view: &dyn View, config: &config::Guard) -> Vec<Effect> {
    let act = |thorough| {
        let mut shell = Shell::new(cwd, view, config, thorough);
        shell.act(action);
        shell
    };
    // Finding out what `find` or `git ls-files` prints is slow, so it waits until a delete depends on it.
    let quick = act(false);
    if quick.skimmed && quick.guessed { act(true).effects } else { quick.effects }
}

struct Shell<'a> {
    view: &'a dyn View,
    config: &'a config::Guard,
    /// Where the call starts.
    start: &'a Path,
    tree: Tree<'a>,
    scope: Scope,
    /// What the line has changed about each repository, by its root.
    repositories: HashMap<PathBuf, programs::Repository>,
    effects: Vec<Effect>,
    /// The steps that the line may still be going on from only because they worked.
    relied_on: Vec<saves::SaveStep>,
    /// The words of each command that is under way, the outermost first.
    running: Vec<Arc<[String]>>,
    steps_left: usize,
    bytes_left: usize,
    depth: usize,
    /// Whether to work out output that is slow to get.
    thorough: bool,
    /// Some such output was left unknown.
    skimmed: bool,
    /// Something destructive had a target that was not fully known.
    guessed: bool,
    /// A program that is not modelled has run, so files may exist that the disk does not show yet.
    opaque: bool,
}

/// What surrounds a command: where it sits in the line, and what it can read.
#[derive(Debug, Clone)]
struct Io {
    flow: Flow,
    stdin: Option<Rc<str>>,
    scripted: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Status {
    Success,
    Failure,
    Unknown,
}

/// How a command ends, and what it prints.
#[derive(Debug, Clone)]
struct Done {
    status: Status,
    text: String,
}

impl<'a> Shell<'a> {
    fn new(cwd: &'a Path, view: &'a dyn View, config: &'a config::Guard, thorough: bool) -> Self {
        let mut scope = Scope::new(cwd, view.is_blind());
        scope.options.zsh = view.var("SHELL").is_some_and(|shell| shell.ends_with("zsh"));
        Self {
            view,
            config,
            start: cwd,
            tree: Tree::new(view),
            scope,
            repositories: HashMap::new(),
            effects: Vec::new(),
            relied_on: Vec::new(),
            running: Vec::new(),
            steps_left: STEP_LIMIT,
            bytes_left: BYTE_LIMIT,
            depth: 0,
            thorough,
            skimmed: false,
            guessed: false,
            opaque: view.is_blind(),
        }
    }

    fn act(&mut self, action: &Action) {
        let flow = Flow { vouched: true, certain: true, ..Flow::default() };
        let io = Io { flow, stdin: None, scripted: false };
        match action {
            Action::Shell(line) | Action::AsIf(line) => {
                self.source(line, &io);
                self.run_traps(&io);
            }
            Action::Files(ops) => self.file_ops(ops, &io),
            Action::Read(path) | Action::Search { path: Some(path), .. } => {
                let path = self.tool_path(path);
                self.show(&path);
            }
            _ => {}
        }
    }

    /// Notes something that could not be worked out. Inside a script it is let go: the agent cannot reword
    /// the script, and most are full of targets that only running them would show.
    fn unclear(&mut self, io: &Io, doubt: Doubt, text: &str, verb: Option<&str>) {
        self.guessed |= verb.is_some();
        let text =
            if doubt == Doubt::Remote { self.with_destinations(text) } else { text.replace(UNKNOWN, "…") };
        let effect = Effect::Unclear { doubt, text, verb: verb.map(str::to_owned) };
        if !io.scripted && self.effects.last() != Some(&effect) {
            self.effects.push(effect);
        }
    }

    /// `text`, after the machines and containers that it runs in.
    fn with_destinations(&self, text: &str) -> String {
        let places = self.running.iter().filter_map(|words| destination(words));
        places.chain([text.replace(UNKNOWN, "…")]).collect::<Vec<_>>().join(" ")
    }

    /// Whether the line may take up this much more. Once it may not, it is too big.
    fn afford(&mut self, bytes: usize, io: &Io) -> bool {
        let left = self.bytes_left.checked_sub(bytes);
        self.bytes_left = left.unwrap_or(self.bytes_left);
        if left.is_none() {
            self.unclear(io, Doubt::Size, "", None);
        }
        left.is_some()
    }

    /// Whether slow output should be worked out now.
    fn is_thorough(&mut self) -> bool {
        self.skimmed = true;
        self.thorough
    }
}

impl Io {
    /// For a part whose success the line's own status does not show.
    fn unvouched(&self) -> Self {
        Self { flow: Flow { vouched: false, ..self.flow.clone() }, ..self.clone() }
    }

    /// For a part of a loop, whose status never vouches for the line.
    fn looped(&self) -> Self {
        Self { flow: Flow { vouched: false, repeated: true, ..self.flow.clone() }, ..self.clone() }
    }

    /// For a part that runs only if something else went a certain way.
    fn conditional(&self) -> Self {
        Self { flow: Flow { certain: false, ..self.flow.clone() }, ..self.clone() }
    }

    fn scripted(&self) -> Self {
        Self { scripted: true, ..self.clone() }
    }
}

impl Status {
    fn of(holds: Option<bool>) -> Self {
        holds.map_or(Self::Unknown, |holds| if holds { Self::Success } else { Self::Failure })
    }

    fn negated(self) -> Self {
        match self {
            Self::Success => Self::Failure,
            Self::Failure => Self::Success,
            Self::Unknown => Self::Unknown,
        }
    }
}

impl Done {
    fn silent(status: Status) -> Self {
        Self { status, text: String::new() }
    }

    fn ok() -> Self {
        Self::silent(Status::Success)
    }

    /// A program that may fail, and prints nothing.
    fn quiet() -> Self {
        Self::silent(Status::Unknown)
    }

    fn printing(text: impl Into<String>) -> Self {
        Self { status: Status::Unknown, text: text.into() }
    }

    fn unknown() -> Self {
        Self::printing(UNKNOWN)
    }

    /// This command followed by another.
    fn then(mut self, next: Self) -> Self {
        self.text += &next.text;
        Self { status: next.status, text: bounded(self.text) }
    }
}

fn bounded(text: String) -> String {
    if text.len() > TEXT_LIMIT { UNKNOWN.into() } else { text }
}
