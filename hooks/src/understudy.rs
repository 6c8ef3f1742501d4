//! A verdict that does not wait for slow rules.
//!
//! A regex or a glob can take minutes on a large call, and a cloned repository can ship one. Were the guard to run
//! into its watchdog, the call would go ahead unchecked. So understudies judge it too, with less to go by, and
//! whoever reaches a verdict first acts on it. If it is the command itself that takes so long, it is refused.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use base::effect::Doubt;
use base::{Config, Effect};
use rulebook::{Book, Index};

use crate::Hook;

/// The part that a thread of a hook's process has in judging its call.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Role {
    Lead,
    Understudy,
}

/// What an understudy goes by, besides the built-in checks and the user's config.
#[derive(Debug, Clone, Copy)]
pub(crate) enum Scope {
    UsersRules,
    NoRules,
}

/// Whether a verdict has been reached in this process.
static REACHED: AtomicBool = AtomicBool::new(false);
/// Whether the lead is at the built-in checks.
static ANALYSING: AtomicBool = AtomicBool::new(false);

impl Scope {
    /// Each starts this long after the one before.
    pub const DELAY: Duration = Duration::from_millis(2_500);
    pub const IN_TURN: [Self; 2] = [Self::UsersRules, Self::NoRules];

    /// An analysis gets until the last turn, since it may be waiting for git.
    pub fn is_needed(self) -> bool {
        !REACHED.load(Ordering::SeqCst)
            && (matches!(self, Self::NoRules) || !ANALYSING.load(Ordering::SeqCst))
    }

    pub fn narrow(self, hook: Hook) -> Hook {
        let book = match self {
            Self::UsersRules => Book::read(hook.home, None),
            Self::NoRules => Book { files: Vec::new(), faults: Vec::new() },
        };
        let (config, rules) = (Config::load(hook.home, None), Index::of(&book, hook.project()));
        hook.going_by(config, rules)
    }

    pub fn notice(self) -> String {
        if ANALYSING.load(Ordering::SeqCst) {
            return "harness: the built-in checks took too long over this call, so it was stopped."
                .to_owned();
        }
        let left_out = match self {
            Self::UsersRules => "this project's rules and config",
            Self::NoRules => "any rule file or this project's config",
        };
        format!(
            "harness: checking this call took too long, so it was judged without {left_out}. Look for a costly pattern."
        )
    }
}

/// The built-in checks' findings, from `analyse` unless another thread has been stuck in that until now. It is
/// then given the effects to judge.
pub(crate) fn analysis<T>(hook: &Hook, analyse: impl FnOnce(Option<Vec<Effect>>) -> T) -> T {
    match hook.role {
        Some(Role::Lead) => {
            ANALYSING.store(true, Ordering::SeqCst);
            let found = analyse(None);
            ANALYSING.store(false, Ordering::SeqCst);
            found
        }
        Some(Role::Understudy) if ANALYSING.load(Ordering::SeqCst) => {
            analyse(Some(vec![Effect::Unclear { doubt: Doubt::Size, text: String::new(), verb: None }]))
        }
        _ => analyse(None),
    }
}

/// Returns only to the first to reach a verdict, so that no grant is spent twice. That one ends the process.
pub(crate) fn take_the_floor(hook: &Hook) {
    if hook.role.is_some() && REACHED.swap(true, Ordering::SeqCst) {
        loop {
            thread::park();
        }
    }
}
