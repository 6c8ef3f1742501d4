//! What a session hears from the inbox: answers at any hook, and what waits when it starts.

use anyhow::Result;
use base::news::{Reader, Waiting};
use base::{OrLog, Reply, text};
use ledger::inbox::{self, Item, State};

use crate::Hook;

/// How many items the user is told of by name.
const NAMED: usize = 3;
/// How many stale decisions one session is asked to look at.
const STALE_NAMED: usize = 5;
/// How many bytes of context a reply holds before the hosts cut it.
const ROOM: usize = 9_900;
/// The mark of a session whose news holds an answer from the person.
pub(crate) const ANSWERED: &str = "answered";

/// The session's news, as far as it fits after `reply`. Only a decision that has just expired opens the database.
pub(crate) fn news(hook: &Hook, reply: &Reply) -> Reply {
    // News is given once, so it waits for a reply that the main agent is sure to read.
    if !hook.reaches_model || hook.event.agent.is_some() || reply.decision.is_some() {
        return Reply::default();
    }
    // It is tried again at the next hook, and a broken database is reported by those that write.
    inbox::take_due_defaults(hook.home).or_log();
    let mut news = Reply::context(hook.session.take_news());
    if let Some(waiting) = Waiting::find(hook.home) {
        let room = news.room(reply.room(ROOM));
        news.context.extend(project_news(hook, waiting, room));
    }
    if !news.context.is_empty() {
        hook.session.marks().take(ANSWERED);
    }
    news
}

fn project_news(hook: &Hook, waiting: Waiting, room: usize) -> Vec<String> {
    let (event, project) = (hook.event, hook.project().all_ids(hook.home));
    let began =
        if event.moment.is_arrival() { Some(event.at) } else { hook.session.started().map(Into::into) };
    // A reviewer or a routine would swallow the news, and nobody would act on it.
    let began = began.filter(|_| !hook.host.is_delegated());
    waiting.take(&project, Reader { session: &event.session, began, room })
}

/// Keeps a turn going if an answer came after its last call. It would otherwise wait until the user spoke again.
pub(crate) fn late_answers(hook: &Hook) -> Reply {
    // The last message of a reviewer or a routine is its result, and must stand.
    if hook.event.agent.is_some() || hook.host.is_delegated() {
        return Reply::default();
    }
    inbox::take_due_defaults(hook.home).or_log();
    answers(hook).map(Reply::block).unwrap_or_default()
}

/// Takes the answers to the session's own stops and questions.
pub(crate) fn answers(hook: &Hook) -> Option<String> {
    let session = &hook.session;
    let mut paragraphs = session.marks().take(ANSWERED).map(|_| session.take_news()).unwrap_or_default();
    if let Some(waiting) = Waiting::find(hook.home) {
        let reader = Reader { session: &hook.event.session, began: None, room: ROOM };
        paragraphs.extend(waiting.take(&hook.project().all_ids(hook.home), reader));
    }
    (!paragraphs.is_empty()).then(|| paragraphs.join("\n\n"))
}

/// When a session starts, names the top of the inbox to the user, and stale decisions to the agent.
pub(crate) fn greet(hook: &Hook) -> Result<Reply> {
    if !hook.event.moment.is_arrival() || hook.host.is_delegated() {
        return Ok(Reply::default());
    }
    let items = inbox::glance(hook.home)?;
    let (mut stale, current): (Vec<_>, Vec<_>) =
        items.into_iter().partition(|item| item.state == State::Stale);
    let mut reply = Reply::notices(headline(&current).into_iter().chain(inbox::notify_failure(hook.home)));

    stale.retain(|item| item.project.as_ref().is_some_and(|id| hook.project().goes_by(hook.home, id)));
    if !stale.is_empty() {
        let listed: Vec<_> = stale.iter().take(STALE_NAMED).map(|item| name(item, 150)).collect();
        reply.context.push(format!(
            "harness: these questions to the user are over a week old, so they are stale. Check whether each \
             still matters, then confirm or withdraw it with `decision_status`:\n{}",
            listed.join("\n")
        ));
    }
    Ok(reply)
}

fn headline(items: &[Item]) -> Option<String> {
    let mut named: Vec<_> = items.iter().take(NAMED).map(|item| name(item, 80)).collect();
    named.extend((items.len() > NAMED).then(|| format!("and {} more", items.len() - NAMED)));
    (!named.is_empty()).then(|| format!("harness inbox: {}", named.join(" · ")))
}

fn name(item: &Item, width: usize) -> String {
    format!("[{}] {}", item.id, text::one_line(&item.content.title, width))
}
