//! One receipt for each call, with the facts that it shows.

use anyhow::Result;
use auditor::claims::{self, FileRevision, Look, Witness};
use base::event::{Action, Call, Completion, Moment, Prompt};
use base::fact::{Fact, Finding, Topic};
use base::{Event, OrLog, Outcome, Receipt, Reply};
use checkpoints::record::Placed;
use checkpoints::{Blame, SeenChanges};
use disk::Disk;
use ledger::{Entry, Ledger};

use crate::Hook;

/// Marks a session in which a test has failed. Until then no change can hide a failure, so none is read.
const TESTS_FAILED: &str = "tests-failed";
/// The most files of one call whose tests are compared.
const MOST_READ: usize = 12;

/// Records the call that has just ended, and says so if it could not even run.
pub(crate) fn call(hook: &Hook) -> Result<Reply> {
    Ok(Reply::context(event(hook)?.iter().find_map(claims::failure_to_run)))
}

/// Records the background commands whose end a prompt announces.
pub(crate) fn announced(hook: &Hook, prompt: &Prompt) -> Result<()> {
    if !prompt.finished.is_empty() {
        finish(hook, &Ledger::of_session(hook.home, &hook.event.session)?, &prompt.finished)?;
    }
    Ok(())
}

/// Records what the hook's own event shows, and returns that.
pub(crate) fn event(hook: &Hook) -> Result<Vec<Fact>> {
    store(hook, hook.event)
}

/// Records the commands of this turn whose end the host told no hook of.
pub(crate) fn unreported(hook: &Hook) -> Result<()> {
    let ended = hook.host.unreported_calls(hook.event);
    if ended.is_empty() {
        return Ok(());
    }
    let id = |event: &Event| match &event.moment {
        Moment::AfterCall(call, _) => call.id.clone(),
        _ => String::new(),
    };
    let missing = Ledger::of_session(hook.home, &hook.event.session)?
        .unrecorded(&hook.event.session, ended.iter().map(id).collect())?;
    ended
        .iter()
        .filter(|event| missing.contains(&id(event)))
        .try_for_each(|event| store(hook, event).map(drop))
}

/// Records how commands that were left running have ended, and returns what that shows.
pub(crate) fn finish(hook: &Hook, ledger: &Ledger, ended: &[(String, Completion)]) -> Result<Vec<Fact>> {
    let mut facts = Vec::new();
    for (id, completion) in ended {
        let started =
            ledger.receipt(&hook.event.session, id)?.filter(|receipt| receipt.outcome == Outcome::Unknown);
        let Some(Receipt { command: Some(command), tool, cwd, agent, .. }) = started else { continue };
        let call = Call { id: id.clone(), parent: None, tool, action: Action::Shell(command) };
        let moment = Moment::AfterCall(call, completion.clone());
        facts.extend(store(hook, &Event { moment, cwd, agent, ..hook.event.clone() })?);
    }
    Ok(facts)
}

/// Records that the turn has had its message, which settles what became of the tests that failed in it.
pub(crate) fn turn_end(hook: &Hook) -> Result<()> {
    if have_tests_failed(hook) { event(hook).map(drop) } else { Ok(()) }
}

/// Records what the calls that were left running have changed since the last look.
pub(crate) fn background_changes(hook: &Hook) -> Result<()> {
    let is_own = |seen: &&SeenChanges| matches!(&hook.event.moment, Moment::AfterCall(call, _) if call.id == seen.call);
    let others = hook.seen.get().into_iter().flatten().filter(|seen| !is_own(seen));
    let facts: Vec<_> =
        others.flat_map(|seen| claims::of_background(hook.event, &seen.call, &look(seen, false))).collect();
    if facts.is_empty() {
        return Ok(());
    }
    ledger::append(hook.home, &Entry::Facts { session: hook.event.session.clone(), facts })
}

fn store(hook: &Hook, event: &Event) -> Result<Vec<Fact>> {
    let (mut entries, disk) = (Vec::new(), Disk::default());
    let (mut effects, mut seen) = (None, None);
    if let Moment::AfterCall(call, completion) = &event.moment {
        entries.push(Entry::Receipt(Receipt::new(event, call, completion)));
        effects = (std::ptr::eq(event, hook.event) && matches!(call.action, Action::Shell(_)))
            .then(|| hook.effects_of(call));
        seen = hook.seen.get().into_iter().flatten().find(|seen| seen.call == call.id);
    }
    let look = seen.map(|seen| look(seen, have_tests_failed(hook)));
    let facts = claims::facts(event, hook.config(), Witness { effects, view: &disk, look: look.as_ref() });
    if facts
        .iter()
        .any(|fact| matches!(fact.topic, Topic::Tests | Topic::Log) && fact.finding == Finding::Failed)
    {
        hook.session.marks().touch(TESTS_FAILED).or_log();
    }
    if !facts.is_empty() {
        entries.push(Entry::Facts { session: event.session.clone(), facts: facts.clone() });
    }
    if !entries.is_empty() {
        ledger::append_all(hook.home, &entries)?;
    }
    Ok(facts)
}

fn have_tests_failed(hook: &Hook) -> bool {
    hook.session.marks().time(TESTS_FAILED).is_some()
}

/// What was `seen`, as the auditor takes it.
fn look(seen: &SeenChanges, reads_tests: bool) -> Look {
    let mut reads = 0..if reads_tests { MOST_READ } else { 0 };
    let revision = |placed: &Placed| FileRevision {
        path: placed.path.clone(),
        versions: Some(placed.identities()),
        texts: (claims::bears_on_tests(&placed.path) && reads.next().is_some())
            .then(|| placed.texts())
            .flatten(),
        is_doubtful: placed.change.blame != Blame::Sure,
    };
    let changes = seen
        .changes
        .iter()
        .map(revision)
        .filter(|it| it.versions.as_ref().is_some_and(|[old, new]| old != new));
    Look { changes: changes.collect(), watched: seen.watched.clone(), is_partial: seen.is_partial }
}
