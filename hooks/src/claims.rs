//! Holding the claims in any text against the history of a hook's session.

use std::collections::BTreeSet;
use std::path::Path;
use std::time::Duration;

use anyhow::Result;
use auditor::claims::{self, Assessment, History};
use base::OrLog;
use base::event::Start;
use base::fact::{Fact, Finding, Topic};
use disk::{Deadline, Disk};
use ledger::{Entry, Ledger};

use crate::{Hook, operations, record};

/// How long transcripts are read for. After that, the claims that needed them pass.
const PATIENCE: Duration = Duration::from_secs(2);

/// Marks a session that may have had turns with no hooks, until its transcript has been read.
const RESUMED: &str = "resumed";

pub(crate) fn note_start(hook: &Hook, start: Start) {
    if start == Start::Resume {
        hook.session.marks().touch(RESUMED).or_log();
    }
}

/// Holds the claims in `text` against what the session has done.
pub(crate) fn check(hook: &Hook, text: &str) -> Result<Assessment> {
    let mut assessment = by_receipts(hook, text)?;
    for claim in operations::unbacked(hook, text) {
        if assessment.unproven.iter().all(|told| told.quote != claim.quote) {
            assessment.unproven.push(claim);
        }
    }
    Ok(assessment)
}

/// Older changes, the prompts and then the transcript are read only for a claim that the latest receipts leave unproven.
fn by_receipts(hook: &Hook, text: &str) -> Result<Assessment> {
    let claims = claims::claims(text, &hook.config().claims);
    if claims.is_empty() {
        return Ok(Assessment::default());
    }
    let session = &hook.event.session;
    let ledger = Ledger::of_session(hook.home, session)?;
    let mut history =
        History::partial(&hook.project().root, ledger.facts(session, &claims::topics(&claims))?);
    history.speaker.clone_from(&hook.event.agent);
    let judge = |history: &mut History| {
        history.extend(operations::corrections(hook, history.facts()));
        claims::judge(&claims, history)
    };
    let mut assessment = judge(&mut history);
    if !assessment.unproven.is_empty() || assessment.excused {
        if claims.iter().any(|claim| claim.topic == Topic::Change) {
            history.extend(ledger.facts(session, &[(Topic::Change, History::depth(Topic::Change))])?);
        }
        let open = unfinished(&history);
        let mut ended = hook.host.late_results(hook.event, &open);
        ended.extend(hook.host.ended_tasks(&hook.session, hook.event, &open));
        history.extend(record::finish(hook, &ledger, &ended)?);
        let prompts = ledger.latest_prompts(session, History::PROMPTS)?;
        prompts.iter().for_each(|prompt| history.hear(prompt.at, &prompt.text));
        assessment = judge(&mut history);
    }
    let was_resumed = || hook.session.marks().take(RESUMED).is_some();
    if (assessment.excused || (!assessment.unproven.is_empty() && was_resumed()))
        && let Some(mut facts) = hook.event.transcript.as_deref().and_then(|path| retold(hook, path))
    {
        // Where a call has a receipt, more is known of its changes than a transcript can tell.
        let missed = ledger.unrecorded(session, facts.iter().map(|fact| fact.call.clone()).collect())?;
        facts.retain(|fact| {
            !matches!(fact.topic, Topic::Change | Topic::Unwatched) || missed.contains(&fact.call)
        });
        // Stored, so that the next audit need not read it all again.
        ledger::append(hook.home, &Entry::Facts { session: session.clone(), facts: facts.clone() })?;
        history.extend(facts);
        assessment = judge(&mut history);
    }
    Ok(assessment)
}

fn unfinished(history: &History) -> Vec<String> {
    let open = history.facts().filter(|fact| fact.finding == Finding::Unfinished && fact.topic != Topic::Log);
    Vec::from_iter(open.map(|fact| fact.call.clone()).collect::<BTreeSet<_>>())
}

/// The facts in the transcript at `path` and in those of its subagents, if they can be read in time.
fn retold(hook: &Hook, path: &Path) -> Option<Vec<Fact>> {
    let deadline = Deadline::after(PATIENCE);
    let mut history = History::partial(&hook.project().root, Vec::new());
    for file in [path.to_owned()].into_iter().chain(hook.host.subagent_transcripts(path)) {
        for event in hook.host.transcript(&file).or_log()? {
            deadline.check().ok()?;
            history.observe(&event, hook.config(), &Disk::default());
        }
    }
    Some(history.facts().cloned().collect())
}
