//! Each session as the person sees it. Listing them opens no database and starts no process.

use std::cmp::Reverse;
use std::path::PathBuf;

use base::{Home, Project, Session, Time, tool};
use serde::Serialize;

use super::member::{LONGEST_WAIT, Member, focus};
use super::seat::Terminal;
use super::stops;
use crate::consent::Pending;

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
    /// `working`, `idle` or `blocked`.
    pub state: &'static str,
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

/// The live sessions: those that are blocked first, then the most recently active.
pub fn statuses(home: &Home) -> Vec<Status> {
    let stops = Pending::waiting(home);
    let mut all: Vec<_> = Member::all(home).filter_map(|member| status(home, member, &stops)).collect();
    all.sort_by_key(|status| (status.stop.is_none(), Reverse(status.last_activity)));
    all
}

fn status(home: &Home, member: Member, waiting: &[Pending]) -> Option<Status> {
    let stop =
        stops::blocking(home, &member, waiting).map(|(stop, at_prompt)| Unresolved::of(stop, at_prompt));
    let patience = if stop.is_some() { LONGEST_WAIT } else { Session::SILENCE };
    // Its root is a real path already, which spares the status line most of its system calls.
    let tree = Project::repository_at(&member.root).unwrap_or_else(|| Project::containing(&member.root));
    member.is_live_within(home, patience).then(|| Status {
        project: tree.name(),
        branch: tree.branch(),
        focus: focus(&Session::new(home, &member.id)),
        state: match (&stop, member.rests(home)) {
            (Some(_), _) => "blocked",
            (None, true) => "idle",
            (None, false) => "working",
        },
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
