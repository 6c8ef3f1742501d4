//! Whether a person started this run of a host, or an agent did.
//!
//! A repository can set a hook's environment, so what is read here may cast doubt on a run but never vouch for it.

use std::{env, io};

use crate::Host;

/// Set on a host that `harness` starts, and on the commands of an agent whose host would not show it otherwise.
pub const DELEGATED: &str = "HARNESS_DELEGATED";

impl Host {
    /// Whether the host that is running this hook was itself started by an agent or by `harness`.
    pub fn is_delegated(self) -> bool {
        let says_nothing = |host: &Self| *host == self && self.spec().signs_hooks;
        is_set(DELEGATED) || Self::all().any(|host| !says_nothing(&host) && is_set(host.spec().sign))
    }

    /// The host whose agent is running this process, as far as its environment shows.
    pub fn running_us() -> Option<Self> {
        let signed = Self::all().filter(|host| is_set(host.spec().sign)).last();
        signed.or(is_set(crate::claude::IN_ITS_TERMINAL).then_some(Self::Claude))
    }

    /// Whether a hook can wait in the background and wake this session. A headless run would wait for that hook.
    pub fn can_be_woken(self) -> bool {
        self.can_ask() && !self.is_delegated()
    }

    /// At session start, arranges for any host that this session's commands start to count as delegated.
    pub fn mark_commands(self) -> io::Result<()> {
        adapter!(self, export(&format!("{DELEGATED}=1")))
    }
}

pub(crate) fn is_set(name: &str) -> bool {
    !name.is_empty() && env::var_os(name).is_some_and(|value| !value.is_empty())
}
