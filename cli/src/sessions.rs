//! `harness sessions`: who is working, and who is waiting for you.

use std::process::ExitCode;

use anyhow::Result;
use base::Home;
use base::text::{ago, one_line};
use hooks::registry::{self, Status};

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

fn describe(session: &Status) -> String {
    let state = format!("{:7}", session.state);
    let state = if session.stop.is_some() { output::bad(state) } else { state };
    let branch = session.branch.as_ref().map(|branch| format!(" on {}", one_line(branch, 60)));
    let mut lines = vec![format!(
        "{state}  {:6}  {}{}  {}",
        session.host,
        output::strong(one_line(&session.project, 40)),
        branch.unwrap_or_default(),
        output::faint(format!("{}  {}", ago(session.last_activity), one_line(&session.id, 40))),
    )];
    lines.extend(session.focus.iter().map(|focus| one_line(focus, WIDTH)));
    if let Some(stop) = &session.stop {
        lines.push(format!("Stopped: {}", one_line(&stop.call, WIDTH)));
        lines.push(one_line(&stop.reason, 2 * WIDTH));
        lines.push(format!("To let it through: harness allow {}", stop.code));
    }
    lines.join(&format!("\n{:9}", ""))
}
