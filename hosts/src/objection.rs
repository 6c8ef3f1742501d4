//! Some hosts hand a hook's objection to a stop back as a prompt. Nobody typed it, so it must ask for nothing.

use std::path::{Path, PathBuf};

use base::event::{Decision, Moment};
use base::layout::Starter;
use base::text::digest;
use base::{Home, OrLog, Reply, Session, Time};
use chrono::TimeDelta;

use crate::settings::handlers::handlers;
use crate::setup::hook_of;
use crate::{Request, settings};

/// The mark of the last stop: its transcript, and on a second line what stands for our own objection.
const STOP: &str = "stop";
/// Where nothing shows who wrote a prompt, another hook may have if it comes this soon after a stop.
const AT_ONCE: TimeDelta = TimeDelta::seconds(5);

/// The latest end of a turn in a session.
pub(crate) struct LastStop<'a> {
    pub at: Time,
    pub session: &'a str,
    pub transcript: PathBuf,
    pub starter: fn() -> Option<Starter>,
}

impl Request {
    pub(crate) fn note_stop(&self, home: &Home, reply: &Reply) {
        let ours = match &reply.decision {
            Some(Decision::Block(reason)) => digest(reason.lines().next().unwrap_or_default()),
            _ => String::new(),
        };
        let transcript = self.event.transcript.as_deref().unwrap_or(Path::new(""));
        self.memo(home).put(STOP, &format!("{}\n{ours}", transcript.display())).or_log();
    }

    /// A session that is taken up again starts with the user's words.
    pub(crate) fn forget_stop(&self, home: &Home) {
        self.memo(home).take(STOP);
    }

    /// Whether the prompt is an objection, and so of the same turn. One that may be is marked as not the user's.
    pub(crate) fn is_objection(&mut self, home: &Home, starter: fn() -> Option<Starter>) -> bool {
        let memo = self.memo(home);
        let (Moment::Prompt(prompt), Some(mark), Some(at)) =
            (&self.event.moment, memo.get(STOP), memo.time(STOP))
        else {
            return false;
        };
        let (transcript, ours) = mark.rsplit_once('\n').unwrap_or_default();
        if prompt.text.lines().any(|line| digest(line) == ours) {
            return true;
        }
        let stop =
            LastStop { at: at.into(), session: &self.event.session, transcript: transcript.into(), starter };
        let is_known = adapter!(self.host, hands_back(&prompt.text, &stop));
        if is_known.is_none()
            && self.event.at - stop.at < AT_ONCE
            && self.has_other_stop_hook(home)
            && let Moment::Prompt(prompt) = &mut self.event.moment
        {
            prompt.generated = true;
        }
        is_known == Some(true)
    }

    fn has_other_stop_hook(&self, home: &Home) -> bool {
        let root = Session::new(home, &self.event.session).root().unwrap_or_else(|| self.event.cwd.clone());
        [&self.host].into_iter().chain(self.host.spec().also_runs).any(|host| {
            let files = host.settings_for(home.user(), [&*root]).into_iter();
            let mut wired = files.filter_map(|file| settings::read(&file).ok()).flat_map(|it| handlers(&it));
            wired.any(|handler| handler.event == host.spec().spells("Stop") && hook_of(&handler).is_none())
        })
    }
}
