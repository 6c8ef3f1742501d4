//! The leash on reviews by another model: the user must have asked, and the guard counts the runs.

use std::fs::File;
use std::io;
use std::time::{Duration, SystemTime};

use base::marks::Marks;
use base::{Effect, OrLog, Stop, Verdict, lock, stored};
use guard::request::Act;
use guard::{Situation, review, rule};

use crate::Hook;
use crate::consent::requests;

/// How many reviews agents may start in [`WINDOW`], in all sessions together.
const MOST: usize = 3;
const WINDOW: Duration = stored::REVIEWS.lifetime();

/// Stops the reviews that the call may not start. It changes nothing.
pub(crate) fn check(hook: &Hook, effects: &[Effect], situation: &Situation, verdict: &mut Verdict) {
    if !hook.config().review.leash {
        return;
    }
    let uncountable = base::effect::runs(effects).filter_map(|run| review::uncountable(run, situation));
    uncountable.for_each(|stop| verdict.stop(stop));
    let wanted: Vec<_> = review::starts(effects).map(|run| Act::Review(run.program.clone())).collect();
    if wanted.is_empty() {
        return;
    }
    if requests::are_asked_for(hook, &wanted) {
        return check_count(hook, wanted.len(), verdict);
    }
    let reason = "A review by another model spends the user's money, and they have not asked for this one.";
    let instead = "Offer one. They can ask for it, or run it themselves.";
    verdict.stop(Stop::new(rule::REVIEW, "unasked", reason, instead));
}

fn check_count(hook: &Hook, wanted: usize, verdict: &mut Verdict) {
    if recent(hook) + wanted > MOST {
        let reason = format!("Agents may start {MOST} reviews in six hours, and this would pass that limit.");
        let instead = "Work with the findings that you have, or ask the user to run it themselves.";
        verdict.stop(Stop::new(rule::REVIEW, "too-many", reason, instead));
    }
}

/// A call's hold on the count, so that two calls made side by side cannot both take the last run.
pub(crate) struct Reservation {
    wanted: usize,
    _lock: Option<File>,
}

impl Reservation {
    /// Checks the count again, now under its lock. A call that starts no review takes none.
    pub(crate) fn take(hook: &Hook, effects: &[Effect], verdict: &mut Verdict) -> Self {
        let wanted = if hook.config().review.leash { review::starts(effects).count() } else { 0 };
        if wanted == 0 {
            return Self { wanted, _lock: None };
        }
        let lock = lock::await_turn(&stored::REVIEWS_LOCK.path(hook.home)).or_log();
        check_count(hook, wanted, verdict);
        Self { wanted, _lock: lock }
    }

    /// Counts the call's reviews, now that it is going to run.
    pub(crate) fn spend(self, hook: &Hook) -> io::Result<()> {
        (0..self.wanted).try_for_each(|_| runs(hook).push(&hook.event.session))
    }
}

fn recent(hook: &Hook) -> usize {
    let (runs, since) = (runs(hook), SystemTime::now() - WINDOW);
    runs.names().iter().filter(|name| runs.time(name).is_some_and(|at| at > since)).count()
}

fn runs(hook: &Hook) -> Marks {
    stored::REVIEWS.marks(hook.home)
}
