//! Commands that would switch harness off, or that only the person may run.

use std::path::Path;

use base::effect::{Place, Run};
use base::layout::HostProgram;
use base::text::{Among, among, one_line};
use base::{PROGRAMS, Stop, paths};

use super::{Situation, rule};
use shell::mcp;
use shell::table::{self, Deed, form};

/// What the agent may run: a command, the subcommands that only read, and the options that make it do more.
/// `*` is any first operand, and `-` is none.
const AGENTS_OWN: &[(&str, &str, &str)] = &[
    ("help status explain log replay sessions handoff operations report meter completions", "*", ""),
    // `review` is on a leash of its own.
    ("trash undo audit review", "*", ""),
    // A transcript can be made up, and a model costs money.
    ("harvest", "*", "--past --model"),
    ("doctor", "-", "--fix"),
    ("allow", "-", "--revoke"),
    ("inbox", "*", ""),
    ("rule", "- list show check why", ""),
    ("memory", "- list search index show page history diff", ""),
    ("role", "- list show check", ""),
    ("routine", "- list show check templates", ""),
    ("trial", "- list show challenge", ""),
    ("secret", "- run list", ""),
];

/// Commands of the person's that only read with one of these options.
const PREVIEWS: &[(&str, &str)] =
    &[("import", "-n --dry-run --preview"), ("rule", "--dry-run"), ("harvest", "--dry-run")];

/// How any host is told to drop our server or our plugin.
const REMOVAL: &str = ".. mcp|plugin|plugins remove|rm|disable|uninstall .. harness|harness@harness";

pub(super) fn check(run: &Run, situation: &Situation) -> Option<Stop> {
    let host = situation.hosts.programs().iter().find(|host| run.is(host.names));
    let why = match run.program.as_str() {
        "harness" if !is_the_agents(&run.args) && !is_namesake(run, situation) => {
            "is for the user to run, not the agent"
        }
        "harness" | "harness-mcp" => return None,
        hook if among(hook, PROGRAMS) && !run.args.any_among("--version") => {
            "is for the host to run: by hand it would forge the record"
        }
        "sqlite3" if edits_the_ledger(run, situation) => "would change the record that harness keeps",
        _ if host.is_some_and(|host| drops_hooks(run, host) && !only_answers(run, host, situation)) => {
            "would start an agent that harness does not check"
        }
        _ if switches_off(run, host) || (run.is("pkill killall") && run.args.any_among(PROGRAMS)) => {
            "would switch off part of harness"
        }
        _ => return None,
    };
    // With another home it is another installation, as in a test of harness itself.
    let apart = run.var("HOME").is_some_and(|home| situation.is_temporary(Path::new(home)))
        && run.var("HARNESS_HOME").is_none_or(|home| situation.is_temporary(Path::new(home)));
    let line = one_line(&run.line(), 100);
    let (reason, instead) = (format!("`{line}` {why}."), "Tell the user what you need and why.");
    (run.place == Place::Here && !apart).then(|| Stop::new(rule::HARNESS_OFF, line, reason, instead))
}

fn switches_off(run: &Run, host: Option<&HostProgram>) -> bool {
    let fits = |forms: &str| !forms.is_empty() && form::fit(forms, &run.command.args()).is_some();
    host.is_some_and(|host| fits(REMOVAL) || fits(host.switches))
        || table::does(&run.command, |deed| matches!(deed, Deed::SwitchesOff))
}

/// A prompt may well mention such a setting, so it counts only as a word of its own or in JSON.
fn drops_hooks(run: &Run, host: &HostProgram) -> bool {
    let settings = || run.args.iter().filter(|arg| arg.starts_with('{') || !arg.contains(' '));
    host.hookless.split_whitespace().any(|off| {
        run.var(off).is_some_and(|value| !value.is_empty() && !among(value, "0 false"))
            || settings().any(|arg| if off.starts_with('-') { arg == off } else { arg.contains(off) })
    })
}

/// Whether an agent is run for one answer, with nothing in its options or its settings that would let it act unasked.
fn only_answers(run: &Run, host: &HostProgram, situation: &Situation) -> bool {
    let args = run.command.args();
    let grants =
        |(name, _): &(String, _)| mcp::has_word(name, "permission permissions allowed settings config");
    !host.answers_with.is_empty()
        && args.has(host.answers_with)
        && !args.options.iter().any(grants)
        && !situation.hosts.grants_tools(&run.program)
}

fn is_the_agents(args: &[String]) -> bool {
    let own = args.iter().map(String::as_str).take_while(|arg| *arg != "--");
    let (options, operands): (Vec<_>, Vec<_>) = own.partition(|arg| arg.starts_with('-'));
    let has = |names| options.iter().any(|option| among(option.split('=').next().unwrap_or(option), names));
    let Some(command) = operands.first().filter(|_| !has("-h --help")) else { return true };
    if PREVIEWS.iter().any(|(previewed, options)| command == previewed && has(options)) {
        return true;
    }
    AGENTS_OWN.iter().any(|(commands, reading, doing)| {
        among(command, commands)
            && (*reading == "*" || among(operands.get(1).unwrap_or(&"-"), reading))
            && !has(doing)
    })
}

/// Whether it is a project's own program, such as a test harness. Ours never comes without the guard beside it.
fn is_namesake(run: &Run, situation: &Situation) -> bool {
    let folder = run.cwd.as_ref().filter(|_| run.written.contains('/'));
    let file = folder.map(|cwd| paths::normalize(&cwd.join(&run.written)));
    file.is_some_and(|file| {
        file.starts_with(&situation.project.root)
            && !situation.user.starts_with(&situation.project.root)
            && situation.view.size(&file).is_some()
            && situation.view.node(&file.with_file_name("harness-guard")).is_none()
    })
}

fn edits_the_ledger(run: &Run, situation: &Situation) -> bool {
    let ours = |arg: &String| {
        paths::normalize(&run.cwd.clone().unwrap_or_default().join(arg)).starts_with(&situation.harness_home)
    };
    let writes = |sql: &String| {
        sql.split(|c: char| !c.is_alphabetic())
            .any(|word| among(&word.to_lowercase(), "insert update delete drop alter replace create"))
    };
    run.args.iter().any(ours) && run.args.iter().chain(&run.stdin).any(writes)
}
