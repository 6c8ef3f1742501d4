//! A verdict that does not wait for a slow check.
//!
//! A regex or a glob can take minutes on a large call, and a cloned repository can ship one. Were the guard to run into
//! its watchdog, the call would go ahead unchecked. So at the deadline it goes by the checks that have ended. They run
//! from the most trusted to the least, and a call that is not yet through the built-in ones is stopped.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};
use std::{mem, panic, thread};

use base::effect::Doubt;
use base::event::Call;
use base::{Effect, Event, Home, OrLog};
use hosts::Host;
use user_rules::Origin;

use crate::Hook;
use crate::guard::{Judged, judge as judge_afresh, judge_in};
use crate::situation::with_situation;

/// Long enough for git to time out twice.
pub(crate) const DEADLINE: Duration = Duration::from_secs(5);

type SetUp = for<'a> fn(Host, &'a Home, &'a Event) -> Hook<'a>;

enum Progress {
    /// Something before the checks is slow, which is no fault of the call.
    NotBegun,
    BuiltIn,
    /// All that was found before the rules of this origin.
    Rules(Judged, Origin),
    /// Someone is acting on a verdict. There is only ever one, so that no grant is spent twice.
    Decided,
}

static PROGRESS: Mutex<Progress> = Mutex::new(Progress::NotBegun);

/// Moves on to `next`, and returns where the checks were. `None` if they are already decided.
fn advance(next: Progress) -> Option<Progress> {
    let mut progress = PROGRESS.lock().unwrap_or_else(PoisonError::into_inner);
    (!matches!(*progress, Progress::Decided)).then(|| mem::replace(&mut *progress, next))
}

/// Makes ready for another call in the same process.
pub(crate) fn start_over() {
    *PROGRESS.lock().unwrap_or_else(PoisonError::into_inner) = Progress::NotBegun;
}

/// The whole verdict. After [`cut_short`] it never returns, since that one's caller ends the process.
pub(crate) fn judge(hook: &Hook, call: &Call) -> Judged {
    let reach = |next| {
        if advance(next).is_none() {
            loop {
                thread::park();
            }
        }
    };
    reach(Progress::BuiltIn);
    let before_rules = |so_far: &Judged, origin| reach(Progress::Rules(so_far.clone(), origin));
    let judged = with_situation(hook, |situation| judge_in(situation, hook, call, before_rules));
    reach(Progress::Decided);
    judged
}

/// The verdict so far, and a line for the person on what it lacks. `None` if [`judge`] has returned.
pub(crate) fn cut_short(hook: &Hook, call: &Call) -> Option<(Judged, String)> {
    Some(verdict_at(advance(Progress::Decided)?, hook, call))
}

/// What the guard would make of `call` by its deadline, for a process that goes on afterwards. The checks run on a
/// thread that is left behind if they are late, so they get a hook of their own from `set_up`.
pub fn judge_apart(hook: &Hook, call: &Call, set_up: SetUp) -> Judged {
    let (reports, reported) = mpsc::channel();
    let (host, home, event, own) = (hook.host, hook.home.clone(), hook.event.clone(), call.clone());
    let checks = thread::Builder::new().stack_size(8 << 20).spawn(move || {
        let hook = set_up(host, &home, &event);
        let before_rules =
            |so_far: &Judged, origin| drop(reports.send(Progress::Rules(so_far.clone(), origin)));
        with_situation(&hook, |situation| judge_in(situation, &hook, &own, before_rules))
    });
    let Some(checks) = checks.or_log() else { return judge_afresh(hook, call) };
    let (deadline, mut progress) = (Instant::now() + DEADLINE, Progress::BuiltIn);
    loop {
        match reported.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            Ok(next) => progress = next,
            Err(RecvTimeoutError::Disconnected) => {
                return checks.join().unwrap_or_else(|why| panic::resume_unwind(why));
            }
            Err(RecvTimeoutError::Timeout) => break,
        }
    }
    let (mut judged, notice) = verdict_at(progress, hook, call);
    judged.verdict.notices.push(notice);
    judged
}

fn verdict_at(progress: Progress, hook: &Hook, call: &Call) -> (Judged, String) {
    let (judged, left_out) = match progress {
        Progress::NotBegun => (judge_afresh(hook, call), "this project's config"),
        Progress::Rules(judged, Origin::Project) => {
            (judged, "this project's rules. Look for a costly pattern")
        }
        Progress::Rules(judged, _) => (judged, "any rule file. Look for a costly pattern"),
        Progress::BuiltIn | Progress::Decided => return too_slow(hook),
    };
    (judged, format!("harness: checking this call took too long, so it was judged without {left_out}."))
}

fn too_slow(hook: &Hook) -> (Judged, String) {
    let effects = vec![Effect::Unclear { doubt: Doubt::Size, text: String::new(), verb: None }];
    let verdict = with_situation(hook, |situation| guard::judge(&effects, situation));
    let notice = "harness: the built-in checks took too long over this call, so it was stopped.";
    (Judged { effects, verdict, ..Judged::default() }, notice.to_owned())
}
