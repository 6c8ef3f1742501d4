//! A hook's standard input: who sent it, and what it says.

use std::path::PathBuf;

use anyhow::{Context, Result};
use base::event::Completion;
use base::text::among;
use base::{Event, Reply};

use crate::wire::{self, Payload};
use crate::{Host, json, other, reply};

/// A payload that a hook has a part in.
#[derive(Debug)]
pub struct Request {
    pub event: Event,
    /// Who is calling, which need not be the host that the hook was wired for.
    pub host: Host,
    pub wired_for: Host,
    /// What a caller that we do not know calls itself.
    pub stranger: Option<String>,
    /// The scratch folder that `harness doctor` wants this call's data written to.
    pub probe: Option<PathBuf>,
    /// The host's name for the event, which the reply must repeat.
    pub name: String,
    /// The message that it brings may not be the last of its turn, so the hook only says what it would do.
    pub is_draft: bool,
    pub(crate) task: Option<(String, Option<Completion>)>,
    /// Of the payload, if another host's wiring brought it.
    pub(crate) digest: String,
}

impl Host {
    /// Reads the standard input of a hook that was wired for this host. `None` is an event that means nothing to `harness`.
    pub fn parse(self, bytes: &[u8]) -> Result<Option<Request>> {
        let mut payload: Payload = json::decode(bytes).context("unreadable payload")?;
        let probe = payload.harness_probe.take();
        let host = if probe.is_some() { self } else { self.caller(&payload) };
        let stranger = (host == Self::Other).then(|| other::name(&payload).unwrap_or_default());
        if payload.hook_event_name.is_empty() {
            payload.hook_event_name =
                payload.camel_event_name.clone().context("the payload names no event")?;
        }
        let name = payload.hook_event_name.clone();
        payload.hook_event_name = host.spec().means(&name).to_owned();
        let task = adapter!(host, task(&payload));
        let digest = if host == self { String::new() } else { base::text::digest(bytes) };
        let is_draft = payload.harness_draft;
        let Some(event) = wire::event(host, payload)? else { return Ok(None) };
        Ok(Some(Request { event, host, wired_for: self, stranger, probe, name, is_draft, task, digest }))
    }

    /// Anyone may run Claude Code's wiring, or a copy of it.
    fn caller(self, payload: &Payload) -> Self {
        let may_run = |host: &Self| self == Self::default() || host.spec().also_runs.contains(&self);
        Self::CALLERS.into_iter().filter(may_run).find(|host| adapter!(host, wrote(payload))).unwrap_or(self)
    }
}

impl Request {
    pub(crate) fn meaning(&self) -> &str {
        self.host.spec().means(&self.name)
    }

    /// Whether context in the reply is known to reach the model. News is given once, so it waits for such a reply.
    pub fn reaches_model(&self) -> bool {
        among(self.meaning(), self.host.spec().hears_at)
    }

    /// The one line to print, in exactly the form that the host accepts, or `None` for silence.
    pub fn answer(&self, reply: &Reply) -> Option<String> {
        reply::render(self, reply)
    }
}
