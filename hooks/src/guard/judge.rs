//! The checks of a call, in order. Judging changes nothing, so `explain` and `replay` do it too.

use base::event::Call;
use base::operation::Attempt;
use base::{Effect, Verdict};
use guard::Situation;
use user_rules::{Occasion, Origin};

use crate::Hook;
use crate::consent::requests;
use crate::rules::{self, Fired};
use crate::situation::{self, with_situation};
use crate::{handoff, operations, plans, registry, review};

#[derive(Debug, Clone, Default)]
pub struct Judged {
    pub effects: Vec<Effect>,
    /// Before any exception, grant or pause is applied.
    pub verdict: Verdict,
    /// The user's rules that the call fires. Those that block are among the verdict's stops too.
    pub fired: Vec<Fired>,
    /// What it would send out that is unsafe to repeat.
    pub attempts: Vec<Attempt>,
}

pub fn judge(hook: &Hook, call: &Call) -> Judged {
    with_situation(hook, |situation| judge_in(situation, hook, call, |_, _| ()))
}

/// Rule files can be slow, so `before_rules` is shown what has been found before the user's, and before the project's.
pub fn judge_in(
    situation: &Situation,
    hook: &Hook,
    call: &Call,
    before_rules: impl Fn(&Judged, Origin),
) -> Judged {
    let effects = situation::effects(call, situation);
    let mut verdict = guard::judge(&effects, situation);
    registry::company::check(hook, call, &effects, situation, &mut verdict);
    requests::honour(hook, &effects, situation, &mut verdict);
    review::check(hook, &effects, situation, &mut verdict);
    registry::check_shared(hook, &effects, situation, &mut verdict);
    handoff::check_files(hook, &effects, situation, &mut verdict);
    plans::check(hook, &effects, &mut verdict);
    let attempts = operations::check(hook, call, &effects, situation, &mut verdict);

    let mut judged = Judged { effects, verdict, fired: Vec::new(), attempts };
    let occasion = Occasion::call(call, &judged.effects, situation::site(situation));
    let candidates = hook.rules().candidates(&occasion);
    for files in candidates.chunk_by(|a, b| (a.origin == Origin::Project) == (b.origin == Origin::Project)) {
        before_rules(&judged, files[0].origin);
        judged.fired.extend(rules::check(files, &occasion, &mut judged.verdict));
    }
    judged
}
