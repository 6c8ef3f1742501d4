//! Whether a call keeps to the leash of a headless run. Neither host can hold all of one by itself.

use std::path::PathBuf;

use base::effect::{GitOp, Run};
use base::event::{Action, Call};
use base::leash::{Leash, Worktree};
use base::text::one_line;
use base::{Effect, paths, tool};

pub use shell::reading::is_reading_tool;
use shell::table::{self, Role, Starts};

/// Why the call may not run, if it may not. Subagents are counted by the caller.
pub fn refusal(leash: &Leash, call: &Call, effects: &[Effect]) -> Option<String> {
    tool_refusal(leash, call, effects).or_else(|| worktree_refusal(leash.worktree.as_ref()?, effects))
}

fn worktree_refusal(worktree: &Worktree, effects: &[Effect]) -> Option<String> {
    let what = effects.iter().find_map(|effect| {
        let place = match effect {
            Effect::Git { op: GitOp::Push(_), .. } => return Some("push".to_owned()),
            Effect::Write { path, .. } | Effect::Delete { path, .. } | Effect::MoveAway { path } => {
                path.clone()
            }
            Effect::Git { root, .. } => root.clone(),
            Effect::Run(run) if !reads(run) => workplace(run)?,
            _ => return None,
        };
        worktree.excludes(&place).then(|| format!("change {}", place.display()))
    })?;
    Some(format!(
        "harness: this unattended run may not {what}. Make your changes in its own worktree, {}, from where they go \
         to the person for approval.",
        worktree.root.display()
    ))
}

/// The folder that a program works in.
fn workplace(run: &Run) -> Option<PathBuf> {
    let moved = run.args.iter().skip_while(|arg| *arg != "-C").nth(1).filter(|_| run.is("git make"));
    Some(paths::normalize(&run.cwd.as_ref()?.join(moved.map_or(".", String::as_str))))
}

fn tool_refusal(leash: &Leash, call: &Call, effects: &[Effect]) -> Option<String> {
    let what = match &call.action {
        Action::Shell(_) | Action::AsIf(_) => command_refusal(leash, effects)?,
        Action::Files(_) if !leash.may_edit() => "change files".to_owned(),
        Action::Other(_) if call.tool.starts_with(tool::MCP) && !allows_mcp(leash, &call.tool) => {
            format!("call {}", call.tool)
        }
        _ => return None,
    };
    let limit = if leash.read_only { "is read-only, and has" } else { "has" };
    Some(format!(
        "harness: this unattended run may not {what}. It {limit} only these tools: {}. Do what they allow, and say \
         in your final message what is left for the person.",
        if leash.tools.is_empty() { "none".to_owned() } else { leash.tools.join(", ") }
    ))
}

/// Whether every part of a command is known to change nothing.
pub fn only_reads(effects: &[Effect]) -> bool {
    effects.iter().all(|effect| match effect {
        Effect::Run(run) => reads(run),
        other => matches!(other, Effect::Read { .. }),
    })
}

/// Our own tools only ask and propose, or write to the store, which has its own policy.
fn allows_mcp(leash: &Leash, tool: &str) -> bool {
    leash.lists_mcp(tool) && (!leash.read_only || tool.starts_with("mcp__harness__") || is_reading_tool(tool))
}

fn command_refusal(leash: &Leash, effects: &[Effect]) -> Option<String> {
    if leash.may_run_anything() {
        return None;
    }
    // A listed command answers for the changes that follow it, and for the script that it starts.
    let mut listed = false;
    effects.iter().find_map(|effect| match effect {
        Effect::Run(run) if run.scripted && listed => None,
        Effect::Run(run) => {
            listed = leash.commands().any(|pattern| matches(pattern, run));
            let allowed = listed || leash.may_read() && reads(run);
            (!allowed).then(|| format!("run `{}`", one_line(&run.line(), 80)))
        }
        Effect::Read { .. } => None,
        Effect::Unclear { .. } => {
            (!listed || leash.read_only).then(|| "run a command that cannot be read".into())
        }
        _ => (leash.read_only || !listed && !leash.may_edit()).then(|| "change files".to_owned()),
    })
}

/// `git log:*` and `git log *` take any further arguments, and `git log` takes none.
fn matches(pattern: &str, run: &Run) -> bool {
    let stem = pattern.strip_suffix('*').map(|stem| stem.trim_end_matches(':'));
    let words: Vec<_> = stem.unwrap_or(pattern).split_whitespace().collect();
    let Some((program, args)) = words.split_first() else { return false };
    let given = run.args.iter().take(if stem.is_some() { args.len() } else { usize::MAX });
    (*program == run.program || *program == run.written) && given.eq(args)
}

/// What `find` deletes or starts shows among the effects, and is judged there.
fn reads(run: &Run) -> bool {
    let row = table::of(&run.command);
    shell::reading::reads(run) || (row.role == Role::Plain && row.starts == Starts::Repeatedly)
}
