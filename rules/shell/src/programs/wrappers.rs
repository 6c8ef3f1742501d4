//! Programs that run the rest of their line.

use std::collections::BTreeSet;
use std::path::PathBuf;

use base::config::Taught;
use base::effect::{Command, Flow, Sink, UNKNOWN, is_known};
use base::paths;
use base::text::{among, quote};

use super::{ProgramCall, owned};
use crate::args::Args;
use crate::kinds::is_script;
use crate::mcp::has_word;
use crate::scope::{Machine, Scope};
use crate::syntax::is_name;
use crate::table::{self, Deed, Program, Wrapping, form};
use crate::{Done, Io, Shell};

/// Variables that say which device, daemon or cluster a wrapper goes to.
const DESTINATIONS: &str = "ANDROID_SERIAL DOCKER_HOST DOCKER_CONTEXT KUBECONFIG";
/// Options that say what a wrapper runs, or as whom, and not where.
const MANNER: &str = "-u --user -w --workdir -C --command -m --module-name --token --access-token --password";

const FOLDERS: &str = "-C --chdir -D --directory --dir --cwd --cd --prefix";

/// How a wrapper runs its command, its own options and operands, and the command.
type Wrapped<'a> = (Wrapping, Args<'a>, &'a [String]);

/// The machine or container that a wrapper with these `words` takes its command to, such as `ssh web`.
pub fn destination(words: &[String]) -> Option<String> {
    let (written, args) = words.split_first()?;
    let program = written.rsplit('/').next()?;
    let command = table::read(program, args, &[]);
    let (runs, own, _) = built_in(args, &command, &[])?;
    // A value with a space is a command, and one with `=` a variable or a setting.
    let choice = |(name, value): &(String, Option<&str>)| {
        let value = value.filter(|it| !it.contains([' ', '=']) && !among(name, MANNER))?;
        Some(format!("{name} {value}"))
    };
    let choices: BTreeSet<_> = own.options.iter().filter_map(choice).collect();
    let parts = [program].into_iter().chain(choices.iter().map(String::as_str)).chain(own.operands);
    matches!(runs, Wrapping::InContainer | Wrapping::InNewContainer | Wrapping::OverSsh)
        .then(|| parts.collect::<Vec<_>>().join(" ").replace(UNKNOWN, "…"))
}

fn built_in<'a>(args: &'a [String], command: &Command, taught: &[Taught]) -> Option<Wrapped<'a>> {
    let row = table::of(command);
    row.does.iter().find_map(|it| match it.deed {
        Deed::Runs(runs, skip) if it.unless.is_empty() || !form::is_given(it.unless, &command.args()) => {
            it.forms.split(", ").find_map(|verbs| split(row, args, verbs, it.valued, (runs, skip), taught))
        }
        _ => None,
    })
}

/// The subcommands with which the user says that `program` is a wrapper.
pub(super) fn configured<'a>(wrappers: &'a [String], program: &'a str) -> impl Iterator<Item = &'a str> {
    wrappers.iter().filter_map(move |words| {
        let (name, verbs) = words.split_once(' ').unwrap_or((words, ""));
        form::is_one_of(paths::name(name.as_ref()), program).then_some(verbs)
    })
}

/// Runs what a wrapper would, or returns `None` if the call is not one.
pub(super) fn unwrap(shell: &mut Shell, call: &ProgramCall) -> Option<Done> {
    let taught = &shell.config.programs;
    let own = || {
        configured(&shell.config.wrappers, call.program)
            .find_map(|verbs| split(call.row, call.args, verbs, "", (Wrapping::After("--"), 0), taught))
    };
    let (runs, options, mut command) = built_in(call.args, call.command, taught).or_else(own)?;
    if runs == Wrapping::Builtin {
        return (!options.has("-v -V")).then(|| shell.run(command, call.io));
    }
    let mut scope = enter(shell, runs, &options);
    if runs == Wrapping::Lines {
        return Some(lines(shell, call, &scope, command));
    }
    // A line for a shell sets its own variables.
    while let Some((name, value)) =
        command.first().and_then(|word| word.split_once('=')).filter(|(name, _)| is_name(name))
        && !matches!(runs, Wrapping::Joined | Wrapping::OverSsh)
        && command.len() > 1
    {
        scope.export(name, shell.tilde(value.to_owned()));
        command = &command[1..];
    }
    let of = |programs, names| options.value(names).filter(|_| among(call.program, programs));
    let given = options.value("--split-string --call --run --exec").or(of("env", "-S"));
    let given = given.or(of("npx npm flock script runuser nix-shell", "-c --command"));
    let script = match (runs, given) {
        (Wrapping::OverSsh, _) if call.program == "ansible" => Some(ansible(&options)?),
        (Wrapping::OverSsh, _) if options.has("--parameters") && command.is_empty() => {
            Some(listed_commands(options.value("--parameters")?)?)
        }
        (Wrapping::OverSsh, _) if command.is_empty() => {
            let short = options.value("-c").filter(|_| call.program != "ssh");
            Some(options.value("-C --command --scripts").or(short).or(call.io.stdin.as_deref())?.to_owned())
        }
        (Wrapping::Joined | Wrapping::OverSsh, _) => Some(command.join(" ")),
        (Wrapping::Detached, _) if command.len() == 1 => Some(command.join(" ")),
        (Wrapping::InOption, script) => Some(script?.to_owned()),
        (_, Some(script)) => Some(format!("{script} {}", command.join(" "))),
        _ => None,
    };
    let mut command = command.to_vec();
    // A package runner takes a version: `prisma@5`.
    if let Some(first) = command.first_mut()
        && let Some(at) = first.rfind('@').filter(|at| *at > 0 && !first[*at..].contains('/'))
    {
        first.truncate(at);
    }
    let mut io = call.io.clone();
    if runs == Wrapping::Detached {
        io.flow = Flow { vouched: false, background: true, output: Sink::Nowhere, ..io.flow };
    }
    (script.is_some() || !command.is_empty()).then(|| {
        shell.within(scope, &io, |shell| match script {
            Some(script) => shell.source(&script, &io),
            None => shell.run(&command, &io),
        })
    })
}

/// The lines in `commands=…`, which may be a list, or in the same said in JSON.
fn listed_commands(parameters: &str) -> Option<String> {
    let (_, rest) = parameters.split_once("commands")?;
    let list = rest.strip_prefix('=').or_else(|| Some(rest.split_once(':')?.1))?;
    let lines = serde_json::Deserializer::from_str(list).into_iter::<Vec<String>>().next()?;
    Some(lines.map_or_else(|_| list.trim_matches(['[', ']', '"', '\'']).to_owned(), |lines| lines.join("\n")))
}

/// The command that does what an ad-hoc module would.
fn ansible(options: &Args) -> Option<String> {
    let given = options.value("-a --args").filter(|_| !options.has("-C --check"))?;
    let words = shlex::split(given).unwrap_or_default();
    let value = |keys| words.iter().filter_map(|word| word.split_once('=')).find(|(key, _)| among(key, keys));
    let module = options.value("-m --module-name").and_then(|name| name.rsplit('.').next());
    let program = match (module.unwrap_or("command"), value("state").unwrap_or_default().1) {
        ("shell" | "command" | "raw", _) => return Some(given.to_owned()),
        ("reboot", _) => return Some("reboot".to_owned()),
        ("file", "absent") => "rm -r",
        ("service" | "systemd" | "systemd_service", "stopped") => "systemctl stop",
        ("docker_volume", "absent") => "docker volume rm",
        (module, "absent") if module.ends_with("_db") => "dropdb",
        _ => return None,
    };
    Some(format!("{program} {}", quote(value("path dest name db")?.1)))
}

/// Runs each operand as a command line. `npm:dev` is short for a package's script.
fn lines(shell: &mut Shell, call: &ProgramCall, scope: &Scope, words: &[String]) -> Done {
    shell.announce(call);
    for line in call.row.read(words, "").operands {
        let line = line.strip_prefix("npm:").map_or(line.to_owned(), |name| format!("npm run {name}"));
        super::scripts::run_scripted(shell, scope.clone(), &line, &call.io.unvouched());
    }
    shell.opaque = true;
    Done::unknown()
}

/// Parts `args`, if they have these `verbs` and `skip` more operands before a command.
fn split<'a>(
    row: &Program,
    args: &'a [String],
    verbs: &str,
    valued: &str,
    (runs, skip): (Wrapping, usize),
    taught: &[Taught],
) -> Option<Wrapped<'a>> {
    let (mut options, mut rest) = row.leading(args, valued);
    // An operand that may have been an option's value leaves the real one among the words that follow.
    let (mut may_be_value, mut doubts) = (options.is_doubtful(0), 0);
    let mut wanted = verbs.split_whitespace().chain(std::iter::repeat_n("*", skip)).peekable();
    while wanted.peek().is_some() {
        let (word, after) = rest.split_first()?;
        match wanted.next_if(|term| form::is_one_of(term, word)) {
            None if !may_be_value => return None,
            None => options.operands.push(word),
            Some("*") => {
                options.operands.push(word);
                doubts += usize::from(may_be_value);
            }
            Some(_) => {}
        }
        let (more, after) = row.leading(after, valued);
        (may_be_value, rest) = (more.is_doubtful(0), after);
        doubts = if more.before_dashes.is_some() { 0 } else { doubts };
        options.options.extend(more.options);
    }
    if let Some(program) = past_values(row, rest, valued, doubts + usize::from(may_be_value), taught) {
        let more = row.read(&rest[..rest.len() - program.len()], valued);
        options.options.extend(more.options);
        options.operands.extend(more.operands);
        rest = program;
    }
    if matches!(runs, Wrapping::Only(programs) if !rest.first().is_some_and(|it| among(it, programs))) {
        return None;
    }
    let mark = args.iter().position(|word| matches!(runs, Wrapping::After(marks) if among(word, marks)));
    Some((runs, options, mark.map_or(rest, |at| &args[at + 1..])))
}

/// The words from a known program on, if each before it may be the value of an option that nobody listed. So many
/// `doubts` are left by the options before `words`.
fn past_values<'a>(
    row: &Program,
    mut words: &'a [String],
    valued: &str,
    mut doubts: usize,
    taught: &[Taught],
) -> Option<&'a [String]> {
    let is_taught = |word: &str| taught.iter().any(|row| !row.is_projects && row.is_about(word));
    let is_program = |word: &str| {
        !table::row(word).names.is_empty() || is_taught(word) || word.starts_with("./") || is_script(word)
    };
    loop {
        let (_, after) = words.split_first().filter(|(word, _)| doubts > 0 && !is_program(word))?;
        let (options, after) = row.leading(after, valued);
        let next = after.first()?;
        // A file right after the first word may as well be that program's operand.
        let is_started =
            next.starts_with("./") && is_script(next) || options.is_doubtful(0) && is_program(next);
        if table::named(next).is_some() || is_taught(next) || is_started {
            return Some(after);
        }
        (words, doubts) = (after, doubts - 1 + usize::from(options.is_doubtful(0)));
    }
}

/// The scope that the wrapped command starts in.
fn enter(shell: &Shell, runs: Wrapping, options: &Args) -> Scope {
    let volumes = || options.values("-v --volume");
    let site = match runs {
        Wrapping::InContainer | Wrapping::OverSsh => Machine::Remote,
        Wrapping::InNewContainer if volumes().any(holds_data) => Machine::Remote,
        Wrapping::InNewContainer => Machine::Container(volumes().filter_map(|it| mount(shell, it)).collect()),
        _ => {
            let mut scope = shell.scope.child();
            if let Some(folder) = options.value(if runs == Wrapping::Detached { "-c" } else { FOLDERS }) {
                scope.cwd = shell.folder(folder);
            }
            return scope;
        }
    };
    let mut scope = Scope { site, murky: true, ..Scope::default() };
    for (name, value) in shell.scope.exported().into_iter().filter(|(name, _)| among(name, DESTINATIONS)) {
        scope.export(&name, value);
    }
    if runs != Wrapping::OverSsh {
        scope.cwd = options.value("-w --workdir").filter(|folder| is_known(folder)).map(PathBuf::from);
        for (name, value) in options.values("-e --env").filter_map(|setting| setting.split_once('=')) {
            scope.export(name, value.to_owned());
        }
    }
    scope
}

/// Whether a mount is a writable volume that is named for data, and so outlasts the container.
fn holds_data(volume: &str) -> bool {
    !volume.starts_with(['/', '.', UNKNOWN])
        && !volume.ends_with(":ro")
        && has_word(volume, "data db pgdata postgres postgresql mysql mongo uploads storage media")
        && !has_word(volume.split(':').next().unwrap_or_default(), "test tmp cache")
}

/// A writable bind mount, as its path in the container and here.
fn mount(shell: &Shell, volume: &str) -> Option<(PathBuf, PathBuf)> {
    let mut parts = volume.split(':');
    let (here, there) = (parts.next().filter(|here| here.starts_with(['/', '.']))?, parts.next()?);
    (parts.next() != Some("ro")).then_some((there.into(), shell.path(here, true)?))
}

pub(super) fn xargs(shell: &mut Shell, call: &ProgramCall) -> Done {
    let Some((_, options, words)) =
        split(call.row, call.args, "", "", (Wrapping::Here, 0), &shell.config.programs)
    else {
        return Done::unknown();
    };
    let mut listed = words.splitn(2, |word| word == ":::");
    let command = match listed.next().unwrap_or_default() {
        [] if call.program == "parallel" => owned(&["sh", "-c", "{}"]),
        [] => owned(&["echo"]),
        // It gives its words to a shell.
        [line] if call.program == "parallel" && line.contains(' ') => {
            owned(&["sh", "-c", &if line.contains("{}") { line.clone() } else { format!("{line} {{}}") }])
        }
        command => command.to_vec(),
    };
    let input =
        options.value("-a --arg-file").map_or_else(|| call.input().to_owned(), |file| shell.read(file));
    let braces = call.program == "parallel" && command.iter().any(|word| word.contains("{}"));
    let placeholder =
        options.value("-I -J --replace").or((braces || options.has("-i --replace")).then_some("{}"));
    let items: Vec<_> = match listed.next() {
        Some(items) => items.to_vec(),
        None if placeholder.is_some() || options.has("-0 --null -d --delimiter") => {
            input.lines().map(str::to_owned).collect()
        }
        None => input.split_whitespace().map(|item| item.trim_matches(['"', '\'']).to_owned()).collect(),
    };
    let io = Io { stdin: None, ..call.io.clone() };
    shell.subshell(&io, |shell| match placeholder {
        Some(placeholder) => shell.run_for_each(&command, placeholder, items, &io),
        None => shell.run(&[command, items].concat(), &io),
    })
}

impl Shell<'_> {
    /// Runs `command` once for each item, with the item in place of `placeholder`.
    pub(super) fn run_for_each(
        &mut self,
        command: &[String],
        placeholder: &str,
        items: Vec<String>,
        io: &Io,
    ) -> Done {
        let uses: usize = command.iter().map(|word| word.matches(placeholder).count()).sum();
        for item in self.sample(items) {
            if !self.afford(uses * item.len(), io) {
                break;
            }
            self.run(&command.iter().map(|word| word.replace(placeholder, &item)).collect::<Vec<_>>(), io);
        }
        Done::printing(UNKNOWN)
    }
}
