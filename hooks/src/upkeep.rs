//! The hooks' share in looking after the store: they watch it during a turn, and set its chores off.

use std::ops::Range;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use base::event::{Prompt, TurnEnd};
use base::{Home, OrLog, Project, Reply, Session, stored, text};
use chrono::TimeDelta;
use ledger::Ledger;
use ledger::inbox::Draft;
use ledger::operations::Operation;
use memory::{Store, note, search, watch};

use crate::{Hook, registry};

/// The mark of a turn that is being watched. It holds the turn's id.
const WATCHING: &str = "watching";
/// An operation of this age whose outcome is unknown is looked into again, at most this often.
const PRESSING: Range<TimeDelta> = TimeDelta::minutes(1)..TimeDelta::days(1);
const RECHECK: Duration = Duration::from_mins(5);

pub(crate) fn at_start(hook: &Hook) {
    let home = hook.home;
    let has_crashed =
        || registry::has_crashed_since(home, last_housekeeping(home).map(Into::into).unwrap_or_default());
    attend(hook, || {
        Store::open(home)?;
        keep_house_if(hook, operations_are_due(home) || (is_due(home) && has_crashed()))
    });
}

/// Begins to watch the turn, and tells of what a broken one before it changed.
pub(crate) fn at_prompt(hook: &Hook, prompt: &Prompt) -> Reply {
    let (marks, turn) = (hook.session.marks(), hook.event.turn.as_deref().unwrap_or_default());
    let reply = attend(hook, || {
        // A prompt in the middle of a turn must not wave through what the turn has done so far.
        if marks.get(WATCHING).is_some_and(|watched| prompt.generated || !turn.is_empty() && watched == turn)
        {
            return Ok(Reply::default());
        }
        let missed = broken_turn(hook.home, &hook.session);
        watch::begin(&Store::open(hook.home)?, &hook.session)?;
        marks.put(WATCHING, turn)?;
        file(hook.home, &hook.event.session, missed).map(Reply::notices)
    });
    attend(hook, || sweep_for_search(hook.home, hook.project(), Duration::ZERO));
    reply
}

/// Tells of what the turn changed in the store.
pub(crate) fn at_turn_end(hook: &Hook, end: &TurnEnd) -> Reply {
    let notices = attend(hook, || close_turn(hook, end.again));
    attend(hook, || keep_house_if(hook, operations_are_due(hook.home)));
    Reply::notices(notices)
}

/// An interrupt takes no reply, so what the turn changed only goes to the inbox.
pub(crate) fn at_interrupt(hook: &Hook) {
    attend(hook, || close_turn(hook, false));
}

pub(crate) fn at_end(hook: &Hook) {
    attend(hook, || {
        let missed = broken_turn(hook.home, &hook.session);
        hook.session.marks().take(WATCHING);
        file(hook.home, &hook.event.session, missed)?;
        keep_house_if(hook, is_due(hook.home))
    });
}

/// Does `work` for the main agent alone. A probe or a replay writes to a scratch folder, and must leave the real store be.
fn attend<T: Default>(hook: &Hook, work: impl FnOnce() -> Result<T>) -> T {
    let home = hook.home;
    let applies =
        hook.event.agent.is_none() && home.newer().is_none() && home.data().starts_with(home.root());
    if applies { hook.carry_on(work()) } else { T::default() }
}

/// Files what the turn changed, if it is being watched or has gone on `again` since.
fn close_turn(hook: &Hook, again: bool) -> Result<Vec<String>> {
    if !again && hook.session.marks().take(WATCHING).is_none() {
        return Ok(Vec::new());
    }
    file(hook.home, &hook.event.session, watch::findings(&Store::at(hook.home), &hook.session)?)
}

/// The findings of the session's latest turn, if that is still being watched.
fn broken_turn(home: &Home, session: &Session) -> Vec<Draft> {
    let watched = session.marks().get(WATCHING);
    watched.map(|_| watch::findings_of_broken_turn(&Store::at(home), session)).unwrap_or_default()
}

/// Files what the sessions that have fallen silent changed in their last turn. Says how many findings are open.
pub fn close_out_crashed(home: &Home) -> Result<usize> {
    let open = |id: String| Ok(file(home, &id, broken_turn(home, &Session::new(home, &id)))?.len());
    registry::Member::silent(home).map(|member| open(member.id)).sum()
}

/// Files a session's findings, and returns a notice for each that is open.
fn file(home: &Home, session: &str, findings: Vec<Draft>) -> Result<Vec<String>> {
    let mut notices = Vec::new();
    for mut finding in findings {
        finding.session = Some(session.to_owned());
        let raised = Ledger::open(home)?.raise(&finding)?;
        let (id, title) = (&raised.item().id, text::one_line(&finding.content.title, 300));
        if raised.item().is_open() {
            notices.push(format!("harness: {title}. To see it or roll it back: harness inbox {id}"));
        }
    }
    Ok(notices)
}

fn keep_house_if(hook: &Hook, is_due: bool) -> Result<()> {
    if is_due { detach(hook.home, hook.project(), &["housekeeping", "--if-due"]) } else { Ok(()) }
}

/// An unknown outcome cannot wait for tomorrow's housekeeping.
fn operations_are_due(home: &Home) -> bool {
    let waits = |operation: &Operation| {
        let age = chrono::Utc::now() - operation.launch.at;
        operation.needs_the_person() && PRESSING.contains(&age)
    };
    Operation::open(home).iter().any(waits)
        && last_housekeeping(home).is_none_or(|at| at.elapsed().is_ok_and(|since| since > RECHECK))
}

/// When housekeeping last began.
pub fn last_housekeeping(home: &Home) -> Option<SystemTime> {
    stored::HOUSEKEEPING.marks(home).time("began")
}

/// Whether housekeeping has yet to run today, or is needed again.
pub fn is_due(home: &Home) -> bool {
    last_housekeeping(home).is_none_or(|at| note::day(at.into()) != note::today()) || operations_are_due(home)
}

/// Has a large store swept for notes that were edited in place, unless that was done `within` this time.
pub fn sweep_for_search(home: &Home, project: &Project, within: Duration) -> Result<()> {
    let is_recent = |at: SystemTime| at.elapsed().is_ok_and(|since| since < within);
    match search::last_large_sweep(&Store::at(home)) {
        Some(at) if !is_recent(at) => detach(home, project, &["memory", "index"]),
        _ => Ok(()),
    }
}

/// Has the checkpoints of these work trees finished, and room made in them.
pub(crate) fn finish_checkpoints(hook: &Hook, roots: &[PathBuf]) {
    // A probe's checkpoint is in a scratch folder.
    if !roots.is_empty() && hook.home.data().starts_with(hook.home.root()) {
        let options = roots.iter().filter_map(|root| root.to_str()).flat_map(|root| ["--checkpoint", root]);
        detach(hook.home, hook.project(), &["housekeeping"].into_iter().chain(options).collect::<Vec<_>>())
            .or_log();
    }
}

/// Starts `harness` in a process group of its own and with no pipe of the host's, so that the host neither waits for
/// it nor kills it.
pub(crate) fn detach(home: &Home, project: &Project, args: &[&str]) -> Result<()> {
    let mut command = Command::new(base::programs::harness()?);
    command.env("HARNESS_HOME", home.root()).env("PATH", std::env::join_paths(project.search_path())?);
    command.args(args).current_dir("/").process_group(0);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    Ok(())
}
