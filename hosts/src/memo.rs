//! What some hosts leave out of a payload, or cannot hear when it is said. It is kept between hooks, in the session's marks.

use base::event::{Action, Call, Decision, Moment};
use base::marks::Marks;
use base::text::digest;
use base::{Home, OrLog, Reply, Session, secrets, tool};

use crate::reply::CONTEXT_CAP;
use crate::{Request, wire};

const MESSAGE: &str = "message";
const REASON: &str = "reason";

impl Request {
    fn memo(&self, home: &Home) -> Marks {
        Session::new(home, &self.event.session).marks().within("memo")
    }

    /// Fills in what the payload lacks. `false` if the hook has no more to do with it.
    pub fn complete(&mut self, home: &Home) -> bool {
        if self.is_repeat(home) {
            return false;
        }
        if !self.host.spec().needs_memo || self.probe.is_some() {
            return true;
        }
        let (memo, at) = (self.memo(home), self.event.at);
        let is_only_message = self.meaning() == wire::MESSAGE;
        let likeness = |call: &Call| digest(format!("{:?}", call.action));
        match &mut self.event.moment {
            Moment::BeforeCall(call) if call.id.is_empty() => {
                call.id = format!("{}-{}", at.timestamp_micros(), std::process::id());
                memo.within(&likeness(call)).push(&call.id).or_log();
            }
            Moment::AfterCall(call, end) => {
                if call.id.is_empty() {
                    // The latest, since a call that was refused never ends.
                    let alike = memo.within(&likeness(call));
                    let begun = alike.names().iter().rev().find_map(|name| alike.take(name));
                    call.id = begun.unwrap_or_else(|| at.timestamp_micros().to_string());
                    std::fs::remove_dir(alike.folder()).ok();
                }
                let tasks = memo.within("tasks");
                match (self.task.take(), &call.action) {
                    (Some((task, _)), Action::Shell(command)) if end.running => {
                        tasks.put(&task, &format!("{}\n{}", call.id, secrets::redact(command))).or_log();
                    }
                    (Some((task, Some(ended))), Action::Other(_)) => {
                        if let Some((id, command)) =
                            tasks.take(&task).as_ref().and_then(|it| it.split_once('\n'))
                        {
                            let action = Action::Shell(command.to_owned());
                            *call =
                                Call { id: id.to_owned(), parent: None, tool: tool::SHELL.into(), action };
                            *end = ended;
                        }
                    }
                    _ => {}
                }
            }
            Moment::TurnEnd(end) if is_only_message => {
                memo.put(MESSAGE, &secrets::redact(end.message.as_deref().unwrap_or_default())).or_log();
                return false;
            }
            Moment::TurnEnd(end) if end.message.is_none() => end.message = memo.take(MESSAGE),
            // Why a turn was sent back comes again as a prompt, though it is the same turn and nobody typed it.
            Moment::Prompt(prompt) => {
                return !memo
                    .take(REASON)
                    .is_some_and(|ours| prompt.text.lines().any(|line| digest(line) == ours));
            }
            _ => {}
        }
        true
    }

    /// Whether another hook does this one's work, since the host runs wiring that was meant for another.
    fn is_repeat(&self, home: &Home) -> bool {
        if self.host == self.wired_for {
            return false;
        }
        let sooner = [&self.host].into_iter().chain(self.host.spec().also_runs);
        let is_done_elsewhere =
            sooner.take_while(|host| **host != self.wired_for).any(|host| host.is_wired(home.user()));
        // It drops the arguments that tell the handlers of these events apart.
        let has_twins = matches!(self.event.moment, Moment::SessionStart(_) | Moment::TurnEnd(_));
        let is_first = || self.memo(home).within("seen").claim(&self.digest).or_log() != Some(false);
        is_done_elsewhere || (has_twins && !is_first())
    }

    /// Keeps the context that the model would not hear now for a reply that it will, and adds what was kept.
    pub fn relay(&self, home: &Home, reply: &mut Reply) {
        let spec = self.host.spec();
        if !spec.needs_memo {
            return;
        }
        let memo = self.memo(home);
        match (&self.event.moment, &reply.decision) {
            (Moment::TurnEnd(_), Some(Decision::Block(reason))) => {
                memo.put(REASON, &digest(reason.lines().next().unwrap_or_default())).or_log();
            }
            (_, Some(Decision::Block(reason) | Decision::Ask(reason)))
                if reason.chars().count() > spec.longest_denial =>
            {
                reply.context.push(format!("The denial that was cut short said:\n{reason}"));
            }
            _ => {}
        }
        let held = memo.within(&format!("held-{}", self.event.agent.as_deref().unwrap_or_default()));
        let mut waiting = if self.reaches_model() { held.take_all() } else { Vec::new() };
        waiting.append(&mut reply.context);
        // Grok runs the hooks of a session's start and of its first prompt side by side, and both may give a rule.
        let all = waiting.clone();
        waiting.retain(|paragraph| {
            !all.iter().any(|other| other.len() > paragraph.len() && other.contains(paragraph))
        });
        let mut is_open = self.reaches_model();
        for paragraph in waiting {
            is_open &=
                !spec.caps_context || reply.context.is_empty() || paragraph.len() <= reply.room(CONTEXT_CAP);
            if is_open {
                reply.context.push(paragraph);
            } else {
                held.push(&paragraph).or_log();
            }
        }
    }
}
