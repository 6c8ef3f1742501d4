//! What this session's plans have shown, kept until they are applied or made again.

use std::io;

use base::event::{Call, Completion};
use base::marks::Marks;
use base::{Effect, Verdict};
use guard::plan;

use crate::Hook;

fn marks(hook: &Hook) -> Marks {
    hook.session.marks().within("plans")
}

pub(crate) fn note(hook: &Hook, call: &Call, completion: &Completion) -> io::Result<()> {
    let Some(removals) = plan::removals(&completion.output) else { return Ok(()) };
    let effects = hook.effects_of(call);
    for name in plan::shown(effects) {
        match removals.as_str() {
            "" => drop(marks(hook).take(&name)),
            removals => marks(hook).put(&name, removals)?,
        }
    }
    Ok(())
}

pub(crate) fn check(hook: &Hook, effects: &[Effect], verdict: &mut Verdict) {
    plan::check(effects, |name| marks(hook).get(name), verdict);
}
