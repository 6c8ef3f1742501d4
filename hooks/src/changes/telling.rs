//! What a checkpoint has to say, in words.

use std::collections::BTreeMap;
use std::path::PathBuf;

use base::event::Moment;
use base::text::one_line;
use base::{OrLog, Reply, Stop};
use checkpoints::{Damage, LookReport, Surprise};
use guard::Situation;
use guard::rule::NO_SNAPSHOT;

use crate::registry::collisions;
use crate::situation::with_situation;
use crate::{Hook, upkeep};

/// The most paths that a command in a message names.
const OFFERED: usize = 8;

/// Says what there is to say, and sets the chores off. What cannot be said at this moment waits for the next.
pub(super) fn tell(hook: &Hook, report: LookReport) -> Reply {
    let LookReport { surprises, touches, mut notices, chores, failure, .. } = report;
    let mut reply = collisions::observe(hook, &touches);
    for surprise in &surprises {
        let (what, way_back) = with_situation(hook, |situation| describe(surprise, situation));
        let (to_agent, to_person) = match way_back {
            Some(command) => (
                format!("Unless the user meant that, bring it back now and tell them: `{command}`"),
                format!("To bring it back: {command}"),
            ),
            None => ("Tell the user now.".to_owned(), String::new()),
        };
        let news = format!("harness: {what}\n{to_agent}");
        if hook.event.moment.carries_context() && hook.reaches_model {
            reply.context.push(news);
        } else {
            hook.session.tell(&news).or_log();
        }
        notices.push(format!("{what} {to_person}").trim_end().to_owned());
    }
    if let Some(why) = failure.map(|why| one_line(&format!("{why:#}"), 200))
        && hook.session.marks().within("no-checkpoint").claim(&why).or_log() == Some(true)
    {
        notices.push(format!(
            "no checkpoint could be taken, so `undo` may miss what this session changes: {why}."
        ));
    }
    if matches!(hook.event.moment, Moment::AfterBatch(_) | Moment::Interrupt { .. } | Moment::SessionEnd) {
        for notice in notices.drain(..) {
            hook.checkpoints().leave_notice(&hook.project().root, &notice).or_log();
        }
    }
    reply.notices.extend(notices.iter().map(|notice| format!("harness: {notice}")));
    upkeep::finish_checkpoints(hook, &chores);
    reply
}

/// What vanished, and the command that brings it back.
fn describe(surprise: &Surprise, situation: &Situation) -> (String, Option<String>) {
    let Surprise { label, losses, changed } = surprise;
    let mut by_harm = BTreeMap::<_, Vec<_>>::new();
    losses.iter().for_each(|loss| by_harm.entry(loss.how).or_default().push(&loss.path));
    let deeds: Vec<_> =
        by_harm.iter().map(|(did, paths)| format!("{did} {}", situation.show_some(paths))).collect();
    let (deeds, cause) = (deeds.join(", and "), one_line(&label.cause, 80));
    let subject = match losses.iter().all(|loss| loss.is_sure) {
        true => format!("`{cause}`"),
        false => format!("While `{cause}` was running, something"),
    };
    let mut what = format!("{subject} {deeds}. That work was not this session's, and git cannot restore it.");
    let (kept, unkept): (Vec<_>, Vec<_>) = losses.iter().partition(|loss| loss.is_kept);
    let unkept: Vec<_> = unkept.iter().map(|loss| &loss.path).collect();
    if !unkept.is_empty() {
        what += &format!(" No checkpoint holds {}.", situation.show_some(&unkept));
    }

    let mut command = format!("{} undo {}", situation.harness, label.id);
    // The rest of what the call did may be wanted.
    let rewritten = losses.iter().filter(|loss| matches!(loss.how, Damage::Overwritten | Damage::Reverted));
    if rewritten.count() < *changed && kept.len() <= OFFERED {
        command.extend(kept.iter().map(|loss| format!(" {}", situation.argument(&loss.path))));
    }
    (what, (!kept.is_empty()).then_some(command))
}

pub(super) fn no_copy(paths: &[PathBuf], why: &anyhow::Error, situation: &Situation) -> Stop {
    let mut paths = paths.to_vec();
    paths.sort();
    paths.dedup_by(|inner, outer| inner.starts_with(outer));
    let target = paths.first().map(|path| path.to_string_lossy()).unwrap_or_default();
    let lost = situation.show_some(&paths);
    let reason = format!("This could not be undone, because no copy of {lost} can be kept: {why:#}.");
    let instead = situation.offer_trash("Move it to the trash first:", &paths[..paths.len().min(OFFERED)]);
    Stop::new(NO_SNAPSHOT, target, reason, instead)
}
