//! `harness explain`: what the guard would make of a command, without running it.

use std::path::{Path, PathBuf};

use anyhow::Result;
use base::effect::{Change, Doubt, GitOp, Place, Push, PushMode, UNKNOWN};
use base::event::{Action, Call};
use base::{Effect, Home, Stop, text, tool};
use guard::Situation;
use hooks::consent::{Exemptions, Lifted};
use hooks::guard::Judged;
use hooks::{Hook, judge_apart};
use serde::Serialize;

use crate::dry_run::dry_run;
use crate::output;

/// The most effects that are printed for a person. A glob can have thousands.
const LISTED: usize = 40;

#[derive(Debug, clap::Args)]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// The command line, in quotes. Several words are taken as one command with its arguments
    #[arg(required = true, trailing_var_arg = true)]
    command: Vec<String>,
}

#[derive(Debug, Serialize)]
struct Explanation {
    command: String,
    /// `pass` or `stop`.
    decision: &'static str,
    effects: Vec<Described>,
    stops: Vec<Stop>,
    lifted: Vec<LiftedStop>,
    snapshots: Vec<PathBuf>,
    advice: Vec<String>,
    notices: Vec<String>,
}

#[derive(Debug, Serialize)]
struct Described {
    kind: &'static str,
    what: String,
}

#[derive(Debug, Serialize)]
struct LiftedStop {
    by: Lifted,
    #[serde(flatten)]
    stop: Stop,
}

pub fn run(home: &Home, args: &Args) -> Result<()> {
    // Options may follow a quoted line, but after a bare word they are that command's own.
    let (command, json) = match &args.command[..] {
        [line] => (line.clone(), args.json),
        [line, flag] if flag == "--json" && (args.json || line.contains(' ')) => (line.clone(), true),
        words => (words.iter().map(|word| text::quote(word)).collect::<Vec<_>>().join(" "), args.json),
    };
    let action = Action::Shell(command.clone());
    let call = Call { id: String::new(), parent: None, tool: tool::SHELL.into(), action };
    dry_run(home, |hook, situation| {
        let exemptions = Exemptions::of(hook);
        let Judged { effects, mut verdict, fired, .. } =
            judge_apart(hook, &call, |host, home, event| Hook::unrecorded(host, home, event));
        let advisory = fired.iter().map(|fired| &fired.rule).filter(|rule| !rule.blocks());
        verdict.advice.extend(advisory.map(|rule| format!("{}: {}", rule.id(), rule.description)));
        let (mut stops, mut lifted, mut snapshots) = (Vec::new(), Vec::new(), verdict.snapshots);
        for stop in verdict.stops {
            match exemptions.lifts(&stop) {
                Some(by) => {
                    snapshots.extend(stop.at_risk.iter().cloned());
                    lifted.push(LiftedStop { by, stop });
                }
                None => stops.push(stop),
            }
        }
        let explanation = Explanation {
            command,
            decision: if stops.is_empty() { "pass" } else { "stop" },
            effects: effects.iter().map(|effect| describe(effect, situation)).collect(),
            snapshots: if stops.is_empty() { snapshots } else { Vec::new() },
            stops,
            lifted,
            advice: verdict.advice,
            notices: verdict.notices,
        };
        output::show(json, &explanation, |explanation| print(explanation, situation));
        Ok(())
    })
}

fn print(explanation: &Explanation, situation: &Situation) {
    let Explanation { effects, stops, lifted, snapshots, advice, notices, .. } = explanation;
    let row = |kind: &str, what: &str| {
        say!("{} {}", output::faint(format!("{kind:<9}")), text::one_line(what, 300))
    };
    effects.iter().take(LISTED).for_each(|effect| row(effect.kind, &effect.what));
    if effects.len() > LISTED {
        row("…", &text::count(effects.len() - LISTED, "more effect"));
    }
    snapshots.iter().take(LISTED).for_each(|path| row("snapshot", &situation.show(path)));
    advice.iter().chain(notices).for_each(|note| row("note", note));
    for LiftedStop { by, stop } in lifted {
        let by = if *by == Lifted::Paused { "a pause" } else { "an exception" };
        row("lifted", &format!("{}, by {by}: {}", stop.rule, stop.reason));
    }
    for Stop { rule, reason, fallback, .. } in stops.iter().take(LISTED) {
        let words = text::printable(&format!("{rule}\n{reason}\n{}", fallback.text));
        say!("\n{} by {words}", output::bad("Stopped"));
    }
    if stops.is_empty() {
        say!("{}{}", if effects.is_empty() { "" } else { "\n" }, output::good("Passes."));
    }
}

fn describe(effect: &Effect, situation: &Situation) -> Described {
    let (kind, what) = match effect {
        Effect::Run(run) if run.place == Place::Elsewhere => ("run", format!("{} (elsewhere)", run.line())),
        Effect::Run(run) => ("run", run.line()),
        Effect::Delete { path, .. } => ("delete", situation.show(path)),
        Effect::Write { path, change, .. } => (verb(change), situation.show(path)),
        Effect::MoveAway { path } => ("move", situation.show(path)),
        Effect::Read { path } => ("read", situation.show(path)),
        Effect::Git { root, op } => ("git", git(op) + &elsewhere(root, situation)),
        Effect::Unclear { doubt: Doubt::Size, .. } => ("unclear", "a part that is too big to follow".into()),
        Effect::Unclear { text, .. } => ("unclear", text.clone()),
    };
    Described { kind, what: what.replace(UNKNOWN, "…") }
}

fn elsewhere(root: &Path, situation: &Situation) -> String {
    if root == situation.project.root { String::new() } else { format!(" in {}", situation.show(root)) }
}

fn verb(change: &Change) -> &'static str {
    match change {
        Change::Create => "create",
        Change::Permissions => "chmod",
        Change::Append(_) => "append",
        Change::Edit(_) => "edit",
        Change::Rewrite(_) => "write",
        Change::Clobber { .. } => "replace",
    }
}

fn git(op: &GitOp) -> String {
    let to = |verb: &str, paths: &[String]| format!("{verb} {}", paths.join(" ")).trim_end().to_owned();
    match op {
        GitOp::Stage { paths, .. } => to("stage", paths),
        GitOp::Commit { paths, .. } => to("commit", paths),
        GitOp::Stash { paths, .. } => to("stash", paths),
        GitOp::Unstash { which, .. } => format!("apply {which}"),
        GitOp::Discard { paths, .. } => to("discard changes", paths),
        GitOp::TakeSide { paths } => to("take one side of a conflict", paths),
        GitOp::Clean { paths, .. } => to("remove untracked files", paths),
        GitOp::DropStash { which } => format!("drop {}", which.as_deref().unwrap_or("every stash")),
        GitOp::DropBranch { name } => format!("drop the branch {name}"),
        GitOp::Merge { name } => format!("merge {name}"),
        GitOp::Switch { to, new } => format!("switch to {}", new.as_ref().unwrap_or(to)),
        GitOp::Replay => "apply or take back commits".to_owned(),
        GitOp::AddWorktree { path } => format!("add a work tree at {}", path.display()),
        GitOp::RemoveWorktree { .. } => "remove the work tree".into(),
        GitOp::Unchecked { step, .. } => format!("go on even if this failed: {}", git(step)),
        GitOp::Prune => "prune or rewrite history".into(),
        GitOp::SkipHooks => "skip the repository's hooks".into(),
        GitOp::Push(Push { remote, branch, mode, .. }) => {
            let verb = match mode {
                PushMode::Plain => "push",
                PushMode::Lease => "force-push, with a lease,",
                PushMode::Force => "force-push",
                PushMode::Delete => "delete",
            };
            format!("{verb} {} on {remote}", branch.as_deref().unwrap_or("every branch"))
        }
    }
}
