//! What some hosts leave out of a payload, or cannot hear when it is said. It is kept between hooks, in the session's marks.

use std::thread;
use std::time::{Duration, Instant, SystemTime};

use base::event::{Action, Call, Completion, Decision, Moment};
use base::layout::Starter;
use base::marks::Marks;
use base::text::digest;
use base::{Event, Home, OrLog, Reply, Session, secrets, tool};

use crate::reply::CONTEXT_CAP;
use crate::{Host, Request, wire};

const MESSAGE: &str = "message";
const PARENT: &str = "parent";
/// The handlers of one event have all started within this time.
const TWINS: Duration = Duration::from_mins(1);

/// Waits a little for what a host, or a hook that it does not wait for, is about to write.
pub(crate) fn wait_while(is_unwritten: impl Fn() -> bool) {
    let began = Instant::now();
    while began.elapsed() < Duration::from_secs(2) && is_unwritten() {
        thread::sleep(Duration::from_millis(10));
    }
}

impl Host {
    /// The ends of those of the unfinished `calls` that went on in the background, where no hook was told of them.
    pub fn ended_tasks(
        self,
        session: &Session,
        event: &Event,
        calls: &[String],
    ) -> Vec<(String, Completion)> {
        let tasks = session.marks().within("memo").within("tasks");
        let end = |task: &String| {
            let call =
                tasks.get(task)?.lines().next().map(str::to_owned).filter(|call| calls.contains(call))?;
            Some((call, adapter!(self, ended_task(event.transcript.as_deref(), task))?))
        };
        tasks.names().iter().filter_map(end).collect()
    }
}

impl Request {
    pub(crate) fn memo(&self, home: &Home) -> Marks {
        Session::new(home, &self.event.session).marks().within("memo")
    }

    /// Fills in what the payload lacks. `false` if the hook has no more to do with it.
    pub fn complete(&mut self, home: &Home, starter: fn() -> Option<Starter>) -> bool {
        if self.is_repeat(home) {
            return false;
        }
        if !self.host.spec().needs_memo || self.probe.is_some() {
            return true;
        }
        if self.host.spec().hides_parents {
            self.find_parent(home);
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
            Moment::Prompt(_) => return !self.is_objection(home, starter),
            Moment::SessionStart(_) => self.forget_stop(home),
            _ => {}
        }
        true
    }

    /// Puts a subagent's event into the session that it works for.
    fn find_parent(&mut self, home: &Home) {
        let Some(agent) = &self.event.agent else { return };
        let parent = || self.memo(home).get(PARENT);
        wait_while(|| matches!(self.event.moment, Moment::Prompt(_)) && parent().is_none());
        let session = parent().unwrap_or_else(|| self.event.session.clone());
        if self.event.moment == Moment::SubagentStart {
            Session::new(home, agent).marks().within("memo").put(PARENT, &session).or_log();
        }
        self.event.session = session;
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
        let is_first = || {
            let seen = self.memo(home).within("seen");
            seen.remove_older_than(SystemTime::now() - TWINS);
            seen.claim(&self.digest).or_log() != Some(false)
        };
        is_done_elsewhere || (has_twins && !is_first())
    }

    /// Keeps the context that the model would not hear now for a reply that it will, and adds what was kept.
    pub fn relay(&self, home: &Home, reply: &mut Reply) {
        let spec = self.host.spec();
        if !spec.needs_memo || self.is_draft {
            return;
        }
        let memo = self.memo(home);
        match (&self.event.moment, &reply.decision) {
            (Moment::TurnEnd(_), _) if self.event.agent.is_none() => self.note_stop(home, reply),
            (Moment::TurnEnd(_), _) => {}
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
