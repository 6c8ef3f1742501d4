//! Commands that would switch harness off, or that only the person may run.

use std::path::Path;

use base::effect::{Place, Run};
use base::text::{among, one_line};
use base::{PROGRAMS, Stop, paths};

use super::{Situation, rule};
use shell::mcp;
use shell::table::form;
use shell::view::Node;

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

/// Other programs' ways to do it, as [forms](form).
const SWITCHES: &[(&str, &str)] = &[
    ("cargo", "uninstall .. harness, uninstall -p=harness|--package=harness|--bin=harness"),
    ("brew", "uninstall|remove|rm .. harness"),
    ("claude codex", ".. mcp|plugin|plugins remove|rm|disable|uninstall .. harness|harness@harness"),
    ("claude", "config set|add|remove|rm"),
    (
        "codex",
        ".. disable .. hooks|codex_hooks, --disable .. hooks|codex_hooks, --disable=hooks|--disable=codex_hooks",
    ),
    ("pkill", ".. harness-"),
];

/// Settings that start another agent with no hooks.
const HOOKLESS: &str = "disableAllHooks hooks=false";

pub(super) fn check(run: &Run, situation: &Situation) -> Option<Stop> {
    let has = |words: &&str| run.args.iter().any(|arg| among(arg, words));
    let why = match run.program.as_str() {
        "harness" if !is_the_agents(&run.args) && !is_namesake(run, situation) => {
            "is for the user to run, not the agent"
        }
        "harness" | "harness-mcp" => return None,
        hook if among(hook, PROGRAMS) && !has(&"--version") => {
            "is for the host to run: by hand it would forge the record"
        }
        "sqlite3" if edits_the_ledger(run, situation) => "would change the record that harness keeps",
        "claude" | "codex"
            if run.args.iter().any(|arg| drops_hooks(arg)) && !only_answers(run, situation) =>
        {
            "would start an agent that harness does not check"
        }
        program if switches_off(run) || (among(program, "pkill killall") && has(&PROGRAMS)) => {
            "would switch off part of harness"
        }
        _ => return None,
    };
    // With another home it is another installation, as in a test of harness itself.
    let apart = run.var("HOME").is_some_and(|home| situation.is_temporary(Path::new(home)))
        && run.var("HARNESS_HOME").is_none_or(|home| situation.is_temporary(Path::new(home)));
    let line = one_line(&run.line(), 100);
    (run.place == Place::Here && !apart).then(|| {
        Stop::new(
            rule::HARNESS_OFF,
            &line,
            format!("`{line}` {why}."),
            "Tell the user what you need and why.",
        )
    })
}

fn switches_off(run: &Run) -> bool {
    let fits = |forms| form::fit(forms, &run.command.args()).is_some();
    SWITCHES.iter().any(|(programs, forms)| among(&run.program, programs) && fits(forms))
}

/// A prompt may well mention such a setting, so it counts only as a word of its own or in JSON.
fn drops_hooks(arg: &str) -> bool {
    let is_setting = arg.starts_with('{') || !arg.contains(' ');
    arg == "--bare" || (is_setting && HOOKLESS.split(' ').any(|off| arg.contains(off)))
}

/// Whether an agent is run for one answer, with nothing in its options or its settings that would let it act unasked.
fn only_answers(run: &Run, situation: &Situation) -> bool {
    let args = run.command.args();
    let grants =
        |(name, _): &(String, _)| mcp::has_word(name, "permission permissions allowed settings config");
    let settings = [&situation.user, &situation.project.root].map(|folder| folder.join(".claude"));
    let files = settings
        .iter()
        .flat_map(|folder| ["settings.json", "settings.local.json"].map(|name| folder.join(name)));
    let mut texts = files.filter_map(|file| situation.view.read(&file));
    run.program == "claude"
        && args.has("-p --print")
        && !args.options.iter().any(grants)
        && !texts.any(|text| text.contains("\"permissions\""))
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
    let file = run
        .cwd
        .as_ref()
        .filter(|_| run.written.contains('/'))
        .map(|cwd| paths::normalize(&cwd.join(&run.written)));
    file.is_some_and(|file| {
        file.starts_with(&situation.project.root)
            && !situation.user.starts_with(&situation.project.root)
            && matches!(situation.view.node(&file), Some(Node::File(_)))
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
