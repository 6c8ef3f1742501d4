//! What a program that is in no table was run for, going by its name and its arguments.

use base::effect::Run;
use base::fact::Fact;
use base::fact::Topic::*;
use base::text::{Among, among, starts_with_any};

use super::{about, names, tasks};
use shell::args::Args;
use shell::table::{self, Role};

/// Subcommands that may be given tests to work on, and do not run them.
const NO_RUNS: &str = "add remove rm install get new init fmt format fix list ls ps logs inspect show view stop down \
    pull tag cp clean doc mod generate check bench";

pub fn purposes(run: &Run) -> Vec<Fact> {
    let (program, row) = (run.command.program.as_str(), table::of(&run.command));
    if let Some(runner) = row.tasks {
        return tasks::purposes(run, runner);
    }
    let operands = run.operands();
    let subcommands: Vec<_> =
        operands.iter().take(3).take_while(|word| !word.contains(['/', '.', ' '])).collect();
    let short = subcommands.iter().map(|word| names::words(word)).take_while(|words| words.len() <= 2);
    let words: Vec<_> = short.flatten().collect();
    let by_name = names::task(program).filter(|topic| *topic != Wrapper);
    let by_subcommand =
        || subcommands.first().and_then(|word| names::task(word)).filter(|topic| *topic != Wrapper);
    if row.interpreter.is_some() {
        return Vec::new();
    }
    let own = || names::act(&names::words(program)).or((program == "mail").then_some((Message, false)));
    if let Some((topic, observed)) = names::act(&words).or_else(own).filter(|_| by_name.is_none()) {
        return vec![Fact { observed, ..about(topic) }];
    }
    let is_script = program.ends_with(".sh")
        || program.starts_with("run_")
        || starts_with_any(run.written.trim_start_matches(['.', '/']), "script|bin/|tools/|ci/")
        || (run.written.strip_prefix("./") == Some(program) && run.words().is_empty());
    let deploys = program == "vercel" && operands.is_empty();
    let takes_task = subcommands.first().is_none_or(|word| names::task(word).is_some());
    let unsaid = || names::task(program).filter(|_| is_script && takes_task);
    let topic = by_name.or_else(by_subcommand).or(deploys.then_some(Deploy)).or_else(unsaid);
    Vec::from_iter(topic.or(program.ends_with(".sh").then_some(Wrapper)).map(about))
}

/// The checks that the words of a command hint at, as those of `cargo xtask ci` and `docker compose run tests` do.
pub fn hinted(run: &Run) -> Option<Fact> {
    let (program, args, row) = (run.command.program.as_str(), run.words(), table::of(&run.command));
    let parsed = Args::parse(args, &[row.valued, "-C -p -n --namespace --package --bin -f"].join(" "));
    let verb = parsed.operands.iter().find(|word| **word != "compose").copied().unwrap_or_default();
    let runs_none = row.role == Role::NoRunner || among(verb, NO_RUNS) || names::task(program).is_none();
    if runs_none || row.tasks.is_some() || row.interpreter.is_some() {
        return None;
    }
    // A build runs the tests only where they are a target of that very name.
    let built = verb == "build" && !(among(program, "zig cmake") && args.any_among("test check"));
    let operands = parsed.operands.iter().copied().take(if built { 0 } else { 4 });
    let mut words = operands.filter(|word| names::words(word).len() <= 3).chain(run.script());
    let covers = words.find_map(|word| {
        let runner = table::row(word).proof(&Args::default()).and_then(|(topics, _)| topics.first().copied());
        match runner.or_else(|| names::task(word))? {
            Checks => Some(vec![Tests, Build, Lint, Types, Checks]),
            topic @ (Tests | Lint | Types) => Some(vec![topic]),
            _ => None,
        }
    })?;
    Some(Fact { covers, ..about(Wrapper) })
}
