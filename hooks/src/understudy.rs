//! A verdict that does not wait for slow rules.
//!
//! A regex or a glob can take minutes on a large call, and a cloned repository can ship one. Were the guard to run
//! into its watchdog, the call would go ahead unchecked. So understudies judge it too, with less to go by, and
//! whoever reaches a verdict first acts on it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use base::Config;
use rulebook::{Book, Index};

use crate::Hook;

/// What an understudy goes by, besides the built-in checks and the user's config.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Scope {
    UsersRules,
    NoRules,
}

/// Whether a verdict has been reached in this process.
static REACHED: AtomicBool = AtomicBool::new(false);

impl Scope {
    /// Each starts this long after the one before.
    pub const DELAY: Duration = Duration::from_millis(2_500);
    pub const IN_TURN: [Self; 2] = [Self::UsersRules, Self::NoRules];

    pub fn narrow(self, hook: Hook) -> Hook {
        let book = match self {
            Self::UsersRules => Book::read(hook.home, None),
            Self::NoRules => Book { files: Vec::new(), faults: Vec::new() },
        };
        let (config, rules) = (Config::load(hook.home, None), Index::of(&book, hook.project()));
        hook.going_by(config, rules)
    }

    pub fn notice(self) -> String {
        let left_out = match self {
            Self::UsersRules => "this project's rules and config",
            Self::NoRules => "any rule file or this project's config",
        };
        format!(
            "harness: checking this call took too long, so it was judged without {left_out}. Look for a costly pattern."
        )
    }
}

pub(crate) fn is_needed() -> bool {
    !REACHED.load(Ordering::SeqCst)
}

/// Returns only to the first to reach a verdict, so that no grant is spent twice. That one ends the process.
pub(crate) fn take_the_floor() {
    let is_late = REACHED.swap(true, Ordering::SeqCst);
    if is_late {
        loop {
            thread::park();
        }
    }
}
