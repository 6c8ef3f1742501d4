//! `harness status --line`. It runs every few seconds in each session, so it reads only settings, marks and the
//! inbox, and starts no process.

use std::collections::BTreeSet;
use std::io::{self, IsTerminal};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use anyhow::Result;
use base::text::some_of;
use base::{Home, Project, Time};
use hooks::consent::Pause;
use hooks::registry::{State, Status};
use hosts::quota::{Viewer, Window};
use serde::Serialize;

use crate::install;
use crate::output::{self, bad, faint, good, notable};
use crate::overview::Overview;

/// tmux leaves standard input open, and never writes to it.
const INPUT_WAIT: Duration = Duration::from_millis(200);
/// From this share on, a quota stands out.
const NEARLY_SPENT: f64 = 80.0;

#[derive(Debug, Default, Serialize)]
pub(crate) struct Brief {
    pub guarded: bool,
    /// The hosts that would run no hook, if another would.
    #[serde(skip)]
    exposed: Vec<String>,
    paused_until: Option<Time>,
    sessions: usize,
    blocked: Vec<Status>,
    answered: Vec<Status>,
    /// How many items are open. Absent if the inbox cannot be read.
    waiting: Option<usize>,
    pub quota: Vec<Window>,
}

pub(super) fn run(home: &Home, json: bool) -> Result<()> {
    let viewer = viewer();
    let folder = viewer.as_ref().and_then(|viewer| viewer.folder.as_deref());
    let project = folder.map(Project::containing).or_else(|| Project::here().ok());
    let items = ledger::inbox::peek(home);
    let is_readable = items.is_ok();
    let overview = Overview::new(home, items.unwrap_or_default());
    let mut brief = Brief::new(home, &overview, project.as_ref(), viewer.as_ref())?;
    brief.waiting.take_if(|_| !is_readable);
    output::show(json, &brief, |brief| say!("harness: {}", brief.line()));
    Ok(())
}

fn viewer() -> Option<Viewer> {
    if io::stdin().is_terminal() {
        return None;
    }
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(Viewer::read(io::stdin().lock())));
    receiver.recv_timeout(INPUT_WAIT).ok()?
}

impl Brief {
    /// For one `viewer`, "guarded" is about its own session. Otherwise it is about every host that the person has.
    pub fn new(
        home: &Home,
        overview: &Overview,
        project: Option<&Project>,
        viewer: Option<&Viewer>,
    ) -> Result<Self> {
        let mut setups = install::setups(viewer.map(|viewer| viewer.host), home)?;
        setups.retain(|setup| setup.is_present());
        let root = project.map(|project| &*project.root);
        let exposed: Vec<_> =
            setups.iter().filter(|it| !it.guards(root)).map(|it| it.host.to_string()).collect();
        let session = viewer.map_or("", |viewer| &viewer.session);
        let holds = |pause: &Pause| project.is_some_and(|project| pause.holds_for(home, project, session));
        let paused_until = Pause::running(home).into_iter().filter(holds).map(|pause| pause.until).max();
        Ok(Self {
            guarded: !setups.is_empty() && exposed.is_empty() && paused_until.is_none(),
            exposed: if exposed.len() < setups.len() { exposed } else { Vec::new() },
            paused_until,
            sessions: overview.sessions.len(),
            blocked: overview.that_are(State::Blocked).cloned().collect(),
            answered: overview.that_are(State::Answered).cloned().collect(),
            waiting: Some(overview.items.len()),
            quota: overview.quota(home, viewer),
        })
    }

    pub fn line(&self) -> String {
        let guard = match self.paused_until {
            Some(until) => notable(format!("paused until {}", output::clock(until, "%R"))),
            None if self.guarded => good("guarded"),
            None => bad(format!("{} not guarded", self.exposed.join(" and ")).trim_start()),
        };
        let (blocked, answered) = (tally(&self.blocked).map(bad), tally(&self.answered).map(notable));
        let waiting = match self.waiting {
            Some(0) => None,
            Some(open) => Some(notable(format!("{open} waiting"))),
            None => Some(bad("inbox unreadable")),
        };
        let parts: Vec<_> =
            [Some(guard), blocked, answered, waiting, quota(&self.quota)].into_iter().flatten().collect();
        parts.join(&faint(" · "))
    }
}

/// "2 blocked in api, shop", for `sessions` that are in one state.
fn tally(sessions: &[Status]) -> Option<String> {
    let state = sessions.first()?.state;
    let projects: BTreeSet<_> = sessions.iter().map(|session| inert(&session.project)).collect();
    Some(format!("{} {state} in {}", sessions.len(), some_of(projects.into_iter(), 3)))
}

/// "claude 5h 14% 7d 3% · codex 5h 70%".
pub(super) fn quota(windows: &[Window]) -> Option<String> {
    let used = |Window { minutes, used_percent, .. }: &Window| {
        let used = format!("{} {used_percent:.0}%", output::short_time(minutes.saturating_mul(60)));
        if *used_percent >= NEARLY_SPENT { notable(used) } else { used }
    };
    let of_host =
        |own: &[Window]| format!("{} {}", own[0].host, own.iter().map(used).collect::<Vec<_>>().join(" "));
    let hosts: Vec<_> = windows.chunk_by(|a, b| a.host == b.host).map(of_host).collect();
    (!hosts.is_empty()).then(|| hosts.join(&faint(" · ")))
}

/// A name with nothing in it that tmux or a shell's prompt would expand.
fn inert(name: &str) -> String {
    name.chars().take(24).map(|c| if c.is_alphanumeric() || "-. ".contains(c) { c } else { '_' }).collect()
}
