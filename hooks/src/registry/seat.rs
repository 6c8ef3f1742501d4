//! Where a session runs: its host's process, and the terminal at which the person sits.

use std::os::unix::fs::MetadataExt;
use std::os::unix::process::parent_id;
use std::path::{Path, PathBuf};
use std::{env, fmt};

use base::event::Moment;
use disk::{processes, terminals};
use serde::{Deserialize, Serialize};

use crate::Hook;

/// The system notes when a terminal was last typed in, but only once in this many seconds.
const TYPING_GRAIN: i64 = 8;
/// A prompt reaches its hook within this many seconds of being typed.
const JUST_TYPED: i64 = 60;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Seat {
    /// The process that runs the hooks.
    pub process: u32,
    /// That is known to be the host itself, so the session cannot outlive it.
    is_host: bool,
    /// It serves other terminals too, as Codex's daemon does.
    pub is_shared: bool,
    /// The program in this session's terminal, which is then a client of it.
    pub client: Option<u32>,
    namespace: Option<PathBuf>,
    pub terminal: Option<Terminal>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Terminal {
    /// Such as `/dev/pts/3`.
    pub device: Option<PathBuf>,
    pub pane: Option<Pane>,
}

/// A pane of tmux.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Pane {
    /// Such as `%3`.
    pub id: String,
    /// That of its server.
    pub socket: PathBuf,
}

impl Seat {
    /// The seat of the hook's session, which was `known` until now. `taken` gives the other sessions' clients.
    pub fn of(hook: &Hook, known: Option<&Self>, taken: impl FnOnce() -> Vec<u32>) -> Self {
        let moment = &hook.event.moment;
        let is_arrival = moment.is_arrival();
        let is_typed = is_arrival || matches!(moment, Moment::Prompt(prompt) if !prompt.generated);
        let has_moved = |known: &Self| {
            is_arrival || (is_typed && known.is_shared && !known.client.is_some_and(terminals::is_running))
        };
        let still = |process| known.filter(|known| known.process == process && !has_moved(known)).cloned();
        if let Some(seat) = still(parent_id()) {
            return seat;
        }
        let host = host_process(hook);
        let (is_host, (process, line)) = (host.is_some(), host.unwrap_or((parent_id(), String::new())));
        still(process).unwrap_or_else(|| {
            let is_shared = hook.host.shares_process(&line, hook.event.transcript.as_deref());
            let client = (is_host && is_shared && is_typed).then(|| client(hook, &taken())).flatten();
            // A daemon has the variables of whichever terminal started it.
            let terminal = match client {
                Some(client) => Terminal::of(client, |name| processes::variable(client, name)),
                None if is_shared => None,
                None => Terminal::of(process, |name| env::var(name).ok()),
            };
            Self { process, is_host, is_shared, client, namespace: terminals::namespace(), terminal }
        })
    }

    /// The process that shows this session and no other, one after another.
    pub fn window(&self) -> Option<u32> {
        if self.is_shared { self.client } else { Some(self.process) }
    }

    /// Whether both are known to be shown in one window, which shows one session at a time.
    pub fn is_same_window(&self, other: &Self) -> bool {
        self.is_host
            && self.window().is_some()
            && (self.window(), &self.namespace) == (other.window(), &other.namespace)
    }

    /// Whether the session is still open, if the processes show that. A daemon finishes the turn of a window that
    /// has been closed.
    pub fn is_open(&self, rests: impl FnOnce() -> bool) -> Option<bool> {
        if !self.is_host || self.namespace != terminals::namespace() {
            return None;
        }
        match self.client {
            _ if !terminals::is_running(self.process) => Some(false),
            Some(client) if terminals::is_running(client) => Some(true),
            Some(_) => rests().then_some(false),
            None => (!self.is_shared).then_some(true),
        }
    }
}

/// The host that runs this hook, with its command line.
fn host_process(hook: &Hook) -> Option<(u32, String)> {
    terminals::starter().filter(|it| hook.host.is_process(it)).map(|host| (host.id, host.words.join(" ")))
}

/// Nothing that a daemon tells a hook names its client. It is the one whose terminal has just been typed in, and
/// where that leaves a doubt, the next prompt settles it.
fn client(hook: &Hook, taken: &[u32]) -> Option<u32> {
    let mut clients = processes::all()?;
    clients.retain(|process| process.is_users && hook.host.is_client(&process.name, &process.line));
    let rank = |process: &shell::view::Process| {
        let typed = terminals::device(process.id)?.metadata().ok()?.atime();
        let is_here = process.folder.starts_with(&hook.project().root);
        (hook.event.at.timestamp() - typed < JUST_TYPED)
            .then(|| ((is_here, typed / TYPING_GRAIN, !taken.contains(&process.id)), process.id))
    };
    let mut ranked: Vec<_> = clients.iter().filter_map(rank).collect();
    ranked.sort();
    let (best, id) = ranked.pop()?;
    ranked.last().is_none_or(|(next, _)| *next < best).then_some(id)
}

impl Terminal {
    fn of(process: u32, variable: impl Fn(&str) -> Option<String>) -> Option<Self> {
        // `TMUX` is the socket, the server's process and the session, with commas between them.
        let socket = variable("TMUX").and_then(|tmux| Some(tmux.rsplitn(3, ',').nth(2)?.into()));
        let is_id = |id: &String| id.strip_prefix('%').is_some_and(|number| number.parse::<u32>().is_ok());
        let pane = variable("TMUX_PANE").filter(is_id).zip(socket).map(|(id, socket)| Pane { id, socket });
        let device = terminals::device(process);
        (device.is_some() || pane.is_some()).then_some(Self { device, pane })
    }
}

impl fmt::Display for Terminal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let device = self.device.as_deref().unwrap_or(Path::new(""));
        match &self.pane {
            Some(pane) => f.pad(&format!("tmux pane {}", pane.id)),
            None => f.pad(&device.strip_prefix("/dev").unwrap_or(device).to_string_lossy()),
        }
    }
}
