//! What git was asked to do, and the state that it showed.

use std::path::PathBuf;

use base::effect::Run;
use base::fact::{Fact, Finding, Topic};
use base::text::{Among, among};
use base::{Outcome, paths};

use super::line::CommandLine;
use super::{about, seen};
use shell::args::Args;
use shell::table::GIT;

/// The subcommand of a run of git, and its arguments.
pub fn subcommand(run: &Run) -> Option<(&str, Args<'_>)> {
    let (verb, rest) = (run.program == "git").then(|| GIT.leading(&run.args, "").1)?.split_first()?;
    Some((verb.as_str(), Args::styled(rest, "-m -F --message", GIT.style())))
}

/// That `run` set out to do this, unless it is a dry run.
pub fn attempt(run: &Run, topic: Topic, covers: Vec<Topic>) -> Fact {
    Fact {
        covers,
        finding: if run.command.dry_run { Finding::Idle } else { Finding::Passed },
        ..about(topic)
    }
}

/// The folder in which `run` does its work, which git's `-C` moves.
pub fn folder(run: &Run) -> Option<PathBuf> {
    let moved = run.args.get(1).filter(|_| run.program == "git" && run.args[0] == "-C");
    moved.map_or(run.cwd.clone(), |to| Some(paths::normalize(&run.cwd.as_ref()?.join(to))))
}

pub fn purpose(run: &Run) -> Option<Fact> {
    let (verb, args) = subcommand(run)?;
    let first = args.operands.first().copied().unwrap_or_default();
    let (topic, covers) = match verb {
        _ if args.has("--abort --help") => return None,
        "commit" | "cherry-pick" | "revert" | "am" => (Topic::Commit, vec![]),
        "push" if args.has("--delete -d") => return None,
        "push" if among(first, "heroku dokku production prod staging") => (Topic::Push, vec![Topic::Deploy]),
        "push" if args.has("--tags --follow-tags") || args.operands.iter().any(|name| is_version(name)) => {
            (Topic::Push, vec![Topic::Release])
        }
        "push" => (Topic::Push, vec![]),
        "tag" if !args.operands.is_empty() && !args.has("-l --list -d --contains") => {
            return Some(Fact { scope: vec!["tag".to_owned()], ..about(Topic::Release) });
        }
        "merge" if args.has("--no-ff -m --continue") => (Topic::Merge, vec![Topic::Commit]),
        "merge" | "pull" => (Topic::Merge, vec![]),
        "rebase" if args.has("--continue") => (Topic::Merge, vec![Topic::Commit]),
        "rebase" => (Topic::Merge, vec![]),
        _ => return None,
    };
    Some(attempt(run, topic, covers))
}

fn is_version(name: &str) -> bool {
    name.trim_start_matches('v').starts_with(|c: char| c.is_ascii_digit()) && name.contains('.')
}

pub fn observations(line: &CommandLine, at: usize) -> Vec<Fact> {
    let Some((verb, args)) = subcommand(line.runs[at]) else { return Vec::new() };
    let first = args.operands.first().copied().unwrap_or_default();
    match verb {
        "status" => status(line, at),
        "log" | "show" | "rev-parse" | "reflog" => commits(&line.output),
        "ls-remote" if line.output.contains("refs/") => vec![seen(Topic::Push, Finding::Unclear, "")],
        "branch" if args.has("--merged --contains") => vec![seen(Topic::Merge, Finding::Unclear, "")],
        "stash" if among(first, "pop apply") => vec![about(Topic::Unstash)],
        "stash" if (first.is_empty() || among(first, "push save")) && !args.has("--keep-index -k") => {
            (!line.output.contains("No local changes")).then(|| about(Topic::Stash)).into_iter().collect()
        }
        "checkout" | "switch"
            if args.operands.len() == 1 && args.before_dashes.is_none() && !args.has("-b -B -c -C") =>
        {
            vec![about(Topic::Switch)]
        }
        _ => Vec::new(),
    }
}

fn status(line: &CommandLine, at: usize) -> Vec<Fact> {
    let find = |words: &str| line.output.lines().find(|line| line.contains(words));
    let branch = line.output.lines().find(|line| line.starts_with("## "));
    let only_branch = line.output.lines().all(|line| line.starts_with("## "));
    let quiet = only_branch && line.is_alone(at) && line.completion.outcome == Outcome::Succeeded;
    let clean = find("working tree clean").or(quiet.then_some(""));
    let ahead = find("Your branch is ahead").or(branch.filter(|line| line.contains("[ahead")));
    let level = find("Your branch is up to date")
        .or(branch.filter(|line| line.contains("...") && !line.contains('[')));
    let committed = clean.map(|line| seen(Topic::Commit, Finding::Passed, line));
    // A status ahead of a push on the same line says nothing about how the line left things.
    let pushes = line.runs.iter().any(|run| run.args.any_among("push"));
    let level = level.map(|line| seen(Topic::Push, Finding::Passed, line));
    let pushed = ahead.map(|line| seen(Topic::Push, Finding::Failed, line)).or(level);
    committed.into_iter().chain(pushed.filter(|_| !pushes)).collect()
}

/// The commits that a log lists, and what its decorations say.
fn commits(output: &str) -> Vec<Fact> {
    let lines = || output.lines().take(200);
    let starts = lines()
        .filter_map(|line| line.trim_start_matches(['*', '|', ' ']).trim_start_matches("commit ").get(..7));
    let hashes = starts.filter(|start| start.bytes().all(|byte| byte.is_ascii_hexdigit()));
    let scope: Vec<_> = hashes.take(10).map(str::to_owned).collect();
    let listed = (!scope.is_empty()).then(|| Fact { scope, ..seen(Topic::Commit, Finding::Idle, "") });
    let pushed = lines().find(|line| line.contains("(HEAD -> ") && line.contains("origin/"));
    let merged = lines().find(|line| line.contains("Merge "));
    let pushed = pushed.map(|line| seen(Topic::Push, Finding::Passed, line));
    let merged = merged.map(|line| seen(Topic::Merge, Finding::Unclear, line));
    listed.into_iter().chain(pushed).chain(merged).collect()
}
