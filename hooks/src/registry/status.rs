//! Each session as the person sees it. Listing them starts no process.

use std::cmp::Reverse;
use std::path::PathBuf;

use base::{Home, OrLog, Project, Session, Time, tool};
use ledger::inbox::{self, Item};
use serde::Serialize;

use super::member::{LONGEST_WAIT, Member, focus};
use super::seat::Terminal;
use super::stops;
use crate::consent::Pending;
use crate::waiting::is_answered;

/// Those that need the person come first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum State {
    Blocked,
    /// It has its answer, and will not hear it until it is spoken to.
    Answered,
    Working,
    Idle,
}

impl State {
    pub fn needs_person(self) -> bool {
        matches!(self, Self::Blocked | Self::Answered)
    }
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Status {
    pub id: String,
    pub host: String,
    /// The project's name.
    pub project: String,
    pub project_id: String,
    pub root: PathBuf,
    pub branch: Option<String>,
    pub focus: Option<String>,
    pub last_activity: Time,
    pub state: State,
    /// The id of the stop, or of the question that cannot default, on which it is blocked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub blocker: Option<String>,
    /// The stop that a blocked session waits on.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stop: Option<Unresolved>,
    pub terminal: Option<Terminal>,
    pub transcript: Option<PathBuf>,
}

#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Unresolved {
    /// What `harness allow` takes.
    pub code: String,
    pub call: String,
    pub reason: String,
    /// The host itself is asking, so the answer is given in the session's terminal.
    pub at_prompt: bool,
}

/// The live sessions: those that need the person first, then the most recently active.
pub fn statuses(home: &Home) -> Vec<Status> {
    statuses_given(home, &inbox::peek(home).or_log().unwrap_or_default())
}

/// The same, by the ledger's `open` items. It opens no database.
pub fn statuses_given(home: &Home, open: &[Item]) -> Vec<Status> {
    let stops = Pending::waiting(home);
    let mut all: Vec<_> = Member::all(home).filter_map(|member| status(home, member, &stops, open)).collect();
    all.sort_by_key(|status| (status.state.min(State::Working), Reverse(status.last_activity)));
    all
}

fn status(home: &Home, member: Member, waiting: &[Pending], open: &[Item]) -> Option<Status> {
    let (session, rests) = (Session::new(home, &member.id), member.rests(home));
    let stop =
        stops::blocking(home, &member, waiting).map(|(stop, at_prompt)| Unresolved::of(stop, at_prompt));
    let question =
        open.iter().find(|it| rests && it.session.as_ref() == Some(&member.id) && it.cannot_default());
    let blocker = stop.as_ref().map(|stop| &stop.code).or(question.map(|item| &item.id)).cloned();
    let state = match blocker {
        Some(_) => State::Blocked,
        None if !rests => State::Working,
        None if is_answered(&session) => State::Answered,
        None => State::Idle,
    };
    let patience = if state.needs_person() { LONGEST_WAIT } else { Session::SILENCE };
    // Its root is a real path already, which spares the status line most of its system calls.
    let tree = Project::repository_at(&member.root).unwrap_or_else(|| Project::containing(&member.root));
    member.is_live_within(home, patience).then(|| Status {
        project: tree.name(),
        branch: tree.branch(),
        focus: focus(&session),
        state,
        blocker,
        stop,
        id: member.id,
        host: member.host,
        project_id: member.project,
        root: member.root,
        last_activity: member.last_activity,
        terminal: member.seat.terminal,
        transcript: member.transcript,
    })
}

impl Unresolved {
    fn of(pending: Pending, at_prompt: bool) -> Self {
        // An MCP tool's input says little without its name.
        let tool = if pending.tool.starts_with(tool::MCP) { &pending.tool } else { "" };
        Self {
            call: format!("{tool} {}", pending.call).trim_start().to_owned(),
            reason: pending.stops.into_iter().next().unwrap_or_default().reason,
            code: pending.code,
            at_prompt,
        }
    }
}
