//! A session on the register, and what it is working on.

use std::io;
use std::path::{Path, PathBuf};

use base::event::{Moment, Start};
use base::marks::Marks;
use base::{Home, OrLog, Project, Session, Time, secrets, stored, text};
use checkpoints::hands::Hand;
use chrono::TimeDelta;
use serde::{Deserialize, Serialize};

use super::seat::{Seat, Terminal};
use crate::Hook;

/// A session that waits for the person may well wait overnight. No other is kept on the books as long.
pub(super) const LONGEST_WAIT: TimeDelta =
    TimeDelta::seconds(stored::LIVE.lifetime().as_secs().cast_signed());
/// Far more than a host lets one call, or one answer of the model, take.
const LONGEST_CALL: TimeDelta = TimeDelta::minutes(30);
/// The most characters of a focus.
pub const FOCUS_LIMIT: usize = 300;

const FOCUS: &str = "focus";
pub(super) const HOST: &str = "host";
pub(super) const PROMPT: &str = "prompt";
pub(super) const RESTING: &str = "resting";

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Member {
    pub id: String,
    pub host: String,
    /// The project's id.
    pub project: String,
    /// The work tree that it was in when its latest turn began or ended, or that it has entered since.
    pub root: PathBuf,
    pub transcript: Option<PathBuf>,
    #[serde(default)]
    pub(super) seat: Seat,
    /// When it started, or was last resumed.
    pub arrived: Time,
    #[serde(skip)]
    pub last_activity: Time,
}

pub(super) fn register(home: &Home) -> Marks {
    stored::LIVE.marks(home)
}

impl Member {
    pub fn find(home: &Home, name: &str) -> Option<Self> {
        let register = register(home);
        let member = register.load(name)?;
        Some(Self { last_activity: register.time(name)?.into(), ..member })
    }

    pub(super) fn all(home: &Home) -> impl Iterator<Item = Self> {
        register(home).names().into_iter().filter_map(|name| Self::find(home, &name))
    }

    /// The sessions that have neither ended nor fallen silent.
    pub fn live(home: &Home) -> Vec<Self> {
        Self::all(home).filter(|member| member.is_live(home)).collect()
    }

    /// The sessions that were closed or fell silent without saying goodbye.
    pub(crate) fn silent(home: &Home) -> impl Iterator<Item = Self> {
        Self::all(home).filter(|member| !member.is_live(home))
    }

    fn is_live(&self, home: &Home) -> bool {
        self.is_live_within(home, Session::SILENCE)
    }

    /// Where the processes do not show whether it is open, it counts as gone after so much `silence`.
    pub(super) fn is_live_within(&self, home: &Home, silence: TimeDelta) -> bool {
        let silent = chrono::Utc::now() - self.last_activity;
        let is_open = self.seat.is_open(|| self.rests(home));
        is_open.map_or(silent < silence, |is_open| is_open && silent < LONGEST_WAIT)
    }

    pub fn terminal(&self) -> Option<&Terminal> {
        self.seat.terminal.as_ref()
    }

    /// Whether it waits for a prompt. A turn that is sent back, or that a goal continues, goes on with none.
    pub(crate) fn rests(&self, home: &Home) -> bool {
        let session = Session::new(home, &self.id);
        session.marks().time(RESTING).is_some_and(|since| Some(since) >= session.last_active())
    }

    /// No hook marks the end of a turn that an error of the model's service has cut off, so silence does.
    pub(super) fn is_in_turn(&self, home: &Home) -> bool {
        !self.rests(home) && chrono::Utc::now() - self.last_activity < LONGEST_CALL
    }

    pub(super) fn branch(&self) -> Option<String> {
        Project::containing(&self.root).branch()
    }
}

/// What a session said that it is working on, or else its latest prompt.
pub(crate) fn focus(session: &Session) -> Option<String> {
    session.marks().get(FOCUS).or_else(|| session.marks().get(PROMPT))
}

/// An empty focus gives way to the latest prompt again.
pub fn set_focus(session: &Session, focus: &str) -> io::Result<()> {
    if focus.trim().is_empty() {
        session.marks().take(FOCUS);
        return Ok(());
    }
    session.marks().put(FOCUS, &line(focus))
}

pub(super) fn line(words: &str) -> String {
    text::one_line(&secrets::redact(words), FOCUS_LIMIT)
}

/// The work tree that the event happens in, if it is one of the project's, and else the session's own.
pub(crate) fn work_tree(hook: &Hook) -> Project {
    let (own, here) = (hook.project(), Project::containing(&hook.event.cwd));
    let is_sibling = here.git_dir().is_some() && here.common_dir() == own.common_dir();
    if is_sibling { here } else { own.clone() }
}

/// Where the hook's session runs.
pub(super) fn seat(hook: &Hook) -> Seat {
    let (own, is_clear) = (&hook.event.session, hook.event.moment == Moment::SessionStart(Start::Clear));
    // A clear comes in a window that another session has had until now.
    let others = || Member::all(hook.home).filter(|other| other.id != *own && !is_clear);
    let known = Member::find(hook.home, own).map(|member| member.seat);
    Seat::of(hook, known.as_ref(), || others().filter_map(|other| other.seat.client).collect())
}

/// Whether `session` has yet to hear that `writer` is at the file. Each asking renews the mark, so two sessions that
/// take turns at a file hear of it once.
pub(super) fn is_news(session: &Session, writer: &str, path: &Path) -> bool {
    let (warned, name) = (session.marks().within("warned"), format!("{writer} {}", path.display()));
    let is_known = warned.time(&name).is_some_and(|at| chrono::Utc::now() - Time::from(at) < Hand::RECENT);
    warned.touch(&name).or_log();
    !is_known
}
