//! `harness sessions`: who is working, and who is waiting for you.

use std::collections::HashMap;

use anyhow::{Context, Result, ensure};
use base::text::{ago, one_line};
use base::{Home, OrLog, Session, stored};
use hooks::registry::{self, State, Status};
use hosts::Host;
use ledger::Ledger;

use crate::output;

const WIDTH: usize = 110;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Print a JSON array
    #[arg(long)]
    json: bool,
}

pub fn run(home: &Home, args: &Args) {
    output::list(args.json, &registry::statuses(home), "No session is live.", describe);
}

/// The host of each session on record, by its id. It is empty for a person who uses only one.
pub(crate) fn hosts(home: &Home) -> HashMap<String, Host> {
    let stored = Ledger::exists(home).then(|| Ledger::open(home)?.session_hosts()).and_then(OrLog::or_log);
    let hosts = stored.into_iter().flatten().filter_map(|(id, host)| Some((id, host.parse().ok()?)));
    let hosts: HashMap<_, Host> = hosts.collect();
    let one = hosts.values().next();
    if hosts.values().all(|host| Some(host) == one) { HashMap::new() } else { hosts }
}

/// The session whose id is `start`, or starts so.
pub(crate) fn find(home: &Home, start: &str) -> Result<String> {
    if Session::new(home, start).started().is_some() {
        return Ok(start.to_owned());
    }
    let (mut ids, wanted) = (stored::SESSIONS.marks(home).names(), start.trim().to_lowercase());
    ids.retain(|id| !wanted.is_empty() && id.to_lowercase().starts_with(&wanted));
    let (start, count) = (one_line(start, 40), ids.len());
    ensure!(count < 2, "{count} sessions start with `{start}`: give more of the id");
    ids.pop()
        .with_context(|| format!("no session has the id `{start}`; `harness sessions` lists the live ones"))
}

fn describe(session: &Status) -> String {
    let state = format!("{:8}", session.state);
    let state = if session.state.needs_person() { output::bad(state) } else { state };
    let project = output::strong(one_line(&session.project, 40));
    let branch = session.branch.as_ref().map(|it| format!(" on {}", one_line(it, 60))).unwrap_or_default();
    let terminal = session.terminal.as_ref().map(|terminal| one_line(&terminal.to_string(), 60));
    let details = terminal.into_iter().chain([ago(session.last_activity), one_line(&session.id, 40)]);
    let details = output::faint(details.collect::<Vec<_>>().join("  "));
    let mut lines = vec![format!("{state} {:6}  {project}{branch}  {details}", session.host)];
    lines.extend(session.focus.iter().map(|focus| one_line(focus, WIDTH)));
    if let Some(stop) = &session.stop {
        lines.push(format!("Stopped: {}", one_line(&stop.call, WIDTH)));
        lines.push(one_line(&stop.reason, 2 * WIDTH));
        lines.push(match stop.at_prompt {
            true => "It asks at its own prompt: answer in that terminal.".to_owned(),
            false => format!("To let it through: harness allow {}", stop.code),
        });
    } else if let Some(id) = &session.blocker {
        lines.push(format!("It has a question: harness inbox {id}"));
    } else if session.state == State::Answered {
        lines.push("It has your answer. Go to its terminal, and tell it to go on.".to_owned());
    }
    lines.join(&format!("\n{:9}", ""))
}
