//! `harness-context`: keeps track of sessions and prompts, and says what a session should know.

use anyhow::Result;
use base::Reply;
use base::event::{Moment, Prompt};
use ledger::{Entry, PromptRecord, SessionRecord};

use crate::{Hook, crashes};

pub fn handle(hook: &Hook) -> Result<Reply> {
    let event = hook.event;
    // A broken database must not cost the session its context. The next write reports it.
    crate::record::follow(hook).ok();
    match &event.moment {
        Moment::SessionStart(_) => return Ok(start(hook)),
        Moment::Prompt(prompt) => record_prompt(hook, prompt)?,
        Moment::SessionEnd => {
            ledger::append(hook.home, &Entry::SessionEnd { session: event.session.clone(), at: event.at })?;
        }
        _ => {}
    }
    Ok(Reply::default())
}

fn start(hook: &Hook) -> Reply {
    let project = hook.project();
    let session = SessionRecord {
        id: hook.event.session.clone(),
        host: hook.host.name().to_owned(),
        project: project.id(),
        root: project.root.clone(),
        started: hook.event.at,
        ended: None,
    };
    // A broken database is one of the things to report, so it must not end the hook.
    if let Err(error) = ledger::append(hook.home, &Entry::SessionStart(session)) {
        crashes::note(hook.home, "context", &format!("{error:#}"));
    }
    Reply { notices: crashes::report(hook.home).into_iter().collect(), ..Reply::default() }
}

fn record_prompt(hook: &Hook, prompt: &Prompt) -> Result<()> {
    let event = hook.event;
    let own = !prompt.generated && event.agent.is_none();
    ledger::append(hook.home, &Entry::Prompt(PromptRecord::new(&event.session, event.at, &prompt.text, own)))
}
