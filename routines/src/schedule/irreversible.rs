//! What a routine does that cannot be undone, read with the same analysis that the guard uses.

use std::path::Path;

use base::effect::{GitOp, Run};
use base::event::{Action, Call, Moment};
use base::text::one_line;
use base::{Effect, Event, Home, paths, tool};
use guard::leash;
use guard::rule;
use hooks::Hook;
use hooks::guard::{Judged, judge};
use hosts::Host;
use shell::kinds;
use shell::table::{self, Deed, Request};

use super::routine::Kind;
use super::{Routine, Work};

/// Something that cannot be undone.
#[derive(Debug, Clone, PartialEq, Eq, serde::Serialize)]
pub struct Act {
    /// What `reversible` would list: `delete`, `push`, `send`, `shell`, or the id of one of the guard's rules.
    pub kind: String,
    /// Ends a sentence that starts with "It".
    pub what: String,
}

fn act(kind: &str, what: impl AsRef<str>) -> Act {
    Act { kind: kind.to_owned(), what: one_line(what.as_ref(), 200) }
}

/// What the guard makes of a command in the routine's folder.
pub(super) fn analyse(home: &Home, routine: &Routine, line: &str) -> Judged {
    let event = Event::bare(routine.place(home), Moment::SubagentStart);
    let action = Action::Shell(line.to_owned());
    let call = Call { id: String::new(), parent: None, tool: tool::SHELL.into(), action };
    judge(&Hook::unrecorded(Host::default(), home, &event), &call)
}

/// The commands that a run starts by itself, outside any host.
pub(super) fn commands(routine: &Routine) -> impl Iterator<Item = &String> {
    let own = match &routine.work {
        Work::Command { run } => std::slice::from_ref(run),
        Work::Prompt(agent) => &agent.input,
    };
    own.iter().chain(&routine.check)
}

/// The acts of those commands, less those that the person vouches for.
pub(super) fn of_commands(home: &Home, routine: &Routine) -> Vec<Act> {
    unvouched(routine, commands(routine).flat_map(|line| of_line(home, routine, line)))
}

/// The acts that a prompt's tools would allow. A task worker has them only in a worktree, which it proposes.
pub(super) fn of_tools(home: &Home, routine: &Routine) -> Vec<Act> {
    let of_tool = |tool: &String| match tool.strip_prefix("Bash(").and_then(|rest| rest.strip_suffix(')')) {
        Some(pattern) => of_line(home, routine, pattern.trim_end_matches(['*', ':'])),
        None if tool == tool::SHELL && routine.kind != Kind::Tasks => {
            vec![act("shell", "may run any command")]
        }
        None if tool.starts_with(tool::MCP)
            && !tool.starts_with("mcp__harness")
            && !leash::is_reading_tool(tool) =>
        {
            vec![act("send", format!("may call {tool}, which is not known only to read"))]
        }
        None => Vec::new(),
    };
    unvouched(routine, routine.agent().into_iter().flat_map(|agent| &agent.tools).flat_map(of_tool))
}

fn unvouched(routine: &Routine, acts: impl Iterator<Item = Act>) -> Vec<Act> {
    let mut acts: Vec<_> = acts.collect();
    acts.retain(|act| !routine.reversible.iter().any(|kind| kind.eq_ignore_ascii_case(&act.kind)));
    acts.dedup_by(|next, kept| next.kind == kept.kind);
    acts
}

/// The guard's stops on files say where an agent may work, which is no concern of the person's own command.
fn of_line(home: &Home, routine: &Routine, line: &str) -> Vec<Act> {
    let Judged { effects, verdict, fired, .. } = analyse(home, routine, line);
    let is_outward = |id: &str| {
        (rule::find(id).is_none() || rule::has(id, rule::Trait::Outward))
            && !fired.iter().any(|fired| fired.rule.id() == id)
    };
    let stops = verdict.stops.iter().filter(|stop| is_outward(&stop.rule));
    let stops = stops.map(|stop| {
        act(&stop.rule, format!("would be stopped by the guard ({})", stop.reason.trim_end_matches('.')))
    });
    let acts = (0..effects.len()).filter_map(|at| of_effect(&effects[at], &effects[..at], home.user()));
    acts.chain(stops).collect()
}

fn of_effect(effect: &Effect, earlier: &[Effect], user: &Path) -> Option<Act> {
    match effect {
        Effect::Delete { path, .. } => {
            let made_it =
                earlier.iter().any(|made| matches!(made, Effect::Write { path: made, .. } if made == path));
            let is_scratch = kinds::is_scratch(path.strip_prefix(user).unwrap_or(path));
            (!made_it && !is_scratch)
                .then(|| act("delete", format!("deletes {}", paths::abbreviate(path, user))))
        }
        Effect::Unclear { verb: Some(_), text, .. } => Some(act("delete", format!("runs `{text}`"))),
        Effect::Git { op: GitOp::Push(push), .. } => Some(act("push", format!("pushes to {}", push.remote))),
        Effect::Git {
            op:
                GitOp::Discard { .. }
                | GitOp::Clean { .. }
                | GitOp::DropStash { .. }
                | GitOp::DropBranch { .. }
                | GitOp::Prune,
            ..
        } => Some(act("delete", "discards work with git")),
        Effect::Run(run) if sends(run) => {
            Some(act("send", format!("sends or publishes with {}", run.program)))
        }
        _ => None,
    }
}

fn sends(run: &Run) -> bool {
    let does = table::does(&run.command, |deed| matches!(deed, Deed::Sends | Deed::Publishes(_)));
    (does || Request::of(run).is_some_and(|request| request.writes())) && !run.command.dry_run
}
