//! What a change may not touch, and what the proposer and the coder may not see. Both are lists of git pathspecs.

use std::path::{Path, PathBuf};

use base::effect::{self, Run};
use base::event::Action;
use base::text::among;
use base::{config, paths};
use disk::Disk;
use shell::table;

use super::check::Check;
use super::config::Config;
use super::kept::Loop;
use super::worker::Worker;

/// Programs besides the table's interpreters whose first file is the real program.
const READERS: &str = ". source bats lua Rscript julia";

#[derive(Debug)]
pub struct Limits {
    pub protected: Vec<String>,
    pub hidden: Vec<String>,
    /// The checks' programs that a `protect` of the person's own has to name, if they are to stay protected.
    pub programs: Vec<String>,
}

impl Limits {
    pub fn of(site: &Loop, config: &Config) -> Self {
        let root = &site.project.root;
        let own = inside(root, &site.file);
        let programs = |check: &Check| {
            let lines = [&*check.run].into_iter().chain(check.judge.as_ref().and_then(Worker::command));
            lines.flat_map(|line| programs_in(root, line)).collect::<Vec<_>>()
        };
        let helpers = [config.proposer.command(), config.coder.command(), config.setup.as_deref()];
        let mut needed: Vec<_> =
            helpers.into_iter().flatten().flat_map(|line| programs_in(root, line)).collect();
        needed.extend(config.open_checks().flat_map(programs));

        let mut hidden = Vec::new();
        for check in config.checks.iter().filter(|check| check.held_out) {
            let its_alone = programs(check).into_iter().filter(|program| !needed.contains(program));
            hidden.extend(its_alone.chain(own.clone()).chain(patterns(&check.files)));
        }
        let programs: Vec<_> = config.checks.iter().flat_map(programs).collect();
        let mut protected =
            config.protect.as_deref().map_or_else(|| [programs.clone(), own].concat(), patterns);
        protected.extend(config.checks.iter().flat_map(|check| patterns(&check.files)).chain(hidden.clone()));
        Self { protected, hidden, programs }
    }
}

/// Git has two kinds of wildcard: in one `*.sql` matches at any depth, and in the other `**/*.sql` matches at the top.
fn patterns(written: &[String]) -> Vec<String> {
    let both = |path: &String| {
        ["icase", "icase,glob"].map(|magic| format!(":({magic}){}", path.trim_start_matches('/')))
    };
    written.iter().flat_map(both).collect()
}

/// The repository's files that a command line starts. What those start in turn may be the very thing to improve.
fn programs_in(root: &Path, line: &str) -> Vec<String> {
    let runs = runs_in(root, line);
    runs.iter().filter(|run| !run.scripted).flat_map(files_of).flat_map(|file| inside(root, &file)).collect()
}

/// All that a command line may run, with what its scripts and recipes do.
pub(super) fn runs_in(root: &Path, line: &str) -> Vec<Run> {
    let (disk, guard) = (Disk::default(), config::Guard::default());
    let effects = |line| shell::effects(&Action::Shell(line), root, &disk, &guard);
    // The analysis skips what would not run on this disk, but it may run in a fresh worktree.
    let unconditional = line.replace("||", ";").replace("&&", ";");
    let effects: Vec<_> = [line.to_owned(), unconditional].into_iter().flat_map(effects).collect();
    effect::runs(&effects).cloned().collect()
}

/// The program of a run, if it is named by its path, and the script that it is given.
pub(super) fn files_of(run: &Run) -> Vec<PathBuf> {
    let Some(cwd) = &run.cwd else { return Vec::new() };
    let is_interpreter = table::row(&run.program).interpreter.is_some() || among(&run.program, READERS);
    let own = Some(&run.written).filter(|written| written.contains('/'));
    let script = run.args.iter().find(|arg| is_interpreter && cwd.join(arg).is_file());
    own.into_iter().chain(script).map(|word| cwd.join(word)).collect()
}

/// Pathspecs for a file and for what it links to, as far as they are in the repository.
fn inside(root: &Path, file: &Path) -> Vec<String> {
    let names = [Some(paths::normalize(file)), file.canonicalize().ok()];
    let pathspec = |name: PathBuf| Some(format!(":(literal){}", name.strip_prefix(root).ok()?.display()));
    names.into_iter().flatten().filter_map(pathspec).collect()
}
