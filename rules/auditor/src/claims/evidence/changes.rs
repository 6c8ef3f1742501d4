//! The files that a call changed: those that a look saw and, where none could see, those that the call names.
//!
//! A change that puts no check out of date, such as one to prose or by a formatter, is marked `observed`.

use std::path::{Path, PathBuf};

use base::effect::{Change, GitOp, Place, Run};
use base::fact::{Fact, Finding, Topic};
use base::text::{among, contains_any};
use base::{Effect, Outcome, paths};

use super::line::CommandLine;
use super::{STRIDE, about, files, git, names, programs, rigour};
use shell::reading::is_reader;
use shell::table::{self, Role};

/// Programs and tasks that change how code is laid out, and not what it does.
const TIDIERS: &str = "fmt format prettier black isort gofmt goimports gofumpt rustfmt dprint fix tidy";
/// The subcommands of git that bring changes in, and those that may discard some.
const BRINGING: &str = "merge pull rebase cherry-pick revert am apply";
const DISCARDING: &str = "restore reset rm mv";
/// The lines in which git and `patch` name a file that they changed, by what stands before and after it.
const REPORTED: [(&str, &str); 4] =
    [("patching file ", ""), ("Applied patch ", " cleanly."), ("Auto-merging ", ""), ("", " | ")];

/// What a look at the work trees, before and after a call, saw.
#[derive(Debug, Clone, Default)]
pub struct Look {
    pub changes: Vec<FileRevision>,
    /// Files that the call names, and that the look would have seen a change to.
    pub watched: Vec<PathBuf>,
    /// It may have missed some.
    pub is_partial: bool,
}

/// One file's change. No file is the empty text, in `versions` as in `texts`.
#[derive(Debug, Clone, Default)]
pub struct FileRevision {
    pub path: PathBuf,
    /// What the content is known by before and after.
    pub versions: Option<[String; 2]>,
    /// Wanted only of a file that [bears on tests](super::bears_on_tests).
    pub texts: Option<[String; 2]>,
    /// Somebody else may have made it, or a program that was left running.
    pub is_doubtful: bool,
}

/// The facts of a file tool's call, which has changed `named` whatever a look saw.
pub fn of_tool(named: impl IntoIterator<Item = PathBuf>, look: Option<&Look>) -> Vec<Fact> {
    let seen = look.map_or(&[][..], |look| &look.changes);
    let unseen = named.into_iter().filter(|path| seen.iter().all(|it| it.path != *path));
    let facts = seen.iter().map(|it| it.fact(true)).chain(unseen.map(|path| of_file(&path, true)));
    spread(facts.chain(rigour::of_revisions(seen)).collect())
}

/// The facts of what a call that was left running has changed since.
pub fn of_background(look: &Look) -> Vec<Fact> {
    spread(look.changes.iter().map(|it| it.fact(false)).collect())
}

pub fn of_line(line: &CommandLine, effects: &[Effect], cwd: &Path, look: Option<&Look>) -> Vec<Fact> {
    let named: Vec<_> = effects.iter().zip(1..).flat_map(|(it, at)| named_by(it, at * STRIDE)).collect();
    let authors: Vec<_> = (0..line.runs.len()).filter(|at| is_author(line.runs[*at])).collect();
    // Of several programs that may have changed a file, the first is taken: a check after it then stands.
    let author = authors.iter().find(|at| is_opaque(line.runs[**at])).or(authors.first()).copied();
    let reported = reported(line, cwd);
    let seen = look.map(|look| &look.changes).filter(|seen| !seen.is_empty()).unwrap_or(&reported);

    let place = |revision: &FileRevision| match named.iter().rfind(|it| takes_in(it, &revision.path)) {
        Some(it) => Fact { step: it.step, ..revision.fact(!it.observed || !it.scope.is_empty()) },
        None => by_program(line, author, revision),
    };
    let mut facts: Vec<_> = seen.iter().map(place).collect();
    if let Some(step) = facts.iter().filter(|it| !it.observed).map(|it| it.step).min() {
        facts.extend(rigour::of_revisions(seen).into_iter().map(|fact| Fact { step, ..fact }));
    }
    let whole = look.filter(|look| !look.is_partial && !line.completion.running);
    let is_out_of_sight = |fact: &&Fact| {
        let is_watched = |look: &Look| look.watched.iter().any(|path| fact.path.as_ref() == Some(path));
        seen.iter().all(|it| !takes_in(fact, &it.path))
            && whole.is_none_or(|look| line.completion.outcome != Outcome::Failed && !is_watched(look))
    };
    facts.extend(named.iter().filter(is_out_of_sight).cloned());
    let opaque = authors.into_iter().rfind(|at| is_opaque(line.runs[*at]));
    facts.extend(opaque.map(|at| unwatched(line, at, whole.is_some() || !reported.is_empty())));
    let tidier = (0..line.runs.len()).rfind(|at| whole.is_none() && tidies(line.runs[*at]));
    facts.extend(tidier.map(|at| Fact { observed: true, ..unwatched(line, at, false) }));
    spread(facts)
}

impl FileRevision {
    fn fact(&self, counts: bool) -> Fact {
        Fact { versions: self.versions.clone(), ..of_file(&self.path, counts && !self.is_doubtful) }
    }
}

fn of_file(path: &Path, counts: bool) -> Fact {
    Fact { path: Some(path.to_owned()), observed: !(counts && files::is_code(path)), ..about(Topic::Change) }
}

/// The changes that an effect foresees. One with a scope is to all the files below a folder, or that fit a pattern.
fn named_by(effect: &Effect, step: u32) -> Vec<Fact> {
    let fact = |path: &Path, counts, is_tree: bool| {
        let is_many = is_tree || path.to_string_lossy().contains('*');
        Fact { step, scope: Vec::from_iter(is_many.then(|| "*".to_owned())), ..of_file(path, counts) }
    };
    match effect {
        Effect::Write { path, .. } if path.starts_with("/dev") => Vec::new(),
        Effect::Write { path, change, .. } => vec![match change {
            Change::Create | Change::Permissions => fact(path, false, false),
            Change::Rewrite(None) | Change::Append(None) => fact(path, !files::is_report(path), false),
            Change::Clobber { .. } => fact(path, true, path.extension().is_none()),
            _ => fact(path, true, false),
        }],
        Effect::Delete { path, .. } | Effect::MoveAway { path } => {
            vec![fact(path, !files::is_litter(path), path.extension().is_none())]
        }
        Effect::Git { root, op: GitOp::Discard { paths, .. } } => {
            let paths = paths.iter().map(|path| paths::normalize(&root.join(path)));
            paths.map(|path| fact(&path, true, path.extension().is_none())).collect()
        }
        _ => Vec::new(),
    }
}

/// Whether `change` is to the file at `path`, or to many files that it is one of.
pub fn takes_in(change: &Fact, path: &Path) -> bool {
    change.path.as_deref().is_some_and(|own| {
        let fits = || shell::pattern::matches(&own.to_string_lossy(), &path.to_string_lossy());
        own == path || (!change.scope.is_empty() && (path.starts_with(own) || fits()))
    })
}

/// A change to a file that the line does not name. One that git brought in has the command as its source.
fn by_program(line: &CommandLine, author: Option<usize>, revision: &FileRevision) -> Fact {
    let Some(at) = author else { return revision.fact(false) };
    let is_new = revision.versions.as_ref().is_some_and(|[before, _]| before.is_empty());
    let is_result = files::is_report(&revision.path)
        && (is_new || names::has(paths::name(&revision.path), "report result results output"));
    let source = git::subcommand(line.runs[at]).map(|_| line.runs[at].line()).unwrap_or_default();
    Fact { step: line.steps[at], source, ..revision.fact(!is_result) }
}

/// Whether a change that `run` makes is a change to the code, and not a side effect of tidying, checking or shipping it.
fn is_author(run: &Run) -> bool {
    if let Some((verb, args)) = git::subcommand(run) {
        return (among(verb, BRINGING) || among(verb, DISCARDING)) && !args.has("--abort --check --stat");
    }
    let has_purpose = |fact: &Fact| match fact.topic {
        Topic::Wrapper => !fact.covers.is_empty(),
        _ => !programs::runs_what_it_builds(run),
    };
    !is_reader(run) && !tidies(run) && !programs::purposes(run, &[]).iter().any(has_purpose)
}

fn tidies(run: &Run) -> bool {
    let mut tasks = run.operands().iter().take(2).filter(|word| !word.contains(['.', '/', ' ']));
    let stem = run.command.program.split('.').next().unwrap_or_default();
    among(stem.trim_start_matches("clang-"), TIDIERS)
        || (is_opaque(run) && tasks.any(|task| names::has(task, TIDIERS)))
}

/// Whether `run` may change files that it does not name.
fn is_opaque(run: &Run) -> bool {
    match git::subcommand(run) {
        Some((verb, _)) => among(verb, BRINGING),
        None => table::of(&run.command).role != Role::Plain,
    }
}

/// The changes that the host, git or `patch` tells of.
fn reported(line: &CommandLine, cwd: &Path) -> Vec<FileRevision> {
    let is_trunk = |name: &&str| name.starts_with("origin") || among(name, "main master upstream");
    let brings = |run: &&&Run| match git::subcommand(run) {
        // Fast-forwarding to the branch that was tested brings in nothing new.
        Some(("merge", args)) if line.output.contains("Fast-forward") => {
            args.operands.first().is_none_or(is_trunk)
        }
        Some((verb, _)) => among(verb, BRINGING) && is_author(run),
        None => run.program == "patch",
    };
    let folder = line.runs.iter().find(brings).map(|run| run.cwd.as_deref().unwrap_or(cwd));
    let file = |text: &'_ str| {
        REPORTED.iter().find_map(|(before, after)| {
            let rest = text.trim().strip_prefix(before)?;
            let name = if after.is_empty() { rest } else { rest.split_once(after)?.0 };
            Some(folder?.join(name.trim()))
        })
    };
    let told = folder.into_iter().flat_map(|_| line.output.lines().filter_map(file));
    let paths = line.completion.changed.iter().map(|path| cwd.join(path)).chain(told);
    paths.map(|path| FileRevision { path, ..FileRevision::default() }).collect()
}

/// That the run at `at` may have changed what nobody saw: anything if it is unclear, and else only what lies outside
/// the work trees. Its scope is the machine, if that is another.
fn unwatched(line: &CommandLine, at: usize, is_accounted_for: bool) -> Fact {
    let is_elsewhere = line.runs.iter().any(|run| run.place == Place::Elsewhere);
    let is_idle = contains_any(&line.output, "Already up|is up to date.");
    Fact {
        step: line.steps[at],
        finding: if is_accounted_for || is_idle { Finding::Passed } else { Finding::Unclear },
        source: line.runs[at].line(),
        scope: Vec::from_iter(is_elsewhere.then(|| "elsewhere".to_owned())),
        ..about(Topic::Unwatched)
    }
}

/// Gives each fact a step of its own, just after that of its cause. Those that there is no room for go unwatched.
fn spread(mut facts: Vec<Fact>) -> Vec<Fact> {
    facts.sort_by_key(|fact| (fact.topic == Topic::Change, fact.observed));
    if facts.len() >= STRIDE as usize {
        facts.truncate(STRIDE as usize - 2);
        facts.push(Fact { finding: Finding::Unclear, ..about(Topic::Unwatched) });
    }
    facts.into_iter().zip(1..).map(|(fact, place)| Fact { step: fact.step + place, ..fact }).collect()
}
