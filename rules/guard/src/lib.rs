//! From a call's effects to a verdict.
//!
//! [`places`] asks whether the agent may touch a path at all, [`loss`] whether what is there could be had
//! back, [`git`] the same of a repository, and [`outward`] of everything beyond this disk.

mod credentials;
mod files;
mod git;
pub mod house;
pub mod leash;
mod loss;
pub mod others;
mod outward;
mod own;
mod patch;
mod places;
pub mod request;
mod reverted;
pub mod review;
pub mod rule;
mod settings;
mod situation;

use base::effect::Doubt;
use base::text::one_line;
use base::{Effect, Stop, Verdict};

pub use self::git::branch_made;
pub use self::loss::logs_begun;
pub use self::outward::{names_given, plan};
pub use self::places::off_limits;
pub use self::reverted::{Reverted, reverted};
pub use self::situation::{Authorship, Before, Situation};
use shell::SIZE_LIMIT;

const UNSURE: &str = " An earlier step that would save it may fail, and only `&&` would end the line there.";

/// Judges a call by what it would do, here and now.
pub fn judge(effects: &[Effect], situation: &Situation) -> Verdict {
    let mut verdict = Verdict::default();
    let mut files = files::Files::new(situation);
    for effect in effects {
        let stop = match effect {
            Effect::Run(run) => own::check(run, situation),
            Effect::Read { path } => credentials::check_read(path, situation),
            Effect::Unclear { doubt, text, verb } => unclear(*doubt, text, verb.as_deref(), situation),
            Effect::Git { root, op } => {
                // What git has saved by now changes what a delete would lose, so earlier ones are judged first.
                files.settle(&mut verdict);
                git::check(root, op, &files.line, &mut verdict);
                files.line.note(root, op);
                None
            }
            _ => files.check(effect, &mut verdict).filter(|stop| {
                stop.rule != rule::OUTSIDE
                    || !(places::makes_room_for_worktree(effect, effects)
                        || places::edits_nothing(effect, situation))
            }),
        };
        verdict.extend(stop);
    }
    files.settle(&mut verdict);
    let losses = [rule::DELETE, rule::OVERWRITE, rule::DISCARD, rule::DROP_STASH, rule::DROP_BRANCH];
    let unsure =
        verdict.stops.iter_mut().filter(|stop| files.line.is_unsure() && losses.contains(&&*stop.rule));
    unsure.for_each(|stop| stop.reason += UNSURE);
    outward::check(effects, situation, &mut verdict);
    verdict
}

fn unclear(doubt: Doubt, text: &str, verb: Option<&str>, situation: &Situation) -> Option<Stop> {
    let (target, text) = (one_line(text, 600), one_line(text, 120));
    let (rule, reason, fallback) = match (doubt, verb) {
        (Doubt::Size, _) => (
            rule::TOO_COMPLEX,
            format!(
                "This command is too long (over {} KiB), expands too far, is too deeply nested or too slow to check.",
                SIZE_LIMIT >> 10
            ),
            "Split it into smaller commands, and write large files with the file tool.".into(),
        ),
        (_, None) => return None,
        (Doubt::Remote, Some(_)) => (
            rule::DELETE_ELSEWHERE,
            format!(
                "`{text}` would destroy files on another machine or in a container, where nothing shows that they can be restored."
            ),
            "Move them aside there with `mv`, or ask the user.".into(),
        ),
        (Doubt::Syntax, Some(verb)) => (
            rule::UNCLEAR_TARGET,
            format!("This holds `{verb}` in shell syntax that could not be followed: {text}"),
            format!("Run `{verb}` as a plain command of its own, with its target spelled out.").into(),
        ),
        (Doubt::Target, Some(_)) => (
            rule::UNCLEAR_TARGET,
            format!("What `{text}` would destroy is not known until it runs."),
            situation.mention_trash("List the targets first and spell them out, or give them to", "."),
        ),
    };
    Some(Stop::new(rule, target, reason, fallback))
}
