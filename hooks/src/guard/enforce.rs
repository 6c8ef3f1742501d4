//! From a verdict to a reply.

use base::event::Call;
use base::{Reply, Verdict};

use crate::Hook;

pub(super) fn enforce(_hook: &Hook, _call: &Call, verdict: Verdict) -> Reply {
    match verdict.stops.first() {
        Some(stop) => Reply::block(format!("{}\n{}", stop.reason, stop.fallback)),
        None => Reply { decision: None, context: verdict.advice, notices: verdict.notices },
    }
}
