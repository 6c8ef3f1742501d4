//! `harness sessions`: who is working, and who is waiting for you.

use std::collections::HashMap;
use std::process::ExitCode;

use anyhow::{Result, bail};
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

pub fn run(home: &Home, args: &Args) -> Result<ExitCode> {
    let sessions = registry::statuses(home);
    if args.json {
        output::json(&sessions)?;
    } else if sessions.is_empty() {
        output::line("No session is live.")?;
    } else {
        sessions.iter().try_for_each(|session| output::line(describe(session)))?;
    }
    Ok(ExitCode::SUCCESS)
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
    match (ids.pop(), ids.len()) {
        (Some(id), 0) => Ok(id),
        (Some(_), more) => {
            bail!("{} sessions start with `{}`: give more of the id", more + 1, one_line(start, 40))
        }
        (None, _) => {
            bail!("no session has the id `{}`; `harness sessions` lists the live ones", one_line(start, 40))
        }
    }
}

fn describe(session: &Status) -> String {
    let state = format!("{:8}", session.state.word());
    let state = if session.state.needs_person() { output::bad(state) } else { state };
    let branch = session.branch.as_ref().map(|branch| format!(" on {}", one_line(branch, 60)));
    let terminal = session.terminal.as_ref().map(|it| format!("{}  ", one_line(&it.to_string(), 60)));
    let mut lines = vec![format!(
        "{state} {:6}  {}{}  {}",
        session.host,
        output::strong(one_line(&session.project, 40)),
        branch.unwrap_or_default(),
        output::faint(format!(
            "{}{}  {}",
            terminal.unwrap_or_default(),
            ago(session.last_activity),
            one_line(&session.id, 40)
        )),
    )];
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
