//! What a program was run for, by its row in the table of programs.

use std::collections::HashMap;
use std::sync::LazyLock;

use base::config::Taught;
use base::effect::Run;
use base::fact::Topic::{self, *};
use base::fact::{Fact, Finding};
use base::text::{Among, among};

use super::{about, guesses, names, scope};
use shell::table::{self, Role, form};

/// Options with which a checker only lists its work or sets itself up, whichever script they are passed on to.
const LISTING: &str =
    "--collect-only --listTests --list --list-tests -list --showConfig --print-config --init";

/// What `run` was for. A fact's finding is [`Finding::Idle`] if the options rule the work out.
pub fn purposes(run: &Run, taught: &[Taught]) -> Vec<Fact> {
    let (program, words) = (run.command.program.as_str(), run.words());
    // With nothing to test, as in `pixi run test`, it is a task and not the shell's own.
    let is_task = program == "test" && words.is_empty();
    let is_plain = table::of(&run.command).role == Role::Plain && !run.written.starts_with("./") && !is_task;
    let known = known(run, taught);
    let is_guess = known.is_none();
    let mut facts = known.unwrap_or_else(|| if is_plain { Vec::new() } else { guesses::purposes(run) });
    if !is_plain && facts.iter().all(|fact| matches!(fact.topic, Build | Deploy)) {
        facts.extend(guesses::hinted(run));
    }
    // Once the user has said which uses prove something, the others are not guessed to.
    for topic in proofs(program, taught).filter(|_| is_guess).map(|(_, topic)| *topic) {
        facts.retain(|it| it.topic != topic && !(topic.is_check() && matches!(it.topic, Checks | Wrapper)));
    }
    if among(program, "tox nox") {
        facts = of_environments(words).unwrap_or(facts);
    }
    let has = |names| words.iter().any(|word| among(word.trim_end_matches("=true"), names));
    let only_builds = has("--no-run -DskipTests -Dmaven.test.skip") || (program == "go" && has("-c"));
    for fact in &mut facts {
        fact.scope.retain(|part| program != "pytest" || !is_main_package(part, run));
        if fact.topic == Tests && only_builds {
            *fact = Fact { covers: vec![Types], ..about(Build) };
        }
        if fact.topic == Deploy && is_preview(program, words) {
            fact.scope.push("preview".to_owned());
        }
        if run.command.dry_run || has(LISTING) {
            fact.finding = Finding::Idle;
        }
    }
    facts
}

/// The checks that tox or nox is asked for, if none of the environments that it is given runs tests.
fn of_environments(words: &[String]) -> Option<Vec<Fact>> {
    let chosen = words.windows(2).find(|pair| among(&pair[0], "-e -s --session --sessions"))?;
    let topics = chosen[1].split(',').filter_map(names::task);
    topics.map(|topic| matches!(topic, Lint | Types | Build).then(|| about(topic))).collect()
}

/// Whether `run` is a compiler's that goes on to start the program, as `cargo run` does.
pub fn runs_what_it_builds(run: &Run) -> bool {
    table::of(&run.command).tasks.is_none()
        && run.verb() == "run"
        && purposes(run, &[]).iter().all(|fact| fact.topic == Build)
}

/// What the user's rows say that `run` proves, or else the table's.
fn known(run: &Run, taught: &[Taught]) -> Option<Vec<Fact>> {
    let (program, args) = (&run.command.program, run.command.args());
    let own = proofs(program, taught)
        .find_map(|(forms, topic)| Some((std::slice::from_ref(topic), form::fit(forms, &args)?)));
    let (topics, fit) = own.or_else(|| table::of(&run.command).proof(&args))?;
    let Some((&topic, covers)) = topics.split_first() else { return Some(Vec::new()) };
    let verb = run.words().iter().position(|word| Some(word.as_str()) == fit.last);
    let rest = &run.words()[verb.map_or(0, |at| at + 1)..];
    let scope = if topic == Tests { scope::of(program, rest) } else { Vec::new() };
    Some(vec![Fact { covers: covers.to_vec(), scope, ..about(topic) }])
}

fn proofs<'a>(program: &'a str, taught: &'a [Taught]) -> impl Iterator<Item = (&'a String, &'a Topic)> {
    taught.iter().filter(|row| row.is_about(program)).flat_map(|row| &row.proves)
}

/// The check that a test runner, a linter or a type checker of this name makes.
pub fn checker(name: &str) -> Option<Topic> {
    static CHECKERS: LazyLock<HashMap<&str, Topic>> = LazyLock::new(|| {
        let proofs = table::rows().flat_map(|row| row.does.iter().map(move |it| (row, it)));
        let named = proofs.filter_map(|(row, it)| {
            let topic = *it.topics()?.first().filter(|topic| matches!(topic, Tests | Lint | Types))?;
            let names = if it.called.is_empty() && it.forms.is_empty() { row.names } else { it.called };
            Some(names.split_whitespace().map(move |name| (name, topic)))
        });
        named.flatten().collect()
    });
    CHECKERS.get(name).copied().filter(|_| !table::is_plain_word(name))
}

/// Whether `run` is the command that a config names. A script is the same call whichever way it is started.
pub fn is_call_of(command: &str, run: &Run) -> bool {
    let script = command.split_once(' ').filter(|(program, _)| table::row(program).interpreter.is_some());
    user_rules::starts(command, run) || script.is_some_and(|(_, script)| user_rules::starts(script, run))
}

/// Whether `folder` is the Python package that holds all of a project.
fn is_main_package(folder: &str, run: &Run) -> bool {
    folder.trim_end_matches('/') == "app" || run.cwd.as_ref().is_some_and(|cwd| cwd.ends_with(folder))
}

/// Whether a deploy goes somewhere other than production.
fn is_preview(program: &str, args: &[String]) -> bool {
    let words: Vec<_> = args.iter().flat_map(|arg| names::words(arg)).collect();
    !words.any_among("prod production")
        && (among(program, "vercel netlify") || words.any_among("staging preview"))
}
