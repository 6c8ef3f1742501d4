//! The hooks' share in looking after the store: they watch it during a turn, and set housekeeping off.

use std::os::unix::process::CommandExt;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use base::event::{Moment, TurnEnd};
use base::{Home, Reply, Session, text};
use ledger::Ledger;
use memory::{Store, note, watch};

use crate::{Hook, crashes};

/// The mark of a turn that is being watched. It holds the turn's id.
const WATCHING: &str = "watching";
/// A session that never said goodbye and has been quiet this long is taken to have crashed.
const QUIET: Duration = Duration::from_secs(3_600);

/// Does what this moment calls for. A fault here must not cost the reply.
pub(crate) fn attend(hook: &Hook, reply: &mut Reply) {
    // A probe or a replay writes to a scratch folder, and must leave the real store alone.
    if hook.event.agent.is_none()
        && hook.home.data().starts_with(hook.home.root())
        && let Err(error) = act(hook, reply)
    {
        crashes::note(hook.home, "context", &format!("{error:#}"));
    }
}

fn act(hook: &Hook, reply: &mut Reply) -> Result<()> {
    let (marks, open) = (hook.session.marks(), hook.home.marks("open-sessions"));
    let turn = hook.event.turn.as_deref().unwrap_or_default();
    match &hook.event.moment {
        Moment::SessionStart(_) => {
            Store::open(hook.home)?;
            open.put(&hook.event.session, &hook.event.session)?;
            if is_due(hook.home) && forget_crashed(hook.home) {
                start_housekeeping(hook.home)?;
            }
        }
        Moment::Prompt(prompt) => {
            // A prompt in the middle of a turn must not wave through what the turn has done so far.
            let goes_on = marks
                .get(WATCHING)
                .is_some_and(|watched| prompt.generated || !turn.is_empty() && watched == turn);
            if !goes_on {
                watch::begin(&Store::open(hook.home)?, &hook.session)?;
                marks.put(WATCHING, turn)?;
            }
        }
        Moment::TurnEnd(TurnEnd { again: true, .. }) => report_changes(hook, reply)?,
        Moment::TurnEnd(_) | Moment::Interrupt if marks.take(WATCHING).is_some() => {
            report_changes(hook, reply)?
        }
        Moment::SessionEnd => {
            open.take(&hook.event.session);
            if is_due(hook.home) {
                start_housekeeping(hook.home)?;
            }
        }
        _ => {}
    }
    Ok(())
}

fn report_changes(hook: &Hook, reply: &mut Reply) -> Result<()> {
    for mut finding in watch::findings(&Store::at(hook.home), &hook.session)? {
        finding.session = Some(hook.event.session.clone());
        let raised = Ledger::open(hook.home)?.raise(&finding)?;
        let (id, title) = (&raised.item().id, text::one_line(&finding.content.title, 300));
        // An interrupt takes no reply.
        if raised.item().is_open() && hook.event.moment != Moment::Interrupt {
            reply.notices.push(format!("harness: {title}. To see it or roll it back: harness inbox {id}"));
        }
    }
    Ok(())
}

/// Drops the sessions that seem to have crashed, and says whether there were any.
fn forget_crashed(home: &Home) -> bool {
    let open = home.marks("open-sessions");
    let is_quiet = |name: &String| {
        let active = open.get(name).and_then(|id| Session::new(home, &id).last_active());
        active.max(open.time(name)).is_some_and(|at| at.elapsed().is_ok_and(|quiet| quiet > QUIET))
    };
    open.names().into_iter().filter(is_quiet).filter_map(|name| open.take(&name)).count() > 0
}

/// When housekeeping last began.
pub fn last_housekeeping(home: &Home) -> Option<SystemTime> {
    home.marks("housekeeping").time("began")
}

/// Whether housekeeping has yet to run today.
pub fn is_due(home: &Home) -> bool {
    last_housekeeping(home).is_none_or(|at| note::day(at.into()) != note::today())
}

/// In a process group of its own and with no pipe of the host's, so that the host neither waits for it nor kills it.
fn start_housekeeping(home: &Home) -> Result<()> {
    let mut command = Command::new(std::env::current_exe()?.with_file_name("harness"));
    command
        .args(["housekeeping", "--if-due"])
        .env("HARNESS_HOME", home.root())
        .current_dir("/")
        .process_group(0);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
    Ok(())
}
