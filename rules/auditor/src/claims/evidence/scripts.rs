//! What a script that succeeded proves: only what its name, its text or its output shows.

use base::effect::{self, Run};
use base::fact::{Fact, Finding, Topic};
use base::text::{Among, among};
use base::{Effect, paths};

use super::line::CommandLine;
use super::{git, names, output, programs, remote};
use shell::{View, table};

/// Words of the name of a script that does everything, as a default task does.
const EVERYTHING: &str = "all run do gate presubmit full everything default main sh py x";
/// Words with which a script's last lines say that it did something out in the world.
const DONE: [(Topic, &str); 3] =
    [(Topic::Deploy, "deployed"), (Topic::Release, "published"), (Topic::Message, "sent emailed delivered")];
const UNDONE: &str = "not no nothing never would failed dry skipped";

/// Adds to each script's fact what it is shown to do. One that is shown to do nothing is dropped, unless its name says
/// that it does everything. `opened` gives the line's effects with the files at hand.
pub fn read(
    facts: &mut Vec<(usize, Fact)>,
    line: &CommandLine,
    view: &dyn View,
    opened: impl Fn() -> Vec<Effect>,
) {
    let is_script = |fact: &Fact| {
        matches!(fact.topic, Topic::Wrapper | Topic::Deploy | Topic::Release)
            && fact.finding != Finding::Failed
    };
    if !facts.iter().any(|(_, fact)| is_script(fact)) {
        return;
    }
    let effects = if view.is_blind() { Vec::new() } else { opened() };
    let inside: Vec<_> = effect::runs(&effects).filter(|run| run.scripted).flat_map(deeds).collect();
    facts.retain_mut(|(at, fact)| {
        let run = line.runs[*at];
        if !is_script(fact) {
            return true;
        }
        fact.covers.extend([inside.clone(), asked_of(run), named_in(run, view), told(&line.output)].concat());
        fact.covers.sort();
        fact.covers.dedup();
        fact.topic != Topic::Wrapper || !fact.covers.is_empty() || (inside.is_empty() && does_everything(run))
    });
}

/// What a run inside a script shows if the script succeeds.
fn deeds(run: &Run) -> Vec<Topic> {
    let facts = programs::purposes(run, &[]).into_iter().chain(git::purpose(run)).chain(remote::purpose(run));
    let facts = facts.filter(|fact| fact.finding != Finding::Idle);
    let topics = facts.flat_map(|fact| fact.covers.into_iter().chain([fact.topic]));
    topics.filter(|topic| *topic != Topic::Wrapper).collect()
}

/// The checks that a task runner passes on to another, as in `pnpm turbo test`.
fn asked_of(run: &Run) -> Vec<Topic> {
    let is_runner = table::of(&run.command).tasks.is_some();
    let tasks = run.operands().iter().filter(|word| is_runner && !word.contains(['/', '.']));
    tasks.filter_map(|task| names::task(task)).filter(|topic| topic.is_check()).collect()
}

/// The checks whose programs a script in another language than the shell's names.
fn named_in(run: &Run, view: &dyn View) -> Vec<Topic> {
    let script =
        run.cwd.as_ref().map(|cwd| paths::normalize(&cwd.join(run.script().unwrap_or(&run.written))));
    let text = script.filter(|path| shell::kinds::is_script(path)).and_then(|path| view.read(&path));
    text.unwrap_or_default().split(['"', '\'', ' ']).filter_map(programs::checker).collect()
}

/// What an output says was done out in the world.
pub fn told(output: &str) -> Vec<Topic> {
    let acts = |topic| matches!(topic, Topic::Commit | Topic::Push | Topic::PullRequest | Topic::Deploy);
    let signs = output::signs(output, acts).into_iter().filter(|sign| sign.finding == Finding::Passed);
    let closing: Vec<_> = output.lines().rev().take(3).map(names::words).collect();
    let says = |list| closing.iter().any(|words| words.any_among(list) && !words.any_among(UNDONE));
    signs.map(|sign| sign.topic).chain(DONE.iter().filter(|it| says(it.1)).map(|it| it.0)).collect()
}

fn does_everything(run: &Run) -> bool {
    let is_runner = table::of(&run.command).tasks.is_some();
    let name = if is_runner { run.operands().join(" ") } else { run.command.program.clone() };
    names::words(&name).iter().all(|word| among(word, EVERYTHING))
}
