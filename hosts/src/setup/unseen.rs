//! The check that covers every reason why a host runs no hook: its transcripts show calls that no hook saw.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use base::event::Moment;
use base::stored::WIRED;
use base::text::{count, one_line};
use base::{Event, Home, Outcome, Session, Time};
use chrono::{TimeDelta, Utc};

use super::{Fault, Setup};
use crate::Host;

/// How long an unguarded session counts.
const MEMORY: TimeDelta = TimeDelta::days(7);
/// A host may write a call down this long after its hooks have run.
const LAG: TimeDelta = TimeDelta::seconds(30);

fn modified(path: &Path) -> Option<Time> {
    fs::metadata(path).and_then(|file| file.modified()).ok().map(Into::into)
}

impl Host {
    /// Has [`Setup::unseen_sessions`] pass over every session so far.
    pub fn expect_hooks_from_now(self, home: &Home) -> io::Result<()> {
        WIRED.marks(home).touch(self.name())
    }
}

impl Setup {
    /// A fault if, in any folder, the latest session since the install made calls that no hook saw.
    pub fn unseen_sessions(&self) -> Option<Fault> {
        let wired = WIRED.marks(&self.home).time(self.host.name()).map(Time::from);
        // The plugin is enabled by an edit to the settings, and leaves no mark.
        let since = wired.or_else(|| modified(&self.hooks_file()))?.max(Utc::now() - MEMORY);
        let dated = |file: PathBuf| Some((modified(&file).filter(|written| *written > since)?, file));
        let mut transcripts: Vec<_> =
            self.host.transcripts_in(&self.folder).into_iter().filter_map(dated).collect();
        transcripts.sort_by_key(|(written, _)| Reverse(*written));

        let (mut settled, mut unseen) = (HashSet::new(), Vec::new());
        for (written, file) in transcripts {
            let Ok(mut events) = self.host.transcript(&file) else { continue };
            let is_news =
                |first: &Event| first.agent.is_none() && first.at > since && !settled.contains(&first.cwd);
            let Some(first) = events.next().filter(is_news) else { continue };
            let is_unseen = match last_sign(&Session::new(&self.home, &first.session)) {
                Some(seen) => written > seen + LAG && worked_after(events, seen + LAG),
                None if events.any(|event| matches!(event.moment, Moment::BeforeCall(_))) => true,
                None => continue,
            };
            settled.insert(first.cwd.clone());
            unseen.extend(is_unseen.then_some(first));
        }
        let latest = unseen.first()?;
        Some(Fault::new(
            format!(
                "{} made tool calls that no hook saw, in {}. The latest was session {} in {}.",
                self.host,
                count(unseen.len(), "folder"),
                one_line(&latest.session, 40),
                one_line(&self.shown(&latest.cwd), 200),
            ),
            "Look for an administrator's policy, hooks or a folder that the host does not trust, or a flag such as \
             `--bare`. A guarded session in that folder clears this, and so does `harness doctor --fix`.",
        ))
    }
}

/// When a hook last left a mark in the session.
fn last_sign(session: &Session) -> Option<Time> {
    modified(session.marks().folder()).max(session.last_active().map(Time::from))
}

/// Whether a call succeeded in a turn after `time`. Even in a guarded session no hook may hear of one that fails or is
/// refused, or of one that was left running and ends between turns.
fn worked_after(mut events: impl Iterator<Item = Event>, time: Time) -> bool {
    let mut is_idle = false;
    events.any(|event| match event.moment {
        Moment::AfterCall(_, end) => !is_idle && event.at > time && end.outcome == Outcome::Succeeded,
        Moment::Prompt(_) | Moment::TurnEnd(_) | Moment::Interrupt { .. } => {
            is_idle = !matches!(event.moment, Moment::Prompt(_));
            false
        }
        _ => false,
    })
}
