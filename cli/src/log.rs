//! `harness log`: what the agents did, and each time that a hook spoke up.

use std::collections::HashMap;
use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};
use base::text::one_line;
use base::{Home, Outcome, Project, Receipt, Time};
use checkpoints::record::{self, Among, Recorded};
use chrono::{TimeDelta, Utc};
use ledger::{Excerpt, Incident, IncidentKind, Ledger, Logged};
use serde::Serialize;

use crate::undo::{ChangedFile, summary};
use crate::{output, sessions};

/// How many calls, and how many incidents, the default view shows.
const LATELY: u32 = 15;
const WIDTH: usize = 100;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Everything on record, from every session of every project
    #[arg(long)]
    all: bool,
    /// Everything of one session, in whichever project; the start of its id will do
    #[arg(long, value_name = "ID")]
    session: Option<String>,
    /// Everything since a date (2027-03-01) or within a time (12h, 30d)
    #[arg(long, value_name = "WHEN", value_parser = crate::replay::since)]
    since: Option<Time>,
    /// Print a JSON array
    #[arg(long)]
    json: bool,
}

pub fn run(home: &Home, args: &Args) -> Result<()> {
    let project = Project::here()?;
    let session = args.session.as_ref().map(|start| sessions::find(home, start)).transpose()?;
    // Routines run in the harness home, where no agent works. What they want is the day, in every project.
    let is_home = project.root.starts_with(home.root());
    let since =
        args.since.or((is_home && !args.all && session.is_none()).then(|| Utc::now() - TimeDelta::days(1)));
    let here = Some(&project).filter(|_| !args.all && !is_home && session.is_none());
    let span = Excerpt { project: here, session: session.as_deref(), since };
    let is_narrowed = session.is_some() || since.is_some();
    let recorded = record::read(home, here.map_or(Among::All, |project| Among::Project(&project.root)));
    let key = |call: &Recorded| (call.label.session.clone(), call.label.call.clone());
    let recorded = recorded.into_iter().map(|call| (key(&call), call)).collect();
    let out = BufWriter::new(Box::new(anstream::stdout()) as Box<dyn Write>);
    let mut page = LogWriter { out, json: args.json, empty: true, recorded, hosts: sessions::hosts(home) };
    // A crash is kept in a file until the next session starts, since the database may be its cause.
    let is_wanted = |crash: &Incident| session.is_none() && Some(crash.at) >= since;
    let mut crashes = hooks::crashes::waiting(home).into_iter().filter(is_wanted).peekable();
    let mut add = |logged: Logged| {
        while let Some(crash) = crashes.next_if(|crash| crash.at <= logged.at()) {
            page.add(&Logged::Incident(crash))?;
        }
        Ok(page.add(&logged)?)
    };
    if Ledger::exists(home) {
        let ledger = Ledger::open(home).context("the log is unreadable")?;
        if args.all || is_narrowed {
            ledger.timeline(span, add)?;
        } else {
            ledger.lately(&project, LATELY)?.into_iter().try_for_each(&mut add)?;
        }
    }
    crashes.try_for_each(|crash| page.add(&Logged::Incident(crash)))?;
    page.finish(if is_narrowed {
        "Nothing on record matches that."
    } else if args.all {
        "Nothing is on record yet. Calls appear here once an agent works with the hooks installed."
    } else {
        "Nothing is on record for this project yet. `harness log --all` shows every project."
    })?;
    Ok(())
}

/// The listing, written as it is read.
struct LogWriter {
    out: BufWriter<Box<dyn Write>>,
    json: bool,
    empty: bool,
    /// The calls that changed files, by session and call.
    recorded: HashMap<(String, String), Recorded>,
    hosts: HashMap<String, hosts::Host>,
}

impl LogWriter {
    fn add(&mut self, logged: &Logged) -> io::Result<()> {
        let first = std::mem::take(&mut self.empty);
        let recorded = match logged {
            Logged::Call(receipt) => self.recorded.get(&(receipt.session.clone(), receipt.call.clone())),
            Logged::Incident(_) => None,
        };
        let changes = ChangedFile::all(recorded.map(Recorded::files).unwrap_or_default());
        let undo = recorded.filter(|_| !changes.is_empty()).map(|call| call.label.id.as_str());
        if self.json {
            let row = output::escape_controls(&serde_json::to_string(&LogRow::of(logged, changes, undo))?);
            return write!(self.out, "{}\n  {row}", if first { "[" } else { "," });
        }
        let time = output::faint(output::clock(logged.at(), "%b %e %H:%M:%S"));
        let host = |session| {
            self.hosts.get(session).map(|host| output::faint(format!("  ({host})"))).unwrap_or_default()
        };
        match logged {
            Logged::Call(receipt) => {
                writeln!(self.out, "{time}  {}{}", call_line(receipt), host(&receipt.session))?;
                let what = summary(&changes, |path| {
                    path.strip_prefix(&receipt.cwd).unwrap_or(path).display().to_string()
                });
                undo.map_or(Ok(()), |id| {
                    writeln!(self.out, "{:28}{}", "", output::faint(format!("{what}  (undo {id})")))
                })
            }
            Logged::Incident(incident) => {
                writeln!(self.out, "{time}  {}", incident_lines(incident, &host(&incident.session)))
            }
        }
    }

    fn finish(mut self, if_empty: &str) -> io::Result<()> {
        match (self.json, self.empty) {
            (true, true) => writeln!(self.out, "[]")?,
            (true, false) => writeln!(self.out, "\n]")?,
            (false, true) => writeln!(self.out, "{if_empty}")?,
            (false, false) => {}
        }
        self.out.flush()
    }
}

fn call_line(receipt: &Receipt) -> String {
    let status = match (receipt.outcome, receipt.exit) {
        (Outcome::Succeeded, _) => output::good(column("ok")),
        (Outcome::Failed, Some(exit)) => output::bad(column(&format!("exit {exit}"))),
        (Outcome::Failed, None) => output::bad(column("failed")),
        (Outcome::Unknown, _) => output::notable(column("unknown")),
    };
    let call = receipt.command.clone().unwrap_or_else(|| {
        let subject = receipt.subject.as_deref().unwrap_or_default();
        format!("{} {}", receipt.tool, subject.replace(&format!("{}/", receipt.cwd.display()), ""))
    });
    let by = if receipt.agent.is_some() { output::faint("  (subagent)") } else { String::new() };
    format!("{status}  {}{by}", one_line(&call, WIDTH))
}

fn incident_lines(incident: &Incident, host: &str) -> String {
    let status = match incident.kind {
        IncidentKind::Stopped => output::bad(column("stopped")),
        IncidentKind::Allowed => output::notable(column("allowed")),
        IncidentKind::SentBack => output::bad(column("sent back")),
        IncidentKind::Unproven => output::notable(column("unproven")),
        IncidentKind::Crashed => output::bad(column("crashed")),
        IncidentKind::Secret => output::notable(column("secret")),
    };
    let subject =
        one_line(format!("{} [{}]", one_line(&incident.subject, WIDTH), incident.rule).trim(), 2 * WIDTH);
    format!("{status}  {subject}{host}\n{:28}{}", "", output::faint(one_line(&incident.detail, 2 * WIDTH)))
}

fn column(status: &str) -> String {
    format!("{status:9}")
}

/// One entry of the JSON listing.
#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum LogRow<'a> {
    Call {
        at: Time,
        session: &'a str,
        agent: Option<&'a str>,
        call: &'a str,
        tool: &'a str,
        cwd: std::borrow::Cow<'a, str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        command: Option<&'a str>,
        #[serde(skip_serializing_if = "Option::is_none")]
        path: Option<&'a str>,
        outcome: Outcome,
        exit: Option<i32>,
        output: &'a str,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        changes: Vec<ChangedFile>,
        #[serde(skip_serializing_if = "Option::is_none")]
        undo: Option<&'a str>,
    },
    #[serde(untagged)]
    Incident(&'a Incident),
}

impl<'a> LogRow<'a> {
    fn of(logged: &'a Logged, changes: Vec<ChangedFile>, undo: Option<&'a str>) -> Self {
        match logged {
            Logged::Incident(incident) => Self::Incident(incident),
            Logged::Call(receipt) => Self::Call {
                at: receipt.at,
                session: &receipt.session,
                agent: receipt.agent.as_deref(),
                call: &receipt.call,
                tool: &receipt.tool,
                cwd: receipt.cwd.to_string_lossy(),
                command: receipt.command.as_deref(),
                path: receipt.subject.as_deref(),
                outcome: receipt.outcome,
                exit: receipt.exit,
                output: &receipt.output,
                changes,
                undo,
            },
        }
    }
}
