//! The facts of one command line.

use std::borrow::Cow;
use std::path::Path;

use base::effect::{Run, Sink};
use base::event::{Action, Completion};
use base::fact::{Fact, Topic};
use base::text::{Among, among};
use base::{Config, Effect};

use super::{
    STRIDE, Witness, about, changes, git, outcome, output, programs, remote, rigour, scripts, searches,
    tools, tries,
};
use shell::view::Blind;

/// The most runs of one line that are looked at, counted from its end.
const MOST_RUNS: usize = 200;
/// The most facts that are kept of its runs, counted from its end. Only a loop makes more.
const MOST_FACTS: usize = 32;

/// A command line that has ended, or was left running.
pub struct CommandLine<'a> {
    pub runs: Vec<&'a Run>,
    /// The step of each run.
    pub steps: Vec<u32>,
    /// What it printed, less what it only echoed.
    pub output: String,
    pub completion: &'a Completion,
}

pub fn facts(
    action: &Action,
    completion: &Completion,
    cwd: &Path,
    config: &Config,
    witness: Witness,
) -> Vec<Fact> {
    let effects_with = |view| shell::effects(action, cwd, view, &config.guard);
    let effects = witness.effects.map_or_else(|| Cow::Owned(effects_with(&Blind)), Cow::Borrowed);
    let line = CommandLine::new(&effects, completion);

    let mut found = outcome::settle(&line, line.attempts(config));
    scripts::read(&mut found, &line, witness.view, || effects_with(witness.view));
    let tests = found.iter().filter(|(_, fact)| fact.topic == Topic::Tests).map(|(at, _)| *at);
    let left_out = |at: usize| {
        let facts = rigour::of_options(line.runs[at]).into_iter().zip(0..);
        facts.map(move |(fact, step)| (at, Fact { step, ..fact }))
    };
    found.extend(tests.flat_map(left_out).collect::<Vec<_>>());
    let changes = changes::of_line(&line, &effects, cwd, witness.look);
    found.extend(tries::facts(&line, &changes));
    for (at, run) in line.runs.iter().enumerate() {
        let seen = git::observations(&line, at).into_iter().chain(remote::observations(&line, at));
        let seen = seen.chain(delegation(run));
        found.extend(seen.chain(searches::fact(&line, at)).chain(line.log(run)).map(|fact| (at, fact)));
    }
    found.sort_by_key(|(at, _)| *at);
    let placed = found.drain(found.len().saturating_sub(MOST_FACTS)..).map(|(at, fact)| {
        let run = line.runs[at];
        let path = git::folder(run).filter(|_| fact.topic != Topic::Rigour);
        Fact { step: fact.step + line.steps[at], source: run.line(), path, ..fact }
    });
    let mut facts: Vec<_> = placed.chain(changes).collect();
    facts.sort_by_key(|fact| fact.step);
    facts
}

/// Work that `run` hands to an agent outside the session.
fn delegation(run: &Run) -> Option<Fact> {
    let only_asks = run.args.iter().take(2).any(|arg| among(arg, "--version --help -h"));
    (shell::table::prompts(&run.command) && !only_asks).then(|| about(Topic::Delegation))
}

/// `output` without the lines that `echo` and `printf` were told to print.
fn unechoed(output: String, runs: &[&Run]) -> String {
    let echoes = runs.iter().filter(|run| run.is("echo printf"));
    let texts: Vec<_> = echoes.map(|run| run.args.join(" ").replace("\\n", "\n")).collect();
    let echoed: Vec<_> = texts.iter().flat_map(|text| text.lines()).map(str::trim).collect();
    if echoed.is_empty() {
        return output;
    }
    output.split_inclusive('\n').filter(|line| !echoed.contains(&line.trim())).collect()
}

impl<'a> CommandLine<'a> {
    fn new(effects: &'a [Effect], completion: &'a Completion) -> Self {
        // Steps count effects, so that a late result finds the facts that it replaces.
        let runs = effects.iter().zip(1u32..).filter_map(|(effect, at)| match effect {
            Effect::Run(run) => Some((run, at * STRIDE)),
            _ => None,
        });
        let (mut runs, mut steps): (Vec<_>, Vec<_>) = runs.unzip();
        let excess = runs.len().saturating_sub(MOST_RUNS);
        runs.drain(..excess);
        steps.drain(..excess);
        Self { output: unechoed(output::plain(&completion.output), &runs), runs, steps, completion }
    }

    /// What each run set out to do, with its index.
    fn attempts(&self, config: &Config) -> Vec<(usize, Fact)> {
        let mut attempts = Vec::new();
        for (at, run) in self.runs.iter().enumerate() {
            let mut facts = programs::purposes(run, &config.guard.programs);
            facts.extend(git::purpose(run).or_else(|| remote::purpose(run)));
            facts.dedup_by_key(|fact| fact.topic);
            facts.extend(tools::custom(&config.claims, |kind| {
                !run.command.dry_run && kind.command.iter().any(|command| programs::is_call_of(command, run))
            }));
            attempts.extend(facts.into_iter().map(|fact| (at, fact)));
        }
        attempts
    }

    /// The runs that the output of the one at `at` is piped through.
    pub fn filters(&self, at: usize) -> &[&Run] {
        let piped = self.runs[at..].iter().take_while(|run| run.flow.output == Sink::Pipe).count();
        &self.runs[at + 1..(at + 1 + piped).min(self.runs.len())]
    }

    /// Whether the run at `at` reads another's output.
    pub fn is_filter(&self, at: usize) -> bool {
        at > 0 && self.runs[at - 1].flow.output == Sink::Pipe
    }

    /// Whether nothing but the run at `at` and its filters could have printed the output.
    pub fn is_alone(&self, at: usize) -> bool {
        let own = at..=at + self.filters(at).len();
        let silent = |run: &Run| run.is(shell::table::GLUE);
        self.runs.iter().enumerate().all(|(other, run)| own.contains(&other) || silent(run))
    }

    /// A look at a file or a terminal that an earlier run may have written to.
    fn log(&self, run: &Run) -> Option<Fact> {
        if run.program == "tmux" && run.args.any_among("capture-pane") {
            return Some(tools::log(None, Some(&self.output)));
        }
        let files =
            (shell::table::shows_input(run) && !run.is("tee")).then(|| run.command.args().operands)?;
        let file = files.into_iter().map(Path::new).rfind(|file| tools::is_log(file))?;
        Some(tools::log(Some(file), Some(&self.output)))
    }
}
